export function dot(
  first: Float64Array,
  firstAt: number,
  second: Float64Array,
  secondAt: number,
  length: number,
): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += first[firstAt + i] * second[secondAt + i];
  return sum;
}

/** Of two whole vectors. */
export const inner = (a: Float64Array, b: Float64Array): number => dot(a, 0, b, 0, a.length);

/** Adds a multiple of part of one vector to part of another. */
export function addScaled(
  target: Float64Array,
  targetAt: number,
  factor: number,
  source: Float64Array,
  sourceAt: number,
  length: number,
): void {
  for (let i = 0; i < length; i++) target[targetAt + i] += factor * source[sourceAt + i];
}

/** `Math.exp`, held to a range in which sums and ratios stay finite whatever the weights have become. */
export function boundedExp(value: number): number {
  return Math.exp(Math.max(-25, Math.min(25, value)));
}
