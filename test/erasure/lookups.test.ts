import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openRun } from '../../local/open-run.ts';
import { withoutErased } from '../../shared/erasure/erased-filter.ts';
import { apiOf, folderOf, parseLines, resultsOf, SMALL_WORLD } from '../stored/support.ts';
import { inPages, inTable } from './support.ts';

const results = await resultsOf(SMALL_WORLD);
const table = parseLines(results.get('locations.jsonl'));

/** One person has three accounts; "kim" on layer c is someone else. */
const LAYERED = {
  seeds: { a: 'user_id,lat,lon\nkim,41.25,-95.93\n' },
  edges: { a: 'source,target\nkim,lee\n', b: 'source,target\nk2,max\n', c: 'source,target\nk3,kim\n' },
  identities: 'a,b,c\nkim,k2,k3\n',
};
const layered = await resultsOf(LAYERED, { shards: 3 });
const accountsIn = (text) => parseLines(text).map((row) => `${row.layer}:${row.user_id}`);

test('an erased user is gone at once from every route, and from another process', async () => {
  const folder = folderOf(results);
  const [call, other] = [await apiOf(folder), await openRun(folder)];
  expect(await other.user('ann')).toBeDefined();
  expect((await call('DELETE', '/users/ann')).json).toEqual({ erased: 1 });
  expect((await call('GET', '/users/ann')).text).toBe((await call('GET', '/users/nobody')).text);
  expect((await call('POST', '/users', { ids: ['ann'] })).json).toEqual({ users: [], missing: ['ann'] });
  for (const format of ['csv', 'jsonl', 'geojson']) {
    const { text } = await call('GET', `/files/locations.${format}`);
    expect([/\bann\b/.test(text), /\blyon\b/.test(text)]).toEqual([false, true]);
  }
  expect(await other.user('ann')).toBeUndefined();
  for await (const row of other.rows()) expect(row.user_id).not.toBe('ann');
  await other.close();
});

test('a filtered file is the file less those rows, whoever is erased and wherever its chunks end', async () => {
  const ids = table.map((row) => row.user_id);
  const lines = results
    .get('locations.csv')
    .toString()
    .split(/(?<=\n)/);
  const { features } = JSON.parse(results.get('locations.geojson'));
  await fc.assert(
    fc.asyncProperty(fc.subarray(ids), fc.integer({ min: 7, max: 400 }), async (erased, size) => {
      async function filtered(name) {
        async function* chunks() {
          for (let at = 0; at < results.get(name).length; at += size) yield results.get(name).subarray(at, at + size);
        }
        const kept = [];
        for await (const chunk of withoutErased(name, chunks(), new Set(erased))) kept.push(chunk);
        return Buffer.concat(kept).toString();
      }
      const isKept = (_, row) => !erased.includes(ids[row]);
      expect(await filtered('locations.csv')).toBe(lines[0] + lines.slice(1).filter(isKept).join(''));
      expect(parseLines(await filtered('locations.jsonl'))).toEqual(table.filter(isKept));
      expect(JSON.parse(await filtered('locations.geojson')).features).toEqual(features.filter(isKept));
    }),
    { seed: 1, numRuns: 30, examples: [[ids, 50]] },
  );
});

test("a line break in an area's name goes or stays with its row", async () => {
  async function* chunks() {
    yield Buffer.from('user_id,area\na,"one\nb,two"\nb,"three\nfour"\nc,five\n');
  }
  let text = '';
  for await (const chunk of withoutErased('locations.csv', chunks(), new Set(['b']))) text += chunk;
  expect(text).toBe('user_id,area\na,"one\nb,two"\nc,five\n');
});

test('an erasure over HTTP reaches the files by itself, and Parquet is sent once it has', async () => {
  const folder = folderOf(await resultsOf(SMALL_WORLD, { format: ['parquet'] }));
  const call = await apiOf(folder);
  await Promise.all(['ann', 'lyon'].map((id) => call('DELETE', `/users/${id}`)));
  expect((await call('GET', '/files/locations.parquet')).status).toBe(200);
  const kept = table.map((row) => row.user_id).filter((id) => id !== 'ann' && id !== 'lyon');
  expect((await inPages(folder)).map((row) => row.user_id)).toEqual(kept);
  expect(inTable(folder).map((id) => id.replace(/^'/, ''))).toEqual(kept);
});

test('where files are never rewritten, Parquet is refused only if it holds an erased user', async () => {
  const call = await apiOf(folderOf(await resultsOf(SMALL_WORLD, { format: ['parquet'] })), { removal: undefined });
  await call('DELETE', '/users/not-in-this-run');
  expect((await call('GET', '/files/locations.parquet')).status).toBe(200);
  await call('DELETE', '/users/ann');
  expect((await call('GET', '/files/locations.parquet')).status).toBe(409);
});

test.each(['kim?layer=a', 'k2?layer=b', 'k3?layer=c'])(
  'erasing %s erases the person, and no namesake',
  async (path) => {
    const call = await apiOf(folderOf(layered));
    expect((await call('DELETE', `/users/${path}`)).json).toEqual({ erased: 3 });
    expect(accountsIn((await call('GET', '/files/locations.jsonl')).text)).toEqual(['c:kim', 'a:lee', 'b:max']);
    expect((await call('GET', '/files/locations.csv')).text.match(/^k\w+/gm)).toEqual(['kim']);
    expect((await call('GET', '/users/kim?layer=c')).status).toBe(200);
    expect((await call('GET', '/users/kim')).json.error).toContain('one of: a, b, c');
  },
);

test('a tombstone from before the accounts were linked hides them all', async () => {
  const folder = folderOf(layered);
  writeFileSync(join(folder, 'erased.jsonl'), '{"user_id":"k2","layer":"b"}');
  const call = await apiOf(folder);
  expect((await call('GET', '/users/k3?layer=c')).status).toBe(404);
  await call('DELETE', '/users/max?layer=b');
  expect(accountsIn((await call('GET', '/files/locations.jsonl')).text)).toEqual(['c:kim', 'a:lee']);
});
