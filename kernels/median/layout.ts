import { LANES } from '../simd';

// One user's candidates as columns of 32-bit floats, in equatorial radii from one of them. Each column is
// padded to whole vectors with weightless points.

/** Up to this many candidates, trying every pair is quicker than searching. */
export const ALL_PAIRS_LIMIT: i32 = 512;

export const COLUMN_BYTES: i32 = 4 * (ALL_PAIRS_LIMIT + LANES);
export const xs: usize = memory.data(COLUMN_BYTES, 16);
export const ys: usize = memory.data(COLUMN_BYTES, 16);
export const zs: usize = memory.data(COLUMN_BYTES, 16);
export const masses: usize = memory.data(COLUMN_BYTES, 16);
/** Each candidate's sum of distances, or infinity once it is ruled out. */
export const sums: usize = memory.data(COLUMN_BYTES, 16);

const FLATTENING: f64 = 1 / 298.257223563;
export const F: f32 = f32(FLATTENING);
/** The square of the eccentricity. */
export const E2: f32 = f32(FLATTENING * (2 - FLATTENING));
/** Stretching z by this turns the ellipsoid into the unit sphere. */
export const STRETCH: f32 = f32(1 / (1 - FLATTENING));

export function one(column: usize, candidate: i32): f32 {
  return load<f32>(column + 4 * candidate);
}

/** One candidate's value in every lane. */
export function repeated(column: usize, candidate: i32): v128 {
  return v128.load32_splat(column + 4 * candidate);
}

/** The values of four candidates. */
export function four(column: usize, first: i32): v128 {
  return v128.load(column + 4 * first);
}
