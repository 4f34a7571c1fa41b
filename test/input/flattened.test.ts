import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { pythonToJson } from '../../shared/input/json/python.ts';
import { lines, read } from './read.ts';
import { commit, TWARC_CSV, uri, V1_PLAIN, V2_SHAPES, v1 } from './samples.ts';

const account = (id, acct, more = {}) => ({
  id,
  acct,
  url: `https://a.example/@${acct}`,
  note: '',
  fields: [],
  noindex: false,
  ...more,
});
const status = (id, more) => ({
  ...{ id, created_at: '2024-03-01T12:00:00Z', spoiler_text: '', visibility: 'public', reblog: null, mentions: [] },
  ...{ content: "<p>it's tea</p>", account: account('2', 'bob'), ...more },
});
const toot = status('10', {
  mentions: [{ id: '3', acct: 'bob@b.example' }],
  account: account('1', 'ann', { fields: [{ name: 'Location', value: 'Ames, IA' }] }),
});
const view = (name, record) => ({
  ...uri(name),
  author: { did: `did:plc:${name}`, handle: `${name}.example.com` },
  record,
});

const RECORDS = {
  Mastodon: [
    toot,
    status('11', { content: '', reblog: toot }),
    status('12', { visibility: 'direct' }),
    status('13', { account: account('4', 'di', { noindex: true }) }),
  ],
  'Bluesky AppView': [
    view('ann', { text: '[1]', createdAt: '2024-03-01T12:00:00Z' }),
    view('bob', { text: 'yes', reply: { parent: uri('ann') } }),
  ],
  'Bluesky Jetstream': [
    commit('feed.post', { text: 'tea', langs: ['pt'] }),
    JSON.parse(JSON.stringify(commit('feed.post'))),
  ],
  'Twitter v1.1': [
    V1_PLAIN,
    v1({ retweeted_status: V1_PLAIN }),
    { delete: { status: { id_str: '9', user_id_str: '1' } } },
  ],
  'Twitter v2 flattened': [V2_SHAPES.flattened],
};

const isBranch = (value) => typeof value === 'object' && value !== null;
const python = (value) =>
  Array.isArray(value)
    ? `[${value.map(python).join(', ')}]`
    : isBranch(value)
      ? `{${Object.entries(value)
          .map(([key, inner]) => `'${key}': ${python(inner)}`)
          .join(', ')}}`
      : typeof value === 'string'
        ? `'${value.replaceAll("'", "\\'")}'`
        : ({ true: 'True', false: 'False', null: 'None' }[value] ?? `${value}`);

/** Spreads each value that `opens` over the keys below it. */
const flatten = (record, opens, start = '') =>
  Object.entries(record).flatMap(([key, value]) =>
    isBranch(value) && Object.keys(value).length > 0 && opens(value)
      ? flatten(value, opens, `${start}${key}.`)
      : [[start + key, value]],
  );

function csvOf(records, opens, write, empty = '') {
  const rows = records.map((record) => new Map(flatten(record, opens)));
  const names = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const cell = (value) =>
    isBranch(value) || typeof value === 'boolean' ? write(value) : (value ?? '') === '' ? empty : value;
  return Papa.unparse([names, ...rows.map((row) => names.map((name) => cell(row.get(name))))]);
}

const isObject = (value) => !Array.isArray(value);
const FORMS = {
  "pandas' json_normalize": (records) => csvOf(records, isObject, python),
  "pandas' dicts in cells": (records) => csvOf(records, () => false, python),
  'JSON in cells, saved by R': (records) => csvOf(records, isObject, JSON.stringify, 'NA'),
  'a column for each item of a list': (records) => csvOf(records, () => true, JSON.stringify),
  'a header in capitals': (records) => csvOf(records, isObject, python).replace(/.*/, (header) => header.toUpperCase()),
  'JSON with dotted keys': (records) =>
    lines(...records.map((record) => Object.fromEntries(flatten(record, isObject)))),
};

async function foundIn(content) {
  const { posts, profiles, notices, deletions, badLines } = await read('posts', content);
  // An empty cell says that a field is empty, where JSON may leave it out.
  return JSON.parse(
    JSON.stringify(
      { posts, notices, deletions, badLines, profiles: profiles.filter(({ location, bio }) => location || bio) },
      (_, value) => value || undefined,
    ),
  );
}

describe.each(Object.entries(RECORDS))('%s gives the same as its JSON', (_, records) => {
  test.each(Object.entries(FORMS))('through %s', async (_, write) => {
    const expected = await foundIn(lines(...records));
    expect(expected.posts.length).toBeGreaterThan(0);
    expect(await foundIn(write(records))).toEqual(expected);
  });
});

test('twarc-csv is the same once R has written NA in its empty cells', async () => {
  expect(await foundIn(TWARC_CSV.replace(/,(?=,|\n)/g, ',NA'))).toEqual(await foundIn(TWARC_CSV));
});

test("a table that only borrows a platform's names loses nothing", async () => {
  const header = 'id,user.id,user.screen_name,text';
  expect((await read('posts', lines(header, '1,2,ann,RT @bob: tea'))).posts).toMatchObject([{ kind: 'repost' }]);
  expect((await read('posts', lines(`${header},location`, '1,2,ann,tea,Ames'))).profiles).toMatchObject([
    { location: 'Ames' },
  ]);
  expect((await read('posts', lines(`${header},date`, '1,2,ann,tea,2024-03-01'))).posts[0].timeMs).toBe(
    Date.UTC(2024, 2, 1),
  );
});

test('without a list of mentions, their links say on which server each is', async () => {
  const content = '"<p><a href=""https://b.example/@bob"" class=""u-url mention"">@<span>bob</span></a> tea</p>"';
  for (const header of ['account.id,account.acct,content', 'user_id,username,toot']) {
    expect((await read('posts', lines(header, `1,ann,${content}`))).posts).toMatchObject([
      { text: '@bob tea', references: [{ handle: 'bob@b.example' }] },
    ]);
  }
});

test("Python's strings, words, times and classes become JSON", () => {
  const printed = String.raw`Account({'a': "it's (None)", 'b': 'x\xa0\'"\\x41\U0001f600', 'c': [True, None, 1e-05], 'd': datetime.datetime(2024, 3, 1, 12, 0, tzinfo=tzutc())})`;
  expect(JSON.parse(pythonToJson(printed))).toEqual({
    a: "it's (None)",
    b: 'x\xa0\'"\\x41😀',
    c: [true, null, 1e-5],
    d: Date.UTC(2024, 2, 1, 12),
  });
});

test("Mastodon's HTTP stream is read as its WebSocket is, and a cut-off line keeps its number", async () => {
  const stream = `:)\r\nevent: update\r\ndata: ${JSON.stringify(toot)}\r\n\r\n:thump\nevent: delete\ndata: 109007199254740993\n\nevent: filters_changed\ndata: undefined\n\nevent: update\ndata: {"id"`;
  expect(await read('posts', stream, { pieceBytes: 1 })).toMatchObject({
    posts: (await read('posts', lines(toot))).posts,
    deletions: [[undefined, '109007199254740993']],
    badLines: [{ line: 13 }],
  });
});
