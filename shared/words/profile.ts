import { roundCoordinate } from '../geo/round.ts';
import { latLonOf } from '../geo/vectors.ts';
import { centreOf } from './fit.ts';
import type { PostTree } from './post-tree.ts';
import { meanLogKm, RINGS, Rings, ringAt, ringStartKm, type Vector } from './rings.ts';
import { SITE } from './training.ts';
import { cappedSites } from './user-cap.ts';
import { SAME_USER, type Uses } from './uses.ts';
import { MIN_WORD_USERS, type WordProfile } from './word-table.ts';

/** A shown ring ends at least this many times as far out as it starts. */
const LEAST_WIDENING = 1.6;
const CELL_DEGREES = [0.1, 0.2, 0.5, 1, 2, 5];
const KM_PER_DEGREE = 111;
const MAX_CELLS = 60;

/** For each key that `keyOf` gives to a site, the users who have a use there, numbered from 1. */
function usersByKey({ marks }: Uses, keyOf: (at: number) => number): Map<number, Set<number>> {
  const users = new Map<number, Set<number>>();
  for (let use = 0, user = 0; use < marks.length; use++) {
    if (marks[use] !== SAME_USER) user++;
    const key = keyOf(use * SITE);
    users.set(key, (users.get(key) ?? new Set<number>()).add(user));
  }
  return users;
}

/** Pools rings outward until each holds enough of the word's users. The last takes in all that lies beyond. */
function observedRings(uses: Uses, centre: Vector, tree: PostTree): WordProfile['rings'] {
  const { posts, withWord } = new Rings().countWord(uses.sites, centre).countAll(tree, centre);
  const usersOfRing = usersByKey(uses, (at) => ringAt(uses.sites, at, centre));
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
  return cuts.slice(1).map((to, at) => {
    const sum = (counts: Float64Array): number => counts.subarray(cuts[at], to).reduce((a, b) => a + b, 0);
    const counts = { posts: Math.max(sum(posts), sum(withWord)), withWord: sum(withWord) };
    return { fromKm: ringStartKm(cuts[at]), toKm: ringStartKm(to), ...counts };
  });
}

function usersByCell(uses: Uses, cellDegrees: number, decimals: number): WordProfile['cells'] {
  const { sites } = uses;
  const columns = Math.round(360 / cellDegrees);
  const users = usersByKey(uses, (at) => {
    const { lat, lon } = latLonOf(sites[at], sites[at + 1], sites[at + 2]);
    const row = Math.min(columns / 2 - 1, Math.floor((lat + 90) / cellDegrees));
    return row * columns + (Math.floor((lon + 180) / cellDegrees) % columns);
  });
  const middle = (index: number, from: number): number => roundCoordinate(from + (index + 0.5) * cellDegrees, decimals);
  return [...users]
    .filter(([, inCell]) => inCell.size >= MIN_WORD_USERS)
    .sort((a, b) => b[1].size - a[1].size)
    .slice(0, MAX_CELLS)
    .map(([cell, { size }]) => ({
      lat: middle(Math.floor(cell / columns), -90),
      lon: middle(cell % columns, -180),
      users: size,
    }));
}

/** What can be shown of a word. The grid is the finest that suits the word's reach, and no finer than `decimals`. */
export function profileWord(word: string, uses: Uses, tree: PostTree, decimals: number): WordProfile {
  const sites = cappedSites(uses);
  const centre = centreOf(sites);
  const reachDegrees = Math.exp(meanLogKm(sites, centre)) / KM_PER_DEGREE;
  const cellDegrees = CELL_DEGREES.find((side) => side >= Math.max(reachDegrees / 4, 2 * 10 ** -decimals)) ?? 5;
  return {
    word,
    rings: observedRings(uses, centre, tree),
    cellDegrees,
    cells: usersByCell(uses, cellDegrees, decimals),
  };
}
