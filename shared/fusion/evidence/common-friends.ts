import type { Adjacency } from '../../graph/adjacency.ts';
import { FETCHED_ROWS } from './messages.ts';

// Counting common friends exactly needs every other shard's ties. Instead each user publishes a sample of their
// friends as 16-bit tags, which a neighbour checks against their own friends. It is exact, but for a rare clash of
// tags, for users who have no more friends than the sample holds.

const tagOf = (user: number): number => Math.imul(user, 0x9e3779b1) >>> 16;

/** `width` values a row: the number of friends, then the tags of a sample of them. */
export function sketchFriends({ offsets, neighbours }: Adjacency, width: number): Uint16Array {
  const sketches = new Uint16Array((offsets.length - 1) * width);
  for (let row = 0; row < offsets.length - 1; row++) {
    const degree = offsets[row + 1] - offsets[row];
    const kept = Math.min(degree, width - 1);
    sketches[row * width] = Math.min(degree, 65535);
    for (let i = 0; i < kept; i++) {
      sketches[row * width + 1 + i] = tagOf(neighbours[offsets[row] + Math.floor((i * degree) / kept)]);
    }
  }
  return sketches;
}

/** For each tie, an estimate of how many friends its two users share, up to 255. `sketches` covers the whole run. */
export function countCommonFriends(
  { offsets, neighbours }: Adjacency,
  sketches: Uint16Array,
  width: number,
): Uint8Array {
  const common = new Uint8Array(neighbours.length);
  const isFriend = new Uint8Array(65536);
  for (let row = 0; row < offsets.length - 1; row++) {
    // Reading the counts of many rows' friends in a bare loop lets the cache misses overlap.
    const fetched = row % FETCHED_ROWS === 0 ? offsets[Math.min(row + FETCHED_ROWS, offsets.length - 1)] : 0;
    const first = offsets[row];
    for (let tie = first; tie < fetched; tie++) common[tie] = Math.min(sketches[neighbours[tie] * width], width - 1);
    const end = offsets[row + 1];
    if (end - first === 1) common[first] = 0;
    if (end - first < 2) continue;
    for (let tie = first; tie < end; tie++) isFriend[tagOf(neighbours[tie])] = 1;
    for (let tie = first; tie < end; tie++) {
      const at = neighbours[tie] * width;
      const kept = common[tie];
      let hits = 0;
      for (let i = 1; i <= kept; i++) hits += isFriend[sketches[at + i]];
      common[tie] = hits && Math.min(255, end - first - 1, ((hits * sketches[at]) / kept + 0.5) | 0);
    }
    for (let tie = first; tie < end; tie++) isFriend[tagOf(neighbours[tie])] = 0;
  }
  return common;
}
