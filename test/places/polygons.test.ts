import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexPolygons } from '../../shared/places/index-polygons.ts';
import { ownerAt } from '../../shared/places/polygons.ts';

const box = (west, south, east, north) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
];
const indexOf = (...polygons) =>
  indexPolygons(
    'test',
    polygons.map((rings, owner) => ({ owner, rings })),
  );

/** The textbook even-odd rule, over every edge. */
function holds(rings, lat, lon) {
  let inside = false;
  for (const ring of rings) {
    ring.forEach(([x1, y1], at) => {
      const [x2, y2] = ring[(at + 1) % ring.length];
      if (y1 > lat !== y2 > lat && lon < x1 + ((lat - y1) * (x2 - x1)) / (y2 - y1)) inside = !inside;
    });
  }
  return inside;
}

test('agrees with a ray test over every edge, for tangled and overlapping polygons with holes', () => {
  const whole = fc.integer({ min: -12, max: 12 });
  const ring = fc.array(fc.tuple(whole, whole), { minLength: 3, maxLength: 12 });
  const polygons = fc.array(fc.array(ring, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(polygons, (shapes) => {
      const index = indexOf(...shapes);
      // Latitudes pass through the vertices; longitudes miss every edge.
      for (let lat = -13; lat <= 13; lat += 0.5) {
        for (let lon = -13.0137; lon <= 13; lon += 1) {
          const expected = shapes.findIndex((rings) => holds(rings, lat, lon));
          if (ownerAt(index, lat, lon) !== expected) return false;
        }
      }
      return true;
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a point on a shared border or corner belongs to exactly one side', () => {
  const index = indexOf([box(0, 0, 0.1, 0.1)], [box(0.1, 0, 0.2, 0.1)], [box(0, 0.1, 0.2, 0.2)]);
  expect([ownerAt(index, 0.05, 0.1), ownerAt(index, 0.1, 0.05), ownerAt(index, 0.1, 0.1)]).toEqual([1, 2, 2]);
});

test.each([
  ['that jumps', [[box(170, -20, -170, -10)]]],
  ['that runs past 180', [[box(170, -20, 190, -10)]]],
])('a ring across the date line %s holds both sides of it', (_, polygons) => {
  const index = indexOf(...polygons);
  expect([175, 180, -180, -175, 0, -165].map((lon) => ownerAt(index, -15, lon))).toEqual([0, 0, 0, 0, -1, -1]);
});

test('a box around the world holds every longitude', () => {
  const index = indexOf([box(-180, -10, 180, 10)]);
  expect([-180, 0, 179.9].map((lon) => ownerAt(index, 0, lon))).toEqual([0, 0, 0]);
});

test('a ring around a pole holds the cap', () => {
  const index = indexOf([[0, 90, 180, -90].map((lon) => [lon, -70])]);
  expect([ownerAt(index, -80, 45), ownerAt(index, -80, -135), ownerAt(index, -60, 45)]).toEqual([0, 0, -1]);
});
