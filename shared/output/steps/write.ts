import { saveTally } from '../../counts/steps/tally.ts';
import { isCounted } from '../../counts/tally/author.ts';
import { roundCoordinate } from '../../geo/round.ts';
import type { Areas } from '../../places/areas.ts';
import { localityIdsAt } from '../../places/locality.ts';
import { ownerAt } from '../../places/polygons.ts';
import { loadZones, zoneOf } from '../../places/zones.ts';
import { loadSeeds, USERS } from '../../run/load.ts';
import { scopedKey } from '../../run/objects.ts';
import { pickRows, type Rows, roundRadiusKm, shownRows } from '../../run/rows.ts';
import { BY_POINT, type Located, SOURCES, USER } from '../../run/shards.ts';
import type { Counts, Run, StepWork } from '../../run/step.ts';
import { loadAreas, WRITTEN_ROWS } from './load.ts';
import { loadLocated } from './located.ts';

const UNNAMED = -2;
const IDS = 3;

/** The place, zone and area of each seed's home, filled in as they are met. Most users are put at one of these. */
function rememberNames(run: Run): Promise<Int32Array> {
  return run.remember('named-homes', scopedKey(run, 'trial'), async () =>
    new Int32Array(IDS * (await loadSeeds(run)).lat.length).fill(UNNAMED),
  );
}

/** A known home is in each of its areas for certain. */
function certainPercents(place: number, zone: number): number {
  const { country, region, county } = zoneOf(zone);
  return (country ? 100 : 0) | (region ? 100 << 8 : 0) | (county ? 100 << 16 : 0) | (place >= 0 ? 100 << 24 : 0);
}

/** Names the rows that no posterior has named. Names come from the exact points: rounding could carry a home over a border. */
function nameRows(
  { lat, lon, points, places, zones, areas, percents }: Located,
  named: Int32Array,
  districts: Areas | undefined,
  isCertain: boolean,
): void {
  for (let row = 0; row < lat.length; row++) {
    if (zones[row] !== BY_POINT) continue;
    const at = IDS * points[row];
    if (at >= 0 && named[at] !== UNNAMED) {
      places[row] = named[at];
      zones[row] = named[at + 1];
      areas[row] = named[at + 2];
    } else {
      const { place, zone } = localityIdsAt(lat[row], lon[row]);
      places[row] = place;
      zones[row] = zone;
      if (districts !== undefined) areas[row] = ownerAt(districts, lat[row], lon[row]);
      if (at >= 0) named.set([place, zone, areas[row]], at);
    }
    if (isCertain) percents[row] = certainPercents(places[row], zones[row]);
  }
}

function countLocated({ lat, sources, rounds, radiusKm, posts }: Rows): Counts {
  const [bySource, byRound] = [new Uint32Array(SOURCES.length), new Uint32Array(256)];
  let located = 0;
  let withoutRadius = 0;
  let postsOfLocated = 0;
  for (let row = 0; row < lat.length; row++) {
    if (Number.isNaN(lat[row])) continue;
    located++;
    withoutRadius += Number(Number.isNaN(radiusKm[row]));
    postsOfLocated += posts[row];
    bySource[sources[row]]++;
    byRound[rounds[row]]++;
  }
  const groups = [
    ...Array.from(bySource, (count, source) => [`source:${SOURCES[source]}`, count] as const),
    ...Array.from(byRound, (count, round) => [`round:${round}`, count] as const),
  ];
  return { located, postsOfLocated, withoutRadius, ...Object.fromEntries(groups.filter(([, count]) => count > 0)) };
}

/** Authors, feeds and second accounts aside, by the smallest kind of area that is named for them. */
function countAuthors({ places, zones, flags }: Rows): Counts {
  const counts = { county: 0, region: 0, country: 0, none: 0 };
  const byZone = new Uint32Array(loadZones().parents.length + 1);
  for (let row = 0; row < flags.length; row++) {
    if (!isCounted(flags[row])) continue;
    if (places[row] >= 0) counts.county++;
    else byZone[zones[row] + 1]++;
  }
  const levels = ['county', 'region', 'country'] as const;
  byZone.forEach((authors, at) => {
    if (authors > 0) counts[levels.find((level) => zoneOf(at - 1)[level]) ?? 'none'] += authors;
  });
  return Object.fromEntries(Object.entries(counts).map(([level, count]) => [`authors:${level}`, count]));
}

/** The accounts that are no author, each under the first reason that applies. */
function countOthers(flags: Uint8Array): Counts {
  let [aliases, mentioned, feeds] = [0, 0, 0];
  for (let row = 0; row < flags.length; row++) {
    if (flags[row] & USER.alias) aliases++;
    else if (!(flags[row] & USER.author)) mentioned++;
    else if (flags[row] & USER.feed) feeds++;
  }
  return { 'uncounted:aliases': aliases, 'uncounted:mentioned': mentioned, 'uncounted:feeds': feeds };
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
  nameRows(located, await rememberNames(run), await loadAreas(run), run.trial.method === 'fusion');
  roundInPlace(located, run.job.options.decimals);
  const { points: _, ...rows } = located;
  await Promise.all([WRITTEN_ROWS.save(run, rows, shard), saveTally(run, shard, { ...users, ...rows })]);
  const { bytes, offsets, posts, flags } = users;
  const shown = pickRows({ bytes, offsets, posts, flags, ...rows }, shownRows(users));
  return { ...countLocated(shown), ...countAuthors(shown), ...countOthers(shown.flags) };
};
