import { sumOf } from '../../stats/sums.ts';
import type { Area } from '../table/areas.ts';
import type { Valued } from '../tally/cohorts.ts';
import { pathOf } from '../tally/geography.ts';
import type { Counts } from './counts.ts';
import { OF_COLUMN } from './design.ts';
import { KAPPA, learnKappa, type Witness } from './kappa.ts';
import { Regression } from './regression.ts';
import { toProbe } from './samples.ts';
import { correctBySeeds } from './shared-error.ts';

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

const ROUNDS = 8;

function witnessesOf({ heldOut, design: { terms } }: Valued): Witness[] {
  return heldOut.flatMap((user) => {
    const probe = user.isAnchor ? undefined : toProbe(user, terms.areas.districts);
    if (probe === undefined) return [];
    const posterior = probe.areas.flatMap((node, at) =>
      terms.ofNode(node).map((area) => [area, probe.probabilities[at]] as const),
    );
    return { value: user.value, home: pathOf(probe.home).flatMap((node) => terms.ofNode(node))[0], posterior };
  });
}

function fitRegression(cohort: Valued, hasText: boolean): Regression {
  const [fit, witnesses] = [new Regression(cohort.design), witnessesOf(cohort)];
  const [{ positions, parents }, prior] = [fit.equations, KAPPA[hasText ? 'withText' : 'withoutText']];
  let kappa = prior.mean;
  for (let round = 0; round < ROUNDS; round++) {
    fit.improve(kappa);
    const [levels, at] = [fit.levels(), (area: Area): number => positions.get(area) ?? 0];
    kappa = learnKappa(witnesses, (area) => [levels[at(area)], levels[parents[at(area)]]], prior);
  }
  fit.equations.solve(fit.solution, fit.penalties, kappa);
  return fit;
}

export function fitRates(cohort: Valued, { byArea }: Counts, hasText: boolean): Rates {
  const [{ design }, fit] = [cohort, fitRegression(cohort, hasText)];
  const [{ positions }, { solution }, levels] = [fit.equations, fit, fit.levels()];
  const sum = (column: number, area?: Area): number => design.sum(area, column);
  const [authors, weight] = [sum(OF_COLUMN.plain), sum(OF_COLUMN.weighted)];
  const overall = design.origin + sum(OF_COLUMN.values) / weight;
  const share = (overall * authors + 0.5) / (authors + 1);
  const noise = design.isBinary ? share * (1 - share) : fit.noise;
  const [variances, usualOffset] = [fit.variances(noise), fit.offsetOf(undefined)];

  const corrections = correctBySeeds(design, fit, overall, noise, variances);

  /** The level of the areas around one, by how many of its authors each has. */
  const around = (area: Area): Rate => {
    const all = [...(byArea.get(area)?.around ?? [[design.terms.parents.get(area), 1] as const])];
    const rates = all.map(([outer, own]) => ({
      own,
      ...(outer && !positions.has(outer)
        ? borrowed(outer)
        : { mean: levels[positions.get(outer) ?? 0], variance: variances[positions.get(outer) ?? 0] }),
    }));
    const [mean, variance] = (['mean', 'variance'] as const).map(
      (of) => sumOf(rates, (rate) => rate.own * rate[of]) / sumOf(rates, ({ own }) => own),
    );
    return { mean, variance };
  };
  const borrowed = (area: Area): Rate => {
    const { mean, variance } = around(area);
    return { mean, variance: variance + fit.spreadOf(area, usualOffset + mean) };
  };
  const rateOf: Rates['rateOf'] = (area, isOwn = true) => {
    if (area === undefined)
      return { mean: overall, variance: (noise * sum(OF_COLUMN.doublyWeighted)) / weight ** 2, borrowed: 0 };
    const at = isOwn ? positions.get(area) : undefined;
    if (at === undefined) return { ...borrowed(area), mean: usualOffset + around(area).mean, borrowed: 1 };
    const unlisted = Math.max(0, (byArea.get(area)?.authors ?? 0) - sum(OF_COLUMN.plain, area));
    const mean = fit.offsetOf(area, unlisted) + around(area).mean + solution[at];
    const { mean: correction, variance: shared } = corrections[at];
    return { mean: mean + correction, variance: variances[at] + shared, borrowed: 1 - fit.pooled[at].kept };
  };
  return { noise, rateOf };
}
