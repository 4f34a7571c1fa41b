import { all, LANES, line, minus, plus, squaredLength, times, total } from '../simd';
import { E2, four, masses, one, repeated, STRETCH, sums, xs, ys, zs } from './layout';

// What a sum of rough distances lacks. One friend on another continent makes that hundreds of kilometres, but it is
// much the same for all the candidates in one town. It is the tail of a series of convex terms, so as in
// shared/geo/tangent.ts its slope at one candidate says how much it must at least grow on the way to any other.

/** Within this squared chord, about 2,000 km, the shortfall's slope is small enough to count as slack. */
const NEAR: f32 = 0.1;
/** Within this squared level distance of the antipode, about 250 km, a way can set out in any direction. */
const OPPOSITE: f32 = 1.6e-3;

/**
 * Rules out the candidates that are further behind the leader than rough distances and `noise` can explain, and counts
 * the rest, the leader among them. `x`, `y` and `z` are the leader's own coordinates.
 */
export function dismissRivals(count: i32, leader: i32, x: f32, y: f32, z: f32, noise: f32): i32 {
  const normalZ = z * STRETCH * STRETCH;
  const overNormal2 = all(1 / (x * x + y * y + normalZ * normalZ));
  let slopeX = all(0);
  let slopeY = all(0);
  let slopeZ = all(0);
  /** What the slope may be wrong by, and how fast the sum can curve down. */
  let slack = all(0);
  let sag = all(0);
  for (let at = 0; at < count; at += LANES) {
    const mass = four(masses, at);
    const dx = minus(repeated(xs, leader), four(xs, at));
    const dy = minus(repeated(ys, leader), four(ys, at));
    const dz = minus(repeated(zs, leader), four(zs, at));
    const chord2 = squaredLength(dx, dy, dz);
    const along = plus(plus(times(dx, all(x)), times(dy, all(y))), times(dz, all(normalZ)));
    const drop2 = times(times(along, along), overNormal2);
    const level2 = minus(chord2, drop2);
    const isFar = f32x4.ge(chord2, all(NEAR));
    const isOpposite = v128.and(isFar, f32x4.lt(level2, all(OPPOSITE)));
    const overLevel = v128.and(v128.xor(isFar, isOpposite), f32x4.div(all(1), f32x4.sqrt(level2)));
    // Both slopes point along the chord: a geodesic's level part is 1, and the rough distance's is its derivative.
    const rough = f32x4.div(plus(times(chord2, line(chord2, 3.0 / 128, 1.0 / 8)), all(1)), f32x4.sqrt(chord2));
    const pull = times(mass, minus(overLevel, v128.and(isFar, rough)));
    slopeX = plus(slopeX, times(pull, dx));
    slopeY = plus(slopeY, times(pull, dy));
    slopeZ = plus(slopeZ, times(pull, dz));
    const twist = plus(times(times(overLevel, drop2), all(0.5 * E2)), times(chord2, all(0.3 * E2)));
    slack = plus(slack, times(mass, plus(twist, v128.and(isOpposite, all(1.01)))));
    sag = plus(sag, times(mass, plus(line(times(overLevel, chord2), 0.01, 0.25 * E2), v128.and(isOpposite, all(2)))));
  }
  slopeX = all(total(slopeX));
  slopeY = all(total(slopeY));
  slopeZ = all(total(slopeZ));
  slack = all(total(slack));
  sag = all(total(sag));
  const bar = all(one(sums, leader) + noise);
  let left = 0;
  for (let at = 0; at < count; at += LANES) {
    const dx = minus(four(xs, at), repeated(xs, leader));
    const dy = minus(four(ys, at), repeated(ys, leader));
    const dz = minus(four(zs, at), repeated(zs, leader));
    const step = f32x4.sqrt(squaredLength(dx, dy, dz));
    const rise = plus(plus(times(slopeX, dx), times(slopeY, dy)), times(slopeZ, dz));
    const floor = minus(plus(four(sums, at), rise), times(step, plus(slack, times(sag, step))));
    const isLeft = f32x4.le(floor, bar);
    v128.store(sums + 4 * at, v128.bitselect(four(sums, at), all(Infinity), isLeft));
    left += popcnt(i32x4.bitmask(isLeft));
  }
  return left;
}
