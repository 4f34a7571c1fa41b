import { mean } from '../stats/descriptive.ts';
import { addTo } from '../stats/sums.ts';
import type { Solved } from './fit.ts';
import type { Area } from './table/areas.ts';

// κ is the share of a value's dependence on area that the posteriors hold already. Held-out seeds tell it in two ways:
//
//   1. Among those of one true area, values covary with m_i = Σ p_i(a) · u_a by κ times the posterior variance of u.
//   2. With the right κ, the areas' means predict the seeds who live there without bias, each left out in turn.

/** A held-out seed who has a value. */
export interface Witness {
  readonly value: number;
  readonly home: Area;
  /** Their out-of-fold probability of each area, at every level. */
  readonly posterior: readonly (readonly [Area, number])[];
}

export interface Belief {
  readonly mean: number;
  readonly variance: number;
}

/** Before any seed is seen. Without text, only likeness between friends can carry a value into a posterior. */
export const KAPPA = {
  withText: { mean: 0.4, variance: 0.35 ** 2 },
  withoutText: { mean: 0, variance: 0.1 ** 2 },
} satisfies Record<string, Belief>;

export const FEWEST_WITNESSES = 20;

/** An estimating equation: its value, which should be 0, how fast that falls as κ rises, and its variance. */
type Equation = readonly [value: number, slope: number, variance: number];

const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

function centred(values: readonly number[]): number[] {
  const middle = mean(values);
  return values.map((value) => value - middle);
}

/** The covariance within true areas as a multiple of what κ = 1 would give, and its variance. */
function covariation(witnesses: readonly Witness[], { effectOf, levelOf }: Solved): [share: number, variance: number] {
  const [seeds, values, predictions] = [0, 1, 2].map(() => new Map<Area, number>());
  const rows = witnesses.map(({ value, home, posterior }) => {
    let [predicted, squared] = [0, 0];
    for (const [area, probability] of posterior) {
      predicted += probability * effectOf(area);
      squared += probability * (levelOf(area) ** 2 - levelOf(area.parent) ** 2);
    }
    addTo(seeds, home, 1);
    addTo(values, home, value);
    addTo(predictions, home, predicted);
    return { value, home, predicted, variance: squared - predicted ** 2 };
  });
  const meanIn = (sums: Map<Area, number>, home: Area): number =>
    (sums.get(home) as number) / (seeds.get(home) as number);
  const products = rows.map(
    ({ value, home, predicted }) => (value - meanIn(values, home)) * (predicted - meanIn(predictions, home)),
  );
  const expected = sumOf(rows.map(({ home, variance }) => variance * (1 - 1 / (seeds.get(home) as number))));
  return [sumOf(products) / expected, sumOf(products.map((product) => product ** 2)) / expected ** 2];
}

/** By how much each seed's value exceeds their area's mean, as that would be without them. */
export function residualsOf(witnesses: readonly Witness[], { levelOf, leverageOf }: Solved): number[] {
  const offset = mean(witnesses.map(({ value, home }) => value - levelOf(home)));
  return centred(witnesses.map(({ value, home }) => (value - offset - levelOf(home)) / (1 - leverageOf(home))));
}

function prediction(witnesses: readonly Witness[], solved: readonly Solved[], step: number): Equation {
  const [here, next] = solved.map((own) => residualsOf(witnesses, own));
  const slopes = here.map((residual, at) => (residual - next[at]) / step);
  const products = here.map((residual, at) => residual * slopes[at]);
  return [sumOf(products), sumOf(slopes.map((slope) => slope ** 2)), sumOf(products.map((product) => product ** 2))];
}

/** One Gauss–Newton step from `kappa`. The effects shrink as κ rises, so each equation is measured at two values of it. */
export function learnKappa(
  witnesses: readonly Witness[],
  solveAt: (kappa: number) => Solved,
  kappa: number,
  step: number,
  prior: Belief,
): Belief {
  if (witnesses.length < FEWEST_WITNESSES) return prior;
  const solved = [kappa, kappa + step].map(solveAt);
  const [[share, variance], [nextShare]] = solved.map((own) => covariation(witnesses, own));
  const equations: Equation[] = [
    [prior.mean - kappa, 1, prior.variance],
    [share - kappa, Math.max(0.1, 1 - (nextShare - share) / step), variance],
    prediction(witnesses, solved, step),
  ];
  const usable = equations.filter((equation) => equation.every(Number.isFinite) && equation[2] > 0);
  const precision = sumOf(usable.map(([, slope, noise]) => slope ** 2 / noise));
  const moved = kappa + sumOf(usable.map(([value, slope, noise]) => (value * slope) / noise)) / precision;
  return { mean: Math.max(0, Math.min(1, moved)), variance: 1 / precision };
}
