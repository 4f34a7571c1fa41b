import { all, LANES, line, minus, plus, squaredLength, times, total } from '../simd';
import { COLUMN_BYTES, four, masses, one, repeated, sums, xs, ys, zs } from './layout';

/** A vector for each candidate, whose lanes add up to what the blocks before its own give to its sum. */
const partials: usize = memory.data(LANES * COLUMN_BYTES, 16);

/** The first terms of the arc over a chord: 1 m off at 250 km, 17% at the antipode. */
function roughDistances(x: v128, y: v128, z: v128, to: i32): v128 {
  const chord2 = squaredLength(minus(x, repeated(xs, to)), minus(y, repeated(ys, to)), minus(z, repeated(zs, to)));
  return times(f32x4.sqrt(chord2), plus(times(chord2, line(chord2, 3.0 / 640, 1.0 / 24)), all(1)));
}

/** Holds four candidates in the lanes against each from them on, so that one distance serves both of its ends. */
function sumBlock(first: i32, count: i32): void {
  const x = four(xs, first);
  const y = four(ys, first);
  const z = four(zs, first);
  const mass = four(masses, first);
  let sum = all(0);
  for (let to = first; to < first + LANES; to++)
    sum = plus(sum, times(roughDistances(x, y, z, to), repeated(masses, to)));
  for (let to = first + LANES; to < count; to++) {
    const distances = roughDistances(x, y, z, to);
    sum = plus(sum, times(distances, repeated(masses, to)));
    const earlier = first === 0 ? all(0) : v128.load(partials + 16 * to);
    v128.store(partials + 16 * to, plus(earlier, times(distances, mass)));
  }
  v128.store(sums + 4 * first, sum);
}

/** Fills `sums` with rough distances, and gives the candidate with the least. */
export function sumRoughly(count: i32): i32 {
  for (let first = 0; first < count; first += LANES) sumBlock(first, count);
  let leader = 0;
  let least = i32.MAX_VALUE;
  for (let i = 0; i < count; i++) {
    const sum = one(sums, i) + total(v128.load(partials + 16 * i));
    store<f32>(sums + 4 * i, sum);
    // Positive floats order as their bits do, and integers are selected without a branch.
    const bits = reinterpret<i32>(sum);
    leader = select(i, leader, bits < least);
    least = min(least, bits);
  }
  v128.store(sums + 4 * count, all(Infinity));
  return leader;
}
