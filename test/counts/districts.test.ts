import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { metroOf } from '../../shared/places/official-codes.ts';
import { folderWith } from '../support/command.ts';
import { box, countBy, everyone, homesAt, runOf, seedTable } from './support.ts';

const collection = (...features) => JSON.stringify({ type: 'FeatureCollection', features });
const fileOf = (content) => join(folderWith({ 'areas.geojson': content }), 'areas.geojson');

const world = generateWorld({ users: 5000, country: 'US', posts: 0, seedShare: 0.1, ruralShare: 0.3 });
const inputs = { edges: world.files['edges.tsv'], seeds: world.files['seeds.tsv'] };
const EDGES = [-125, -105, -90, -80, -65];
const BANDS = collection(
  ...[0, 1, 2, 3].map((at) => box({ name: `=band ${at}`, code: `0${at}`, rank: at }, EDGES[at], 25, EDGES[at + 1], 48)),
);
const [plain, withBands] = [await runOf(inputs), await runOf({ ...inputs, areas: BANDS })];

test('districts that are given after the run are estimated as if it had been made with them', async () => {
  const [later, own] = [
    await plain.table({ areas: fileOf(BANDS), minSize: 1 }),
    await withBands.table({ by: 'area', minSize: 1 }),
  ];
  const truth = countBy(
    everyone(world),
    ({ lat, lon }) => lat < 48 && lat > 25 && `=band ${EDGES.findLastIndex((edge) => edge <= lon)}`,
  );
  expect(later.rows.map(({ area_code }) => area_code).sort()).toEqual(['00', '01', '02', '03']);
  for (const [at, row] of later.rows.entries()) {
    expect(row.authors_low <= truth.get(row.area) && truth.get(row.area) <= row.authors_high).toBe(true);
    expect(Math.abs(row.authors / own.rows[at].authors - 1)).toBeLessThan(0.01);
  }
  expect((await withBands.table({ areas: fileOf(BANDS), minSize: 1 })).rows).toEqual(own.rows);
  const { features } = JSON.parse(await plain.table({ areas: fileOf(BANDS), within: 'US', format: 'geojson' }));
  expect(
    features.map(({ properties, geometry }) => [properties.rank, geometry.coordinates[0][0].length]).sort(),
  ).toEqual([0, 1, 2, 3].map((at) => [at, 5]));
  expect(await withBands.table({ by: 'area', format: 'csv' })).toContain("\n'=band 0,");
  await expect(plain.table({ by: 'county', areas: fileOf(BANDS) })).rejects.toThrow('expected --by area');
});

test('the stored tally of districts is what reading every user gives, before and after an erasure', async () => {
  const values = [...withBands.rows.keys()].map((user_id) => ({ user_id, value: 1 }));
  const authorsOf = async (request) =>
    (await withBands.table({ by: 'area', minSize: 1, ...request })).rows.map(({ authors }) => authors);
  const before = await authorsOf({});
  expect(before).toEqual(await authorsOf({ values }));
  for (const { user_id } of values.slice(0, 300)) withBands.erased.add(user_id);
  expect(await authorsOf({})).toEqual(await authorsOf({ values }));
  expect(await authorsOf({})).not.toEqual(before);
});

test('authors known only to a state go to its districts by where people live, and not by land', async () => {
  const profiles = ['user_id,location', ...Array.from({ length: 200 }, (_, at) => `u${at},Nevada`)].join('\n');
  const halves = collection(box({ name: 'north' }, -120, 37, -114, 42), box({ name: 'tip' }, -117.2, 35, -114, 37));
  const { rows } = await (await runOf({ profiles })).table({ areas: fileOf(halves), minSize: 1 });
  // Clark County alone, in the tip, has 74% of Nevada's people.
  expect(rows[0]).toMatchObject({
    area: 'tip',
    authors: expect.toSatisfy((authors) => authors > 140 && authors < 165),
  });
});

test('a metro area is the sum of its counties, in several states or in Connecticut', async () => {
  const [metros, counties] = await Promise.all(['metro', 'county'].map((by) => plain.table({ by, minSize: 1 })));
  const own = counties.rows.filter(({ county_code }) => metroOf(county_code)?.code === '35620');
  expect(new Set(own.map(({ region }) => region)).size).toBe(2);
  expect(metros.rows.find(({ metro_code }) => metro_code === '35620').authors).toBeCloseTo(
    own.reduce((sum, row) => sum + row.authors, 0),
    -0.5,
  );
  const homes = [...homesAt('n', 10, 41.31, -72.92), ...homesAt('w', 5, 41.56, -73.04)];
  const run = await runOf({ seeds: seedTable(homes) });
  expect((await run.table({ by: 'county' })).rows).toMatchObject([{ county: 'New Haven', authors: 15 }]);
  expect((await run.table({ by: 'metro' })).rows).toMatchObject([
    { metro: 'New Haven, CT', authors: 10 },
    { metro: 'Waterbury-Shelton, CT', authors: 5 },
  ]);
  const { features } = JSON.parse(await run.table({ by: 'metro', format: 'geojson' }));
  expect(features.map(({ geometry }) => geometry?.type)).toEqual(['MultiPolygon', 'Point']);
});

test('a city that spans counties is one row, and rows carry official codes', async () => {
  const run = await runOf({ seeds: seedTable([...homesAt('m', 5, 40.78, -73.97), ...homesAt('b', 5, 40.65, -73.95)]) });
  expect((await run.table({ by: 'place' })).rows).toMatchObject([
    { place: 'New York City', authors: 10, place_id: '5128581' },
  ]);
  expect((await run.table({ by: 'region' })).rows).toMatchObject([{ region_iso: 'US-NY' }]);
});
