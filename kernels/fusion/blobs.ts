import { all, line, logarithms, minus, plus, squaredLength, times, total } from '../simd';
import { blobSpreads, blobWeights, blobXs, blobYs, blobZs, errorBins, point } from './buffers.generated';
import { ERROR_BINS, MOST_BLOBS } from './layout.generated';

// Sums over a posterior's blobs, as seen from `point`. shared/fusion/apply/decide.ts and error-distribution.ts say what for.
// The lanes past the last blob have no weight.

/** A second, finer tolerance is this much smaller when squared, and counts this much. */
const FINER: f32 = 1.0 / 36;
const FINER_WORTH: f32 = 0.5;
/** A third, wider one has a say in which place is chosen, and none in the point within it. */
const WIDER: f32 = 25;
/** In hedging, being within 100 miles counts this much, and the point moves to the mean of what is within reach. */
const NEAR_KM: f32 = 161;
const NEAR_WORTH: f32 = 3;
const REACH_KM: f32 = 260;

function over(top: f32, bottom: v128): v128 {
  return f32x4.div(all(top), bottom);
}

/** For four blobs, the squared distance of their centres from the point. */
function offsetsAt(at: i32): v128 {
  return squaredLength(
    minus(v128.load(blobXs + at), v128.load32_splat(point)),
    minus(v128.load(blobYs + at), v128.load32_splat(point, 4)),
    minus(v128.load(blobZs + at), v128.load32_splat(point, 8)),
  );
}

/** The typical squared distance of their users from it. */
function squaredAt(at: i32): v128 {
  return plus(offsetsAt(at), v128.load(blobSpreads + at));
}

/** The point's expected utility. */
export function worthOf(blobs: i32, perTolerance: f32): f32 {
  let worth = all(0);
  for (let at = 0; at < 4 * blobs; at += 16) {
    const squared = times(squaredAt(at), all(perTolerance));
    const near = plus(over(1, plus(squared, all(1))), over(FINER_WORTH * FINER, plus(squared, all(FINER))));
    worth = plus(worth, times(v128.load(blobWeights + at), plus(near, over(WIDER, plus(squared, all(WIDER))))));
  }
  return total(worth);
}

const pulls: usize = memory.data(4 * MOST_BLOBS + 16, 16);

/** Moves the point to the blobs' mean under `pulls`. Offsets keep the digits that whole coordinates would lose. */
function moveToMean(blobs: i32): void {
  let sum = all(0);
  let x = all(0);
  let y = all(0);
  let z = all(0);
  for (let at = 0; at < 4 * blobs; at += 16) {
    const pull = times(v128.load(pulls + at), v128.load(blobWeights + at));
    sum = plus(sum, pull);
    x = plus(x, times(pull, minus(v128.load(blobXs + at), v128.load32_splat(point))));
    y = plus(y, times(pull, minus(v128.load(blobYs + at), v128.load32_splat(point, 4))));
    z = plus(z, times(pull, minus(v128.load(blobZs + at), v128.load32_splat(point, 8))));
  }
  if (total(sum) > 0)
    v128.store(point, plus(v128.load(point), f32x4.div(f32x4(total(x), total(y), total(z), 0), all(total(sum)))));
}

/** One step of mean shift, which never lowers the expected utility. */
export function shift(blobs: i32, perTolerance: f32): void {
  for (let at = 0; at < 4 * blobs; at += 16) {
    const squared = times(squaredAt(at), all(perTolerance));
    const coarse = plus(squared, all(1));
    const fine = plus(squared, all(FINER));
    v128.store(pulls + at, plus(over(1, times(coarse, coarse)), over(FINER_WORTH * FINER, times(fine, fine))));
  }
  moveToMean(blobs);
}

/** Gives the point's worth to a user who may well be in another city, and then moves it. */
export function hedge(blobs: i32, perTolerance: f32): f32 {
  let worth = all(0);
  for (let at = 0; at < 4 * blobs; at += 16) {
    const squared = squaredAt(at);
    const ratio = times(squared, all(1 / (NEAR_KM * NEAR_KM)));
    const far = times(ratio, ratio);
    const own = plus(over(NEAR_WORTH, plus(times(far, far), all(1))), over(1, line(squared, perTolerance, 1)));
    worth = plus(worth, times(v128.load(blobWeights + at), own));
    v128.store(pulls + at, v128.and(all(1), f32x4.lt(squared, all(REACH_KM * REACH_KM))));
  }
  moveToMean(blobs);
  return total(worth);
}

/** Bins are even in the logarithm of the squared distance, two to a nat, from 100 m to beyond the Earth's diameter. */
function binsOf(squared: v128): v128 {
  const bins = times(logarithms(line(f32x4.pmax(squared, all(0)), 100, 1e-4)), all(2));
  return f32x4.pmin(all(f32(ERROR_BINS - 2)), f32x4.pmax(all(0), bins));
}

export function binOf(squared: f32): f32 {
  return f32x4.extract_lane(binsOf(all(squared)), 0);
}

/** By bin, the weight that falls in it, and the part of that which goes to the next. */
const shares: usize = memory.data(8 * ERROR_BINS, 16);

function addPair(bin: i32, pair: v128): void {
  v128.store64_lane(8 * bin, plus(v128.load64_zero(8 * bin, shares), pair), 0, shares);
}

/** Shares each of four weights between the two bins around its squared distance. */
function addAt(squared: v128, weights: v128): void {
  const positions = binsOf(squared);
  const whole = f32x4.floor(positions);
  const bins = i32x4.sub(plus(whole, all(8388608)), all(8388608));
  const uppers = times(weights, minus(positions, whole));
  const low = f32x4.shuffle(weights, uppers, 0, 4, 1, 5);
  const high = f32x4.shuffle(weights, uppers, 2, 6, 3, 7);
  addPair(i32x4.extract_lane(bins, 0), low);
  addPair(i32x4.extract_lane(bins, 1), i64x2.shuffle(low, low, 1, 1));
  addPair(i32x4.extract_lane(bins, 2), high);
  addPair(i32x4.extract_lane(bins, 3), i64x2.shuffle(high, high, 1, 1));
}

/**
 * A blob of typical squared spread s², whose centre is d away, has a quarter of its users at each of the distances
 * r² = d² + (a·s)² + 2·b·d·s. Weight too thinly spread to make a blob lies at `extentKm`. Leaves the running sums by bin.
 */
export function binErrors(blobs: i32, extentKm: f32): void {
  const squaredAs = f32x4(0.4 * 0.4, 0.8 * 0.8, 1.25 * 1.25, 2.3 * 2.3);
  const twiceBs = f32x4(2 * -0.4, 2 * -0.25, 2 * 0.25, 2);
  for (let at = 0; at < 8 * ERROR_BINS; at += 16) v128.store(at, all(0), shares);
  let weight = all(0);
  for (let at = 0; at < 4 * blobs; at += 16) {
    v128.store(pulls + at, offsetsAt(at));
    weight = plus(weight, v128.load(blobWeights + at));
  }
  store<f32>(pulls + 4 * blobs, extentKm * extentKm);
  store<f32>(blobSpreads + 4 * blobs, 0);
  store<f32>(blobWeights + 4 * blobs, max<f32>(0, 1 - total(weight)));
  for (let at = 0; at <= 4 * blobs; at += 4) {
    const offset = v128.load32_splat(pulls + at);
    const spread = v128.load32_splat(blobSpreads + at);
    const squared = plus(plus(offset, times(spread, squaredAs)), times(f32x4.sqrt(times(offset, spread)), twiceBs));
    addAt(squared, times(v128.load32_splat(blobWeights + at), all(0.25)));
  }
  store<f32>(blobWeights + 4 * blobs, 0);
  let below = all(0);
  for (let at = 0; at < 4 * ERROR_BINS; at += 16) {
    const first = v128.load(2 * at, shares);
    const second = v128.load(2 * at, shares + 16);
    let sums = f32x4.shuffle(first, second, 0, 2, 4, 6);
    sums = plus(sums, f32x4.shuffle(all(0), sums, 0, 4, 5, 6));
    sums = plus(sums, f32x4.shuffle(all(0), sums, 0, 1, 4, 5));
    v128.store(errorBins + at, minus(plus(sums, below), f32x4.shuffle(first, second, 1, 3, 5, 7)));
    below = plus(below, f32x4.shuffle(sums, sums, 3, 3, 3, 3));
  }
}

/** The first bin whose running sum reaches a probability, or else the last. */
export function binAt(probability: f32): i32 {
  let under = all(0);
  for (let at = 0; at < 4 * ERROR_BINS; at += 16)
    under = plus(under, v128.and(all(1), f32x4.lt(v128.load(errorBins + at), all(probability))));
  return min(i32(total(under)), ERROR_BINS - 1);
}
