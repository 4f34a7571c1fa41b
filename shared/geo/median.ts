import { Candidates, pointTable } from './candidates.ts';
import { FINE_ERROR } from './ellipsoid.ts';
import { searchMedian } from './median-search.ts';

/** Working space, which carries nothing from one call to the next. */
let scratch: Candidates | undefined;

/**
 * The geometric median: the candidate with the least weighted sum of WGS84 geodesics to all of them, to within one
 * part in a million of that sum. `tieHash` chooses among equals.
 */
export function medianOf(candidates: Candidates, tieHash: number): number {
  const { count, weights } = candidates;
  if (count === 1) return 0;
  if (count === 2) {
    return (weights[1] - weights[0] || candidates.lot(0, tieHash) - candidates.lot(1, tieHash)) < 0 ? 0 : 1;
  }
  if (count > candidates.mostRanked) return searchMedian(candidates, tieHash);
  const leader = candidates.rank();
  return leader >= 0 ? leader : settle(candidates, tieHash);
}

/** Measures the candidates that the kernel could not tell apart: by the series, then by the library if need be. */
function settle(candidates: Candidates, tieHash: number): number {
  const { count, scores } = candidates;
  /** The least true sum is not above this, and no score is further than `doubt` from its true sum. */
  let ceiling = Number.POSITIVE_INFINITY;
  let doubt = 0;
  for (let i = 0; i < count; i++) {
    scores[i] = Number.POSITIVE_INFINITY;
    if (!candidates.isInTheRunning(i)) continue;
    const { sum, error } = candidates.seriesSum(i);
    ceiling = Math.min(ceiling, sum + error);
    doubt = Math.max(doubt, error);
    scores[i] = sum;
  }
  let contenders = 0;
  for (let i = 0; i < count; i++) {
    if (scores[i] - doubt <= ceiling) contenders++;
    else scores[i] = Number.POSITIVE_INFINITY;
  }
  for (let i = 0; i < count && contenders > 1 && doubt > FINE_ERROR * ceiling; i++) {
    if (Number.isFinite(scores[i])) scores[i] = candidates.distanceSum(i);
  }
  return candidates.leastScored(tieHash);
}

/** The position of the geometric median among at least one point. Which place that is does not depend on their order. */
export function medianOfPoints(lat: Float64Array, lon: Float64Array, tieHash: number): number {
  const order = new Int32Array(lat.length).map((_, i) => i).sort((a, b) => lat[a] - lat[b] || lon[a] - lon[b]);
  for (let i = 1; i < order.length; i++) {
    if (lat[order[i]] === lat[order[i - 1]] && lon[order[i]] === lon[order[i - 1]]) order[i] = order[i - 1];
  }
  scratch ??= new Candidates();
  scratch.fill(order, order.length, pointTable(lat, lon));
  return scratch.labels[medianOf(scratch, tieHash)];
}
