import { compareKeys } from './order';

// Sends each end of a tie to the shard of its key, for shared/ingest/tie-partitioner.ts. Ties are first written to a log, an
// end at a time as a header and a key, and are then copied out shard by shard.

type Ints = StaticArray<i32>;

const MOST_SHARDS: i32 = 256;
/** A header's low byte is its key's length in words. */
export const MOST_KEY_WORDS: i32 = 255;

/** For each shard but the first: the length of the key at which it begins, then `stride` words. */
let boundaries: usize = 0;
let boundaryCount: i32 = 0;
let stride: i32 = 0;
/** How many words all boundaries begin with, and each one's next, padded to a power of two. */
let sharedWords: i32 = 0;
let firstStep: i32 = 0;
const leads: usize = memory.data(4 * MOST_SHARDS, 16);

/** The words that each shard has been sent. */
export const sizes: usize = memory.data(4 * MOST_SHARDS, 16);
/** Room for one key. */
export const key: usize = memory.data(4 * MOST_KEY_WORDS, 16);

function boundary(position: i32): usize {
  return boundaries + 4 * position * (1 + stride);
}

export function useBoundaries(table: usize, count: i32, keyStride: i32): void {
  boundaries = table;
  boundaryCount = count;
  stride = keyStride;
  // They ascend, so what the first and the last share, all do.
  sharedWords = 0;
  while (count > 0 && sharedWords + 1 < min(load<i32>(table), load<i32>(boundary(count - 1)))) {
    if (load<i32>(table + 4 * sharedWords, 4) !== load<i32>(boundary(count - 1) + 4 * sharedWords, 4)) break;
    sharedWords++;
  }
  firstStep = (1 << (32 - clz(count))) >> 1;
  memory.fill(leads, 0xff, 4 * MOST_SHARDS);
  for (let i = 0; i < count; i++) store<u32>(leads + 4 * i, load<u32>(boundary(i) + 4 * sharedWords, 4));
}

function searchBoundaries(words: usize, length: i32): i32 {
  let low = 0;
  for (let high = boundaryCount; low < high; ) {
    const middle = (low + high) >> 1;
    if (compareKeys(boundary(middle) + 4, load<i32>(boundary(middle)), words, length) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The number of boundaries at or before a key. One word settles most, in a search with no branch to mispredict. */
export function shardOf(words: usize, length: i32): i32 {
  let isUnlike = i32(length <= sharedWords);
  for (let at = 0; at < 4 * sharedWords; at += 4) isUnlike |= load<i32>(words + at) ^ load<i32>(boundaries + at, 4);
  const lead = load<u32>(words + 4 * sharedWords);
  let before = 0;
  for (let step = firstStep; step > 0; step >>= 1)
    before += step & -i32(load<u32>(leads + 4 * (before + step - 1)) < lead);
  return isUnlike || load<u32>(leads + 4 * before) === lead ? searchBoundaries(words, length) : before;
}

/** Gives headers to two keys that stand in the log at `tie`, each after room for one. Gives where they end. */
export function logTie(tie: usize, length: i32, otherLength: i32, mark: i32, otherMark: i32): usize {
  const other = tie + 4 + 4 * length;
  const shard = shardOf(tie + 4, length);
  const otherShard = shardOf(other + 4, otherLength);
  store<i32>(tie, (mark << 16) | (otherShard << 8) | length);
  store<i32>(other, (otherMark << 16) | (shard << 8) | otherLength);
  changetype<Ints>(sizes)[shard] += 1 + length;
  changetype<Ints>(sizes)[otherShard] += 1 + otherLength;
  return other + 4 + 4 * otherLength;
}

function copyEnd(end: usize, shard: i32, out: usize): void {
  const words = 1 + (load<i32>(end) & 0xff);
  const to = out + 4 * changetype<Ints>(sizes)[shard];
  for (let at = 0; at < 4 * words; at += 16) v128.store(to + at, v128.load(end + at));
  changetype<Ints>(sizes)[shard] += words;
}

/** Copies the log out. `sizes` must hold where each shard's ends start in `out`, with four spare words after each. */
export function partitionLog(log: usize, logEnd: usize, out: usize): void {
  for (let tie = log; tie < logEnd; ) {
    const other = tie + 4 + 4 * (load<i32>(tie) & 0xff);
    copyEnd(tie, load<u8>(other, 1), out);
    copyEnd(other, load<u8>(tie, 1), out);
    tie = other + 4 + 4 * (load<i32>(other) & 0xff);
  }
}
