import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../cli/lookup/server.ts';
import { inTable, withRun } from '../erasure/support.ts';
import { COMMAND, whereabouts } from '../support/command.ts';
import { AWKWARD_IDS, apiOf, folderOf, parseLines, resultsOf, SMALL_WORLD, writeResults } from './support.ts';

const results = await resultsOf(SMALL_WORLD);

const TOKEN = 'a+b/c=&%';
const BEARER = { authorization: `Bearer ${TOKEN}` };

async function serve(folder, port = 0) {
  const server = await startServer(folder, { port, token: TOKEN, onNotice: expect.unreachable });
  onTestFinished(server.close);
  return server.origin;
}

async function statusOf(url, headers = BEARER) {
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
  expect(stdout).toMatch(
    /^ann {2}45\.76, 4\.84 .*Lyon.*France.*\n.*their ties, in round 1\nlost {2}not located\n {2}why .*no chain of ties.*\n$/,
  );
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
    expect([await statusOf(`${url}/users/ann`, { ...BEARER, ...headers }), headers]).toEqual([status, headers]);
  }
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
});

test('serve needs its token on every route, in the address or in a header', async () => {
  const folder = folderOf(results);
  const url = await serve(folder);
  const query = `token=${encodeURIComponent(TOKEN)}`;
  for (const path of ['/', '/users/ann', '/users?id=ann', '/files/locations.csv', '/openapi.json', '/status']) {
    const withQuery = (text) => `${url}${path}${path.includes('?') ? '&' : '?'}${text}`;
    const refused = [
      statusOf(url + path, {}),
      statusOf(url + path, { authorization: `Bearer ${TOKEN}x` }),
      statusOf(url + path, { authorization: `Bearer ${TOKEN.toUpperCase()}` }),
      ...['token=', 'token=%', `my${query}`].map((text) => statusOf(withQuery(text), {})),
    ];
    expect([path, ...new Set(await Promise.all(refused))]).toEqual([path, 401]);
    expect([path, await statusOf(url + path), await statusOf(withQuery(query), {})]).toEqual([path, 200, 200]);
  }
  const unasked = await fetch(`${url}/users/ann`, { method: 'DELETE' });
  expect([unasked.status, (await unasked.json()).error]).toEqual([401, expect.stringContaining('Bearer')]);
  expect(await statusOf(`${url}/users/ann`)).toBe(200);
  expect(await statusOf(`${url}/?${query}`, { 'sec-fetch-site': 'cross-site' })).toBe(200);
  expect((await (await fetch(`${url}/openapi.json?${query}`)).json()).security).toEqual([{ token: [] }]);
});

test('a token is new at each start unless it is set, and must fit in a header', async () => {
  const start = (token) => startServer(folderOf(results), { port: 0, token, onNotice: expect.unreachable });
  const servers = [await start(undefined), await start('')];
  await Promise.all(servers.map(({ close }) => close()));
  expect(servers.map(({ token }) => token.length)).toEqual([48, 48]);
  expect(servers[0].token).not.toBe(servers[1].token);
  await expect(start('two words')).rejects.toThrow('WHEREABOUTS_TOKEN');
});

test.skipIf(process.platform === 'win32')(
  'serve prints its token, and finishes an erasure when it is stopped',
  async () => {
    const folder = folderOf(results);
    const env = { ...process.env, WHEREABOUTS_TOKEN: TOKEN };
    const server = spawn(process.execPath, [COMMAND, 'serve', folder, '--port', '0'], { env });
    onTestFinished(() => void server.kill('SIGKILL'));
    const { origin, search, searchParams } = new URL(`${(await once(server.stdout, 'data'))[0]}`);
    expect(searchParams.get('token')).toBe(TOKEN);
    expect((await fetch(`${origin}/users/ann${search}`, { method: 'DELETE' })).status).toBe(200);
    server.kill('SIGINT');
    expect(await once(server, 'exit')).toEqual([null, 'SIGINT']);
    expect(inTable(folder)).not.toContain('ann');
  },
);

test('serve takes out of the files those whom an earlier server only hid', async () => {
  const folder = folderOf(results);
  await withRun(folder, (run) => run.hide(['ann']));
  await (await startServer(folder, { port: 0, onNotice: expect.unreachable })).close();
  expect(inTable(folder)).not.toContain('ann');
});

test('a lookup over the socket is what the API itself answers, among others that are sound or not', async () => {
  const folder = folderOf(results);
  const [url, call] = [await serve(folder), await apiOf(folder)];
  await withRun(folder, (run) => run.hide(['lyon']));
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
      const [ours, theirs] = [
        await fetch(`${url}/users/${id}`, { headers: BEARER }),
        await call('GET', `/users/${id}`),
      ];
      expect([id, ours.status, await ours.text()]).toEqual([id, theirs.status, theirs.text]);
      for (const [name, value] of theirs.headers) expect(ours.headers.get(name)).toBe(value);
    };
    await Promise.all(ids.map(compare));
  }
});

test('a port that is taken is a clear error', async () => {
  const folder = folderOf(results);
  const { port } = new URL(await serve(folder));
  await expect(serve(folder, Number(port))).rejects.toThrow(`Port ${port} is in use`);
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
