export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at];
  return sum / values.length;
}

/** Interpolates between the two nearest of some ascending values, as R and NumPy do by default. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const position = share * (sorted.length - 1);
  const [low, high] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return low + (high - low) * (position % 1);
}

export const median = (values: ArrayLike<number>): number => quantile(Float64Array.from(values).sort(), 0.5);

/** Null where either list does not vary. */
export function pearson(xs: ArrayLike<number>, ys: ArrayLike<number>): number | null {
  const [meanX, meanY] = [mean(xs), mean(ys)];
  let [xy, xx, yy] = [0, 0, 0];
  for (let at = 0; at < xs.length; at++) {
    const [x, y] = [xs[at] - meanX, ys[at] - meanY];
    xy += x * y;
    xx += x * x;
    yy += y * y;
  }
  return xx > 0 && yy > 0 ? xy / Math.sqrt(xx * yy) : null;
}

/** Positions in the order of their values. Equal values keep their order. */
export function orderOf(values: ArrayLike<number>): Int32Array {
  return Int32Array.from(values, (_, at) => at).sort((a, b) => values[a] - values[b] || a - b);
}

/** Equal values share the mean of their ranks. */
function ranks(values: ArrayLike<number>): Float64Array {
  const order = orderOf(values);
  const result = new Float64Array(values.length);
  for (let first = 0, end = 0; first < order.length; first = end) {
    while (end < order.length && values[order[end]] === values[order[first]]) end++;
    for (const at of order.subarray(first, end)) result[at] = (first + end - 1) / 2;
  }
  return result;
}

export const spearman = (xs: ArrayLike<number>, ys: ArrayLike<number>): number | null => pearson(ranks(xs), ranks(ys));
