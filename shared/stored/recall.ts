import { nodeFinder } from '../counts/tally/summary.ts';
import type { Remembered } from '../fusion/evidence/remembered.ts';
import { FIRST_DISTRICT } from '../fusion/reasons.ts';
import type { LatLon } from '../geo/vectors.ts';
import { localityAt } from '../places/locality.ts';
import type { Location, RowNaming } from '../run/columns.ts';
import { SOURCE, SOURCES } from '../run/shards.ts';
import { findValues } from './page-index.ts';
import type { RunReader } from './reader.ts';
import { readUser } from './user-record.ts';
import { namingOf } from './user-row.ts';

const NUDGES = [0, -0.49, 0.49, -0.25, 0.25].flatMap((north, _, all) => all.map((east) => [north, east]));

/** Rounding may have carried a home over a border. This is a point that rounds alike, in the areas that its row names. */
function withinItsAreas({ lat, lon, zone, place }: Location, naming: RowNaming, decimals: number): LatLon {
  const [step, { countryCode, regionCode, countyCode }] = [10 ** -decimals, naming.zoneOf(zone)];
  const town = place < 0 ? '' : naming.placeName(place);
  let inZone: LatLon | undefined;
  for (const [north, east] of NUDGES) {
    const point = { lat: lat + north * step, lon: lon + east * step };
    const found = localityAt(point.lat, point.lon);
    if (found.countryCode !== countryCode || found.regionCode !== regionCode || found.countyCode !== countyCode)
      continue;
    if (found.place === town) return point;
    inZone ??= point;
  }
  return inZone ?? { lat, lon };
}

/** What a run knows of each of some accounts, if it has located them. It does not look at erasures. */
export async function recall(
  { storage, catalogue }: Pick<RunReader, 'storage' | 'catalogue'>,
  keys: readonly string[],
): Promise<(Remembered | undefined)[]> {
  const [current, naming] = [nodeFinder(catalogue.likelyAreas), namingOf(catalogue)];
  return (await findValues(storage, catalogue.users, keys)).map((value) => {
    const { location, reasons, ties = 0 } = (value && readUser(value, catalogue.decimals, true)) ?? {};
    if (location === undefined || SOURCES[location.source] === 'prior') return undefined;
    const { source, radiusKm, zone } = location;
    const { lat, lon } =
      source <= SOURCE.gps && zone >= 0 ? withinItsAreas(location, naming, catalogue.decimals) : location;
    const stored = reasons && 'posterior' in reasons ? reasons.posterior : undefined;
    const posterior = stored && { ...stored, areas: stored.areas.filter((area) => area < FIRST_DISTRICT).map(current) };
    return { lat, lon, source: SOURCES[source], radiusKm: radiusKm ?? undefined, degree: ties, posterior };
  });
}
