import { expect, test } from 'vitest';
import { UserError } from '../../shared/errors.ts';
import { areaOutline, parseAreas } from '../../shared/places/areas.ts';
import { ownerAt } from '../../shared/places/polygons.ts';
import { collection, feature, square } from './geojson.ts';

const parse = (text) => parseAreas('areas.geojson', Buffer.from(text));
const squares = (properties) => collection(...properties.map((each, at) => feature(each, square(at, 0, 1))));
const circle = (radius) =>
  Array.from({ length: 63 }, (_, at) => [Math.cos, Math.sin].map((of) => radius * of(at / 10)));
const nameAt = (areas, lat, lon) => areas.names[ownerAt(areas, lat, lon)];

test('a hole is outside its polygon, and may be another area', async () => {
  const areas = await parse(
    collection(feature({ name: 'ring' }, square(0, 0, 9), square(3, 3, 3)), feature({ name: 'core' }, square(4, 4, 1))),
  );
  expect([1, 3.5, 4.5].map((at) => nameAt(areas, at, at))).toEqual(['ring', undefined, 'core']);
});

test('the parts of a MultiPolygon, and features of one name, are one area', async () => {
  const islands = { type: 'MultiPolygon', coordinates: [[square(0, 0, 1)], [square(5, 5, 1)]] };
  const areas = await parse(
    collection({ ...feature({ name: 'a' }), geometry: islands }, feature({ name: 'a' }, square(8, 8, 1))),
  );
  expect(areas.names).toEqual(['a']);
  expect([0.5, 5.5, 8.5, 3].map((at) => ownerAt(areas, at, at))).toEqual([0, 0, 0, -1]);
});

test.each([
  [
    [
      { NAME: 'x', GEOID: '1' },
      { NAME: 'y', GEOID: '2' },
    ],
    ['x', 'y'],
  ],
  [
    [
      { state_name: 's', ward_name: 'x' },
      { state_name: 's', ward_name: 'y' },
    ],
    ['x', 'y'],
  ],
  [
    [
      { kind: 'ward', GEOID: '007' },
      { kind: 'ward', GEOID: '008' },
    ],
    ['007', '008'],
  ],
  [
    [
      { STATEFP: '53', GEOID: '53033', NAME: '1' },
      { STATEFP: '53', GEOID: '53061', NAME: '1' },
      { STATEFP: '53', GEOID: '53062', NAME: '2' },
    ],
    ['1 (53033)', '1 (53061)', '2'],
  ],
  [
    [
      { name: 'x', state: 'A', county: 'p' },
      { name: 'x', state: 'A', county: 'q' },
      { name: 'x', state: 'B', county: 'q' },
    ],
    ['x (A) (p)', 'x (A) (q)', 'x (B)'],
  ],
  [
    [
      { name: 'x', OBJECTID: 1, ward_code: 'E1', Shape_Area: 3.5 },
      { name: 'x', OBJECTID: 2, ward_code: 'E1', Shape_Area: 1.5 },
    ],
    ['x'],
  ],
  [
    [
      { name: 'x', OBJECTID: 1 },
      { name: 'x', OBJECTID: 2 },
    ],
    ['x (1)', 'x (2)'],
  ],
  [
    [null, null],
    ['1', '2'],
  ],
])('areas with the properties %j are named %j', async (properties, names) => {
  expect((await parse(squares(properties))).names).toEqual(names);
});

test.each([
  [{ COUNTYNS: ['00161526', '00161527'], GEOID: ['01001', '01003'], NAME: ['p', 'q'] }, ['p', 'q'], ['01001', '01003']],
  [{ FID: [1, 2], LAD23CD: ['E1', 'E2'], LAD23NM: ['p', 'q'] }, ['p', 'q'], ['E1', 'E2']],
  [{ CNTR_CODE: ['DE', 'DE'], NUTS_ID: ['DE30', 'DE60'], NUTS_NAME: ['p', 'q'] }, ['p', 'q'], ['DE30', 'DE60']],
  [
    { N1: ['s', 's', 's'], N4: ['p', 'q', 'p'], N7: ['011', '012', '013'] },
    ['p (011)', 'q', 'p (013)'],
    ['011', '012', '013'],
  ],
  [
    { GID_2: ['A.1', 'A.2', 'A.3'], NAME_1: ['s', 's', 't'], NAME_2: ['p', 'q', 'r'] },
    ['p', 'q', 'r'],
    ['A.1', 'A.2', 'A.3'],
  ],
  [{ OBJECTID: [1, 2], name: ['p', 'q'], year: ['2018', '2018'] }, ['p', 'q'], ['', '']],
])('the columns %j give the names %j and the codes %j', async (columns, names, codes) => {
  const rows = names.map((_, at) =>
    Object.fromEntries(Object.entries(columns).map(([key, cells]) => [key, cells[at]])),
  );
  expect(await parse(squares(rows))).toMatchObject({ names, codes, properties: rows });
});

test("a feature's id is its code, unless it only numbers the rows", async () => {
  const withIds = (...ids) =>
    collection(...ids.map((id, at) => ({ ...feature({ name: `n${at}`, code: `c${at}` }, square(at, 0, 1)), id })));
  expect((await parse(withIds('DE30', 'DE60'))).codes).toEqual(['DE30', 'DE60']);
  expect((await parse(withIds(0, 1))).codes).toEqual(['c0', 'c1']);
});

test('an area of several features keeps the properties that they share', async () => {
  const areas = await parse(squares([3.5, 1.5].map((size) => ({ name: 'x', code: 'E1', Shape_Area: size }))));
  expect([areas.codes, areas.properties]).toEqual([['E1'], [{ name: 'x', code: 'E1' }]]);
});

test("an area's outline is its own rings, with the outer ones anticlockwise and the holes clockwise", async () => {
  const closed = (...corners) => [...corners, corners[0]];
  const outer = closed([0, 0], [9.12345, 0], [9, 9], [0, 9]);
  const hole = closed([3, 3], [3, 4], [4, 4]);
  const across = closed([179, 0], [-179, 0], [-179, 1]);
  const areas = await parse(
    collection(
      feature({ name: 'a' }, outer.toReversed(), hole.toReversed()),
      feature({ name: 'b' }, square(20, 0, 1)),
      feature({ name: 'a' }, across),
    ),
  );
  expect(areaOutline(areas, 0)).toEqual({
    type: 'MultiPolygon',
    coordinates: [[outer, hole], [closed([179, 0], [181, 0], [181, 1])]],
  });
});

test.each([
  ['<kml/>', /areas.geojson: not valid JSON.*ogr2ogr -t_srs EPSG:4326 converted.geojson areas.geojson/],
  ['null', /found no type, expected a GeoJSON FeatureCollection/],
  ['{"type":"Topology"}', /expected a whole TopoJSON/],
  [collection(), /no features/],
  [collection({ geometry: { type: 'Point', coordinates: [1, 2] } }), /feature 1: found a Point/],
  [
    collection(feature({}, square(0, 0, 1)), feature({}, square(500_000, 4e6, 9))),
    /out of range.*ogr2ogr -s_srs EPSG:CODE/,
  ],
  [collection(feature({}, [[0, 0]])), /at least 3 positions/],
  [collection(feature({}, [0, 1, 2])), /not a pair of numbers/],
  [collection(feature({ name: 'x'.repeat(201) }, square(0, 0, 1))), /201 characters, expected at most 200/],
  [collection(...Array.from({ length: 70 }, (_, at) => feature({}, circle(10 + at / 100)))), /at most 64/],
])('a faulty file is refused with its cause (%#)', async (text, message) => {
  await expect(parse(text)).rejects.toThrow(UserError);
  await expect(parse(text)).rejects.toThrow(message);
});
