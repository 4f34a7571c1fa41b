/** The normal quantile that leaves 2.5% above it. */
export const Z_95 = 1.96;

/** The central 95% of a gamma distribution, by Wilson and Hilferty's (1931) cube root. Shapes under 1/4 count as that. */
export function gammaInterval(mean: number, variance: number): [low: number, high: number] {
  const ninth = Math.min(4, variance / mean ** 2 || 0) / 9;
  const quantile = (z: number): number => mean * Math.max(0, 1 - ninth + z * Math.sqrt(ninth)) ** 3;
  return [quantile(-Z_95), Math.max(quantile(Z_95), mean + Z_95 * Math.sqrt(variance))];
}

/** Wilson's 95% interval for a proportion that is known as well as from this many users. */
export function proportionInterval(proportion: number, users: number): [low: number, high: number] {
  const lean = Z_95 ** 2 / users;
  const reach = Math.sqrt(lean * proportion * (1 - proportion) + lean ** 2 / 4);
  return [(proportion + lean / 2 - reach) / (1 + lean), (proportion + lean / 2 + reach) / (1 + lean)];
}
