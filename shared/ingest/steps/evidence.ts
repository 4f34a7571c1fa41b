import { IntList } from '../../bytes/growing.ts';
import { groupPositions } from '../../bytes/order.ts';
import { HOME_KINDS } from '../../input/records.ts';
import type { ProfilePlace } from '../../places/resolve-profile.ts';
import { POSTS, USER_ATTRIBUTES } from '../../run/load.ts';
import { USER, type Users } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { savePlaces } from '../../run/visible.ts';
import { ATTRIBUTE, attributeReader, textsOf } from '../attributes.ts';
import { feedSign, MOST_POSTS } from '../feeds.ts';
import { type Home, homeFromPosts, PROFILE_RADIUS_KM, settleGivenHomes } from '../homes.ts';
import { type OwnPost, POST } from '../own-post.ts';
import type { Heard } from './broadcast.ts';
import { HOME_FIELD, ORIGIN_FIELD, RECORD } from './bucket.ts';
import type { Gathered } from './gather.ts';
import type { NamePartitioner } from './names.ts';
import { HomeTable, PostTable } from './tables.ts';
import { settleAttributes } from './user-attributes.ts';
import { scrubPlaces, UserPosts } from './user-posts.ts';

/** A listed home wins, and stands even for a feed, unless it is only a profile's; then GPS; then, on request, the profile. */
function homeOf(
  run: Run,
  seeds: readonly Home[],
  placed: readonly OwnPost[],
  profile: ProfilePlace | undefined,
  isFeed: boolean,
  hash: number,
): Home | undefined {
  const { options } = run.job;
  const listed = seeds.length > 0 ? settleGivenHomes(seeds, hash) : undefined;
  if (listed && listed.kind !== 'profile') return listed;
  if (isFeed) return undefined;
  const home = (options.seedFrom.includes('gps') ? homeFromPosts(placed, options, hash) : undefined) ?? listed;
  if (home || !profile) return home;
  return profile.level === 'point' || profile.level === 'town'
    ? { ...profile, kind: 'profile', radiusKm: Math.max(profile.radiusKm, PROFILE_RADIUS_KM) }
    : undefined;
}

const NO_HOMES: readonly Home[] = [];

/** Gives the homes that the records of some types list for a row. */
function homeReader(
  gathered: Gathered,
  types: readonly number[],
  rowOfKey: Int32Array,
  rowCount: number,
): (row: number) => readonly Home[] {
  const [rows, records] = [new IntList(), new IntList()];
  for (const type of types) {
    gathered.forEach(type, (record, key) => {
      rows.push(rowOfKey[key]);
      records.push(type === RECORD.earlierSeed ? ~record : record);
    });
  }
  const { offsets, members } = groupPositions(rows.view(), rows.length > 0 ? rowCount : 0);
  return (row) => {
    if (rows.length === 0 || offsets[row] === offsets[row + 1]) return NO_HOMES;
    const homes: Home[] = [];
    for (let at = offsets[row]; at < offsets[row + 1]; at++) homes.push(homeIn(gathered, records.values[members[at]]));
    return homes;
  };
}

/** An earlier run's seed comes as the complement of its record. */
function homeIn(gathered: Gathered, marked: number): Home {
  const record = Math.max(marked, ~marked);
  const [lat, lon] = [gathered.number(record, HOME_FIELD.lat), gathered.number(record, HOME_FIELD.lon)];
  if (marked >= 0) return { lat, lon, kind: 'given', radiusKm: 0 };
  const kind = HOME_KINDS[gathered.number(record, ORIGIN_FIELD.kind)];
  return { lat, lon, kind, radiusKm: gathered.number(record, ORIGIN_FIELD.radiusKm) };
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
  const places = run.job.options.seedFrom.includes('profile')
    ? await import('../../places/resolve-profile.ts')
    : undefined;
  const { attributes, replaced } = settleAttributes(gathered, rowOfKey, rowCount);
  const attributesOf = attributeReader(attributes);
  const seedsOf = homeReader(gathered, [RECORD.seed, RECORD.earlierSeed], rowOfKey, rowCount);
  const truthsOf = homeReader(gathered, [RECORD.truth], rowOfKey, rowCount);
  const scrubbed = scrubPlaces(gathered, rowOfKey);
  const own = new UserPosts(gathered, heard, rowOfKey, rowCount);
  const [homes, truths, posts] = [new HomeTable(rowCount), new HomeTable(rowCount), new PostTable(gathered, own)];
  const counts: Record<string, number> = { posts: 0, posters: 0, postsDropped: 0, feeds: 0, conflictingSeeds: 0 };

  /** Says whether the user is a feed. */
  const addPosts = (row: number): boolean => {
    const sign = feedSign(own);
    if (sign) {
      users.flags[row] |= USER.feed;
      counts.feeds++;
      counts[`feeds by ${sign}`] = (counts[`feeds by ${sign}`] ?? 0) + 1;
    }
    // A feed's words and places are those of its subject, not of a resident, so no method sees them.
    else posts.add(row);
    if (own.count <= MOST_POSTS) own.sendReferences(row, names);
    users.posts[row] = own.countWith(POST.own);
    counts.posts += users.posts[row];
    if (users.posts[row] > 0) counts.posters++;
    return sign !== undefined;
  };

  const addHome = (row: number, listed: readonly Home[], isFeed: boolean): void => {
    // An earlier run may have made its home of the very places that are to go.
    const seeds = scrubbed.has(row) ? listed.filter(({ kind }) => kind !== 'gps' && kind !== 'box') : listed;
    const profile = places?.resolveProfiles(textsOf(attributesOf(row), 'location'));
    const home = homeOf(run, seeds, own.placed, profile, isFeed, users.hashes[row]);
    if (!home) return;
    homes.add(row, home);
    if (seeds.some(({ lat, lon, kind }) => kind === home.kind && (lat !== home.lat || lon !== home.lon)))
      counts.conflictingSeeds++;
  };

  for (let row = 0; row < rowCount; row++) {
    own.turnTo(row);
    const isFeed = own.count > 0 && addPosts(row);
    const seeds = seedsOf(row);
    if (places || seeds.length + own.placed.length > 0) addHome(row, seeds, isFeed);
    const truth = truthsOf(row);
    if (truth.length > 0) truths.add(row, settleGivenHomes(truth, users.hashes[row]));
  }
  const [homeTable, postTables] = [homes.finish(), posts.finish()];
  await Promise.all([
    savePlaces(run, shard, {
      homes: homeTable,
      truth: truths.finish(),
      posts: postTables.places,
    }),
    POSTS.save(run, postTables.posts, shard),
    USER_ATTRIBUTES.save(run, attributes, shard),
  ]);
  const [postsWithText, postsWithPlace] = [posts.withText, posts.withPlace];
  const profiles = attributes.kinds.reduce((count, kind) => count + Number(kind === ATTRIBUTE.location), 0);
  counts.postsDropped = own.dropped;
  counts['skipped:profiles that were since replaced'] = replaced;
  return { ...counts, homes: homeTable.rows.length, postsWithText, postsWithPlace, profiles };
}
