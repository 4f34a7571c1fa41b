/** The most that a degree spans anywhere: one of latitude, at a pole. */
const LONGEST_DEGREE_KM = 111.7;
const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, decimals) => 10 ** decimals);

/** Rounds halves away from zero, so that no compass direction is favoured, and never gives -0. */
export function roundCoordinate(value: number, decimals: number): number {
  const scale = POWERS_OF_TEN[decimals];
  return (Math.sign(value) * Math.round(Math.abs(value) * scale)) / scale + 0;
}

/** The farthest that rounding both coordinates can move a point. */
export function roundingReachKm(decimals: number): number {
  return (Math.SQRT1_2 * LONGEST_DEGREE_KM) / 10 ** decimals;
}
