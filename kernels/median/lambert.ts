import { all, LANES, line, minus, plus, squaredLength, times, total } from '../simd';
import { F, four, masses, repeated, STRETCH, xs, ys, zs } from './layout';

// Geodesics by Lambert's formula: the angle on the sphere that the ellipsoid stretches to, less a term of first order
// in the flattening. Sines and cosines here are of half that angle.

/** The share by which a sum can be off, away from the antipode. */
const RELATIVE_ERROR: f32 = 2e-6;
/** The formula fails toward the antipode, so each length is cut by this over the squared cosine: it errs short. */
const ANTIPODE_CUT: f32 = 3e-6;
const LEAST_SQUARED_COSINE: f32 = 1e-4;

/** The most by which the last `lambertSum` fell short on that account. */
export let antipodeDoubt: f32 = 0;

/** A minimax polynomial, within 1.2e-7 for squares up to a half. */
function arcsineOfRoot(square: v128): v128 {
  const fourth = times(square, square);
  const high = plus(line(square, 0.0611188134, 0.0388619858), times(fourth, line(square, 0.101632243, -0.0557892456)));
  const series = plus(line(square, 0.0754870819, 0.166653167), times(fourth, high));
  const sine = f32x4.sqrt(square);
  return plus(sine, times(times(sine, square), series));
}

/** The weighted sum of the geodesics from one candidate to all. `height` is that candidate's own z. */
export function lambertSum(from: i32, height: f32, count: i32): f32 {
  let sum = all(0);
  let doubt = all(0);
  for (let at = 0; at < count; at += LANES) {
    const dx = minus(four(xs, at), repeated(xs, from));
    const dy = minus(four(ys, at), repeated(ys, from));
    const rise = times(minus(four(zs, at), repeated(zs, from)), all(STRETCH));
    const heights = plus(rise, all(2 * STRETCH * height));
    const sin2 = times(squaredLength(dx, dy, rise), all(0.25));
    const cos2 = f32x4.pmax(minus(all(1), sin2), all(LEAST_SQUARED_COSINE));
    const acute = arcsineOfRoot(f32x4.pmin(sin2, cos2));
    const half = v128.bitselect(minus(all(Mathf.PI / 2), acute), acute, f32x4.lt(cos2, sin2));
    const sinCos = f32x4.sqrt(times(sin2, cos2));
    const overCos2 = f32x4.div(all(1), cos2);
    const ofHeights = times(times(minus(half, sinCos), times(heights, heights)), overCos2);
    const ofRise = f32x4.div(times(plus(half, sinCos), times(rise, rise)), plus(sin2, all(1e-30)));
    const cut = times(times(sin2, overCos2), all(ANTIPODE_CUT));
    const length = minus(minus(plus(half, half), times(plus(ofHeights, ofRise), all(F / 4))), cut);
    sum = plus(sum, times(length, four(masses, at)));
    doubt = plus(doubt, times(cut, four(masses, at)));
  }
  antipodeDoubt = 2.1 * total(doubt);
  return total(sum);
}

/**
 * How far the formula can put a rival above a candidate whose true sum is no less. Its error changes slowly from place
 * to place, so a rival `step` away shares most of it. What remains near the antipode is rounding.
 */
export function lambertError(sum: f32, doubt: f32, totalWeight: f32, step: f32): f32 {
  return min<f32>(2 * RELATIVE_ERROR * sum + doubt, step * (3e-5 * totalWeight + 70 * doubt) + 0.2 * doubt);
}
