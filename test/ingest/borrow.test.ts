import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { infer } from '../../dist/cli/library.js';
import { handleName } from '../../shared/ingest/fingerprint.ts';
import { folderWith, whereabouts } from '../support/command.ts';

// Ties by handle between a new input and the users of the run of `--model`. Nothing else could place the newcomers.

const [DENVER, BOSTON, MIAMI] = [
  { lat: 39.74, lon: -104.99 },
  { lat: 42.36, lon: -71.06 },
  { lat: 25.77, lon: -80.19 },
];
const crowd = (name, length, home, text) =>
  Array.from({ length }, (_, at) => ({ user_id: `${name}${at}`, ...home, text }));
const EARLIER = [
  { user_id: 'ann', screen_name: 'ann_skis', ...DENVER, text: '@cornershop' },
  { user_id: '77', screen_name: 'Bo_Rows', ...BOSTON, text: '' },
  { user_id: 'Cy', ...MIAMI, text: '' },
  { user_id: 'zed', ...MIAMI, text: '@late_comer' },
  ...crowd('club', 9, BOSTON, '@boathouse'),
  ...crowd('fan', 30, MIAMI, '@star'),
];
const NEW = [
  { user_id: 'by-outsider', text: '@CornerShop' },
  { user_id: 'by-screen-name', text: '@bo_rows' },
  { user_id: 'by-id', text: '@cy' },
  { user_id: 'mentioned', screen_name: 'late_comer', text: '' },
  { user_id: 'tenth', text: '@boathouse' },
  { user_id: 'watcher1', text: '@star' },
  { user_id: 'watcher2', text: '@star' },
];
const postsOf = (users) => users.map(({ user_id, screen_name, text }) => ({ user_id, screen_name, text }));
const seeds = EARLIER.map(({ user_id, lat, lon }) => ({ user_id, lat, lon }));

async function earlierRun() {
  const folder = folderWith({});
  await (await infer({ posts: postsOf(EARLIER), seeds, shards: 2, out: join(folder, 'first') })).close();
  return { folder, model: join(folder, 'first') };
}

async function rowsOf(request) {
  const [run, rows] = [await infer({ posts: NEW, ...request }), {}];
  for await (const row of run.rows()) rows[row.user_id] = row;
  const table = Buffer.from(await run.storage.readFile('locations.csv')).toString();
  await run.close();
  return { rows, table, record: run.record };
}

const tiedIn = ({ rows }) =>
  Object.fromEntries(NEW.flatMap(({ user_id: id }) => (rows[id].source === 'ties' ? [[id, rows[id].support]] : [])));

test('newcomers get the ties of one run on both inputs, and the results hold nobody else', async () => {
  const { model } = await earlierRun();
  // Past half a megabyte, a file is read in more than one chunk.
  appendFileSync(join(model, 'run.json'), ' '.repeat(600_000));
  const applied = await rowsOf({ model });
  expect(tiedIn(applied)).toEqual({ 'by-outsider': 1, 'by-screen-name': 1, 'by-id': 1, mentioned: 1, tenth: 9 });
  expect(applied.rows).toMatchObject({ 'by-outsider': DENVER, 'by-screen-name': BOSTON, mentioned: MIAMI });

  const ids = NEW.map(({ user_id }) => user_id).sort();
  expect(Object.keys(applied.rows)).toEqual(ids);
  expect(applied.table.trim().split('\n')).toHaveLength(1 + ids.length);
  expect(applied.record).toMatchObject({ counts: { users: ids.length, seeds: 0 }, model: { recalled: 0 } });
  expect((await rowsOf({ model, shards: 5 })).table).toBe(applied.table);
});

test('newcomers who share far fewer outsiders than the earlier users did are not tied to them by those', async () => {
  const { model } = await earlierRun();
  const strangers = Array.from({ length: 8 }, (_, at) => ({ user_id: `stranger${at}`, text: `@faraway${at}` }));
  const applied = await rowsOf({ model, posts: [...NEW, ...strangers] });
  expect(Object.keys(tiedIn(applied))).toEqual(['by-screen-name', 'by-id', 'mentioned']);
});

test('an erased user takes their names with them, and one who is erased or excluded makes no tie', async () => {
  const { folder, model } = await earlierRun();
  const kept = [handleName('cornershop', '') % 2 ** 51, -handleName('ann_skis', '')];
  const found = () =>
    kept.filter((name) =>
      readFileSync(join(model, 'lookup/users-0.pages')).includes(Buffer.from(Float64Array.of(name).buffer)),
    );
  expect(found()).toEqual(kept);
  expect(tiedIn(await rowsOf({ model, exclude: [{ user_id: '@ann_skis' }] }))).not.toHaveProperty('by-outsider');
  whereabouts(folder, 'erase', 'first', 'ann', 'boathouse');
  expect(found()).toEqual([]);
  expect(Object.keys(tiedIn(await rowsOf({ model })))).toEqual(['by-screen-name', 'by-id', 'mentioned']);
});
