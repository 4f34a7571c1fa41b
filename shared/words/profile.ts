import { centreOf } from './fit.ts';
import type { PostTree } from './post-tree.ts';
import { RINGS, Rings, ringAt, ringStartKm, type Vector } from './rings.ts';
import { SITE } from './training.ts';
import { cappedSites } from './user-cap.ts';
import { SAME_USER, type Uses } from './uses.ts';
import { MIN_WORD_USERS, type Ring } from './word-table.ts';

/** A shown ring ends at least this many times as far out as it starts. */
const LEAST_WIDENING = 1.6;

const rounded = (km: number): number => Number(km.toPrecision(3));

/** For each ring, the users who have a use there, numbered from 1. */
function usersByRing({ marks, sites }: Uses, centre: Vector): Map<number, Set<number>> {
  const users = new Map<number, Set<number>>();
  for (let use = 0, user = 0; use < marks.length; use++) {
    if (marks[use] !== SAME_USER) user++;
    const ring = ringAt(sites, use * SITE, centre);
    users.set(ring, (users.get(ring) ?? new Set<number>()).add(user));
  }
  return users;
}

/** Pools rings outward until each holds enough of the word's users. The last takes in all that lies beyond. */
export function observedRings(uses: Uses, tree: PostTree, alpha: number): Ring[] {
  const centre = centreOf(cappedSites(uses));
  const { posts, withWord, logKmSums } = new Rings().countWord(uses.sites, centre).countAll(tree, centre);
  const usersOfRing = usersByRing(uses, centre);
  const isOccupied = (_: number, ring: number): boolean => posts[ring] + withWord[ring] > 0;
  const cuts = [posts.findIndex(isOccupied)];
  let users = new Set<number>();
  for (let ring = cuts[0]; ring < RINGS; ring++) {
    for (const user of usersOfRing.get(ring) ?? []) users.add(user);
    const isWide = ringStartKm(ring + 1) >= LEAST_WIDENING * ringStartKm(cuts[cuts.length - 1]);
    if (users.size >= MIN_WORD_USERS && (isWide || ring === RINGS - 1)) {
      cuts.push(ring + 1);
      users = new Set();
    }
  }
  // What is left holds too few users to show alone, unless it holds none.
  const end = posts.findLastIndex(isOccupied) + 1;
  if (users.size > 0 || cuts[cuts.length - 1] >= end) cuts.pop();
  cuts.push(end);
  const decayed = posts.map((count, ring) => count && count * Math.exp((-alpha * logKmSums[ring]) / count));
  return cuts.slice(1).map((to, at) => {
    const sum = (counts: Float64Array): number => counts.subarray(cuts[at], to).reduce((a, b) => a + b, 0);
    const [fromKm, toKm] = [ringStartKm(cuts[at]), ringStartKm(to)];
    const meanKm = sum(posts) > 0 ? (sum(decayed) / sum(posts)) ** (-1 / alpha) : (fromKm + toKm) / 2;
    return [rounded(fromKm), rounded(toKm), rounded(meanKm), Math.max(sum(posts), sum(withWord)), sum(withWord)];
  });
}
