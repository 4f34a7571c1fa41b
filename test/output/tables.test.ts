import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { writeFixed } from '../../shared/bytes/digits.ts';
import { roundCoordinate } from '../../shared/geo/round.ts';
import { collection, feature, square } from '../places/geojson.ts';
import { folderWith } from '../support/command.ts';
import { inferInMemory } from '../support/memory-driver.ts';
import { queryParquet } from './parquet.ts';

const MEDIAN = { method: 'median' };
const parseCsv = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

test('numbers are written as toFixed writes them, with no negative zero', () => {
  const degrees = fc.oneof(fc.double({ min: -180, max: 180, noNaN: true }), fc.constantFrom(-0.001, 180, -180, 9.999));
  fc.assert(
    fc.property(degrees, fc.integer({ min: 0, max: 7 }), (value, decimals) => {
      const [out, rounded] = [Buffer.alloc(20), roundCoordinate(value, decimals)];
      const text = out.toString('latin1', 0, writeFixed(out, 0, rounded, decimals, 10 ** decimals));
      expect(text).toBe(rounded.toFixed(decimals));
      expect(text).not.toMatch(/^-0(\.0*)?$/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a row has every column, and an unlocated user has empty cells', async () => {
  const inputs = { edges: 'source,target\na,b\nc,d', seeds: 'user_id,lat,lon\na,41.25626,-95.99' };
  const { csv, record } = await inferInMemory(inputs, MEDIAN);
  expect(csv.split('\n')).toEqual([
    'user_id,lat,lon,source,radius_km,support,place,region,country,posts,author,feed,country_code,region_code,county,county_code,p_place,p_county,p_region,p_country',
    expect.stringMatching(/^a,41.26,-95.99,given,[\d.]+,0,Omaha,Nebraska,United States,0,1,0,US,NE,Douglas,31055,,,,$/),
    'b,41.26,-95.99,ties,,1,Omaha,Nebraska,United States,0,1,0,US,NE,Douglas,31055,,,,',
    'c,,,,,,,,,0,1,0,,,,,,,,',
    'd,,,,,,,,,0,1,0,,,,,,,,',
    '',
  ]);
  expect(record.locatedBySource).toEqual({ given: 1, ties: 1 });
});

test('a home is named before it is rounded', async () => {
  const areas = collection(feature({ name: 'West, "old"' }, square(-96.4, 42.4, 0.2)));
  const inputs = { edges: 'source,target\na,b', seeds: 'user_id,lat,lon\na,42.48,-96.39', areas };
  const [row] = parseCsv((await inferInMemory(inputs, { ...MEDIAN, decimals: 0 })).csv);
  expect(row).toMatchObject({ lat: '42', lon: '-96', place: 'Sioux City', county: 'Woodbury', area: 'West, "old"' });
});

test('ids stay text in the CSV and exact in the other formats, which hold the same table', async () => {
  const ids = ['=1+1', "'=x", '-5', '@a', '007', 'a,b', 'say "hi"', '12345678901234567890', '서울', 'NULL2'];
  const lines = ids.map((id, at) => JSON.stringify({ user_id: id, lat: 48 + at / 7, lon: 2.35 }));
  const inputs = {
    seeds: { one: lines.join('\n') },
    edges: { two: 'source,target\n007,x' },
    areas: collection(feature({ name: '=north' }, square(0, 48.5, 9))),
  };
  const { csv, text, driver } = await inferInMemory(inputs, {
    ...MEDIAN,
    shards: 3,
    format: ['jsonl', 'geojson', 'parquet'],
  });
  const rows = text('locations.jsonl')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(
    rows
      .filter(({ layer }) => layer === 'one')
      .map((row) => row.user_id)
      .sort(),
  ).toEqual(ids.toSorted());

  const guarded = { '=1+1': "'=1+1", "'=x": "''=x", '@a': "'@a", '=north': "'=north" };
  const asCell = ([name, value]) => {
    const decimals = { lat: 2, lon: 2, radius_km: 1 }[name];
    return [name, (decimals ? value?.toFixed(decimals) : (guarded[value] ?? value?.toString())) ?? ''];
  };
  expect(parseCsv(csv)).toEqual(rows.map((row) => Object.fromEntries(Object.entries(row).map(asCell))));

  const { features } = JSON.parse(text('locations.geojson'));
  expect(features.map(({ properties }) => properties)).toEqual(rows);
  expect(features.map(({ geometry }) => geometry?.coordinates ?? [null, null])).toEqual(
    rows.map(({ lon, lat }) => [lon, lat]),
  );

  const folder = folderWith({ 'locations.parquet': driver.store.results.get('locations.parquet') });
  expect(await queryParquet(join(folder, 'locations.parquet'))).toEqual(rows);
});

test('a table longer than a chunk loses no row', async () => {
  const ids = Array.from({ length: 5000 }, (_, at) => `${at}`.padStart(400, 'u'));
  const seeds = `user_id,lat,lon\n${ids.map((id, at) => `${id},${at / 100 + 1},${at / 50}`).join('\n')}`;
  const { csv } = await inferInMemory({ seeds }, MEDIAN);
  expect(parseCsv(csv).map((row) => row.user_id)).toEqual(ids.toSorted());
});
