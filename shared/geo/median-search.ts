import { type Candidates, POINT_SIZE } from './candidates.ts';
import { FINE_ERROR } from './ellipsoid.ts';
import { floorAt, tangentAt } from './tangent.ts';

// The median of many points, by branch and bound. As in Newling and Fleuret's trimed (2017), measuring one candidate
// against all puts a floor under every other's sum. Their floor is the triangle inequality, which rules out a small
// ball; the tangent to the sum rules out half of the map, so a dozen measurements settle most hubs. Only where the sum
// is nearly level, as for points spread evenly over land and sea, does it take thousands.

/** A candidate is dropped unless it could beat the best by this share. With twice `FINE_ERROR`, it is under 1e-6. */
const TOLERANCE = 5e-7;

export function searchMedian(candidates: Candidates, tieHash: number): number {
  const { count, points, scores: floors } = candidates;
  floors.fill(0, 0, count);
  // The first of several equal candidates wins, so the start is drawn by lot.
  let next = 0;
  for (let i = 1, least = candidates.lot(0, tieHash); i < count; i++) {
    const lot = candidates.lot(i, tieHash);
    if (lot < least) [next, least] = [i, lot];
  }
  let best = next;
  /** A candidate is open while its floor is under this. */
  let bar = Number.POSITIVE_INFINITY;
  while (next >= 0) {
    const at = next * POINT_SIZE;
    const tangent = tangentAt(candidates, points[at], points[at + 1], points[at + 2]);
    if (tangent.sum < bar) {
      const isFine = tangent.doubt <= FINE_ERROR * tangent.sum;
      const own = (isFine ? tangent.sum + tangent.doubt : candidates.distanceSum(next)) * (1 - TOLERANCE);
      if (own < bar) [best, bar] = [next, own];
    }
    floors[next] = Number.POSITIVE_INFINITY;
    next = -1;
    for (let i = 0, lowest = bar; i < count; i++) {
      if (floors[i] >= bar) continue;
      floors[i] = Math.max(floors[i], floorAt(tangent, points, i));
      if (floors[i] >= lowest) continue;
      next = i;
      lowest = floors[i];
    }
  }
  return best;
}
