// Fusion looks at distance through six kernels, from a street to a subcontinent, and learns which of them matter.
// Places are points in space, in km from the Earth's centre, so a squared chord is all that a comparison costs.

export const SCALES_KM = [0.5, 2.5, 10, 35, 130, 600] as const;
export const SCALES = 6;

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** A float's exponent and first two mantissa bits cut squared distances into bands 9% wide in distance. */
export const BAND_SHIFT = 21;

/** `(1 + d²/r²)^-2` for each band and scale: 1 on the spot, a quarter at the scale, and a tail that can be summed. */
export const KERNELS = Float32Array.from({ length: 1020 * SCALES }, (_, at) => {
  bits[0] = (Math.floor(at / SCALES) << BAND_SHIFT) | (1 << (BAND_SHIFT - 1));
  return (1 + float[0] / SCALES_KM[at % SCALES] ** 2) ** -2;
});

/** Where the kernels of a displacement start in `KERNELS`. */
export function kernelsAt(dx: number, dy: number, dz: number): number {
  float[0] = dx * dx + dy * dy + dz * dz;
  return (bits[0] >> BAND_SHIFT) * SCALES;
}

const MANTISSA_LOGS = Float64Array.from({ length: 1024 }, (_, step) => Math.log(1 + (step + 0.5) / 1024));

/** The logarithm of a positive number to within 0.0005, several times faster than `Math.log`. */
export function roughLog(value: number): number {
  float[0] = value;
  return ((bits[0] >> 23) - 127) * Math.LN2 + MANTISSA_LOGS[(bits[0] >> 13) & 1023];
}

/** The scale nearest to a distance, by ratio. */
export function nearestScale(km: number): number {
  let scale = 0;
  while (scale < SCALES - 1 && km * km > SCALES_KM[scale] * SCALES_KM[scale + 1]) scale++;
  return scale;
}
