import { nodeFinder } from '../counts/tally/summary.ts';
import type { Remembered } from '../fusion/evidence/remembered.ts';
import { FIRST_DISTRICT } from '../fusion/reasons.ts';
import { SOURCES } from '../run/shards.ts';
import { findValues } from './page-index.ts';
import type { RunReader } from './reader.ts';
import { readUser } from './user-record.ts';

/** What a run knows of each of some accounts, if it has located them. It does not look at erasures. */
export async function recall(
  { storage, catalogue }: Pick<RunReader, 'storage' | 'catalogue'>,
  keys: readonly string[],
): Promise<(Remembered | undefined)[]> {
  const current = nodeFinder(catalogue.likelyAreas);
  return (await findValues(storage, catalogue.users, keys)).map((value) => {
    const { location, reasons, ties = 0 } = (value && readUser(value, catalogue.decimals, true)) ?? {};
    if (location === undefined || SOURCES[location.source] === 'prior') return undefined;
    const { lat, lon, source, radiusKm } = location;
    const stored = reasons && 'posterior' in reasons ? reasons.posterior : undefined;
    const posterior = stored && { ...stored, areas: stored.areas.filter((area) => area < FIRST_DISTRICT).map(current) };
    return { lat, lon, source: SOURCES[source], radiusKm: radiusKm ?? undefined, degree: ties, posterior };
  });
}
