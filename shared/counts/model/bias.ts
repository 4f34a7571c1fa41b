import { Mixture } from '../../stats/mixture.ts';
import type { Family } from './family.ts';
import { type Reading, varianceAt } from './reading.ts';

// Labelled users may be a lopsided sample: in some areas a larger share of the users is labelled. δ is the logarithm of
// how much likelier that is in one part than in the rest of its area. It shows as a gap between the part's share of
// the labelled users and its reading. Its prior is 0 for most parts, and normal for a share that is fitted for each level.

/** The variance of δ where it is not 0; and how many parts without and with one are imagined beforehand. */
const SLAB_VARIANCE = 1;
const IMAGINED = [20, 0.1];
const GRID = Array.from({ length: 41 }, (_, at) => (at - 20) / 4);
const FACTORS = GRID.map(Math.exp);
const SLAB = GRID.map(
  (bias) => Math.exp(-(bias ** 2) / (2 * SLAB_VARIANCE)) / (4 * Math.sqrt(2 * Math.PI * SLAB_VARIANCE)),
);
/** A part is tested where this many labelled users live, or would by its reading. */
const FEWEST_LABELLED = 5;
const SWEEPS = 3;

/** The likelihood of one δ, given as exp δ. `rest` is the other parts' labelled users, each weighted against their own bias. */
function likelihoodOf(labelled: number, rest: number, reading: Reading, factor: number): number {
  const inside = labelled + 0.5;
  const outside = Math.max(0, rest) + 0.5;
  const share = inside / (inside + outside * factor);
  const variance = varianceAt(reading, share) + (share * (1 - share)) ** 2 * (1 / inside + 1 / outside);
  return Math.exp(-Math.min(500, (reading.share - share) ** 2 / (2 * variance)));
}

/** The likelihoods of no bias and of some, and the posterior means of δ and δ² if there is some. */
function integrate(
  labelled: number,
  rest: number,
  reading: Reading,
): { likelihoods: Float64Array; mean: number; square: number } {
  let slab = 0;
  let first = 0;
  let second = 0;
  for (let point = 0; point < GRID.length; point++) {
    const mass = likelihoodOf(labelled, rest, reading, FACTORS[point]) * SLAB[point];
    slab += mass;
    first += mass * GRID[point];
    second += mass * GRID[point] * GRID[point];
  }
  return {
    likelihoods: Float64Array.of(likelihoodOf(labelled, rest, reading, 1), slab),
    mean: first / slab,
    square: second / slab,
  };
}

function sweep({ labelled, readings, biases, biasVariances }: Family, mixture: Mixture, teaches: boolean): void {
  const weighted = (at: number): number => labelled[at] * Math.exp(-biases[at]);
  let total = 0;
  for (let at = 0; at < labelled.length; at++) if (labelled[at] > 0) total += weighted(at);
  const tested: { at: number; reading: Reading; fit: number }[] = [];
  for (let at = 0; at < labelled.length; at++) {
    const reading = readings[at];
    if (reading && Math.max(labelled[at], reading.share * total) >= FEWEST_LABELLED)
      tested.push({ at, reading, fit: likelihoodOf(labelled[at], total - weighted(at), reading, 1) });
  }
  // One oversampled part makes all the others look undersampled, so the plainest case is settled first.
  for (const { at, reading } of tested.sort((a, b) => a.fit - b.fit)) {
    total -= weighted(at);
    const { likelihoods, mean, square } = integrate(labelled[at], total, reading);
    mixture.observe(likelihoods, 0, Number(teaches));
    biases[at] = mixture.chances[1] * mean;
    biasVariances[at] = mixture.chances[1] * square - biases[at] ** 2;
    total += weighted(at);
  }
}

/** The share of parts with a bias is learnt from the `leading` ones. */
export function estimateBiases(families: readonly Family[], leading: readonly Family[]): void {
  const [mixture, teachers] = [new Mixture(IMAGINED), new Set(leading)];
  for (let left = SWEEPS; left > 0; left--) {
    for (const family of families) sweep(family, mixture, teachers.has(family));
    mixture.refit();
  }
}
