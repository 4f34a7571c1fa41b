import { positionOf } from '../../bytes/columns.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run } from '../../run/step.ts';
import type { Bucket } from './bucket.ts';

/** What a part of `read` found that concerns users whose shard it cannot know. All are fingerprints. */
export interface Broadcast {
  /** Posts deleted by a notice that does not name their author. */
  readonly deletedPosts: Float64Array;
  /** Those of them whose whole account was closed. */
  readonly closedPosts: Float64Array;
  /** Each entry of the exclusion lists that people typed. */
  readonly entries: Float64Array;
  /** Those that may be handles: the handle's name, the entry, and the lowest `NAME_RANK` that it does not match. */
  readonly handles: Float64Array;
}

export const BROADCASTS = workingObject<Broadcast>('input', 'broadcast');

export interface Heard {
  readonly hasDeletions: boolean;
  isDeleted(post: number): boolean;
  /** Ascending. */
  readonly closedPosts: Float64Array;
  /** The entries of exclusion lists that a name of this rank answers to. */
  entriesFor(name: number, rank: number): number[];
  readonly hasHandles: boolean;
}

const joined = (lists: readonly Float64Array[]): Float64Array => Float64Array.from(lists.flatMap((list) => [...list]));

async function hear(run: Run, parts: readonly number[]): Promise<Heard> {
  const all = await Promise.all(parts.map((part) => BROADCASTS.load(run, part)));
  const deleted = joined(all.map(({ deletedPosts }) => deletedPosts)).sort();
  const handles = joined(all.map((broadcast) => broadcast.handles));
  const byName = new Map<number, number[]>();
  for (let at = 0; at < handles.length; at += 3) {
    if (!byName.get(handles[at])?.push(at)) byName.set(handles[at], [at]);
  }
  return {
    hasDeletions: deleted.length > 0,
    isDeleted: (post) => positionOf(deleted, post) >= 0,
    closedPosts: joined(all.map(({ closedPosts }) => closedPosts)).sort(),
    entriesFor: (name, rank) =>
      (byName.get(name) ?? []).filter((at) => rank < handles[at + 2]).map((at) => handles[at + 1]),
    hasHandles: handles.length > 0,
  };
}

/** The parts of `read` that had something for every shard. */
export const broadcasters = (buckets: readonly Bucket[]): number[] =>
  buckets.flatMap(({ hasBroadcast }, part) => (hasBroadcast ? [part] : []));

export const loadBroadcasts = (run: Run, buckets: readonly Bucket[]): Promise<Heard> =>
  run.remember('broadcasts', '', () => hear(run, broadcasters(buckets)));
