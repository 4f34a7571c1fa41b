// Keys are runs of big-endian words (see shared/ingest/key-words.ts), so unsigned words order them as their bytes do.

type Ints = StaticArray<i32>;

/** Negative if the first key comes first. */
export function compareKeys(first: usize, firstLength: i32, second: usize, secondLength: i32): i32 {
  for (let at = 0; at < 4 * min(firstLength, secondLength); at += 4) {
    const a = load<u32>(first + at);
    const b = load<u32>(second + at);
    if (a !== b) return a < b ? -1 : 1;
  }
  return firstLength - secondLength;
}

const FEW_KEYS: i32 = 32;
const counts: usize = memory.data(4 * 256, 16);

/** A pair is a key's entry in the arena, and above it the word by which it is being sorted. */
type Pairs = StaticArray<u64>;

function precedes(arena: usize, first: i32, second: i32): bool {
  const a = arena + 4 * first;
  const b = arena + 4 * second;
  return compareKeys(a + 8, load<i32>(a, 4), b + 8, load<i32>(b, 4)) < 0;
}

function sortByInsertion(arena: Ints, pairs: Pairs, start: i32, end: i32): void {
  for (let next = start + 1; next < end; next++) {
    const pair = pairs[next];
    let at = next;
    for (; at > start && precedes(changetype<usize>(arena), i32(pair), i32(pairs[at - 1])); at--)
      pairs[at] = pairs[at - 1];
    pairs[at] = pair;
  }
}

function sortByByte(pairs: Pairs, spare: Pairs, start: i32, end: i32, shift: u64): void {
  const next = changetype<Ints>(counts);
  memory.fill(counts, 0, 4 * 256);
  for (let i = start; i < end; i++) next[i32(pairs[i] >> shift) & 0xff]++;
  for (let byte = 0, at = start; byte < 256; byte++) {
    at += next[byte];
    next[byte] = at - next[byte];
  }
  for (let i = start; i < end; i++) spare[next[i32(pairs[i] >> shift) & 0xff]++] = pairs[i];
  memory.copy(changetype<usize>(pairs) + 8 * start, changetype<usize>(spare) + 8 * start, 8 * (end - start));
}

/** A radix sort by one word, then by the next wherever that was the same. */
function sortFrom(word: i32, arena: Ints, pairs: Pairs, spare: Pairs, start: i32, end: i32): void {
  if (end - start <= FEW_KEYS) {
    sortByInsertion(arena, pairs, start, end);
    return;
  }
  let varying: u64 = 0;
  for (let i = start; i < end; i++) {
    const entry = i32(pairs[i]);
    pairs[i] = (u64(word < arena[entry + 1] ? arena[entry + 2 + word] : 0) << 32) | entry;
    varying |= pairs[i] ^ pairs[start];
  }
  for (let shift: u64 = 32; shift < 64; shift += 8)
    if ((varying >> shift) & 0xff) sortByByte(pairs, spare, start, end, shift);
  for (let first = start, next = start + 1; next <= end; next++) {
    if (next < end && pairs[next] >> 32 === pairs[first] >> 32) continue;
    sortFrom(word + 1, arena, pairs, spare, first, next);
    first = next;
  }
}

/** Writes the keys with some numbers as bytes, end to end. `starts` is room for a word a key. */
export function writeKeys(
  arena: Ints,
  size: i32,
  starts: Ints,
  numbers: Ints,
  count: i32,
  offsets: Ints,
  bytes: usize,
): void {
  for (let key = 0, entry = 1; key < size; entry += 2 + arena[entry + 1]) starts[key++] = entry;
  for (let at = 0; at < count; at++) {
    const first = starts[numbers[at]] + 2;
    const length = arena[first - 1];
    for (let word = 0; word < length; word++)
      store<i32>(bytes + offsets[at] + 4 * word, bswap<i32>(arena[first + word]));
    offsets[at + 1] = offsets[at] + 4 * length - (ctz(arena[first + length - 1]) >> 3);
  }
}

/** Lists the numbers of an arena's keys (see table.ts) in the order of their bytes. `room` has four words a key. */
export function sortKeys(arena: Ints, count: i32, room: usize): void {
  const pairs = changetype<Pairs>(room);
  for (let key = 0, entry = 1; key < count; entry += 2 + arena[entry + 1]) pairs[key++] = entry;
  sortFrom(0, arena, pairs, changetype<Pairs>(room + 8 * count), 0, count);
  for (let i = 0; i < count; i++) store<i32>(room + 4 * i, arena[i32(pairs[i])]);
}
