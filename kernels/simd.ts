// Short names for arithmetic on four 32-bit floats at a time.

export const LANES: i32 = 4;

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

export function plus(first: v128, second: v128): v128 {
  return f32x4.add(first, second);
}

export function minus(first: v128, second: v128): v128 {
  return f32x4.sub(first, second);
}

export function times(first: v128, second: v128): v128 {
  return f32x4.mul(first, second);
}

/** `factor × value + term` */
export function line(value: v128, factor: f32, term: f32): v128 {
  return plus(times(value, all(factor)), all(term));
}

export function squaredLength(x: v128, y: v128, z: v128): v128 {
  return plus(plus(times(x, x), times(y, y)), times(z, z));
}

export function total(lanes: v128): f32 {
  const pairs = plus(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** Of positive numbers, to within 2e-6. */
export function logarithms(values: v128): v128 {
  // Splits off the power of two that leaves a factor between √½ and √2.
  const powers = i32x4.shr_s(i32x4.sub(values, all(Mathf.SQRT1_2)), 23);
  const factors = i32x4.sub(values, i32x4.shl(powers, 23));
  const ratio = f32x4.div(minus(factors, all(1)), plus(factors, all(1)));
  const square = times(ratio, ratio);
  const series = times(ratio, plus(times(square, line(square, 0.4, 2.0 / 3)), all(2)));
  return plus(series, times(f32x4.convert_i32x4_s(powers), all(Mathf.LN2)));
}

/** To within 4e-6, and held to a range in which sums and ratios stay finite whatever the weights have become. */
export function exponentials(nats: v128): v128 {
  const bounded = f32x4.pmin(all(25), f32x4.pmax(all(-25), nats));
  // Adding this leaves the nearest whole number in the lowest bits.
  const rounder = all(12582912);
  const rounded = plus(times(bounded, all(Mathf.LOG2E)), rounder);
  const rest = minus(bounded, times(minus(rounded, rounder), all(Mathf.LN2)));
  const square = times(rest, rest);
  const high = plus(line(rest, 1.0 / 6, 0.5), times(square, line(rest, 1.0 / 120, 1.0 / 24)));
  return i32x4.add(plus(plus(rest, all(1)), times(square, high)), i32x4.shl(rounded, 23));
}

// Four vectors' first lanes as one vector, and so on. Together they transpose, and the compiler shares their halves.

export function firsts(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.shuffle(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(c, d, 0, 4, 1, 5), 0, 1, 4, 5);
}

export function seconds(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.shuffle(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(c, d, 0, 4, 1, 5), 2, 3, 6, 7);
}

export function thirds(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.shuffle(f32x4.shuffle(a, b, 2, 6, 3, 7), f32x4.shuffle(c, d, 2, 6, 3, 7), 0, 1, 4, 5);
}

export function fourths(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.shuffle(f32x4.shuffle(a, b, 2, 6, 3, 7), f32x4.shuffle(c, d, 2, 6, 3, 7), 2, 3, 6, 7);
}

/** The 32-bit values of a table at the four positions that start at `positions`. */
export function gather(table: usize, positions: usize): v128 {
  let lanes = v128.load32_zero(table + 4 * load<u32>(positions));
  lanes = v128.load32_lane(table + 4 * load<u32>(positions, 4), lanes, 1);
  lanes = v128.load32_lane(table + 4 * load<u32>(positions, 8), lanes, 2);
  return v128.load32_lane(table + 4 * load<u32>(positions, 12), lanes, 3);
}

/** All bits in the first `count` lanes, and none in the others. */
export function firstLanes(count: i32): v128 {
  return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count));
}

/** The same for bytes. */
export function firstBytes(count: u32): v128 {
  return i8x16.lt_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(i8(count)));
}
