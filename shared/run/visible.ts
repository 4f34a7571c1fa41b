import { lowerBound } from '../bytes/search.ts';
import type { ReportGroup } from '../fusion/evidence/report-kinds.ts';
import { REPORT_GROUPS } from '../fusion/evidence/report-kinds.ts';
import type { Attributes } from '../ingest/attributes.ts';
import { ATTRIBUTE, attributeReader, textsOf } from '../ingest/attributes.ts';
import type { ProfilePlace } from '../places/resolve-profile.ts';
import { everyShard, loadCensus, USER_ATTRIBUTES } from './load.ts';
import { workingObject } from './objects.ts';
import { type Homes, type PostPlaces, SOURCE } from './shards.ts';
import type { Run } from './step.ts';

// The only way from a method to users' places. What a trial hides is taken out here, so no method can leak it.

const HIDDEN = workingObject<{ users: Int32Array; groups: Uint8Array }>('fold', 'hidden');
const HOMES = workingObject<Homes>('input', 'homes');
/** The same with those that the run of `--model` knew. */
const ALL_HOMES = workingObject<Homes>('input', 'all-homes');
const TRUTH = workingObject<Homes>('input', 'truth');
const POST_PLACES = workingObject<PostPlaces>('input', 'post-places');

const SPACE = 0x20;

export interface ShardPlaces {
  readonly homes: Homes;
  readonly truth: Homes;
  readonly posts: PostPlaces;
}

export async function savePlaces(run: Run, shard: number, places: ShardPlaces): Promise<void> {
  await Promise.all([
    HOMES.save(run, places.homes, shard),
    TRUTH.save(run, places.truth, shard),
    POST_PLACES.save(run, places.posts, shard),
  ]);
}

export type RecalledHome = Readonly<Record<'row' | 'lat' | 'lon' | 'kind' | 'radiusKm', number>>;

/** A home in the new input stands, unless it is of a weaker kind than the earlier run's. */
export async function addRecalledHomes(run: Run, shard: number, recalled: readonly RecalledHome[]): Promise<void> {
  const own = await HOMES.load(run, shard);
  const byRow = new Map(recalled.map((home) => [home.row, { ...home, isBrief: 0, isRecalled: 1 }]));
  for (const [at, row] of own.rows.entries()) {
    const [kind, isBrief, earlier] = [own.kinds[at], own.isBrief[at], byRow.get(row)];
    if (earlier && (isBrief || kind > earlier.kind)) continue;
    const [lat, lon, radiusKm] = [own.lat[at], own.lon[at], own.radiusKm[at]];
    byRow.set(row, { row, lat, lon, kind, radiusKm, isBrief, isRecalled: Number(earlier !== undefined) });
  }
  const all = [...byRow.values()].sort((a, b) => a.row - b.row);
  const column = (name: keyof (typeof all)[number]): number[] => all.map((home) => home[name]);
  const homes: Homes = {
    ...{ rows: Int32Array.from(column('row')), kinds: Uint8Array.from(column('kind')) },
    ...{ lat: Float64Array.from(column('lat')), lon: Float64Array.from(column('lon')) },
    radiusKm: Float32Array.from(column('radiusKm')),
    ...{ isBrief: Uint8Array.from(column('isBrief')), isRecalled: Uint8Array.from(column('isRecalled')) },
  };
  await ALL_HOMES.save(run, homes, shard);
}

/**
 * Defines the trial's fold. These users (run-wide numbers, ascending) each lose one of `REPORT_GROUPS`: by default their
 * places, which is their home, GPS points and tags.
 */
export function hideUsers(
  run: Run,
  users: Int32Array,
  groups: Uint8Array = new Uint8Array(users.length),
): Promise<void> {
  return HIDDEN.save(run, { users, groups });
}

/** What the trial hides of a shard's users, by row. */
export async function loadHiddenGroups(run: Run, shard: number): Promise<Map<number, ReportGroup>> {
  const hidden = new Map<number, ReportGroup>();
  if (run.trial.fold === undefined) return hidden;
  const { users, groups } = await HIDDEN.load(run);
  const [first, end] = (await loadCensus(run)).firstUser.slice(shard, shard + 2);
  for (let at = lowerBound(users, first); users[at] < end; at++)
    hidden.set(users[at] - first, REPORT_GROUPS[groups[at]]);
  return hidden;
}

async function hiddenRows(run: Run, shard: number): Promise<Set<number>> {
  return new Set([...(await loadHiddenGroups(run, shard))].flatMap(([row, group]) => (group === 'places' ? row : [])));
}

function keepEntries(table: Homes, keep: (entry: number) => boolean): Homes {
  const columns = Object.entries(table).map(([name, column]: [string, Int32Array]) => [
    name,
    column.filter((_, entry) => keep(entry)),
  ]);
  return Object.fromEntries(columns);
}

/** Homes whatever the fold: those from the inputs, or those from `--truth`. For scoring only. */
export function loadTrueHomes(run: Run, shard: number, from: 'homes' | 'truth'): Promise<Homes> {
  return (from === 'truth' ? TRUTH : run.job.model ? ALL_HOMES : HOMES).load(run, shard);
}

export async function loadHomes(run: Run, shard: number): Promise<Homes> {
  const [homes, hidden] = await Promise.all([loadTrueHomes(run, shard, 'homes'), hiddenRows(run, shard)]);
  const byDays = run.trial.method === 'fusion' && homes.isBrief.includes(1);
  if (hidden.size === 0 && !byDays) return homes;
  return keepEntries(homes, (entry) => !hidden.has(homes.rows[entry]) && !(byDays && homes.isBrief[entry]));
}

export async function loadPostPlaces(run: Run, shard: number): Promise<PostPlaces> {
  const places = await POST_PLACES.load(run, shard);
  for (const row of await hiddenRows(run, shard)) {
    const [first, end] = places.firstPost.subarray(row, row + 2);
    for (const column of [places.lat, places.lon]) column.fill(Number.NaN, first, end);
    for (const column of [places.halfLat, places.halfLon, places.isPoint]) column.fill(0, first, end);
    places.areas.fill(-1, first, end);
  }
  return places;
}

/** Those of some rows whose profile names a place, with that place. Fusion reads profiles itself, so few runs need this. */
async function placeProfiles(attributes: Attributes, rows: ReadonlySet<number>): Promise<Map<number, ProfilePlace>> {
  const { resolveProfiles } = await import('../places/resolve-profile.ts');
  const [attributesOf, places] = [attributeReader(attributes), new Map()];
  for (const row of rows) {
    const place = resolveProfiles(textsOf(attributesOf(row), 'location'));
    if (place) places.set(row, place);
  }
  return places;
}

/** A hidden user keeps their location, unless it is a pair of coordinates, which is GPS by another name, or their home. */
export async function loadAttributes(run: Run, shard: number): Promise<Attributes> {
  const [attributes, hidden] = await Promise.all([USER_ATTRIBUTES.load(run, shard), hiddenRows(run, shard)]);
  const { rows, kinds, bytes, offsets } = attributes;
  if (hidden.size === 0 || rows.length === 0) return attributes;
  const [homes, places] = [await loadTrueHomes(run, shard, 'homes'), await placeProfiles(attributes, hidden)];
  const homeIsProfile = new Set(homes.rows.filter((_, entry) => homes.kinds[entry] === SOURCE.profile));
  rows.forEach((row, at) => {
    const place = kinds[at] === ATTRIBUTE.location ? places.get(row) : undefined;
    if (place && (place.level === 'point' || homeIsProfile.has(row))) bytes.fill(SPACE, offsets[at], offsets[at + 1]);
  });
  return attributes;
}

/** The rows whose profile names a place that the trial may see, ascending. */
export async function loadProfilePlaces(run: Run, shard: number): Promise<{ readonly rows: Int32Array }> {
  const attributes = await loadAttributes(run, shard);
  return { rows: Int32Array.from((await placeProfiles(attributes, new Set(attributes.rows))).keys()) };
}

/** How many users' profiles name a place. It stops at the shard in which there are `enough`. */
export async function countProfilePlaces(run: Run, enough: number = Number.POSITIVE_INFINITY): Promise<number> {
  let count = 0;
  for (let shard = 0; shard < (await everyShard(run)) && count < enough; shard++)
    count += (await loadProfilePlaces(run, shard)).rows.length;
  return count;
}
