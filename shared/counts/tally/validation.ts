import { AREA_LEVELS, type AreaLevel, LEVEL } from '../../places/area-levels.ts';
import { WORLD } from '../../places/area-tree.ts';
import { levelOf, pathOf } from './geography.ts';
import type { HeldOut } from './held-out.ts';

/** How the held-out seeds who live in an area of one level were named. */
export interface Validation {
  readonly level: AreaLevel;
  readonly seeds: number;
  /** Those for whom an area of the level was likelier than not; those for whom it was their own; and how many should be. */
  readonly named: number;
  readonly right: number;
  readonly expected: number;
}

export function validateNames(heldOut: readonly HeldOut[]): Validation[] {
  const seeds = heldOut.filter(({ isAnchor }) => !isAnchor);
  if (seeds.length === 0) return [];
  return [LEVEL.country, LEVEL.region, LEVEL.county].map((level) => {
    const isOfLevel = (area: number): boolean => area !== WORLD && levelOf(area) === level;
    const sums = { level: AREA_LEVELS[level], seeds: 0, named: 0, right: 0, expected: 0 };
    for (const { home, areas, percents } of seeds) {
      const own = pathOf(home).find(isOfLevel);
      if (own === undefined) continue;
      sums.seeds++;
      const named = areas.findIndex((area, at) => percents[at] > 50 && isOfLevel(area));
      if (named < 0) continue;
      sums.named++;
      sums.right += Number(areas[named] === own);
      sums.expected += percents[named] / 100;
    }
    return sums;
  });
}
