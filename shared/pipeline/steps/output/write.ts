import type { Areas } from '../../../geo/gazetteer/areas.ts';
import { localityIdsAt } from '../../../geo/gazetteer/locality.ts';
import { ownerAt } from '../../../geo/gazetteer/polygons.ts';
import { roundCoordinate } from '../../../geo/round.ts';
import { loadSeeds, USERS } from '../../../run/load.ts';
import { scopedKey } from '../../../run/objects.ts';
import { roundRadiusKm } from '../../../run/rows.ts';
import { type Located, SOURCES } from '../../../run/shards.ts';
import type { Counts, Run, StepWork } from '../../../run/step.ts';
import { loadLocated } from '../calibrate/located.ts';
import { loadAreas, WRITTEN_ROWS, type WrittenRows } from './load.ts';

const UNNAMED = -2;
const IDS = 3;

/** The place, zone and area of each seed's home, filled in as they are met. Most users are put at one of these. */
function rememberNames(run: Run): Promise<Int32Array> {
  return run.remember('named-homes', scopedKey(run, 'fold'), async () =>
    new Int32Array(IDS * (await loadSeeds(run)).lat.length).fill(UNNAMED),
  );
}

/** Names come from the exact points: rounding could carry a home over a border. */
function nameRows(
  { lat, lon, points }: Located,
  named: Int32Array,
  districts: Areas | undefined,
): Pick<WrittenRows, 'places' | 'zones' | 'areas'> {
  const [places, zones, areas] = [0, 1, 2].map(() => new Int32Array(lat.length).fill(-1));
  for (let row = 0; row < lat.length; row++) {
    if (Number.isNaN(lat[row])) continue;
    const at = IDS * points[row];
    if (at >= 0 && named[at] !== UNNAMED) {
      places[row] = named[at];
      zones[row] = named[at + 1];
      areas[row] = named[at + 2];
      continue;
    }
    const { place, zone } = localityIdsAt(lat[row], lon[row]);
    places[row] = place;
    zones[row] = zone;
    if (districts !== undefined) areas[row] = ownerAt(districts, lat[row], lon[row]);
    if (at < 0) continue;
    named[at] = place;
    named[at + 1] = zone;
    named[at + 2] = areas[row];
  }
  return { places, zones, areas };
}

function countLocated({ lat, sources, rounds }: Located, posts: Uint32Array): Counts {
  const [bySource, byRound] = [new Uint32Array(SOURCES.length), new Uint32Array(256)];
  let located = 0;
  let postsOfLocated = 0;
  for (let row = 0; row < lat.length; row++) {
    if (Number.isNaN(lat[row])) continue;
    located++;
    postsOfLocated += posts[row];
    bySource[sources[row]]++;
    byRound[rounds[row]]++;
  }
  const groups = [
    ...Array.from(bySource, (count, source) => [`source:${SOURCES[source]}`, count] as const),
    ...Array.from(byRound, (count, round) => [`round:${round}`, count] as const),
  ];
  return { located, postsOfLocated, ...Object.fromEntries(groups.filter(([, count]) => count > 0)) };
}

function roundInPlace({ lat, lon, radiusKm }: Located, decimals: number): void {
  for (let row = 0; row < lat.length; row++) {
    lat[row] = roundCoordinate(lat[row], decimals);
    lon[row] = roundCoordinate(lon[row], decimals);
    radiusKm[row] = roundRadiusKm(radiusKm[row]);
  }
}

/** Names and rounds a shard's locations. Everything that leaves the product is made from these rows. */
export const writeRows: StepWork = async (run, shard) => {
  const [located, users] = await Promise.all([loadLocated(run, shard), USERS.load(run, shard)]);
  const names = nameRows(located, await rememberNames(run), await loadAreas(run));
  roundInPlace(located, run.job.options.decimals);
  const { lat, lon, radiusKm, sources, support, rounds } = located;
  const rows: WrittenRows = { lat, lon, radiusKm, sources, support, rounds, ...names };
  await WRITTEN_ROWS.save(run, rows, shard);
  return countLocated(located, users.posts);
};
