import { Mixture } from '../../stats/mixture.ts';
import { sumOf } from '../../stats/sums.ts';
import type { Reading } from './reading.ts';
import { varianceAt } from './reading.ts';
import type { Family, Part } from './shares.ts';

// Labelled users may be a lopsided sample: in some areas a larger share of the users is labelled. δ is the logarithm of
// how much likelier that is in one part than in the rest of its area. It shows as a gap between the part's share of
// the labelled users and its reading. Its prior is 0 for most parts, and normal for a share that is fitted for each level.

/** The variance of δ where it is not 0; and how many parts without and with one are imagined beforehand. */
const SLAB_VARIANCE = 1;
const IMAGINED = [20, 0.1];
const GRID = Array.from({ length: 41 }, (_, at) => (at - 20) / 4);
const SLAB = GRID.map(
  (bias) => Math.exp(-(bias ** 2) / (2 * SLAB_VARIANCE)) / (4 * Math.sqrt(2 * Math.PI * SLAB_VARIANCE)),
);
/** A part is tested where this many labelled users live, or would by its reading. */
const FEWEST_LABELLED = 5;
const SWEEPS = 3;

/** The likelihood of each δ. `rest` is the other parts' labelled users, each weighted against their own bias. */
function likelihoodsOf(labelled: number, rest: number, reading: Reading, biases: readonly number[]): number[] {
  const [inside, outside] = [labelled + 0.5, rest + 0.5];
  return biases.map((bias) => {
    const share = inside / (inside + outside * Math.exp(bias));
    const variance = varianceAt(reading, share) + (share * (1 - share)) ** 2 * (1 / inside + 1 / outside);
    return Math.exp(-Math.min(500, (reading.share - share) ** 2 / (2 * variance)));
  });
}

const weighted = ({ labelled, bias }: Part): number => labelled * Math.exp(-bias);

function sweep(parts: Family, mixture: Mixture, teaches: boolean): void {
  let total = sumOf(parts, weighted);
  const likelihoods = (part: Part, biases: readonly number[]): number[] =>
    likelihoodsOf(part.labelled, Math.max(0, total - weighted(part)), part.reading as Reading, biases);
  // One oversampled part makes all the others look undersampled, so the plainest case is settled first.
  const tested = parts
    .filter(({ labelled, reading }) => reading && Math.max(labelled, reading.share * total) >= FEWEST_LABELLED)
    .map((part) => ({ part, fit: likelihoods(part, [0])[0] }))
    .sort((a, b) => a.fit - b.fit);
  for (const { part } of tested) {
    const masses = likelihoods(part, GRID).map((likelihood, at) => likelihood * SLAB[at]);
    const [slab, first, second] = [0, 1, 2].map((power) =>
      masses.reduce((sum, mass, at) => sum + mass * GRID[at] ** power, 0),
    );
    const chances = Float64Array.of(likelihoods(part, [0])[0], slab).map(Math.log);
    mixture.observe(chances, Number(teaches));
    total -= weighted(part);
    part.bias = (chances[1] * first) / slab;
    part.biasVariance = (chances[1] * second) / slab - part.bias ** 2;
    total += weighted(part);
  }
}

/** The share of parts with a bias is learnt from the `leading` ones. */
export function estimateBiases(families: readonly Family[], leading: ReadonlySet<Family>): void {
  const mixture = new Mixture(IMAGINED);
  for (let left = SWEEPS; left > 0; left--) {
    for (const family of families) sweep(family, mixture, leading.has(family));
    mixture.refit();
  }
}
