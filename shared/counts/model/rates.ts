import { dot } from '../../stats/algebra.ts';
import { sumOf } from '../../stats/sums.ts';
import { X } from '../../x.ts';
import { type Area, levelOfKind } from '../table/areas.ts';
import type { Valued } from '../tally/cohorts.ts';
import { pathOf } from '../tally/geography.ts';
import type { Counts } from './counts.ts';
import { COVARIATES, type Design, OF_COLUMN } from './design.ts';
import { Equations } from './equations.ts';
import { KAPPA, learnKappa, type Witness } from './kappa.ts';
import { type Pooled, Pooling } from './pooling.ts';
import { toProbe } from './samples.ts';

// The mean of a value in each area. Averaging over the authors placed there would blur areas into each other, so values
// are regressed on the posteriors (regression calibration: Carroll et al. 2006), with each effect pooled as in `pooling.ts`:
//
//   E[value_i] = x_i · β + Σ_a p_i(a) · u_a
//
// An area's mean is the sum of u over it and the areas around it, and x · β averaged over its authors.
//
// That holds if the value played no part in the posterior. If it is all in there already, as a local word of the run's
// own posts may be, the plain average weighted by p is right, and the regression would count it twice. The equations
// therefore lie a share κ of the way from the one to the other: see `kappa.ts`.

export interface Rate {
  readonly mean: number;
  readonly variance: number;
}

export interface Rates {
  /** Of an area, or of all authors. With `isOwn` false it is all `borrowed` from the area around. */
  rateOf(area: Area | undefined, isOwn?: boolean): Rate & { readonly borrowed: number };
  /** The variance of one author's value. */
  readonly noise: number;
}

const ROUNDS = X('rr', 12);
/** Posteriors are calibrated only on the whole, so a mean may be off by this share of the gap between κ = 0 and κ = 1. */
const SHARED_ERROR = X('se', 0.35);

function witnessesOf({ heldOut, design: { terms } }: Valued): Witness[] {
  return heldOut.flatMap((user) => {
    const probe = user.isAnchor ? undefined : toProbe(user, terms.areas.districts);
    if (probe === undefined) return [];
    const posterior = [...probe.posterior].flatMap(([node, p]) => terms.ofNode(node).map((area) => [area, p] as const));
    return { value: user.value, home: pathOf(probe.home).flatMap((node) => terms.ofNode(node))[0], posterior };
  });
}

/** Its arrays are by unknown, as in `Equations`. */
class Regression {
  readonly equations: Equations;
  readonly solution: Float64Array;
  readonly penalties: Float64Array;
  readonly pooled: Pooled[];
  noise: number;
  private readonly design: Design;
  private readonly poolings = new Map<number, Pooling>();
  /** The weight that counts as one author: Kish's design effect times the mean weight. */
  private readonly units: Float64Array;
  /** As how many authors the data of each area count, by `improve`. */
  private readonly sizes: Float64Array;

  constructor(design: Design) {
    this.design = design;
    this.equations = new Equations(design);
    const { areas } = this.equations;
    const unitOf = (area?: Area): number =>
      design.sum(area, OF_COLUMN.doublyWeighted) / design.sum(area, OF_COLUMN.squared);
    this.units = Float64Array.from(areas, (area) => unitOf(area) || unitOf());
    [this.solution, this.sizes] = [new Float64Array(areas.length), new Float64Array(areas.length)];
    this.penalties = this.units.map((unit, at) => unit * (at === 0 ? 0 : at < COVARIATES ? 1 : X('s0', 16)));
    this.pooled = areas.map(() => ({ kept: 0, variance: 0 }));
    const [weight, values] = [design.sum(undefined, OF_COLUMN.weighted), design.sum(undefined, OF_COLUMN.values)];
    this.noise = Math.max(1e-30, design.squaredValues / weight - (values / weight) ** 2);
  }

  /** The sum of the effects of each area and of those around it. */
  levels(solution = this.solution): Float64Array {
    const levels = new Float64Array(solution.length);
    for (let at = COVARIATES; at < levels.length; at++) levels[at] = levels[this.equations.parents[at]] + solution[at];
    return levels;
  }

  /** x · β, averaged over an area's authors. Those whose posteriors do not list it are taken to be like all authors. */
  offsetOf(area: Area | undefined, unlisted: number, solution = this.solution): number {
    const { design } = this;
    const [own, all] = [area, undefined].map((of) => {
      const sum = [0, 1, 2].reduce((total, covariate) => total + solution[covariate] * design.sum(of, covariate), 0);
      return sum / design.sum(of, OF_COLUMN.weighted);
    });
    const listed = design.sum(area, OF_COLUMN.plain);
    return design.origin + (Number.isNaN(own) ? all : (listed * own + unlisted * all) / (listed + unlisted));
  }

  pool(area: Area, around: number, own: number, size: number): Pooled {
    const { design, poolings } = this;
    const level = levelOfKind(area.kind) + Number(area.kind === 'county' && design.terms.areas.by === 'metro');
    if (!poolings.has(level)) poolings.set(level, new Pooling());
    // Half an author keeps a share from being taken for certain.
    const least = 0.5 / (design.sum(undefined, OF_COLUMN.plain) + 1);
    const centre = design.isBinary ? Math.max(least, Math.min(1 - least, around)) : around;
    return (poolings.get(level) as Pooling).pool(centre, own, size, design.isBinary ? undefined : this.noise);
  }

  /** One round of empirical Bayes: the effects, then each one's posterior, and the penalty that would give its mean. */
  improve(kappa: number): void {
    const { design, equations, solution, penalties, units, sizes } = this;
    const { areas, parents, targets } = equations;
    equations.solve(solution, penalties, kappa);
    const explained = dot(solution, 0, targets, 0, solution.length);
    const authors = design.sum(undefined, OF_COLUMN.plain);
    const residual = Math.max(0, design.squaredValues - explained) / design.sum(undefined, OF_COLUMN.weighted);
    this.noise = (authors * residual + this.noise) / (authors + 1) || 1e-30;
    const levels = this.levels();
    // An area's authors tell of its effect only so far as the effects of its parts do not take them up.
    const takenUp = new Float64Array(solution.length);
    for (let at = solution.length - 1; at >= COVARIATES; at--) {
      const area = areas[at] as Area;
      const held = (1 - kappa) * design.sum(area, OF_COLUMN.squared) + kappa * design.sum(area, OF_COLUMN.weighted);
      const weight = Math.max(1e-9 * units[at], held - takenUp[at]);
      takenUp[parents[at]] += held - (weight * penalties[at]) / (weight + penalties[at]);
      const around = this.offsetOf(area, 0) + levels[parents[at]];
      sizes[at] = weight / units[at];
      this.pooled[at] = this.pool(area, around, around + (solution[at] * (weight + penalties[at])) / weight, sizes[at]);
      penalties[at] = weight * (1 / this.pooled[at].kept - 1);
    }
    sizes[0] = Math.max(1e-9 * units[0], design.sum(undefined, OF_COLUMN.weighted) - takenUp[0]) / units[0];
    for (const { mixture } of this.poolings.values()) mixture.refit();
  }

  /** Of each area's level: its own error, and as much of its parent's as it borrows. */
  variances(noise: number): Float64Array {
    const variances = new Float64Array(this.solution.length).fill(noise / this.sizes[0]);
    for (let at = COVARIATES; at < variances.length; at++)
      variances[at] =
        this.pooled[at].variance + (1 - this.pooled[at].kept) ** 2 * variances[this.equations.parents[at]];
    return variances;
  }
}

export function fitRates(cohort: Valued, { byArea }: Counts, hasText: boolean): Rates {
  const [{ design }, witnesses] = [cohort, witnessesOf(cohort)];
  const fit = new Regression(design);
  const [{ equations, solution, penalties }, prior] = [fit, KAPPA[hasText ? 'withText' : 'withoutText']];
  const { positions, parents } = equations;
  let kappa = prior.mean;
  for (let round = 0; round < ROUNDS; round++) {
    fit.improve(kappa);
    const levels = fit.levels();
    const at = (area: Area): number => positions.get(area) ?? 0;
    kappa = learnKappa(witnesses, (area) => [levels[at(area)], levels[parents[at(area)]]], prior);
  }
  const [levels, regressed, plain] = [
    fit.levels(equations.solve(solution, penalties, kappa)),
    ...[0, 1].map((tried) => fit.levels(equations.solve(solution.slice(), penalties, tried))),
  ];
  const authors = design.sum(undefined, OF_COLUMN.plain);
  const overall =
    fit.offsetOf(undefined, 0) +
    sumOf([...positions], ([area, at]) => (area ? solution[at] * design.sum(area, OF_COLUMN.weighted) : 0)) /
      design.sum(undefined, OF_COLUMN.weighted);
  const share = (overall * authors + 0.5) / (authors + 1);
  const noise = design.isBinary ? share * (1 - share) : fit.noise;
  const variances = fit.variances(noise);
  const levelOf = (area: Area | undefined): Rate => {
    const at = positions.get(area);
    if (at !== undefined)
      return { mean: levels[at], variance: variances[at] + (SHARED_ERROR * (regressed[at] - plain[at])) ** 2 };
    return borrowed(area as Area);
  };
  const aroundOf = (area: Area): [Area | undefined, number][] => [
    ...(byArea.get(area)?.around ?? [[design.terms.parents.get(area), 1]]),
  ];
  const meanAround = (area: Area): number =>
    sumOf(aroundOf(area), ([around, own]) => own * levelOf(around).mean) / sumOf(aroundOf(area), ([, own]) => own);
  const borrowed = (area: Area): Rate => {
    const mean = meanAround(area);
    const centre = fit.offsetOf(undefined, 0) + mean;
    return { mean, variance: levelOf(aroundOf(area)[0][0]).variance + fit.pool(area, centre, centre, 0).variance };
  };
  return {
    noise,
    rateOf(area, isOwn = true) {
      const [weight, squared] = [OF_COLUMN.weighted, OF_COLUMN.doublyWeighted].map((of) => design.sum(undefined, of));
      if (area === undefined) return { mean: overall, variance: (noise * squared) / weight ** 2, borrowed: 0 };
      const at = isOwn ? positions.get(area) : undefined;
      const unlisted = Math.max(0, (byArea.get(area)?.authors ?? 0) - design.sum(area, OF_COLUMN.plain));
      if (at === undefined)
        return { ...borrowed(area), mean: fit.offsetOf(undefined, 0) + meanAround(area), borrowed: 1 };
      return {
        ...levelOf(area),
        mean: fit.offsetOf(area, unlisted) + meanAround(area) + solution[at],
        borrowed: 1 - fit.pooled[at].kept,
      };
    },
  };
}
