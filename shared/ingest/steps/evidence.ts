import { groupPositions, translate } from '../../bytes/order.ts';
import { POSTS, USER_ATTRIBUTES } from '../../run/load.ts';
import { PROFILE_LEVELS, type ProfilePlaces, USER, type Users } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { savePlaces } from '../../run/visible.ts';
import type { UserAttribute } from '../attributes.ts';
import { textsOf, toAttributes } from '../attributes.ts';
import { feedSign } from '../feeds.ts';
import { type Home, homeFromPosts, PROFILE_RADIUS_KM, settleGivenHomes } from '../homes.ts';
import { POST } from '../own-post.ts';
import type { Heard } from './broadcast.ts';
import { RECORD } from './bucket.ts';
import type { Gathered } from './gather.ts';
import type { NamePartitioner } from './names.ts';
import type { ProfilePlace } from './profile-places.ts';
import { HomeTable, PostTable } from './tables.ts';
import { readUserRecords, type UserRecords } from './user-records.ts';

function toProfileTable(entries: readonly (readonly [number, ProfilePlace])[]): ProfilePlaces {
  return {
    rows: Int32Array.from(entries, ([row]) => row),
    lat: Float64Array.from(entries, ([, place]) => place.lat),
    lon: Float64Array.from(entries, ([, place]) => place.lon),
    radiusKm: Float32Array.from(entries, ([, place]) => place.radiusKm),
    levels: Uint8Array.from(entries, ([, place]) => PROFILE_LEVELS.indexOf(place.level)),
  };
}

/** A listed home wins, and stands even for a feed, unless it is only a profile's; then GPS; then, on request, the profile. */
function homeOf(
  run: Run,
  records: UserRecords,
  profile: ProfilePlace | undefined,
  isFeed: boolean,
  hash: number,
): Home | undefined {
  const { options } = run.job;
  const listed = records.seeds.length > 0 ? settleGivenHomes(records.seeds, hash) : undefined;
  if (listed && listed.kind !== 'profile') return listed;
  if (isFeed) return undefined;
  const home = (options.seedFrom.includes('gps') ? homeFromPosts(records.posts, options, hash) : undefined) ?? listed;
  if (home || !profile || !options.seedFrom.includes('profile')) return home;
  return profile.level === 'point' || profile.level === 'town'
    ? { ...profile, kind: 'profile', radiusKm: Math.max(profile.radiusKm, PROFILE_RADIUS_KM) }
    : undefined;
}

function forEachGroup(offsets: Uint32Array, visit: (row: number) => void): void {
  for (let row = 0; row < offsets.length - 1; row++) if (offsets[row] < offsets[row + 1]) visit(row);
}

/** Goes through a shard's users: stores their homes, posts and profiles, and fills in their post counts and flags. */
export async function storeEvidence(
  run: Run,
  shard: number,
  gathered: Gathered,
  heard: Heard,
  rowOfKey: Int32Array,
  users: Users,
  names: NamePartitioner,
): Promise<Counts> {
  const rowCount = users.flags.length;
  const { counts: byType, recordKeys } = gathered;
  const { offsets, members } = groupPositions(translate(recordKeys.slice(), rowOfKey), rowCount);
  const resolve = byType[RECORD.attribute] > 0 ? (await import('./profile-places.ts')).profileResolver() : undefined;
  const homes = new HomeTable(Math.min(rowCount, recordKeys.length));
  const truths = new HomeTable(byType[RECORD.truth]);
  const posts = new PostTable(rowCount, byType[RECORD.post] + byType[RECORD.embeddedPost], gathered.textBytes);
  const profiles: [number, ProfilePlace][] = [];
  const attributes: [number, UserAttribute][] = [];
  const counts: Record<string, number> = { posts: 0, posters: 0, postsDropped: 0, feeds: 0, conflictingSeeds: 0 };
  forEachGroup(offsets, (row) => {
    const records = readUserRecords(gathered, heard, members, offsets[row], offsets[row + 1]);
    const sign = records.hasTooMany ? 'number of posts' : feedSign(records.posts);
    if (sign) {
      users.flags[row] |= USER.feed;
      counts.feeds++;
      counts[`feeds by ${sign}`] = (counts[`feeds by ${sign}`] ?? 0) + 1;
    }
    users.posts[row] = records.ownPosts;
    // A feed's words and places are those of its subject, not of a resident, so no method sees them.
    if (!sign) for (const post of records.posts) if (post.flags & POST.own) posts.add(row, post);
    names.addReferences(row, records.posts);
    const profile = records.attributes.length > 0 ? resolve?.(textsOf(records.attributes, 'location')) : undefined;
    if (profile) profiles.push([row, profile]);
    const home = homeOf(run, records, profile, sign !== undefined, users.hashes[row]);
    if (home) homes.add(row, home);
    if (records.truths.length > 0) truths.add(row, settleGivenHomes(records.truths, users.hashes[row]));
    for (const attribute of records.attributes) attributes.push([row, attribute]);
    counts.posts += users.posts[row];
    if (users.posts[row] > 0) counts.posters++;
    counts.postsDropped += records.postsDropped;
    if (records.seeds.some(({ lat, lon, kind }) => kind === home?.kind && (lat !== home.lat || lon !== home.lon)))
      counts.conflictingSeeds++;
  });
  const [homeTable, postTables] = [homes.finish(), posts.finish()];
  await Promise.all([
    savePlaces(run, shard, {
      homes: homeTable,
      truth: truths.finish(),
      posts: postTables.places,
      profiles: toProfileTable(profiles),
    }),
    POSTS.save(run, postTables.posts, shard),
    USER_ATTRIBUTES.save(run, toAttributes(attributes), shard),
  ]);
  const [postsWithText, postsWithPlace] = [posts.withText, posts.withPlace];
  return { ...counts, homes: homeTable.rows.length, postsWithText, postsWithPlace, profiles: profiles.length };
}
