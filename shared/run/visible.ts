import { lowerBound } from '../bytes/search.ts';
import { loadCensus } from './load.ts';
import { workingObject } from './objects.ts';
import { type Homes, type PostPlaces, PROFILE_LEVELS, type ProfilePlaces, SOURCE } from './shards.ts';
import type { Run } from './step.ts';

// The only way from a method to users' places. What a trial hides is taken out here, so no method can leak it.

const HIDDEN = workingObject<{ users: Int32Array }>('fold', 'hidden');
const HOMES = workingObject<Homes>('input', 'homes');
const TRUTH = workingObject<Homes>('input', 'truth');
const POST_PLACES = workingObject<PostPlaces>('input', 'post-places');
const PROFILE_PLACES = workingObject<ProfilePlaces>('input', 'profile-places');

export interface ShardPlaces {
  readonly homes: Homes;
  readonly truth: Homes;
  readonly posts: PostPlaces;
  readonly profiles: ProfilePlaces;
}

export async function savePlaces(run: Run, shard: number, places: ShardPlaces): Promise<void> {
  await Promise.all([
    HOMES.save(run, places.homes, shard),
    TRUTH.save(run, places.truth, shard),
    POST_PLACES.save(run, places.posts, shard),
    PROFILE_PLACES.save(run, places.profiles, shard),
  ]);
}

/** Defines the trial's fold: these users (run-wide numbers, ascending) lose their home, GPS points and places. */
export function hideUsers(run: Run, users: Int32Array): Promise<void> {
  return HIDDEN.save(run, { users });
}

async function hiddenRows(run: Run, shard: number): Promise<Set<number>> {
  if (run.trial.fold === undefined) return new Set();
  const { users } = await HIDDEN.load(run);
  const [first, end] = (await loadCensus(run)).firstUser.slice(shard, shard + 2);
  return new Set(users.subarray(lowerBound(users, first), lowerBound(users, end)).map((user) => user - first));
}

function keepEntries<T extends Homes | ProfilePlaces>(table: T, keep: (entry: number) => boolean): T {
  const columns = Object.entries(table).map(([name, column]: [string, Int32Array]) => [
    name,
    column.filter((_, entry) => keep(entry)),
  ]);
  return Object.fromEntries(columns);
}

/** Homes whatever the fold: those from the inputs, or those from `--truth`. For scoring only. */
export function loadTrueHomes(run: Run, shard: number, from: 'homes' | 'truth'): Promise<Homes> {
  return (from === 'homes' ? HOMES : TRUTH).load(run, shard);
}

export async function loadHomes(run: Run, shard: number): Promise<Homes> {
  const [homes, hidden] = await Promise.all([loadTrueHomes(run, shard, 'homes'), hiddenRows(run, shard)]);
  return hidden.size === 0 ? homes : keepEntries(homes, (entry) => !hidden.has(homes.rows[entry]));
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

/** A hidden user keeps their profile, unless it is a pair of coordinates, which is GPS by another name, or their home. */
export async function loadProfilePlaces(run: Run, shard: number): Promise<ProfilePlaces> {
  const places = await PROFILE_PLACES.load(run, shard);
  const hidden = await hiddenRows(run, shard);
  if (hidden.size === 0) return places;
  const homes = await loadTrueHomes(run, shard, 'homes');
  const homeIsProfile = new Set(homes.rows.filter((_, entry) => homes.kinds[entry] === SOURCE.profile));
  return keepEntries(places, (entry) => {
    const row = places.rows[entry];
    return !hidden.has(row) || (PROFILE_LEVELS[places.levels[entry]] !== 'point' && !homeIsProfile.has(row));
  });
}
