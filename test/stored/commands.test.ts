import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../cli/lookup/server.ts';
import { whereabouts } from '../support/command.ts';
import { AWKWARD_IDS, apiOf, folderOf, parseLines, resultsOf, SMALL_WORLD, writeResults } from './support.ts';

const results = await resultsOf(SMALL_WORLD);

async function serve(folder) {
  const server = await startServer(folder, 0, (error) => expect.unreachable(error.message));
  onTestFinished(server.close);
  return server.url;
}

async function statusOf(url, headers) {
  const [response] = await once(get(url, { headers, agent: false }), 'response');
  return response.resume().statusCode;
}

test('lookup prints those it finds, names those it does not, and then fails', () => {
  const { stdout, stderr, status } = whereabouts(
    folderOf(results),
    'lookup',
    '.',
    'ann',
    'nobody',
    'lost',
    '--explain',
  );
  expect(stdout).toMatch(/^ann {2}45\.76, 4\.84 .*Lyon.*France.*\n.*their ties, in round 1\nlost {2}not located\n$/);
  expect([stderr, status]).toEqual(['whereabouts: the run has no user "nobody".\n', 1]);
});

test('lookup --json shows an id on every layer that has it', async () => {
  const edges = 'source,target\nkim,lee\n';
  const folder = folderOf(
    await resultsOf({ seeds: { a: 'user_id,lat,lon\nlee,1,2\n' }, edges: { a: edges, b: edges } }),
  );
  const { stdout, status } = whereabouts(folder, 'lookup', '.', 'kim', '--json');
  expect(parseLines(stdout)).toMatchObject([
    { layer: 'a', lat: 1 },
    { layer: 'b', lat: null },
  ]);
  expect(status).toBe(0);
});

test("serve answers this machine's own requests, and no other site's", async () => {
  const url = await serve(folderOf(results));
  const cases = [
    [200, {}],
    [200, { host: 'localhost:9999', origin: 'http://localhost:9999', 'sec-fetch-site': 'same-origin' }],
    [403, { host: 'rebound.example' }],
    [403, { host: '127.0.0.1.rebound.example' }],
    [403, { origin: 'https://elsewhere.example' }],
    [403, { origin: 'http://127.0.0.1:1' }],
    [403, { origin: 'null' }],
    [403, { 'sec-fetch-site': 'cross-site' }],
  ];
  for (const [status, headers] of cases) {
    expect([await statusOf(`${url}/users/ann`, headers), headers]).toEqual([status, headers]);
  }
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
});

test('a lookup over the socket is what the API itself answers, among others that are sound or not', async () => {
  const folder = folderOf(results);
  const [url, call] = [await serve(folder), await apiOf(folder)];
  await call('DELETE', '/users/lyon');
  const sound = [
    ...AWKWARD_IDS.filter((id) => id !== '..').map(encodeURIComponent),
    'lyon',
    'nobody',
    'lost',
    'ann?explain=true',
    'ann?layer=',
  ];
  for (const ids of [sound, [...sound, '100%', 'ann%00', 'ann?id=lost', 'ann?layer=x', 'a/b']]) {
    const compare = async (id) => {
      const [ours, theirs] = [await fetch(`${url}/users/${id}`), await call('GET', `/users/${id}`)];
      expect([id, ours.status, await ours.text()]).toEqual([id, theirs.status, theirs.text]);
      for (const [name, value] of theirs.headers) expect(ours.headers.get(name)).toBe(value);
    };
    await Promise.all(ids.map(compare));
  }
});

test('a port that is taken is a clear error', async () => {
  const folder = folderOf(results);
  const { port } = new URL(await serve(folder));
  await expect(startServer(folder, Number(port), () => {})).rejects.toThrow(`Port ${port} is in use`);
});

test('serve moves on to a later run in the same folder', async () => {
  const folder = folderOf(results);
  const url = await serve(folder);
  const later = await resultsOf({ ...SMALL_WORLD, edges: 'source,target\nlyon,newcomer\n' });
  expect(await statusOf(`${url}/users/newcomer`)).toBe(404);
  const laterFolder = writeResults(later);
  rmSync(folder, { recursive: true });
  renameSync(laterFolder, folder);
  await vi.waitFor(async () => expect(await statusOf(`${url}/users/newcomer`)).toBe(200), 20_000);
});
