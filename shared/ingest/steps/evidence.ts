import { groupPositions, translate } from '../../bytes/order.ts';
import type { ProfilePlace } from '../../places/resolve-profile.ts';
import { POSTS, USER_ATTRIBUTES } from '../../run/load.ts';
import { USER, type Users } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { savePlaces } from '../../run/visible.ts';
import { ATTRIBUTE, AttributeTable } from '../attributes.ts';
import { feedSign } from '../feeds.ts';
import { type Home, homeFromPosts, PROFILE_RADIUS_KM, settleGivenHomes } from '../homes.ts';
import { POST } from '../own-post.ts';
import type { Heard } from './broadcast.ts';
import { RECORD } from './bucket.ts';
import type { Gathered } from './gather.ts';
import type { NamePartitioner } from './names.ts';
import { HomeTable, PostTable } from './tables.ts';
import { readUserRecords, type UserRecords } from './user-records.ts';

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
  if (home || !profile) return home;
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
  const places = run.job.options.seedFrom.includes('profile')
    ? await import('../../places/resolve-profile.ts')
    : undefined;
  const homes = new HomeTable(Math.min(rowCount, recordKeys.length));
  const truths = new HomeTable(byType[RECORD.truth]);
  const posts = new PostTable(rowCount, byType[RECORD.post] + byType[RECORD.embeddedPost], gathered.textBytes);
  const attributes = new AttributeTable(gathered.textBytes);
  const counts: Record<string, number> = { posts: 0, posters: 0, postsDropped: 0, feeds: 0, conflictingSeeds: 0 };
  forEachGroup(offsets, (row) => {
    const records = readUserRecords(gathered, heard, members, offsets[row], offsets[row + 1], attributes);
    attributes.settle(row);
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
    const profile = places?.resolveProfiles(attributes.textsOfLast(row, ATTRIBUTE.location));
    const home = homeOf(run, records, profile, sign !== undefined, users.hashes[row]);
    if (home) homes.add(row, home);
    if (records.truths.length > 0) truths.add(row, settleGivenHomes(records.truths, users.hashes[row]));
    counts.posts += users.posts[row];
    if (users.posts[row] > 0) counts.posters++;
    counts.postsDropped += records.postsDropped;
    if (records.seeds.some(({ lat, lon, kind }) => kind === home?.kind && (lat !== home.lat || lon !== home.lon)))
      counts.conflictingSeeds++;
  });
  const [homeTable, postTables, attributeTable] = [homes.finish(), posts.finish(), attributes.finish()];
  await Promise.all([
    savePlaces(run, shard, {
      homes: homeTable,
      truth: truths.finish(),
      posts: postTables.places,
    }),
    POSTS.save(run, postTables.posts, shard),
    USER_ATTRIBUTES.save(run, attributeTable, shard),
  ]);
  const [postsWithText, postsWithPlace] = [posts.withText, posts.withPlace];
  const profiles = attributeTable.kinds.reduce((count, kind) => count + Number(kind === ATTRIBUTE.location), 0);
  counts['skipped:profiles that were since replaced'] = attributes.replaced;
  return { ...counts, homes: homeTable.rows.length, postsWithText, postsWithPlace, profiles };
}
