import { addTo, sumOf } from '../../stats/sums.ts';
import type { Area } from '../table/areas.ts';

// κ is the share of a value's dependence on area that the posteriors hold already. Among held-out seeds of one true area,
// values covary with the prediction Σ p(a) · u_a by κ times the posterior's variance of u.

/** A held-out seed who has a value. */
export interface Witness {
  readonly value: number;
  readonly home: Area | undefined;
  /** Their out-of-fold probability of each area, at every level. */
  readonly posterior: readonly (readonly [Area, number])[];
}

/** Before any seed is seen. Without text, only likeness between friends can carry a value into a posterior. */
export const KAPPA = {
  withText: { mean: 0.4, variance: 0.35 ** 2 },
  withoutText: { mean: 0, variance: 0.1 ** 2 },
};

/** `levelsOf` gives the sum of the effects down to an area, and down to the area around it. */
export function learnKappa(
  witnesses: readonly Witness[],
  levelsOf: (area: Area) => readonly [own: number, around: number],
  prior: (typeof KAPPA)['withText'],
): number {
  const [seeds, values, predictions] = [0, 1, 2].map(() => new Map<Witness['home'], number>());
  const rows = witnesses.map(({ value, home, posterior }) => {
    let [predicted, squared] = [0, 0];
    for (const [area, probability] of posterior) {
      const [own, around] = levelsOf(area);
      predicted += probability * (own - around);
      squared += probability * (own ** 2 - around ** 2);
    }
    addTo(seeds, home, 1);
    addTo(values, home, value);
    addTo(predictions, home, predicted);
    return { value, home, predicted, variance: squared - predicted ** 2 };
  });
  const meanIn = (sums: typeof seeds, home: Witness['home']): number =>
    (sums.get(home) as number) / (seeds.get(home) as number);
  const products = rows.map(
    ({ value, home, predicted }) => (value - meanIn(values, home)) * (predicted - meanIn(predictions, home)),
  );
  const expected = sumOf(rows, ({ home, variance }) => variance * (1 - 1 / (seeds.get(home) as number)));
  const precision = expected ** 2 / sumOf(products, (product) => product ** 2);
  if (!(expected > 0 && Number.isFinite(precision))) return prior.mean;
  const seen = sumOf(products, (product) => product) / expected;
  return Math.max(0, Math.min(1, (precision * seen + prior.mean / prior.variance) / (precision + 1 / prior.variance)));
}
