import { expect, test } from 'vitest';
import { toStringTable } from '../../shared/bytes/string-table.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { outlineOf } from '../../shared/places/outlines.ts';
import { loadTowns } from '../../shared/places/towns.ts';
import { zoneCoded } from '../../shared/places/zone-codes.ts';
import { REPORT_POSITIONS } from '../../shared/report/area-figures.ts';
import { toChoropleth } from '../../shared/report/choropleth.ts';
import { renderRunReport } from '../../shared/report/html.ts';
import { cellOf, MAX_GROUPS } from '../../shared/report/map-groups.ts';
import { buildFigures, buildRunReport } from '../../shared/report/run-report.ts';
import { Counter } from '../../shared/report/tally.ts';
import { SOURCES } from '../../shared/run/shards.ts';
import { MAX_GROUPS_A_WORD } from '../../shared/words/user-groups.ts';
import { inferInMemory } from '../support/memory-driver.ts';

const dataOf = (page) => JSON.parse(/<script type="application\/json" id="data">(.*)<\/script>/.exec(page)[1]);

const { files } = generateWorld({ users: 1200, seedShare: 0.4, country: 'KR', ids: 'long' });
const world = { edges: files['edges.tsv'], seeds: files['seeds.tsv'], posts: files['posts.tsv'] };
const run = await inferInMemory(world, { method: 'median' });
const report = dataOf(run.text('report.html'));

test("the report's counts are those of locations.csv, and it names no user", () => {
  const people = [...run.rows.values()].filter((row) => row.lat !== '' && row.feed === '0');
  const sizes = [...report.map.groups.map((group) => group[2]), report.map.unmapped];
  const roundedOff = sizes.reduce((left, users) => left - users, people.length - report.map.vague);
  expect(sizes.filter((users) => users % 5 !== 0)).toEqual([]);
  expect(Math.abs(roundedOff) / people.length).toBeLessThan(0.03);
  expect(report.words.flatMap(({ groups }) => groups).filter((group) => group[2] % 5 !== 0)).toEqual([]);
  expect(report.unlocated).toBe([...run.rows.values()].filter((row) => row.lat === '' && row.feed === '0').length);
  const [[region, users]] = report.rankings.find(({ level }) => level === 'regions').entries;
  // The largest region is moved, to hide the few who are in no shown one.
  const exact = people.filter((row) => row.region === region.replace(/, KR$/, '')).length;
  expect(Math.abs(users - exact)).toBeLessThanOrEqual(2);
  const data = JSON.stringify(report);
  expect(people.filter((row) => data.includes(row.user_id))).toEqual([]);
});

test('its words are the local words of words.csv, in order', () => {
  const local = run.text('words.csv').match(/^.*,1$/gm);
  expect(report.words.map(({ word }) => word)).toEqual(local.map((line) => line.split(',')[0]));
  expect(report.words.some(({ rings, groups }) => rings.length > 0 && groups.length > 0)).toBe(true);
});

test('it does not depend on the shards', async () => {
  const sharded = dataOf((await inferInMemory(world, { method: 'median', shards: 4 })).text('report.html'));
  for (const part of ['map', 'labels', 'rankings', 'radii', 'words']) expect(sharded[part]).toEqual(report[part]);
});

test('a run of four people shows no place at all', async () => {
  const tiny = { seeds: 'user_id,lat,lon\na,41.25,-95.93\n', edges: 'source,target\na,b\na,c\na,d\n' };
  const data = dataOf((await inferInMemory(tiny, { method: 'median' })).text('report.html'));
  expect(data.map).toMatchObject({ groups: [], unmapped: 0 });
  expect(JSON.stringify(data)).not.toMatch(/Omaha|Nebraska|41\.2/);
});

test('with every list past its limit, the file is under 5 MB', async () => {
  const counts = (length) => new Uint32Array(length).fill(12_345);
  const cells = new Counter();
  for (let at = 0; at < MAX_GROUPS; at++)
    cells.add(cellOf(-10 - (at % 200) / 10, -100 - Math.floor(at / 200) / 10, 50), 12_345);
  const radii = SOURCES.map(() => counts(200_000));
  const places = counts(loadTowns().lat.length);
  const tallies = {
    cells,
    places,
    nameablePlaces: [...places.keys()],
    radii,
    bySource: counts(10),
    byRound: counts(256),
  };
  const many = (length, value) => Array(length).fill(value);
  const figures = {
    lat: -33.8765432,
    lon: -70.6543219,
    alpha: 1.23456,
    c: 1.23456e-5,
    users: 123_456,
    posts: 1_234_567,
  };
  const table = {
    ...toStringTable(many(3000, '가'.repeat(24))),
    ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, many(3000, value)])),
    localCount: 3000,
  };
  const profiles = many(3000, {
    // Each ring is at least 1.6 times as far out as the last, so no more than these fit on the globe.
    rings: many(24, [1230, 2340, 1870, 123_456_789, 123_456]),
    groups: many(MAX_GROUPS_A_WORD, [-33.87, -170.62, 12_345, 0.25]),
  });
  const badLines = many(100, { line: 123_456_789, reason: 'x'.repeat(200) });
  const record = {
    ...run.record,
    options: { ...run.record.options, decimals: 7 },
    inputs: many(5000, { ...run.record.inputs[0], name: 'x'.repeat(200), badLines }),
    warnings: many(5000, 'x'.repeat(400)),
  };
  const shapes = async () => ['CA', 'RU', 'US', 'ID', 'CL', 'NO'].map((code) => outlineOf(zoneCoded(code)));
  const choropleth = await toChoropleth({ table: { rows: many(260, 'x'.repeat(300)) }, shapes }, REPORT_POSITIONS);
  const largest = buildRunReport(record, {
    ...buildFigures(tallies, record.options.decimals, { table, profiles }),
    choropleth,
  });
  expect(largest.map.groups).toHaveLength(MAX_GROUPS);
  expect(Buffer.concat(await renderRunReport(largest)).length).toBeLessThan(5e6);
});
