import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openRun } from '../../local/open-run.ts';
import { folderWith, whereabouts } from '../support/command.ts';
import { queryParquet } from './parquet.ts';

const LONG_ID = '9007199254740993';
const home = mkdtempSync(join(tmpdir(), 'whereabouts-test-'));
const RUN = join(home, 'run');

beforeAll(async () => {
  const seeds = `user_id,lat,lon\nann,41.25626,-95.99\n${LONG_ID},48.85,2.35\ngone,51.5,-0.12`;
  writeFileSync(join(home, 'seeds.csv'), seeds);
  whereabouts(home, 'infer', '--seeds', 'seeds.csv', '--method', 'median', '--out', 'run');
  const run = await openRun(RUN);
  await run.erase('gone');
  await run.close();
});
afterAll(() => rmSync(home, { recursive: true }));

const annotate = (files, ...flags) => whereabouts(folderWith(files), 'annotate', RUN, ...Object.keys(files), ...flags);
const rowsOf = (text, delimiter) => Papa.parse(text, { header: true, skipEmptyLines: true, delimiter }).data;

test('a table keeps its cells and its separator, and an erased or unknown author has no location', () => {
  const posts = 'Posts\r\nText;User ID;likes\r\n"two\nlines; ""q""";ann;007\r\n@ann hi;gone;1\r\n\r\nx;new;2;;\r\n';
  const { stdout, stderr } = annotate({ 'posts.csv.gz': gzipSync(posts) });
  expect(rowsOf(stdout, ';')).toMatchObject([
    { Text: 'two\nlines; "q"', likes: '007', author_lat: '41.26', author_lon: '-95.99', author_place: 'Omaha' },
    { Text: '@ann hi', 'User ID': 'gone', author_lat: '', author_place: '' },
    { Text: 'x', likes: '2', author_lat: '', author_feed: '' },
  ]);
  expect(stderr).toContain('1 of 3');
});

test('a table that spaces separate comes out with tabs', () => {
  const { stdout } = annotate({ 'posts.txt': 'user_id lat lon\nann 1.5 2.5\n' });
  expect(rowsOf(stdout, '\t')).toMatchObject([{ lat: '1.5', author_country: 'United States' }]);
});

test("JSON keeps its bytes; a retweet gets the retweeter's home, and a page one for each author", () => {
  const lines = [
    `{"id":1,"text":"RT","user":{"id":${LONG_ID}},"retweeted_status":{"id":2,"text":"a","user":{"id_str":"ann"}}}`,
    '{"limit":{"track":5}}',
    `{"data":[{"id":"3","text":"b","author_id":"ann"},{"id":"4","text":"c","author_id":"${LONG_ID}"}]}`,
    '{"data":{"id":"5","text":"d","author_id":"ann"}}',
    '{"did":"ann","time_us":1,"commit":{"collection":"app.bsky.feed.post","rkey":"k","record":{"text":"e"}}}',
  ];
  const { stdout, stderr } = annotate({ 'posts.jsonl': `${lines.join('\r\n')}\n{"cut` });
  const output = stdout.trimEnd().split('\n');
  expect(output.map((line, at) => line.startsWith(lines[at].slice(0, -1)))).toEqual(lines.map(() => true));
  const [retweet, notice, page, event, skeet] = output.map((line) => JSON.parse(line));
  expect([retweet, event, skeet].map((post) => post.author_place)).toEqual(['Paris', 'Omaha', 'Omaha']);
  expect(notice).toEqual({ limit: { track: 5 } });
  expect(page.author_locations).toMatchObject({ ann: { author_place: 'Omaha' }, [LONG_ID]: { author_place: 'Paris' } });
  expect(stderr).toContain('line 6');
});

test('Parquet keeps its own columns, and an unreadable row shifts no other', async () => {
  const folder = folderWith();
  const rows = `VALUES (NULL, 'a', [1]), ('ann', 'b', [2]), ('gone', 'c', [3]), ('${LONG_ID}', 'd', [4]), (NULL, 'e', [5])`;
  const path = join(folder, 'posts.parquet');
  await queryParquet(path, `COPY (FROM (${rows}) t(user_id, text, tags)) TO '${path}'`);
  whereabouts(folder, 'annotate', RUN, 'posts.parquet', '--out', 'out.parquet');
  const annotated = await queryParquet(join(folder, 'out.parquet'));
  expect(annotated.map(({ tags, author_lat }) => [...tags, author_lat])).toEqual([
    [1, null],
    [2, 41.26],
    [3, null],
    [4, 48.85],
    [5, null],
  ]);
});

test('files of one layout share a header', () => {
  const { stdout } = annotate({ 'a.csv': 'user_id,text\nann,x', 'b.csv': 'user_id,text\nann,y' });
  expect(rowsOf(stdout, ',').map(({ text }) => text)).toEqual(['x', 'y']);
});

test('a failure leaves no file behind, and no file is replaced', () => {
  const folder = folderWith({ 'a.csv': 'user_id,text\nann,x', 'b.csv': 'text,user_id\ny,ann' });
  const mixed = whereabouts(folder, 'annotate', RUN, 'a.csv', 'b.csv', '--out', 'out.csv');
  expect([mixed.status, mixed.stderr]).toEqual([1, expect.stringContaining('b.csv is not laid out like a.csv')]);
  expect(readdirSync(folder)).toEqual(['a.csv', 'b.csv']);
  expect(whereabouts(folder, 'annotate', RUN, 'a.csv', '--out', 'a.csv').stderr).toContain('already exists');
});

test('JSON that goes to a .csv file becomes a slim table, as any input does with --slim', () => {
  const quoted_status = { id_str: '5', text: 'old', user: { id_str: LONG_ID } };
  const tweet = { id_str: LONG_ID, created_at: 'Mon Jun 26 12:00:00 +0000 2017', text: 'secret', quoted_status };
  const folder = folderWith({ 'tweets.jsonl': JSON.stringify({ ...tweet, user: { id_str: 'ann' } }) });
  whereabouts(folder, 'annotate', RUN, 'tweets.jsonl', '--out', 'slim.csv');
  const text = readFileSync(join(folder, 'slim.csv'), 'utf8');
  expect(rowsOf(text)).toMatchObject([
    { post_id: LONG_ID, created_at: '2017-06-26T12:00:00.000Z', user_id: 'ann', author_place: 'Omaha' },
  ]);
  const { stdout } = annotate({ 'posts.tsv': 'user_id\ttext\nann\tsecret\n=new\tsecret' }, '--slim');
  expect(rowsOf(stdout)).toMatchObject([
    { post_id: '', author_lat: '41.26' },
    { user_id: "'=new", author_lat: '' },
  ]);
  expect(text + stdout).not.toContain('secret');
});

test('a post that was deleted or is not public is left out, wherever its notice stands', () => {
  const tweet = (id_str) => JSON.stringify({ id_str, text: 'tea', user: { id_str: 'ann' } });
  const direct = JSON.stringify({ id: '3', visibility: 'direct', content: 'tea', account: { id: 'ann', acct: 'ann' } });
  const files = {
    'a.jsonl': [tweet('1'), tweet('2'), direct].join('\n'),
    'b.jsonl': '{"delete":{"status":{"id_str":"2"}}}',
  };
  expect(rowsOf(annotate(files, '--slim').stdout).map(({ post_id }) => post_id)).toEqual(['1']);
  const { stdout, stderr } = annotate(files);
  expect(stdout.match(/"tea"/g)).toHaveLength(1);
  expect(stderr).toContain('not public: 2');
});
