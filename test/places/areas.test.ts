import { expect, test } from 'vitest';
import { UserError } from '../../shared/errors.ts';
import { areaOutline, parseAreas } from '../../shared/places/areas.ts';
import { ownerAt } from '../../shared/places/polygons.ts';
import { collection, feature, square } from './geojson.ts';

const parse = (text) => parseAreas('areas.geojson', Buffer.from(text));
const circle = (radius) =>
  Array.from({ length: 63 }, (_, at) => [Math.cos, Math.sin].map((of) => radius * of(at / 10)));
const nameAt = (areas, lat, lon) => areas.names[ownerAt(areas, lat, lon)];

test('a hole is outside its polygon, and may be another area', () => {
  const areas = parse(
    collection(feature({ name: 'ring' }, square(0, 0, 9), square(3, 3, 3)), feature({ name: 'core' }, square(4, 4, 1))),
  );
  expect([1, 3.5, 4.5].map((at) => nameAt(areas, at, at))).toEqual(['ring', undefined, 'core']);
});

test('the parts of a MultiPolygon, and features of one name, are one area', () => {
  const islands = { type: 'MultiPolygon', coordinates: [[square(0, 0, 1)], [square(5, 5, 1)]] };
  const areas = parse(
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
])('areas with the properties %j are named %j', (properties, names) => {
  expect(parse(collection(...properties.map((each, at) => feature(each, square(at, 0, 1))))).names).toEqual(names);
});

test("an area's outline is its own rings, with the outer ones anticlockwise and the holes clockwise", () => {
  const closed = (...corners) => [...corners, corners[0]];
  const outer = closed([0, 0], [9.12345, 0], [9, 9], [0, 9]);
  const hole = closed([3, 3], [3, 4], [4, 4]);
  const across = closed([179, 0], [-179, 0], [-179, 1]);
  const areas = parse(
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
  ['<kml/>', /areas.geojson: not valid JSON/],
  ['null', /found no type, expected a GeoJSON FeatureCollection/],
  ['{"type":"Topology"}', /found a Topology/],
  [collection(), /no features/],
  [collection({ geometry: { type: 'Point', coordinates: [1, 2] } }), /feature 1: found a Point/],
  [collection(feature({}, square(0, 0, 1)), feature({}, square(500_000, 4e6, 9))), /feature 2: .*EPSG:4326/],
  [collection(feature({}, [[0, 0]])), /at least 3 positions/],
  [collection(feature({}, [0, 1, 2])), /not a pair of numbers/],
  [collection(feature({ name: 'x'.repeat(201) }, square(0, 0, 1))), /201 characters, expected at most 200/],
  [collection(...Array.from({ length: 70 }, (_, at) => feature({}, circle(10 + at / 100)))), /at most 64/],
])('a faulty file is refused with its cause (%#)', (text, message) => {
  expect(() => parse(text)).toThrow(UserError);
  expect(() => parse(text)).toThrow(message);
});
