/** Predicts from a method's features the distance that holds the true home for 68% of users. Plain JSON. */
export interface RadiusModel {
  readonly intercept: number;
  /** One for each feature: a weighted sum of them ranks users from sure to unsure. */
  readonly weights: readonly number[];
  /** The curve from that score to the logarithm of the radius, as ascending knots. */
  readonly scores: readonly number[];
  readonly logRadii: readonly number[];
}

export function scoreOf(
  model: Pick<RadiusModel, 'intercept' | 'weights'>,
  features: ArrayLike<number>,
  row: number,
): number {
  const { weights } = model;
  let score = model.intercept;
  for (let i = 0; i < weights.length; i++) score += weights[i] * features[row * weights.length + i];
  return score;
}

/** The radius for one row of a table of features; NaN without a model. */
export function radiusKm(model: RadiusModel | undefined, features: ArrayLike<number>, row: number): number {
  if (model === undefined) return Number.NaN;
  return Math.exp(interpolate(model.scores, model.logRadii, scoreOf(model, features, row)));
}

/** Reads a curve given as ascending knots. It is level beyond them. */
export function interpolate(xs: readonly number[], ys: readonly number[], x: number): number {
  let knot = 0;
  while (knot < xs.length && xs[knot] < x) knot++;
  if (knot === 0 || knot === xs.length) return ys[Math.max(0, knot - 1)];
  return ys[knot - 1] + ((x - xs[knot - 1]) / (xs[knot] - xs[knot - 1])) * (ys[knot] - ys[knot - 1]);
}
