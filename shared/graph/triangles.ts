import { IntList } from '../bytes/growing.ts';
import { lowerBound } from '../bytes/search.ts';
import type { Adjacency } from './adjacency.ts';

// Finding every triangle without holding every tie (after Schank and Wagner 2005). Each tie is kept only at its end
// with fewer neighbours, which leaves nobody more than √(2 × ties) of them, hubs least of all. A triangle then has one
// lowest corner, who lists both others, and one middle corner, who lists the top. So a user's list is sent to the
// shards of those on it, and each looks for its own users' lists in it.

/** The ties that lead up to a user with more neighbours, or as many and a greater number. */
export function upwardTies({ offsets, neighbours }: Adjacency, firstUser: number, degrees: Uint16Array): Adjacency {
  const upward = { offsets: new Uint32Array(offsets.length), neighbours: new Int32Array(neighbours.length) };
  let kept = 0;
  for (let row = 0; row + 1 < offsets.length; row++) {
    const user = firstUser + row;
    for (let tie = offsets[row]; tie < offsets[row + 1]; tie++) {
      const other = neighbours[tie];
      if ((degrees[other] - degrees[user] || other - user) > 0) upward.neighbours[kept++] = other;
    }
    upward.offsets[row + 1] = kept;
  }
  return { offsets: upward.offsets, neighbours: upward.neighbours.subarray(0, kept) };
}

/** Any common order is exact, so hubs beyond 16 bits may count as equals. */
export function cappedDegrees({ offsets }: Adjacency): Uint16Array {
  return new Uint16Array(offsets.length - 1).map((_, row) => Math.min(0xffff, offsets[row + 1] - offsets[row]));
}

const shardOf = (firstUsers: readonly number[], user: number): number => lowerBound(firstUsers, user + 1) - 1;

/** For each shard, the upward lists that name one of its users, end to end, each as: user, length, neighbours. */
export function partitionLists(upward: Adjacency, firstUser: number, firstUsers: readonly number[]): Int32Array[] {
  const { offsets, neighbours } = upward;
  const buckets = firstUsers.slice(1).map(() => new IntList());
  for (let row = 0; row + 1 < offsets.length; row++) {
    const length = offsets[row + 1] - offsets[row];
    if (length < 2) continue;
    let sentBelow = 0;
    for (let tie = offsets[row]; tie < offsets[row + 1]; tie++) {
      if (neighbours[tie] < sentBelow) continue;
      const shard = shardOf(firstUsers, neighbours[tie]);
      sentBelow = firstUsers[shard + 1];
      buckets[shard].push(firstUser + row);
      buckets[shard].push(length);
      for (let listed = offsets[row]; listed < offsets[row + 1]; listed++) buckets[shard].push(neighbours[listed]);
    }
  }
  return buckets.map((bucket) => bucket.view());
}

/** Positions: in the sent lists of the lowest corner, the middle and the top, and in `upward` of the last two's tie. */
export type VisitCorners = (low: number, middle: number, top: number, upperTie: number) => void;

/** Visits each triangle whose lowest corner's list is among `lists`, and whose middle corner is in this shard. */
export function findTriangles(upward: Adjacency, firstUser: number, lists: Int32Array, visit: VisitCorners): void {
  const { offsets, neighbours } = upward;
  for (let low = 0; low < lists.length; low += 2 + lists[low + 1]) {
    const end = low + 2 + lists[low + 1];
    for (let middle = low + 2; middle < end; middle++) {
      const row = lists[middle] - firstUser;
      if (row < 0 || row + 1 >= offsets.length) continue;
      const lastTie = offsets[row + 1];
      for (let top = low + 2, tie = offsets[row]; top < end && tie < lastTie; ) {
        const ahead = lists[top] - neighbours[tie];
        if (ahead === 0) visit(low, middle, top, tie);
        if (ahead <= 0) top++;
        if (ahead >= 0) tie++;
      }
    }
  }
}

/** Gathers the ties that lie in triangles, and sends each to the shards of both its ends as: user, neighbour. */
export function triangleTiePartitioner(
  upward: Adjacency,
  firstUser: number,
  firstUsers: readonly number[],
): { search(lists: Int32Array): void; buckets(): Int32Array[] } {
  const buckets = firstUsers.slice(1).map(() => new IntList());
  const send = (user: number, neighbour: number): void => {
    const bucket = buckets[shardOf(firstUsers, user)];
    bucket.push(user);
    bucket.push(neighbour);
  };
  // A tie in a dense group lies in many triangles; the marks keep what is sent linear in what was received.
  const sendOnce = (marks: Uint8Array, mark: number, user: number, neighbour: number): void => {
    if (marks[mark]) return;
    marks[mark] = 1;
    send(user, neighbour);
    send(neighbour, user);
  };
  const upperMarks = new Uint8Array(upward.neighbours.length);
  return {
    search(lists) {
      const marks = new Uint8Array(lists.length);
      findTriangles(upward, firstUser, lists, (low, middle, top, upperTie) => {
        sendOnce(marks, middle, lists[low], lists[middle]);
        sendOnce(marks, top, lists[low], lists[top]);
        sendOnce(upperMarks, upperTie, lists[middle], lists[top]);
      });
    },
    buckets: () => buckets.map((bucket) => bucket.view()),
  };
}

/** Sets `marks` to 1 at each of a shard's ties that is among the pairs sent to it. */
export function markTies(ties: Adjacency, firstUser: number, pairs: Int32Array, marks: Uint8Array): void {
  for (let at = 0; at < pairs.length; at += 2) {
    const row = pairs[at] - firstUser;
    const first = ties.offsets[row];
    marks[first + lowerBound(ties.neighbours.subarray(first, ties.offsets[row + 1]), pairs[at + 1])] = 1;
  }
}
