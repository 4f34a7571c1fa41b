import { WORLD } from '../places/area-tree.ts';
import { addTo } from '../stats/sums.ts';
import { type Geography, pathOf } from './model/geography.ts';
import { fitSeeding, type Probe, type Seeding } from './seeding.ts';

/** Sums by area, each with those inside it, as they are and with each seed's weight. */
export interface Weighted {
  readonly plain: Map<number, number>;
  readonly weighted: Map<number, number>;
}

/** The seeds as a sample of the users who were placed by ties and words. */
export interface Sample {
  /** Where they live. */
  readonly homes: Weighted;
  /** Where the posteriors of the held-out ones put them. */
  readonly predicted: Weighted;
  /** The weighted share of those posteriors that is not put where no seed lives. */
  readonly placedShare: number;
  readonly seeding: Seeding;
  /** The mean weight of an area's seeds, or what one there would have. */
  weightIn(area: number): number;
}

/** `homes` has the seeds by the smallest area that each is known to be in. */
export function weighSample(
  geography: Geography,
  homes: ReadonlyMap<number, number>,
  probes: readonly Probe[],
  listed: (area: number) => number,
): Sample {
  const seeding = fitSeeding(geography, probes, listed);
  const weightOf = (area: number): number =>
    Math.exp(pathOf(geography, area).reduce((sum, node) => sum + (seeding.get(node)?.logWeight ?? 0), 0));
  const [observed, predicted] = [0, 1].map((): Weighted => ({ plain: new Map(), weighted: new Map() }));
  const add = ({ plain, weighted }: Weighted, area: number, seeds: number, weight: number): void => {
    addTo(plain, area, seeds);
    addTo(weighted, area, seeds * weight);
  };
  for (const [home, seeds] of homes) {
    const weight = weightOf(home);
    for (const area of [...pathOf(geography, home), WORLD]) add(observed, area, seeds, weight);
  }
  for (const { home, posterior } of probes) {
    const weight = weightOf(home);
    for (const [area, probability] of posterior) add(predicted, area, probability, weight);
  }
  return {
    homes: observed,
    predicted,
    placedShare: (predicted.weighted.get(WORLD) as number) / probes.reduce((sum, { home }) => sum + weightOf(home), 0),
    seeding,
    weightIn: (area) => (observed.weighted.get(area) ?? 0) / (observed.plain.get(area) ?? 0) || weightOf(area),
  };
}
