import { inner } from './algebra.ts';

/** Gives a log likelihood, and adds its gradient. */
export type Objective = (weights: Float64Array, gradient: Float64Array) => number;

const MOST_STEPS = 60;
const [SMALLEST_STEP, LEAST_RISE] = [1e-7, 1e-4];

/** Climbs a smooth function of a few weights by BFGS, under a Gaussian prior of this precision around the start. */
export function maximise(
  start: readonly number[],
  precision: number,
  objective: Objective,
): { weights: Float64Array; value: number } {
  const measure = (weights: Float64Array): { weights: Float64Array; value: number; gradient: Float64Array } => {
    const offsets = weights.map((weight, at) => weight - start[at]);
    const gradient = offsets.map((offset) => -precision * offset);
    return { weights, value: objective(weights, gradient) - (precision * inner(offsets, offsets)) / 2, gradient };
  };
  let here = measure(Float64Array.from(start));
  const scale = 1 / (1 + Math.sqrt(inner(here.gradient, here.gradient)));
  // An estimate of the inverse of the negated Hessian.
  const inverse = start.map((_, row) => Float64Array.from(start, (_, column) => (row === column ? scale : 0)));
  for (let step = 0; step < MOST_STEPS; step++) {
    const way = Float64Array.from(inverse, (row) => inner(row, here.gradient));
    let next = here;
    for (let length = 1; !(next.value > here.value) && length > SMALLEST_STEP; length /= 3) {
      next = measure(here.weights.map((weight, at) => weight + length * way[at]));
    }
    if (!(next.value > here.value + LEAST_RISE)) break;
    const moved = next.weights.map((weight, at) => weight - here.weights[at]);
    const turned = here.gradient.map((slope, at) => slope - next.gradient[at]);
    const curvature = inner(moved, turned);
    here = next;
    if (curvature <= 0) continue;
    const image = Float64Array.from(inverse, (row) => inner(row, turned));
    const along = (1 + inner(turned, image) / curvature) / curvature;
    inverse.forEach((row, i) => {
      for (let j = 0; j < row.length; j++)
        row[j] += along * moved[i] * moved[j] - (image[i] * moved[j] + moved[i] * image[j]) / curvature;
    });
  }
  return here;
}
