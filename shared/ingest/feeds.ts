import { sphereKm } from '../geo/distance.ts';
import { type OwnPost, POST } from './own-post.ts';

const AIRLINER_KM_PER_MS = 1000 / 3_600_000;
/** Slack for a stale or coarse fix, and for a post that was sent late. */
const SLACK_KM = 300;
const DAY_MS = 86_400_000;
const FLOOD_POSTS = 24;
const POSTS_SAMPLED = 40;

/** No person writes as many in one collection, and an account with more is not looked at any closer. */
export const MOST_POSTS = 200_000;

export type FeedSign = 'its own word' | 'posting app' | 'impossible travel' | 'flood of like posts';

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
function floods(posts: readonly OwnPost[], decoder: InstanceType<typeof TextDecoder>): boolean {
  const written = posts.filter((post) => post.text.length > 0);
  if (written.length < FLOOD_POSTS) return false;
  const sample = written.slice(0, POSTS_SAMPLED);
  const postsByWord = new Map<string, number>();
  let words = 0;
  for (const post of sample) {
    const text = decoder.decode(post.text).replace(/https?:\S+|@\w+/g, ' ');
    for (const word of new Set(text.toLowerCase().match(/\p{L}+/gu))) {
      postsByWord.set(word, (postsByWord.get(word) ?? 0) + 1);
      words++;
    }
  }
  const template = [...postsByWord.values()].filter((count) => count >= 0.8 * sample.length);
  return template.length >= 3 && template.reduce((sum, count) => sum + count, 0) * 2 >= words;
}

/** Why the author of these posts (distinct, in canonical order) looks like a bot or a feed, if they do. */
export function feedSign(posts: readonly OwnPost[]): FeedSign | undefined {
  if (posts.some((post) => post.flags & POST.automated)) return 'its own word';
  if (posts.filter((post) => post.flags & POST.feedApp).length * 2 > posts.length) return 'posting app';
  if (posts.length > 3 && travelsImpossibly(posts)) return 'impossible travel';
  if (posts.length >= FLOOD_POSTS && floods(posts, new TextDecoder())) return 'flood of like posts';
  return undefined;
}
