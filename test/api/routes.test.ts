import { expect, test } from 'vitest';
import { z } from 'zod';
import { AWKWARD_IDS, apiOf, folderOf, resultsOf, SMALL_WORLD } from '../stored/support.ts';

const results = await resultsOf(SMALL_WORLD);
const api = (changes) => apiOf(folderOf(results), changes);

test('any id is found by path, by query and in a batch', async () => {
  const call = await api();
  for (const id of AWKWARD_IDS) {
    const row = { user_id: id, place: 'Omaha', lat: 41.26, lon: -95.93, source: 'ties' };
    expect((await call('GET', `/users?${new URLSearchParams({ id })}`)).json).toMatchObject(row);
    if (id !== '..') expect((await call('GET', `/users/${encodeURIComponent(id)}`)).json).toMatchObject(row);
  }
  const { json } = await call('POST', '/users', { ids: ['nobody', ...AWKWARD_IDS] });
  expect([json.users.map((row) => row.user_id), json.missing]).toEqual([AWKWARD_IDS, ['nobody']]);
});

test('a user who is not located has a row, and answers are never cached', async () => {
  const { status, json, headers } = await (await api())('GET', '/users/lost');
  expect([status, json.lat, json.source, headers.get('cache-control')]).toEqual([200, null, null, 'no-store']);
});

test('a batch takes 1,000 ids of the greatest length', async () => {
  const ids = Array.from({ length: 1000 }, (_, at) => `${at}`.padEnd(512, 'x'));
  expect((await (await api())('POST', '/users', { ids })).json.missing).toHaveLength(1000);
});

const deep = `{"ids":${'['.repeat(200_000)}${']'.repeat(200_000)}}`;

test.each([
  ['an unknown user', 404, 'no such user', 'GET', '/users/nobody'],
  ['an unknown word', 404, 'no such word', 'GET', '/words/hella'],
  ['an unknown run', 404, 'no run of that name', 'GET', '/runs/other'],
  ['a bare slash in an id', 404, '%2F', 'GET', '/users/a/b'],
  ['a bare percent sign', 400, '%25', 'GET', '/users/100%'],
  ['a NUL, which could pass for a layer', 400, 'control character', 'GET', '/users/ann%00x'],
  ['half a surrogate pair', 400, 'broken Unicode', 'POST', '/users', '{"ids":["\\ud800"]}'],
  ['a long id', 400, '513 bytes', 'GET', `/users/${'x'.repeat(513)}`],
  ['two ids', 400, 'id twice', 'GET', '/users/ann?id=lyon'],
  ['a misspelt parameter', 400, 'explian', 'GET', '/users/ann?explian=true'],
  ['a layer that the run lacks', 400, 'expected none', 'GET', '/users/ann?layer=twitter'],
  ['a method that the path lacks', 405, 'GET, DELETE', 'PUT', '/users/ann', {}],
  ['a body that is not JSON', 400, 'not JSON', 'POST', '/users', 'ids=1'],
  ['a number for an id', 400, 'ids.0: expected an id as a string', 'POST', '/users', { ids: [1] }],
  ['1,001 ids', 400, 'at most 1000', 'POST', '/users', { ids: Array(1001).fill('a') }],
  ['deep nesting', 400, 'ids.0', 'POST', '/users', deep],
  ['a large body', 413, '1048576 bytes', 'POST', '/locate', { text: 'x'.repeat(2 ** 20) }],
  ['a long text', 400, 'text: expected at most 20000 characters.', 'POST', '/locate', { text: 'x'.repeat(20_001) }],
  ['no evidence', 400, 'expected text, friends, a location or a bio', 'POST', '/locate', {}],
  ['text without a model', 409, '--method fusion', 'POST', '/locate', { text: 'hello' }],
  ['a file outside the list', 400, 'locations.csv', 'GET', '/files/..%2F..%2Fetc%2Fpasswd'],
  ['the tombstones', 400, 'locations.csv', 'GET', '/files/erased.jsonl'],
  ['a file that was not written', 404, 'did not write', 'GET', '/files/words.csv'],
])('%s is refused with %i', async (_, status, message, method, path, body = undefined) => {
  const answer = await (await api())(method, path, body);
  expect([answer.status, answer.json]).toEqual([status, { error: expect.stringContaining(message) }]);
});

test('a download is the file, unless the deployment cannot send one so large', async () => {
  expect((await (await api())('GET', '/files/locations.csv')).text).toBe(results.get('locations.csv').toString());
  expect((await (await api({ maxDownloadBytes: 10 }))('GET', '/files/locations.csv')).status).toBe(413);
});

test('before any run is published, lookups are refused but an erasure is kept', async () => {
  const folder = folderOf(results);
  const early = await apiOf(folder, { published: async () => undefined });
  expect((await early('GET', '/users/ann')).status).toBe(409);
  expect(await early('DELETE', '/users/ann')).toMatchObject({ status: 200, json: { erased: 0 } });
  expect((await (await apiOf(folder))('GET', '/users/ann')).status).toBe(404);
});

test("a failure of the storage is a 500 that hides the storage's message", async () => {
  const call = await api({ published: () => Promise.reject(new Error('secret table name')) });
  const { status, text } = await call('GET', '/users/ann');
  expect([status, text.includes('secret')]).toEqual([500, false]);
});

test('real answers and refusals satisfy the OpenAPI document', async () => {
  const call = await api();
  const { paths } = (await call('GET', '/openapi.json')).json;
  for (const [template, method, path, body] of [
    ['/users/{id}', 'get', '/users/ann?explain=true'],
    ['/users/{id}', 'get', '/users/lost'],
    ['/users/{id}', 'get', '/users/nobody'],
    ['/users', 'post', '/users', { ids: ['ann', 'nobody'] }],
    ['/users', 'delete', '/users?id=stray'],
    ['/status', 'get', '/status'],
    ['/locate', 'post', '/locate', { text: 'hello' }],
  ]) {
    const { status, json } = await call(method.toUpperCase(), path, body);
    const { schema } = paths[template][method].responses[status].content['application/json'];
    expect(z.fromJSONSchema(schema).safeParse(json).error).toBeUndefined();
  }
  expect(paths['/users/{id}'].get.parameters.map((one) => [one.name, one.in, one.required])).toEqual([
    ['id', 'path', true],
    ['layer', 'query', false],
    ['explain', 'query', false],
  ]);
});
