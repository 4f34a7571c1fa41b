import { expect, test } from 'vitest';
import { Candidates, pointTable } from '../../shared/geo/candidates.ts';
import { EQUATOR_RADIUS_KM, FINE_ERROR } from '../../shared/geo/ellipsoid.ts';
import { floorAt, tangentAt } from '../../shared/geo/tangent.ts';
import { awkwardPlaces, columnsOf, geodesicSums, kmBetween } from './places.ts';

const CASES = 10_000;
/** In equatorial radii: six micrometres. */
const ROUNDING = 1e-12;

/** The most by which a claim fails over many small sets of places; not above zero if it holds. */
function worstExcess(size: number, excess: (points: Candidates, truth: (a: number, b: number) => number) => number) {
  const points = new Candidates();
  let worst = Number.NEGATIVE_INFINITY;
  for (let seed = 0; seed < CASES; seed++) {
    const places = awkwardPlaces(size, seed);
    points.fill(Int32Array.from(places.keys()), size, pointTable(...columnsOf(places)));
    worst = Math.max(
      worst,
      excess(points, (a, b) => kmBetween(places[a], places[b]) / EQUATOR_RADIUS_KM),
    );
  }
  return worst;
}

test("the fine distance is geographiclib's, to its stated error", () => {
  const worst = worstExcess(
    2,
    (points, truth) => Math.abs(points.distance(0, 1) - truth(0, 1)) - FINE_ERROR * truth(0, 1),
  );
  expect(worst).toBeLessThan(ROUNDING);
});

test('the kernel never rules out the least sum of geodesics', () => {
  const candidates = new Candidates();
  for (let seed = 0; seed < CASES; seed++) {
    const places = [...new Map(awkwardPlaces(3 + (seed % 7), seed).map((place) => [String(place), place])).values()];
    const weights = places.map((_, i) => 1 + ((seed >> i) & 1));
    const labels = Int32Array.from(weights.flatMap((weight, i) => Array(weight).fill(i)));
    candidates.fill(labels, labels.length, pointTable(...columnsOf(places)));
    candidates.rank();
    const sums = geodesicSums(Array.from(labels, (label) => places[label]));
    expect(candidates.isInTheRunning(labels[sums.indexOf(Math.min(...sums))]), `seed ${seed}`).toBe(true);
  }
});

test('a distance never falls below its tangent', () => {
  const worst = worstExcess(3, ({ points, weights }, truth) => {
    const tangent = tangentAt({ count: 1, points, weights }, points[4], points[5], points[6]);
    return floorAt(tangent, points, 2) - truth(2, 0);
  });
  expect(worst).toBeLessThan(ROUNDING);
});
