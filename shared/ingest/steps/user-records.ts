import { HOME_KINDS } from '../../input/records.ts';
import type { AttributeTable } from '../attributes.ts';
import { MOST_POSTS } from '../feeds.ts';
import type { Home } from '../homes.ts';
import { distinctPosts, type OwnPost, POST, scrubbed } from '../own-post.ts';
import type { Heard } from './broadcast.ts';
import { DELETION_FIELD, HOME_FIELD, ORIGIN_FIELD, POST_FIELD, RECORD, SCRUB_FIELD } from './bucket.ts';
import type { Gathered } from './gather.ts';

/** All that the records say of one user. */
export interface UserRecords {
  /** Distinct, undeleted, in canonical order. None for a user with more than `MOST_POSTS`. */
  readonly posts: readonly OwnPost[];
  readonly hasTooMany: boolean;
  /** How many of their posts are in their own words. */
  readonly ownPosts: number;
  /** Copies and deleted posts that were dropped. */
  readonly postsDropped: number;
  readonly seeds: readonly Home[];
  readonly truths: readonly Home[];
}

type Posts = Pick<UserRecords, 'posts' | 'hasTooMany' | 'ownPosts' | 'postsDropped'>;

type IsDeleted = (id: number) => boolean;

/** A user's posts become objects this many at a time, so that a million copies of one do not fill memory. */
const POSTS_AT_ONCE = 50_000;
const NO_POSTS: Posts = { posts: [], hasTooMany: false, ownPosts: 0, postsDropped: 0 };

/** Counts, by ids alone, what `distinctPosts` would keep of the posts that have all these flags. */
function countDistinct(gathered: Gathered, records: Int32Array, flags: number, isDeleted: IsDeleted): number {
  const ids = new Float64Array(records.length);
  let count = 0;
  for (const record of records) {
    if ((gathered.number(record, POST_FIELD.flags) & flags) === flags)
      ids[count++] = gathered.number(record, POST_FIELD.id);
  }
  return ids
    .subarray(0, count)
    .sort()
    .reduce((sum, id, at) => sum + Number(id !== ids[at - 1] && !isDeleted(id)), 0);
}

function readPosts(gathered: Gathered, records: Int32Array, isDeleted: IsDeleted, lastScrubbed: number): Posts {
  const distinct = records.length > MOST_POSTS ? countDistinct(gathered, records, 0, isDeleted) : 0;
  if (distinct > MOST_POSTS) {
    const ownPosts = countDistinct(gathered, records, POST.own, isDeleted);
    return { posts: [], hasTooMany: true, ownPosts, postsDropped: records.length - distinct };
  }
  let posts: OwnPost[] = [];
  // A notice names one server's copy of a post, and holds for all.
  let deleted: Set<number> | undefined;
  for (let first = 0; first < records.length; first += POSTS_AT_ONCE) {
    for (let at = first; at < Math.min(records.length, first + POSTS_AT_ONCE); at++) {
      const post = gathered.post(records[at]);
      if (isDeleted(gathered.number(records[at], POST_FIELD.id))) deleted = (deleted ?? new Set()).add(post.id);
      posts.push(lastScrubbed > 0 ? scrubbed(post, lastScrubbed) : post);
    }
    posts = distinctPosts(posts, (id) => deleted?.has(id) === true);
  }
  const ownPosts = posts.reduce((count, post) => count + (post.flags & POST.own), 0);
  return { posts, hasTooMany: false, ownPosts, postsDropped: records.length - posts.length };
}

function homeIn(gathered: Gathered, record: number, type: number): Home {
  const [lat, lon] = [gathered.number(record, HOME_FIELD.lat), gathered.number(record, HOME_FIELD.lon)];
  if (type !== RECORD.earlierSeed) return { lat, lon, kind: 'given', radiusKm: 0 };
  const kind = HOME_KINDS[gathered.number(record, ORIGIN_FIELD.kind)];
  return { lat, lon, kind, radiusKm: gathered.number(record, ORIGIN_FIELD.radiusKm) };
}

/** Reads `records[start .. end)`, and leaves that range in disorder. The user's attributes are offered to the table. */
export function readUserRecords(
  gathered: Gathered,
  heard: Heard,
  records: Int32Array,
  start: number,
  end: number,
  attributes: AttributeTable,
): UserRecords {
  let postsEnd = start;
  const seeds: Home[] = [];
  const truths: Home[] = [];
  let deleted: Set<number> | undefined;
  let lastScrubbed = 0;
  for (let at = start; at < end; at++) {
    const record = records[at];
    const type = gathered.recordTypes[record];
    if (type === RECORD.post || type === RECORD.embeddedPost) records[postsEnd++] = record;
    else if (type === RECORD.seed || type === RECORD.earlierSeed) seeds.push(homeIn(gathered, record, type));
    else if (type === RECORD.truth) truths.push(homeIn(gathered, record, type));
    else if (type === RECORD.attribute || type === RECORD.profile) gathered.offerTexts(record, attributes);
    else if (type === RECORD.deletion)
      deleted = (deleted ?? new Set()).add(gathered.number(record, DELETION_FIELD.post));
    else if (type === RECORD.scrub) lastScrubbed = Math.max(lastScrubbed, gathered.number(record, SCRUB_FIELD.serial));
  }
  const isDeleted = (id: number): boolean => deleted?.has(id) === true || heard.isDeleted(id);
  const { posts, hasTooMany, ownPosts, postsDropped } =
    postsEnd === start ? NO_POSTS : readPosts(gathered, records.subarray(start, postsEnd), isDeleted, lastScrubbed);
  return {
    posts,
    hasTooMany,
    ownPosts,
    postsDropped,
    // An earlier run may have made its home of the very places that are to go.
    seeds: lastScrubbed > 0 ? seeds.filter(({ kind }) => kind !== 'gps' && kind !== 'box') : seeds,
    truths,
  };
}
