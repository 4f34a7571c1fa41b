import { all, exponentials, logarithms, minus, plus, times, total } from '../simd';

// The text model's loops, for shared/fusion/evidence/text-scorer.ts and train/text-model.ts. A row of floats has a
// value for each region, and is padded to `bytes`, a multiple of 64. The padding's shares are 0.

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

const LARGEST_FACTOR: f32 = 32767;
/** Factors that add up to this, times scores of a byte, stay within 32 bits. */
const MOST_FACTORS: f32 = 8388608;
/** A term that can move a score by under this share of what the text's strongest can is left out of the sum. */
const LEAST_SHARE: f32 = 0.01;

function products(sum: v128, pairs: v128, factors: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(pairs, factors));
}

/** Sums an even number of rows of bytes, each times a 16-bit factor. One instruction multiplies and adds for two rows. */
function sumRows(rows: usize, factors: usize, count: i32, width: i32, scale: f32, sums: usize): void {
  for (let at = 0; at < width; at += 16) {
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let i = 0; i < count; i += 2) {
      const first = v128.load(load<u32>(rows + 4 * i) + at);
      const second = v128.load(load<u32>(rows + 4 * i, 4) + at);
      const both = v128.load32_splat(factors + 2 * i);
      const low = i8x16.shuffle(first, second, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      const high = i8x16.shuffle(first, second, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
      a = products(a, i16x8.extend_low_i8x16_s(low), both);
      b = products(b, i16x8.extend_high_i8x16_s(low), both);
      c = products(c, i16x8.extend_low_i8x16_s(high), both);
      d = products(d, i16x8.extend_high_i8x16_s(high), both);
    }
    v128.store(sums + 4 * at, times(f32x4.convert_i32x4_s(a), all(scale)));
    v128.store(sums + 4 * at, times(f32x4.convert_i32x4_s(b), all(scale)), 16);
    v128.store(sums + 4 * at, times(f32x4.convert_i32x4_s(c), all(scale)), 32);
    v128.store(sums + 4 * at, times(f32x4.convert_i32x4_s(d), all(scale)), 48);
  }
}

/**
 * score = Σ_terms unit · row / √(1 + Σ value²). `table` has a row of `width` bytes for each term, and `sizes` its value
 * and unit. `room` holds two numbers for each of the text's terms, and a few more.
 */
export function scoreText(
  terms: Ints,
  count: i32,
  table: usize,
  sizes: usize,
  width: i32,
  room: usize,
  scores: usize,
): void {
  let length: f32 = 1;
  let sum: f32 = 1e-30;
  let largest: f32 = 1e-30;
  for (let i = 0; i < count; i++) {
    const value = load<f32>(sizes + 8 * terms[i]);
    const unit = load<f32>(sizes + 8 * terms[i], 4);
    length += value * value;
    sum += unit;
    largest = select<f32>(unit, largest, unit > largest);
  }
  const scale = min(LARGEST_FACTOR / largest, MOST_FACTORS / sum);
  const factors = room + 4 * (count + 2);
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const unit = load<f32>(sizes + 8 * terms[i], 4);
    store<u32>(room + 4 * kept, table + terms[i] * width);
    store<i16>(factors + 2 * kept, i32(unit * scale + 0.5));
    kept += i32(unit >= LEAST_SHARE * largest);
  }
  // An odd last term is paired with nothing.
  store<u32>(room + 4 * kept, table);
  store<i16>(factors + 2 * kept, 0);
  sumRows(room, factors, kept, width, 1 / (scale * sqrt(length)), scores);
}

/** Lists the positions of the signed bytes that are at least `least`, and counts them. */
export function findAtLeast(values: usize, count: i32, least: i32, found: Ints): i32 {
  let size = 0;
  for (let at = 0; at < count; at += 16) {
    let bits = i8x16.bitmask(i8x16.ge_s(v128.load(values + at), i8x16.splat(i8(least))));
    for (; bits !== 0 && at + ctz(bits) < count; bits &= bits - 1) found[size++] = at + ctz(bits);
  }
  return size;
}

/**
 * ratio = factor · score − log Σ share · exp(factor · score): the logarithm of how much likelier than its share each
 * region is. Gives the divergence of those probabilities from the shares. `ratios` may be `scores`.
 */
export function toLogRatios(scores: usize, factor: f32, shares: usize, bytes: i32, ratios: usize): f32 {
  let highest = all(-1e30);
  for (let at = 0; at < bytes; at += 16) {
    const isRegion = f32x4.gt(v128.load(shares + at), all(0));
    const scaled = times(v128.load(scores + at), all(factor));
    v128.store(ratios + at, scaled);
    highest = f32x4.pmax(highest, v128.bitselect(scaled, highest, isRegion));
  }
  highest = f32x4.pmax(highest, f32x4.shuffle(highest, highest, 2, 3, 0, 1));
  highest = f32x4.pmax(highest, f32x4.shuffle(highest, highest, 1, 0, 3, 2));
  let mass = all(0);
  let moment = all(0);
  for (let at = 0; at < bytes; at += 16) {
    const ratio = v128.load(ratios + at);
    const weight = times(v128.load(shares + at), exponentials(minus(ratio, highest)));
    mass = plus(mass, weight);
    moment = plus(moment, times(weight, ratio));
  }
  const offset = plus(highest, logarithms(all(total(mass))));
  for (let at = 0; at < bytes; at += 16) v128.store(ratios + at, minus(v128.load(ratios + at), offset));
  return total(moment) / total(mass) - f32x4.extract_lane(offset, 0);
}

function rounded(values: usize, factor: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(times(v128.load(values), factor)));
}

/** Multiplies a row, and rounds it to signed bytes of at least `least`. */
export function toBytes(row: usize, factor: f32, bytes: i32, least: i32, target: usize): void {
  const by = all(factor);
  for (let at = 0; at < bytes; at += 64) {
    const low = i16x8.narrow_i32x4_s(rounded(row + at, by), rounded(row + at + 16, by));
    const high = i16x8.narrow_i32x4_s(rounded(row + at + 32, by), rounded(row + at + 48, by));
    v128.store(target + (at >> 2), i8x16.max_s(i8x16.narrow_i16x8_s(low, high), i8x16.splat(i8(least))));
  }
}

export function largestSize(row: usize, bytes: i32): f32 {
  let most = all(0);
  for (let at = 0; at < bytes; at += 16) most = f32x4.pmax(most, f32x4.abs(v128.load(row + at)));
  most = f32x4.pmax(most, f32x4.shuffle(most, most, 2, 3, 0, 1));
  return max(f32x4.extract_lane(most, 0), f32x4.extract_lane(most, 1));
}

function addRow(target: usize, factor: f32, source: usize, bytes: i32): void {
  const by = all(factor);
  for (let at = 0; at < bytes; at += 64) {
    const to = target + at;
    const from = source + at;
    v128.store(to, plus(v128.load(to), times(by, v128.load(from))));
    v128.store(to, plus(v128.load(to, 16), times(by, v128.load(from, 16))), 16);
    v128.store(to, plus(v128.load(to, 32), times(by, v128.load(from, 32))), 32);
    v128.store(to, plus(v128.load(to, 48), times(by, v128.load(from, 48))), 48);
  }
}

/** Σ factor · row, for a list of pairs of a row's address and its factor. Sixteen columns at a time stay in registers. */
function sumListed(list: usize, end: usize, bytes: i32, sums: usize): void {
  for (let at = 0; at < bytes; at += 64) {
    let a = all(0);
    let b = a;
    let c = a;
    let d = a;
    for (let pair = list; pair < end; pair += 8) {
      const row = load<u32>(pair) + at;
      const factor = v128.load32_splat(pair, 4);
      a = plus(a, times(factor, v128.load(row)));
      b = plus(b, times(factor, v128.load(row, 16)));
      c = plus(c, times(factor, v128.load(row, 32)));
      d = plus(d, times(factor, v128.load(row, 48)));
    }
    v128.store(sums + at, a);
    v128.store(sums + at, b, 16);
    v128.store(sums + at, c, 32);
    v128.store(sums + at, d, 48);
  }
}

/**
 * One step of AdaGrad on one text. `weights` has a row for each term and `kinship` one for each region; `values` and
 * `travelled` have a number for each term. `errors` is room for two rows, and two numbers for each term or region.
 */
export function learnText(
  terms: Ints,
  count: i32,
  truth: i32,
  rate: f32,
  weights: usize,
  values: Floats,
  travelled: Floats,
  shares: usize,
  kinship: usize,
  regions: i32,
  errors: usize,
): void {
  const bytes = 64 * ((regions + 15) >> 4);
  const step = errors + bytes;
  const list = step + bytes;
  let length: f32 = 1;
  for (let i = 0; i < count; i++) {
    length += values[terms[i]] * values[terms[i]];
    store<u32>(list + 8 * i, weights + terms[i] * bytes);
    store<f32>(list + 8 * i, values[terms[i]], 4);
  }
  sumListed(list, list + 8 * count, bytes, errors);
  const shrink: f32 = 1 / sqrt(length);
  toLogRatios(errors, shrink, shares, bytes, errors);
  for (let at = 0; at < bytes; at += 16)
    v128.store(errors + at, f32x4.neg(times(v128.load(shares + at), exponentials(v128.load(errors + at)))));
  changetype<Floats>(errors)[truth] += 1;
  for (let region = 0; region < regions; region++) {
    store<u32>(list + 8 * region, kinship + region * bytes);
    store<f32>(list + 8 * region, changetype<Floats>(errors)[region], 4);
  }
  sumListed(list, list + 8 * regions, bytes, step);
  let size = all(0);
  for (let at = 0; at < bytes; at += 16) size = plus(size, times(v128.load(step + at), v128.load(errors + at)));
  const squared = max<f32>(0, total(size));
  for (let i = 0; i < count; i++) {
    const value = values[terms[i]] * shrink;
    travelled[terms[i]] += value * value * squared;
    addRow(weights + terms[i] * bytes, (rate * value) / sqrt(travelled[terms[i]]), step, bytes);
  }
}
