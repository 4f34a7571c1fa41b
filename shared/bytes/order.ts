/**
 * Sorts `items[start .. end)` by an unsigned 32-bit key, then by value, and calls `onRun` for each stretch of two or
 * more with the same key. Key and item share a 64-bit word, so the engine's own sort does it with no comparator.
 */
export function sortByKey(
  items: Int32Array,
  start: number,
  end: number,
  keyOf: (item: number) => number,
  onRun?: (start: number, end: number) => void,
): void {
  const pairs = new BigUint64Array(end - start);
  const halves = new Int32Array(pairs.buffer);
  pairUp(items, start, keyOf, halves);
  pairs.sort();
  unpair(halves, items, start);
  if (onRun) findRuns(halves, start, onRun);
}

// V8 compiles a long loop while it runs, and throws that away on meeting code after it that has not run yet. Hence a
// function for each loop, here and wherever one goes over a whole shard.

function pairUp(items: Int32Array, start: number, keyOf: (item: number) => number, halves: Int32Array): void {
  for (let at = 0; at < halves.length; at += 2) {
    halves[at] = items[start + (at >> 1)];
    halves[at + 1] = keyOf(halves[at]);
  }
}

function unpair(halves: Int32Array, items: Int32Array, start: number): void {
  for (let at = 0; at < halves.length; at += 2) items[start + (at >> 1)] = halves[at];
}

function findRuns(halves: Int32Array, start: number, onRun: (start: number, end: number) => void): void {
  const count = halves.length >> 1;
  for (let first = 0, next = 1; next <= count; next++) {
    if (next < count && halves[2 * next + 1] === halves[2 * first + 1]) continue;
    if (next - first > 1) onRun(start + first, start + next);
    first = next;
  }
}

/** Replaces each position by the table's value there. */
export function translate(positions: Int32Array, table: Int32Array): Int32Array {
  for (let i = 0; i < positions.length; i++) positions[i] = table[positions[i]];
  return positions;
}

export function countingNumbers(count: number): Int32Array {
  const numbers = new Int32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

/** Turns counts into running totals. */
export function accumulate(counts: Int32Array | Uint32Array): void {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
}

export interface Groups {
  /** Group `g` is `members[offsets[g] .. offsets[g + 1])`, ascending. */
  readonly offsets: Uint32Array;
  readonly members: Int32Array;
}

/** Lists the positions of `groupOf` by their group, with a counting sort. Those in group -1 are left out. */
export function groupPositions(groupOf: Int32Array, groups: number): Groups {
  const offsets = new Uint32Array(groups + 1);
  for (let i = 0; i < groupOf.length; i++) if (groupOf[i] >= 0) offsets[groupOf[i] + 1]++;
  accumulate(offsets);
  const members = new Int32Array(offsets[groups]);
  const next = offsets.slice();
  for (let i = 0; i < groupOf.length; i++) if (groupOf[i] >= 0) members[next[groupOf[i]]++] = i;
  return { offsets, members };
}

/** Leaves the distinct values of a range at its start, ascending, and gives where they end. Most come in order. */
export function distinctIn(values: Int32Array | Float64Array, start: number, end: number): number {
  let ordered = start + 1;
  while (ordered < end && values[ordered - 1] <= values[ordered]) ordered++;
  if (ordered < end) values.subarray(start, end).sort();
  let kept = start;
  for (let at = start; at < end; at++) if (at === start || values[at] !== values[kept - 1]) values[kept++] = values[at];
  return kept;
}
