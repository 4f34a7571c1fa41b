import { WORLD } from '../../places/area-tree.ts';
import { addTo, sumOf } from '../../stats/sums.ts';
import { matchPopulations, type Populations } from '../given/population.ts';
import { type Design, OF_COLUMN } from '../model/design.ts';
import type { Rate, Rates } from '../model/rates.ts';
import type { Terms } from '../model/terms.ts';
import { GAZETTEER } from '../tally/geography.ts';
import type { Area } from './areas.ts';
import { nodesByArea } from './scope.ts';

/** Post-stratification: an area's mean as that of its parts, weighted by their people. A part with no author takes the area's. */
export class Parts {
  /** Whether the user's own populations are of parts. */
  readonly areGiven: boolean;
  private readonly byArea = new Map<Area, Map<Area, number>>();

  constructor(terms: Terms, inTable: readonly Area[], populations?: Populations) {
    const nodes = nodesByArea(terms.areas, WORLD);
    for (const area of inTable) {
      const [own, parts] = [nodes.get(area) ?? [], new Map<Area, number>()];
      for (const node of area.kind === 'metro' ? own : own.flatMap(GAZETTEER.childrenOf))
        if (terms.partOf(node)) addTo(parts, terms.ofNode(node)[0], GAZETTEER.peopleOf(node));
      this.byArea.set(area, parts);
    }
    const all = [...this.byArea.values()].flatMap((parts) => [...parts.keys()]);
    const kinds = [...new Set(all.map(({ kind }) => kind))];
    const given = new Map(
      kinds.flatMap((kind) =>
        populations
          ? [
              ...matchPopulations(
                all.filter((part) => part.kind === kind),
                populations,
              ),
            ]
          : [],
      ),
    );
    this.areGiven = given.size > 0;
    for (const parts of this.byArea.values())
      if ([...parts.keys()].some((part) => given.has(part)))
        for (const part of parts.keys()) parts.set(part, given.get(part) ?? 0);
  }

  peopleOf(area: Area): number {
    return sumOf([...(this.byArea.get(area)?.values() ?? [])], (people) => people);
  }

  /** Nothing for an area without parts. */
  rateOf(area: Area, rates: Rates): Rate | undefined {
    const [people, around] = [this.peopleOf(area), rates.rateOf(area).variance];
    if (people === 0) return undefined;
    let [mean, variance, borrowed] = [0, 0, 0];
    for (const [part, own] of this.byArea.get(area) ?? []) {
      const [share, rate] = [own / people, rates.rateOf(part)];
      mean += share * rate.mean;
      variance += share ** 2 * Math.max(0, rate.variance - rate.borrowed ** 2 * around);
      borrowed += share * rate.borrowed;
    }
    return { mean, variance: variance + borrowed ** 2 * around };
  }

  /** The share of some areas' people who live in a part that has an author. */
  coveredShare(areas: readonly Area[], design: Design): number {
    const parts = areas.flatMap((area) => [...(this.byArea.get(area) ?? [])]);
    const covered = parts.filter(([part]) => design.sum(part, OF_COLUMN.plain) >= 1);
    return sumOf(covered, ([, people]) => people) / sumOf(parts, ([, people]) => people);
  }
}
