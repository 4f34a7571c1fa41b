import { renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openRun } from '../../local/open-run.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { isPageFile } from '../../shared/stored/pages.ts';
import { folderOf, parseLines, resultsOf, SMALL_WORLD, writeResults } from './support.ts';

const { files } = generateWorld({ users: 1500, seedShare: 0.3, country: 'US' });
const graph = { edges: files['edges.tsv'], seeds: files['seeds.tsv'] };
const withWords = await resultsOf({ ...graph, posts: files['posts.tsv'] }, { shards: 3 });
const small = await resultsOf(SMALL_WORLD);

async function open(results) {
  const run = await openRun(folderOf(results));
  onTestFinished(run.close);
  return run;
}

async function expectSameAsTable(results) {
  const [run, table] = [await open(results), parseLines(results.get('locations.jsonl'))];
  expect(await run.users(table.map((row) => row.user_id))).toEqual(table);
  const rows = [];
  for await (const row of run.rows()) rows.push(row);
  expect(rows).toEqual(table);
}

test('lookups and iteration give exactly the rows of the table', () => expectSameAsTable(withWords));

test.each([0, 7])('so they do with awkward ids, unlocated users and %i decimals', async (decimals) => {
  await expectSameAsTable(await resultsOf(SMALL_WORLD, { decimals, shards: 5 }));
});

test("a user's own area is in their row", async () => {
  const ring = [4, 45, 5, 45, 5, 46, 4, 46, 4, 45].flatMap((x, at, all) => (at % 2 ? [] : [[x, all[at + 1]]]));
  const geometry = { type: 'Polygon', coordinates: [ring] };
  const features = [{ type: 'Feature', properties: { name: 'Rhône' }, geometry }];
  const run = await open(
    await resultsOf({ ...SMALL_WORLD, areas: JSON.stringify({ type: 'FeatureCollection', features }) }),
  );
  expect((await run.users(['ann', 'omaha', 'lost'])).map(({ area }) => area)).toEqual(['Rhône', null, null]);
});

test('a user takes under 25 bytes', () => {
  const isUsers = ([name]) => isPageFile(name) && name.includes('users');
  const bytes = [...withWords].filter(isUsers).reduce((sum, [, file]) => sum + file.length, 0);
  expect(bytes / JSON.parse(withWords.get('run.json')).counts.users).toBeLessThan(25);
});

test('every word of words.csv is found with its figures, however it is typed', async () => {
  const run = await open(withWords);
  const lines = withWords.get('words.csv').toString().trimEnd().split('\n').slice(1);
  expect(lines.length).toBeGreaterThan(50);
  for (const [word, ...cells] of lines.map((line) => line.split(','))) {
    const [lat, lon, alpha, c, users, posts, local] = cells.map((cell) => Number(cell) + 0);
    expect(await run.word(`#${word.toUpperCase()}`)).toMatchObject({ word, lat, lon, alpha, c, users, posts, local });
  }
  expect(await run.word('no such word')).toBeUndefined();
});

test('an open run keeps answering from its own pages when another takes its place', async () => {
  const folder = folderOf(small);
  const run = await openRun(folder);
  rmSync(folder, { recursive: true });
  renameSync(writeResults(withWords), folder);
  expect(await run.user('ann')).toMatchObject({ place: 'Lyon', lat: 45.76, lon: 4.84 });
  await run.close();
});

test('a closed run says so', async () => {
  const run = await openRun(folderOf(small));
  await run.close();
  await expect(run.user('ann')).rejects.toMatchObject({
    name: 'UserError',
    message: expect.stringContaining('closed'),
  });
});

test.each([
  ['no folder', (at) => rmSync(at(''), { recursive: true }), 'no such folder'],
  ['no run.json', (at) => rmSync(at('run.json')), 'has no run.json'],
  ["another program's run.json", (at) => writeFileSync(at('run.json'), '{'), 'did not write'],
  ['a later format', (at) => writeFileSync(at('run.json'), '{"product":"whereabouts","format":99}'), 'format 99'],
  ['no pages', (at) => rmSync(at('lookup'), { recursive: true }), 'lookup/index.bin is damaged'],
  ['a cut index', (at) => truncateSync(at('lookup/index.bin'), 300), 'is damaged'],
  ['a cut page file', (at) => truncateSync(at('lookup/users-0.pages'), 20), 'users-0.pages is damaged'],
  ['no list of the erased', (at) => rmSync(at('erased.jsonl')), 'erased.jsonl is missing'],
  ['an unreadable tombstone', (at) => writeFileSync(at('erased.jsonl'), '{"user_id":"x"}\n{"user'), 'line 2'],
])('%s is one clear error', async (_, damage, message) => {
  const folder = folderOf(small);
  damage((name) => join(folder, name));
  const lookup = openRun(folder).then((run) => run.user('ann').finally(run.close));
  await expect(lookup).rejects.toMatchObject({ name: 'UserError', message: expect.stringContaining(message) });
});
