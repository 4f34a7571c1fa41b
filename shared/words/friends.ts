import type { Adjacency } from '../graph/adjacency.ts';
import { MASS, MassPool } from './centres.ts';
import type { ClueReader } from './lexicon.ts';

/**
 * The mass of each user's local words, for their friends to borrow. A user's first is from all seeds; one more
 * follows for each held-out group among their friends, learnt without that group. A weight of 0 means no local words.
 */
export interface UserMasses {
  readonly firstMass: Uint32Array;
  readonly groups: Int8Array;
  readonly masses: Float32Array;
}

/** Fills the pool with a user's own local words. */
export function poolOwnWords(pool: MassPool, readClues: ClueReader, row: number, group: number): void {
  pool.clear();
  readClues(row, group, (values, start, _end, times) => pool.add(values, start, times));
}

export function userMasses(readClues: ClueReader, ties: Adjacency, groupOfUser: Int8Array): UserMasses {
  const firstMass = new Uint32Array(ties.offsets.length);
  const groups: number[] = [];
  const masses: number[] = [];
  const pool = new MassPool();
  for (let row = 0; row < firstMass.length - 1; row++) {
    const wanted = [-1];
    for (let tie = ties.offsets[row]; tie < ties.offsets[row + 1]; tie++) {
      const group = groupOfUser[ties.neighbours[tie]];
      if (!wanted.includes(group)) wanted.push(group);
    }
    const found = wanted.map((group) => {
      poolOwnWords(pool, readClues, row, group);
      return pool.weight > 0 ? pool.mass() : undefined;
    });
    if (found.some((mass) => mass !== undefined)) {
      groups.push(...wanted);
      for (const mass of found) masses.push(...(mass ?? new Array<number>(MASS).fill(0)));
    }
    firstMass[row + 1] = groups.length;
  }
  return { firstMass, groups: new Int8Array(groups), masses: new Float32Array(masses) };
}

/** Joins the shards' masses, so that they are indexed by run-wide user number. */
export function joinMasses(shards: readonly UserMasses[]): UserMasses {
  const firstMass = new Uint32Array(shards.reduce((users, shard) => users + shard.firstMass.length - 1, 1));
  const groups = new Int8Array(shards.reduce((count, shard) => count + shard.groups.length, 0));
  const masses = new Float32Array(groups.length * MASS);
  let user = 0;
  for (const shard of shards) {
    const start = firstMass[user];
    groups.set(shard.groups, start);
    masses.set(shard.masses, start * MASS);
    for (let row = 1; row < shard.firstMass.length; row++) firstMass[++user] = start + shard.firstMass[row];
  }
  return { firstMass, groups, masses };
}

/** Fills the pool with the local words of a user's friends, each word as often as they wrote it. */
export function poolFriendsWords(pool: MassPool, all: UserMasses, ties: Adjacency, row: number, group: number): void {
  pool.clear();
  for (let tie = ties.offsets[row]; tie < ties.offsets[row + 1]; tie++) {
    const friend = ties.neighbours[tie];
    for (let mass = all.firstMass[friend]; mass < all.firstMass[friend + 1]; mass++) {
      if (all.groups[mass] === group) pool.add(all.masses, mass * MASS, 1);
    }
  }
}
