import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openRun } from '../../local/open-run.ts';
import { areasAnswer } from '../../shared/api/schemas.ts';
import { createApi } from '../../shared/api/service.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { logGamma } from '../../shared/stats/gamma.ts';
import { gammaInterval, proportionInterval } from '../../shared/stats/intervals.ts';
import { folderWith, whereabouts } from '../support/command.ts';
import { homesAt, runOf, seedTable } from './support.ts';

const [POLK, LINN, STORY, JOHNSON] = [
  [41.59, -93.62],
  [41.98, -91.66],
  [42.03, -93.62],
  [41.66, -91.53],
];
const HOMES = [
  ...homesAt('p', 20, ...POLK),
  ...homesAt('l', 10, ...LINN),
  ...homesAt('s', 3, ...STORY),
  ...homesAt('j', 4, ...JOHNSON),
];
const fileOf = (content) => join(folderWith({ file: content }), 'file');
const meansOf = ({ rows }) =>
  Object.fromEntries(rows.map(({ county, period, mean }) => [county + (period ?? ''), mean]));

const run = await runOf({ seeds: seedTable(HOMES) });

test('--within lists every county, with the empty ones like the small ones and in no telling order', async () => {
  const { rows, by } = await run.table({ within: 'Iowa' });
  expect([by, rows.length]).toEqual(['county', 99]);
  expect(rows[0]).toMatchObject({ county: 'Polk', authors: 20, authors_low: 15, authors_high: 25, suppressed: 0 });
  expect(rows[0].per_100k).toBeCloseTo(2e6 / rows[0].population, 2);
  expect(rows.slice(2).map(({ county_code }) => county_code)).toEqual(
    rows
      .slice(2)
      .map((row) => row.county_code)
      .sort(),
  );
  for (const row of rows.slice(2))
    expect(row).toMatchObject({ authors: null, authors_high: null, posts: null, per_100k: null, suppressed: 1 });
  const exact = (await run.table({ within: 'Iowa', minSize: 1 })).rows;
  expect(exact.slice(0, 5).map((row) => [row.authors, row.authors_low, row.authors_high])).toEqual(
    [20, 10, 4, 3, 0].map((authors) => [authors, authors, authors]),
  );
  await expect(run.table({ by: 'county', within: 'FR' })).rejects.toThrow('no counties');
  await expect(run.table({ by: 'country', within: 'US-IA' })).rejects.toThrow('No country lies within Iowa');
});

test('intervals agree with published ones', () => {
  // Newcombe (1998), Statistics in Medicine 17, gives 0.2553 to 0.3662 for 81 of 263.
  expect(proportionInterval(81 / 263, 263).map((end) => +end.toFixed(4))).toEqual([0.2553, 0.3662]);
  // Half of the χ² quantiles for 20 degrees of freedom, 9.591 and 34.170.
  expect(gammaInterval(10, 10).map((end) => +end.toFixed(1))).toEqual([4.8, 17.1]);
  expect([logGamma(0.5), logGamma(11)]).toEqual(
    [Math.log(Math.sqrt(Math.PI)), Math.log(3_628_800)].map((value) => expect.closeTo(value, 6)),
  );
});

test('a file of values reads the same however it was saved', async () => {
  const values = HOMES.map(({ userId }) => [userId, userId[0] === 'p' ? 2.5 : 7.25]);
  const lines = (header, line) => [header, ...values.map(line)].filter(Boolean).join('\r\n');
  const expected = await run.table({ by: 'county', values: values.map(([user_id, value]) => ({ user_id, value })) });
  expect(meansOf(expected).Polk).toBeCloseTo(2.5, 1);
  expect(meansOf(expected).Linn).toBeCloseTo(7.25, 1);
  for (const content of [
    lines('\ufeffuser_id,value', (row) => row.join()),
    lines('Survey 2\r\n\r\nValue;Author ID', ([id, value]) => `${`${value}`.replace('.', ',')};${id}`),
    lines('"","user_id","score"', ([id, value], at) => `"${at}","${id}",${value}`),
    `${lines('', (row) => row.join('\t'))}\np0\tNA\n`,
    lines('user_id,value', (row) => row.join()).replaceAll('\n', ''),
    gzipSync(lines('user_id,value', (row) => row.join())),
  ]) {
    expect((await run.table({ by: 'county', values: fileOf(content) })).rows).toEqual(expected.rows);
  }
  for (const [content, message] of [
    ['user_id,value\np0,1\np1,high', 'line 3: value is not a decimal number'],
    ['user_id,value\np0,"1,234"', 'thousands or decimals'],
    ['user_id,value\n9.06E+17,1', 'scientific notation'],
    ['user_id,a,b\np0,1,2', 'expected a table of user_id and value'],
    ['user_id,value\nnobody,1', 'are the ids the same'],
  ]) {
    await expect(run.table({ values: fileOf(content) })).rejects.toThrow(message);
  }
});

test('a topic is counted by week, in any script, and a week of few authors is suppressed', async () => {
  const post = (user_id, created_at, text, post_id) => JSON.stringify({ user_id, created_at, text, post_id });
  const polk = HOMES.slice(0, 20).map(({ userId }) => userId);
  const posts = fileOf(
    [
      ...polk.map((id, at) => post(id, '2024-01-07T23:59:00Z', at < 10 ? 'Grippé!' : 'agrippé', `1${at}`)),
      ...polk.map((id, at) => post(id, '2024-01-08T00:00:00Z', 'fine', `2${at}`)),
      ...polk.slice(16).map((id, at) => post(id, '2024-01-15T00:00:00Z', 'grippé', `3${at}`)),
    ].join('\n'),
  );
  const topic = { by: 'county', posts, match: String.raw`\bgrippé\b` };
  expect(meansOf(await run.table({ ...topic, per: 'week' }))).toEqual({ 'Polk2024-01-01': 0.5, 'Polk2024-01-08': 0 });
  expect(meansOf(await run.table(topic))).toEqual({ Polk: 0.7 });
  await expect(run.table({ ...topic, match: '(flu' })).rejects.toThrow('no regular expression');
  await expect(run.table({ posts })).rejects.toThrow('both --posts and --match');
});

test('a pattern that would never end is refused', async () => {
  const posts = fileOf(`user_id,text\np0,${'a'.repeat(60)}!`);
  await expect(run.table({ posts, match: '^(a+)+$' })).rejects.toThrow('takes too long');
});

test('the API gives the same table, and leaves out whoever was erased', async () => {
  const own = await runOf({ seeds: seedTable(HOMES) });
  const api = createApi({ tombstones: own.tombstones, published: async () => own.storage });
  const answer = await (await api.request('/areas?by=county&within=US-IA')).json();
  expect(areasAnswer.parse(answer)).toEqual(await own.table({ within: 'US-IA' }));
  for (const id of ['l0', 'l1', 'l2']) own.erased.add(id);
  expect(await (await api.request('/areas?by=county&format=csv')).text()).toContain('19113,5,');
  const values = HOMES.map(({ userId }) => ({ user_id: userId, value: 3 }));
  const rates = await api.request('/areas', { method: 'POST', body: JSON.stringify({ by: 'county', values }) });
  expect((await rates.json()).rows).toMatchObject([
    { authors: 20, mean: 3 },
    { authors: 5, mean: 3 },
  ]);
  for (const query of ['within=Atlantis', 'min_size=0', 'by=area'])
    expect((await api.request(`/areas?${query}`)).status).toBe(400);
});

test('the tally holds no trace of the erased, and counts them out once, before and after the files are rewritten', async () => {
  const { files, seeds, truth } = generateWorld({ users: 1500, country: 'US', posts: 0, seedShare: 0.2, ids: 'long' });
  const folder = folderWith(files);
  whereabouts(folder, 'infer', '--edges', 'edges.tsv', '--seeds', 'seeds.tsv', '--out', 'run');
  const ids = [...seeds.slice(0, 40), ...truth.slice(0, 40)].map(({ userId }) => userId);
  const holds = () => ids.some((id) => readFileSync(join(folder, 'run/counts.bin')).includes(id));
  const everyone = ({ totals }) => totals.shown + totals.suppressed + totals.outside + totals.unlocated;
  const opened = await openRun(join(folder, 'run'));
  const before = await opened.aggregate({ by: 'region', minSize: 1 });
  await opened.hide(ids);
  const hidden = await opened.aggregate({ by: 'region', minSize: 1 });
  expect([holds(), Math.abs(everyone(before) - everyone(hidden) - 80) <= 2]).toEqual([true, true]);
  for (let time = 0; time < 2; time++) {
    await opened.erase(ids);
    const again = await openRun(join(folder, 'run'));
    expect([holds(), await again.aggregate({ by: 'region', minSize: 1 })]).toEqual([false, hidden]);
    await again.close();
  }
  await opened.close();
});

test("a paper's method keeps its plain counts: namesakes apart, small groups hidden, feeds and the mentioned left out", () => {
  const homes = [
    ...homesAt('il', 6, 39.8, -89.64),
    ...homesAt('mo', 5, 37.21, -93.29),
    ...homesAt('fr', 4, 48.85, 2.35),
    ...homesAt('de', 3, 52.52, 13.4),
  ];
  const folder = folderWith({
    'seeds.csv': seedTable(homes),
    'posts.csv': 'user_id,text\nil0,hi @ghost\nil1,hi @ghost',
  });
  whereabouts(folder, 'infer', '--seeds', 'seeds.csv', '--posts', 'posts.csv', '--method', 'median', '--out', 'run');
  expect(whereabouts(folder, 'aggregate', 'run', '--by', 'place')).toMatchObject({
    stdout:
      'place,region,country,authors,posts,place_id\nSpringfield,Illinois,United States,5,0,4250542\nSpringfield,Missouri,United States,5,0,4409896\n',
    stderr: expect.stringMatching(/about 5 in groups of under 5.*plain counts/s),
  });
  const byArea = whereabouts(folder, 'aggregate', 'run', '--by', 'area');
  expect([byArea.status, byArea.stderr]).toEqual([1, expect.stringContaining('--areas')]);
});

test("the report's top places are the table's, though a country without regions was counted first", async () => {
  const world = generateWorld({ users: 3000, country: 'US', seedShare: 0.1, posts: 0 });
  const abroad = homesAt('s', 40, 1.29, 103.85);
  const ties = abroad.map(({ userId }, at) => `${userId}\tfriend${at}\n`).join('');
  const folder = folderWith({
    edges: world.files['edges.tsv'] + ties,
    seeds: seedTable([...world.seeds, ...abroad]),
  });
  whereabouts(folder, 'infer', '--edges', 'edges', '--seeds', 'seeds', '--out', 'run');
  const page = readFileSync(join(folder, 'run/report.html'), 'utf8');
  const ranked = JSON.parse(/"level":"places","entries":([^}]*)/.exec(page)[1]);
  const { stdout } = whereabouts(folder, 'aggregate', 'run', '--by', 'place', '--format', 'jsonl');
  const rows = stdout.split('\n', 10).map((line) => JSON.parse(line));
  expect(ranked.map(([, ...figures]) => figures)).toEqual(
    rows.map((row) => [row.authors, row.authors_low, row.authors_high]),
  );
});
