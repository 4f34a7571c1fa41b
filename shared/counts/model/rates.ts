import { addTo, sumOf } from '../../stats/sums.ts';
import type { Design } from '../design.ts';
import { Fit, WHOLE } from '../fit.ts';
import { meanInterval, proportionInterval } from '../intervals.ts';
import { type Belief, FEWEST_WITNESSES, KAPPA, learnKappa, residualsOf, type Witness } from '../kappa.ts';
import type { Area } from '../table/areas.ts';
import type { Rest } from '../table/suppress.ts';

// The mean of a value in each area. Averaging over the authors placed there would blur areas into each other, so values
// are regressed on the posteriors (regression calibration: Carroll et al. 2006), with partial pooling:
//
//   E[value_i] = x_i · β + Σ_a p_i(a) · u_a,        u_a ~ Student(0, τ) for the level of a
//
// An area's mean is the sum of u over it and the areas around it, and x · β averaged over its authors.
//
// That holds if the value played no part in the posterior. If it is all in there already, as a local word of the run's
// own posts may be, the plain average weighted by p is right, and the regression would count it twice. The equations
// therefore lie a share κ of the way from the one to the other: see `kappa.ts`.
//
// One κ does not fit every area, and posteriors are calibrated only on the whole. So an area's mean may be off by ρ times
// its reach, the gap between the regression and the plain average. As with counts, the residuals of its held-out seeds
// correct it, weighted by their precision against that.

export interface Rate {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

/** The mean is of the area together with `rests`. */
export type Rates = (area: Area, rests?: readonly Rest[]) => Rate;

export interface RateSettings {
  readonly witnesses: readonly Witness[];
  readonly hasText: boolean;
  /** An area whose listed probabilities add up to less takes the mean of the area around it, and so tells of nobody. */
  readonly minSize: number;
  authorsIn(area: Area): number;
}

const ROUNDS = 8;
/** The change in κ by which anything's dependence on it is measured. */
const STEP = 0.05;
/** ρ before any seed is seen, with text and without, which counts as this much evidence. */
const [USUAL_MISS, IMAGINED_WEIGHT] = [{ withText: 0.4, withoutText: 0.25 }, 200];
/** ρ is at least this share of that. */
const LEAST_MISS = 0.7;

/** The mean residual of an area's held-out seeds, and its variance by chance. */
type Check = readonly [residual: number, variance: number];

function checksOf(witnesses: readonly Witness[], fit: Fit, kappa: number): Map<number, Check> {
  const [seeds, sums] = [new Map<number, number>(), new Map<number, number>()];
  if (witnesses.length < FEWEST_WITNESSES) return new Map();
  residualsOf(witnesses, fit.solveAt(kappa)).forEach((residual, witness) => {
    const at = fit.equations.positions.get(witnesses[witness].home);
    if (at === undefined) return;
    addTo(seeds, at, 1);
    addTo(sums, at, residual);
  });
  return new Map(Array.from(seeds, ([at, count]) => [at, [(sums.get(at) as number) / count, fit.noises[at] / count]]));
}

/** ρ², by weighted moments. `reaches` are squared. */
function fitMiss(
  checks: ReadonlyMap<number, Check>,
  reaches: Float64Array,
  variances: Float64Array,
  usual: number,
): number {
  let [excess, expected] = [IMAGINED_WEIGHT * usual ** 2, IMAGINED_WEIGHT];
  for (const [at, [residual, variance]] of checks) {
    const chance = variance + variances[at];
    const weight = reaches[at] / (chance + usual ** 2 * reaches[at]) ** 2;
    excess += weight * (residual ** 2 - chance);
    expected += weight * reaches[at];
  }
  return Math.max((usual * LEAST_MISS) ** 2, excess / expected);
}

/** The plain mean, weighted by p. */
function meanOfRest({ columns, products, values, origin }: Design, { around, shown }: Rest): number | undefined {
  const weightIn = (area?: Area): number => (area ? (columns.get(area)?.covariates[0] ?? 0) : products[0]);
  const sumIn = (area?: Area): number => (area ? (columns.get(area)?.values ?? 0) : values[0]);
  const weight = weightIn(around) - sumOf(shown, weightIn);
  return weight > 1e-6 ? origin + (sumIn(around) - sumOf(shown, sumIn)) / weight : undefined;
}

export function fitRates(design: Design, { witnesses, hasText, minSize, authorsIn }: RateSettings): Rates {
  const fit = new Fit(design);
  const kind = hasText ? 'withText' : 'withoutText';
  let kappa: Belief = KAPPA[kind];
  for (let round = 0; round < ROUNDS; round++) {
    fit.improve(kappa.mean);
    if (round > 0) kappa = learnKappa(witnesses, (tried) => fit.solveAt(tried), kappa.mean, STEP, KAPPA[kind]);
  }
  const [means, regressed, plain] = [kappa.mean, 0, 1].map((tried) =>
    fit.means(fit.solveAt(tried).solution, authorsIn),
  );
  const reaches = regressed.map((mean, at) => (mean - plain[at]) ** 2);
  const [variances, checks] = [fit.variances(), checksOf(witnesses, fit, kappa.mean)];
  const miss = fitMiss(checks, reaches, variances, USUAL_MISS[kind]);
  return (area, rests = []) => {
    let [around, borrowing]: [Area | undefined, number] = [area, 0];
    for (; around && (design.columns.get(around)?.covariates[0] ?? 0) < minSize - 1e-9; around = around.parent)
      borrowing += fit.levelSpreads[around.level];
    const at = fit.equations.positions.get(around) ?? WHOLE;
    const [ofModel, [residual, ofSeeds] = [0, Number.POSITIVE_INFINITY]] = [miss * reaches[at], checks.get(at)];
    const trust = ofModel / (ofModel + ofSeeds);
    const variance = variances[at] + borrowing + (1 - trust) * ofModel;
    const own = means[at] + trust * residual;
    const pull = sumOf(rests, (rest) => rest.authors * ((meanOfRest(design, rest) ?? own) - own));
    const corrected = own + pull / (authorsIn(area) + sumOf(rests, ({ authors }) => authors) || 1);
    const mean = design.isBinary ? Math.max(0, Math.min(1, corrected)) : corrected;
    const [low, high] = meanInterval(mean, variance);
    if (!design.isBinary) return { mean, low, high };
    // Wilson's interval alone would shrink near 0 and 1, which the error from misplacement does not.
    const [least, most] = proportionInterval(mean, fit.noises[at] / variance);
    return { mean, low: Math.max(0, Math.min(low, least)), high: Math.min(1, Math.max(high, most)) };
  };
}
