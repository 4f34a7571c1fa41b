// The inner loop of shared/ingest/key-table.ts: a hash table with open addressing over one arena. An entry of the arena
// is a key's number, its length, then its words. Position 0 is unused, so that 0 marks a free slot.

type Ints = StaticArray<i32>;

/** Keys are looked up this many words at a time. */
export const BATCH_WORDS: i32 = 2048;

export const batch: usize = memory.data(4 * BATCH_WORDS, 16);
/** The table's size, the end of its arena, and the keys in the last batch. */
export const totals: usize = memory.data(12, 4);

let arena: Ints = changetype<Ints>(0);
let slots: Ints = changetype<Ints>(0);
let shift: i32 = 0;
/** Keeps the compiler from dropping reads that are made only to fill the cache. */
export let touched: i32 = 0;

function slotOf(words: Ints, start: i32, length: i32): i32 {
  let hash = length;
  for (let word = start; word < start + length; word++) {
    hash = (hash ^ words[word]) * 0x9e3779b1;
    hash ^= hash >>> 15;
  }
  return (hash * 0x85ebca6b) >>> shift;
}

export function useArena(entries: Ints): void {
  arena = entries;
}

/** Enters every key in an empty list of slots, whose count is a power of two. */
export function useSlots(empty: Ints, count: i32): void {
  slots = empty;
  shift = clz(count - 1);
  for (let entry = 1; entry < load<i32>(totals, 4); entry += 2 + arena[entry + 1]) {
    let slot = slotOf(arena, entry + 2, arena[entry + 1]);
    while (empty[slot] !== 0) slot = (slot + 1) & (count - 1);
    empty[slot] = entry;
  }
}

function insert(slot: i32, start: i32, length: i32): i32 {
  const entry = load<i32>(totals, 4);
  arena[entry] = load<i32>(totals);
  arena[entry + 1] = length;
  for (let word = 0; word < length; word++) arena[entry + 2 + word] = changetype<Ints>(batch)[start + word];
  slots[slot] = entry;
  store<i32>(totals, arena[entry] + 1);
  store<i32>(totals, entry + 2 + length, 4);
  return arena[entry];
}

function numberOf(firstSlot: i32, start: i32, length: i32): i32 {
  const words = changetype<Ints>(batch);
  const entries = arena;
  let slot = firstSlot;
  for (let entry = slots[slot]; entry !== 0; entry = slots[slot]) {
    let difference = entries[entry + 1] ^ length;
    for (let word = 0; word < length; word++) difference |= entries[entry + 2 + word] ^ words[start + word];
    if (difference === 0) return entries[entry];
    slot = (slot + 1) & (-1 >>> shift);
  }
  return insert(slot, start, length);
}

/**
 * Numbers the whole records from `first` to `end` in the batch, and gives where they end. A record is a header,
 * whose low byte is a key's length, and the key; or, given a `stride`, that many words, of which two are the key.
 * `found` gets each key's first slot, and then its number.
 */
export function addKeys(first: i32, end: i32, stride: i32, found: Ints, tags: Ints): i32 {
  const words = changetype<Ints>(batch);
  const skip = i32(stride === 0);
  let count = 0;
  let at = first;
  while (at < end) {
    const length = skip ? words[at] & 0xff : 2;
    const next = at + (skip ? 1 + length : stride);
    if (next > end) break;
    tags[count] = words[at] >>> 8;
    found[count++] = slotOf(words, at + skip, length);
    at = next;
  }
  // With nothing else in the loop, the processor waits for many cache misses at once.
  let any = 0;
  for (let key = 0; key < count; key++) any |= slots[found[key]];
  for (let key = 0; key < count; key++) any |= arena[slots[found[key]] + 2];
  touched = any;
  for (let key = 0, start = first; key < count; key++) {
    const length = skip ? words[start] & 0xff : 2;
    found[key] = numberOf(found[key], start + skip, length);
    start += skip ? 1 + length : stride;
  }
  store<i32>(totals, count, 8);
  return at;
}

/** Counts keys by the low byte of their tags. */
export function countByTag(tags: Ints, count: i32, counts: Ints): void {
  for (let key = 0; key < count; key++) counts[tags[key] & 0xff]++;
}

/** Moves each key's value, and the rest of its tag, to the next place for the tag's low byte. */
export function groupByTag(
  numbers: Ints,
  tags: Ints,
  count: i32,
  table: Ints,
  next: Ints,
  values: Ints,
  rests: Ints,
): void {
  for (let key = 0; key < count; key++) {
    const at = next[tags[key] & 0xff]++;
    values[at] = table[numbers[key]];
    if (changetype<usize>(rests)) rests[at] = tags[key] >> 8;
  }
}
