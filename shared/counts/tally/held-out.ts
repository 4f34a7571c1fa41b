import { FIRST_DISTRICT, type StoredPosterior } from '../../fusion/reasons.ts';
import { WORLD } from '../../places/area-tree.ts';
import type { Geography } from '../model/geography.ts';
import type { Probe } from '../seeding.ts';
import { NO_DISTRICT } from './tally.ts';

/** What the run made of a seed while their home was hidden, beside that home. */
export interface HeldOutSeed extends Omit<StoredPosterior, 'own'> {
  /** Their account's key. */
  readonly key: string;
  /** A node of the area tree, and a position in the names of `--areas` or -1. */
  readonly home: number;
  readonly district: number;
  readonly source: number;
  /** Null if the run could not calibrate one. */
  readonly radiusKm: number | null;
}

export function toProbe({ home, district, areas, percents, unseeded }: HeldOutSeed, geography: Geography): Probe {
  const posterior = new Map([[WORLD, 1 - unseeded / 100]]);
  for (const [at, area] of areas.entries()) if (geography.has(area)) posterior.set(area, percents[at] / 100);
  if (!geography.has(NO_DISTRICT)) return { home, posterior };
  const inDistricts = areas.reduce((sum, area, at) => sum + (area >= FIRST_DISTRICT ? percents[at] : 0), 0);
  posterior.set(NO_DISTRICT, Math.max(0, 100 - unseeded - inDistricts) / 100);
  return { home: district < 0 ? NO_DISTRICT : FIRST_DISTRICT + district, posterior };
}
