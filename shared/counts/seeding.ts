import { LEVEL } from '../places/area-levels.ts';
import { WORLD } from '../places/area-tree.ts';
import { addTo } from '../stats/sums.ts';
import { type Geography, pathOf } from './model/geography.ts';

// Seeds may be a lopsided sample: in some areas a larger share of the users are seeds. A held-out seed's posterior is
// made like anyone's, so if the seeds of each area are given the right weight, their posteriors average what the other
// users' do. This is estimation under label shift (Saerens et al. 2002; Lipton et al. 2018). For an area a within its
// parent, with s its share of the other users' posteriors and z_i = p_i(a) − s · p_i(parent), the log weight δ solves
//
//   e^δ · Σ_{seeds in a} w_i z_i + Σ_{other seeds} w_i z_i = 0
//
// The prior on δ is a spike at 0 and a normal slab, so a random sample keeps its weights of 1.

/** A held-out seed in one geography. */
export interface Probe {
  readonly home: number;
  /** The probability that their out-of-fold posterior gives each area that it lists, and `WORLD`. */
  readonly posterior: ReadonlyMap<number, number>;
}

/** The posterior mean and variance of an area's δ. A seed's weight is e to the sum of δ over the areas that hold it. */
export type Seeding = ReadonlyMap<number, { readonly logWeight: number; readonly variance: number }>;

/** An area is tested if it holds this many held-out seeds, and the rest of its parent does too. */
const FEWEST_SEEDS = 8;
const SWEEPS = 5;
const SLAB_VARIANCE = 1;
/** The share of areas that are lopsided is learnt for each level, from this guess, which counts as that many areas. */
const [USUAL_SHARE, IMAGINED_AREAS] = [0.03, 10];
/** Friends' posteriors err together, so sums of them vary more than if they were independent. */
const DESIGN_EFFECT = 2;

const GRID = Array.from({ length: 33 }, (_, at) => (at - 16) / 4);
const SLAB = GRID.map((logWeight) => Math.exp(-(logWeight ** 2) / (2 * SLAB_VARIANCE)));
const FACTORS = GRID.map(Math.exp);
const SLAB_TOTAL = SLAB.reduce((sum, density) => sum + density);

interface Test {
  readonly area: number;
  /** The seeds in the area or with any z, by their position. */
  readonly terms: { readonly seed: number; readonly z: number; readonly isInside: boolean }[];
  logWeight: number;
  variance: number;
  probability: number;
}

/** Sums over the seeds on one side of an area's border. */
function sumSide(
  { terms }: Test,
  weights: Float64Array,
  side: boolean,
  factor: number,
): { sum: number; squares: number } {
  let [sum, squares, total, seeds] = [0, 0, 0, 0];
  for (let at = 0; at < terms.length; at++) {
    const { seed, z, isInside } = terms[at];
    if (isInside !== side) continue;
    const weight = weights[seed] * factor;
    sum += weight * z;
    squares += (weight * z) ** 2;
    total += weight;
    seeds++;
  }
  // Half a seed more with z = 1 keeps a few small terms from seeming exact.
  return { sum, squares: squares + (total / (seeds || 1)) ** 2 / 2 };
}

/** The likelihood of each e^δ, by Fieller's statistic, which stays flat where posteriors tell little. */
function likelihoods(test: Test, weights: Float64Array, factors: readonly number[]): number[] {
  const inside = sumSide(test, weights, true, Math.exp(-test.logWeight));
  const outside = sumSide(test, weights, false, 1);
  return factors.map((factor) => {
    const squared =
      (factor * inside.sum + outside.sum) ** 2 / (DESIGN_EFFECT * (factor ** 2 * inside.squares + outside.squares));
    return Math.max(Number.MIN_VALUE * 1e20, Math.exp(-squared / 2));
  });
}

function judge(test: Test, weights: Float64Array, priorShare: number): Omit<Test, 'area' | 'terms'> {
  const likelihood = likelihoods(test, weights, FACTORS);
  let [slab, first, second] = [0, 0, 0];
  for (let at = 0; at < GRID.length; at++) {
    const mass = (priorShare * likelihood[at] * SLAB[at]) / SLAB_TOTAL;
    slab += mass;
    first += mass * GRID[at];
    second += mass * GRID[at] ** 2;
  }
  const total = slab + (1 - priorShare) * likelihood[GRID.indexOf(0)];
  return { logWeight: first / total, variance: second / total - (first / total) ** 2, probability: slab / total };
}

function reweigh({ terms }: Test, weights: Float64Array, factor: number): void {
  for (let at = 0; at < terms.length; at++) if (terms[at].isInside) weights[terms[at].seed] *= factor;
}

function listTests(geography: Geography, probes: readonly Probe[], listed: (area: number) => number): Test[] {
  const paths = probes.map(({ home }) => pathOf(geography, home));
  const seeds = new Map([[WORLD, probes.length]]);
  for (const area of paths.flat()) addTo(seeds, area, 1);
  // For each area, the seeds who live in it or whose posteriors list it.
  const concerned = new Map<number, number[]>();
  probes.forEach(({ posterior }, seed) => {
    for (const area of new Set([...posterior.keys(), ...paths[seed]]))
      if (seeds.has(area) && !concerned.get(area)?.push(seed)) concerned.set(area, [seed]);
  });
  return [...seeds]
    .sort(([a], [b]) => a - b)
    .flatMap(([area, count]) => {
      if (area === WORLD || count < FEWEST_SEEDS || geography.levelOf(area) > LEVEL.county) return [];
      const parent = geography.parentOf(area);
      if ((seeds.get(parent) as number) - count < FEWEST_SEEDS || listed(parent) <= 0) return [];
      const share = listed(area) / listed(parent);
      const terms: Test['terms'] = [];
      for (const seed of concerned.get(parent) ?? []) {
        const { posterior } = probes[seed];
        const z = (posterior.get(area) ?? 0) - share * (posterior.get(parent) ?? 0);
        const isInside = paths[seed].includes(area);
        if (isInside || z !== 0) terms.push({ seed, z, isInside });
      }
      return [{ area, terms, logWeight: 0, variance: 0, probability: 0 }];
    });
}

/** `listed` gives the sum of the other users' posteriors for an area. */
export function fitSeeding(geography: Geography, probes: readonly Probe[], listed: (area: number) => number): Seeding {
  const tests = listTests(geography, probes, listed);
  const weights = new Float64Array(probes.length).fill(1);
  const levelOf = ({ area }: Test): number => geography.levelOf(area);
  let shares = [LEVEL.country, LEVEL.region, LEVEL.county].map(() => USUAL_SHARE);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    // One oversampled area makes all the others look undersampled, so the plainest case is settled first.
    const evidence = new Map(tests.map((test) => [test, likelihoods(test, weights, [1])[0]]));
    for (const test of tests.toSorted((a, b) => (evidence.get(a) as number) - (evidence.get(b) as number))) {
      const judged = judge(test, weights, shares[levelOf(test)]);
      reweigh(test, weights, Math.exp(judged.logWeight - test.logWeight));
      Object.assign(test, judged);
    }
    shares = shares.map((_, level) => {
      const own = tests.filter((test) => levelOf(test) === level);
      const lopsided = own.reduce((sum, { probability }) => sum + probability, 0);
      return (lopsided + USUAL_SHARE * IMAGINED_AREAS) / (own.length + IMAGINED_AREAS);
    });
  }
  return new Map(tests.map(({ area, logWeight, variance }) => [area, { logWeight, variance }]));
}
