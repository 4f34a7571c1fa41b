import { sphereKm } from '../geo/distance.ts';
import { DAY_MS } from '../input/values/time.ts';
import { type OwnPost, POST } from './own-post.ts';

const AIRLINER_KM_PER_MS = 1000 / 3_600_000;
/** Slack for a stale or coarse fix, and for a post that was sent late. */
const SLACK_KM = 300;
const FLOOD_POSTS = 24;
const POSTS_SAMPLED = 40;

/** No person writes as many in one collection, and an account with more is not looked at any closer. */
export const MOST_POSTS = 200_000;

export type FeedSign = 'number of posts' | 'its own word' | 'posting app' | 'impossible travel' | 'flood of like posts';

/** One user's distinct posts, in canonical order. */
export interface PostsSeen {
  readonly count: number;
  /** Those that have a place. */
  readonly placed: readonly OwnPost[];
  countWith(flag: number): number;
  /** The first so many that are not empty. */
  texts(most: number): string[];
}

/** One wild fix is a phone's mistake and makes two jumps; a feed jumps all the time. */
function travelsImpossibly(posts: readonly OwnPost[]): boolean {
  // A time of exactly midnight is a bare date, which says nothing of speed.
  const fixes = posts.filter((post) => post.flags & POST.gps && Math.abs(post.timeMs % DAY_MS) > 0);
  fixes.sort((a, b) => a.timeMs - b.timeMs);
  let jumps = 0;
  for (let i = 1; i < fixes.length; i++) {
    const [from, to] = [fixes[i - 1], fixes[i]];
    const reachKm = SLACK_KM + (to.timeMs - from.timeMs) * AIRLINER_KM_PER_MS;
    if (to.timeMs > from.timeMs && sphereKm(from.lat, from.lon, to.lat, to.lon) > reachKm) jumps++;
  }
  return jumps >= 3 && jumps * 4 >= fixes.length;
}

/** A template with blanks: three or more words that stand in most posts, and make up half of what is written. */
function floods(sample: readonly string[]): boolean {
  if (sample.length < FLOOD_POSTS) return false;
  const postsByWord = new Map<string, number>();
  /** How many words stand in at least so many posts. */
  const reaching = new Int32Array(sample.length + 1);
  const least = Math.ceil(0.8 * sample.length);
  let words = 0;
  for (const [at, post] of sample.entries()) {
    const text = post.replace(/https?:\S+|@\w+/g, ' ');
    for (const word of new Set(text.toLowerCase().match(/\p{L}+/gu))) {
      const count = (postsByWord.get(word) ?? 0) + 1;
      postsByWord.set(word, count);
      reaching[count]++;
      words++;
    }
    const needed = least - (sample.length - 1 - at);
    if (needed > 0 && reaching[needed] < 3) return false;
  }
  const template = [...postsByWord.values()].filter((count) => count >= least);
  return template.reduce((sum, count) => sum + count, 0) * 2 >= words;
}

/** Why the author of these posts looks like a bot or a feed, if they do. */
export function feedSign(posts: PostsSeen): FeedSign | undefined {
  if (posts.count > MOST_POSTS) return 'number of posts';
  if (posts.countWith(POST.automated) > 0) return 'its own word';
  if (posts.countWith(POST.feedApp) * 2 > posts.count) return 'posting app';
  if (posts.placed.length > 3 && travelsImpossibly(posts.placed)) return 'impossible travel';
  if (posts.count >= FLOOD_POSTS && floods(posts.texts(POSTS_SAMPLED))) return 'flood of like posts';
  return undefined;
}
