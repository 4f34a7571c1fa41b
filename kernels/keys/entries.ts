// What the entries of posts and of profiles' texts have in common: they begin with a text's address and length.

type Ints = StaticArray<i32>;

export const ENTRY_BYTES: u32 = 32;
const FEW_ENTRIES: u32 = 8;
const held: usize = memory.data(ENTRY_BYTES, 16);

export function textOf(entry: usize): usize {
  return load<usize>(entry);
}

export function lengthOf(entry: usize): i32 {
  return load<i32>(entry, 4);
}

/** The last of a row's entries that is free. `ends` has where those end, and so comes to have where the row's start. */
export function takeEntry(entries: usize, ends: Ints, row: i32): usize {
  return entries + ENTRY_BYTES * --ends[row];
}

export function moveEntry(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
}

/** Negative if the first is less, and 0 if either is NaN. */
export function compareNumbers(a: f64, b: f64): i32 {
  return i32(a > b) - i32(a < b);
}

/** In the order of their bytes. */
export function compareTexts(a: usize, b: usize): i32 {
  const shared = min(lengthOf(a), lengthOf(b));
  for (let at = 0; at < shared; at += 16) {
    const same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(textOf(a) + at), v128.load(textOf(b) + at))));
    if (same < 16 && at + same < shared)
      return i32(load<u8>(textOf(a) + at + same)) - i32(load<u8>(textOf(b) + at + same));
  }
  return lengthOf(a) - lengthOf(b);
}

/** Shell's sort, which needs no more room, and for the few entries that most users have is one by insertion. */
export function sortEntries(start: usize, end: usize, compare: (a: usize, b: usize) => i32): void {
  let gap: u32 = 1;
  while (u32(end - start) / ENTRY_BYTES > gap * FEW_ENTRIES) gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3) {
    const step = gap * ENTRY_BYTES;
    for (let next = start + step; next < end; next += ENTRY_BYTES) {
      moveEntry(held, next);
      let at = next;
      for (; at >= start + step && compare(held, at - step) < 0; at -= step) moveEntry(at, at - step);
      moveEntry(at, held);
    }
  }
}
