// The loop of shared/fusion/evidence/common-friends.ts, which describes the sketches.

/** Sketches are first touched in a bare loop, this many ties ahead, so that the cache misses overlap. */
const FETCHED: u32 = 256;
const touched: usize = memory.data(4);

function isMarked(marks: usize, at: usize): u32 {
  return load<u8>(marks + load<u16>(at));
}

/** How many of a sketch's tags are marked. They are looked up eight at a time, the first of which is the count and no tag. */
function countMarked(marks: usize, sketch: usize, kept: u32): u32 {
  let hits = 0 - isMarked(marks, sketch);
  for (let at = sketch; at <= sketch + 2 * kept; at += 16) {
    hits += isMarked(marks, at) + isMarked(marks, at + 2) + isMarked(marks, at + 4) + isMarked(marks, at + 6);
    hits += isMarked(marks, at + 8) + isMarked(marks, at + 10) + isMarked(marks, at + 12) + isMarked(marks, at + 14);
  }
  return hits;
}

/** Replaces each tie's tag by its count. `marks` has a byte for each tag, all 0. */
export function countCommonFriends(
  rows: u32,
  offsets: usize,
  neighbours: usize,
  tags: usize,
  sketches: usize,
  width: u32,
  marks: usize,
): void {
  const ties = load<u32>(offsets + 4 * rows);
  let fetched: u32 = 0;
  for (let row: u32 = 0; row < rows; row++) {
    const first = load<u32>(offsets + 4 * row);
    const end = load<u32>(offsets + 4 * row, 4);
    if (end > fetched) {
      let bits = 0;
      for (const last = min(ties, end + FETCHED); fetched < last; fetched++)
        bits |= load<u16>(sketches + 2 * width * load<u32>(neighbours + 4 * fetched));
      store<i32>(touched, bits);
    }
    for (let tie = first; tie < end; tie++) store<u8>(marks + load<u16>(tags + 4 * tie), 1);
    for (let tie = first; tie < end; tie++) {
      const sketch = sketches + 2 * width * load<u32>(neighbours + 4 * tie);
      const friends: u32 = load<u16>(sketch);
      const kept = min(friends, width - 1);
      // A short sketch is read whole, which costs less than guessing wrongly where it ends.
      const hits = countMarked(marks, sketch, max<u32>(kept, min<u32>(width - 1, 15)));
      const count = min(min<u32>(255, end - first - 1), (2 * hits * friends + kept) / max<u32>(1, 2 * kept));
      store<u16>(tags + 4 * tie, count, 2);
    }
    for (let tie = first; tie < end; tie++) {
      store<u8>(marks + load<u16>(tags + 4 * tie), 0);
      store<u32>(tags + 4 * tie, load<u16>(tags + 4 * tie, 2));
    }
  }
}
