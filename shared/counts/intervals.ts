const Z = 1.96;

/** The 95% score interval of an overdispersed Poisson count. It leans upward, and never passes 0. */
export function countInterval(count: number, variance: number): [low: number, high: number] {
  const lean = count > 0 ? (Z ** 2 * variance) / (2 * count) : 0;
  const reach = Math.sqrt(Z ** 2 * variance + lean ** 2);
  return [count + lean - reach, count + lean + reach];
}

/** Wilson's 95% interval for a proportion that is known as well as from this many users. With under one of them on a side, it reaches that end. */
export function proportionInterval(proportion: number, users: number): [low: number, high: number] {
  const lean = Z ** 2 / users;
  const reach = Math.sqrt(lean * proportion * (1 - proportion) + lean ** 2 / 4);
  const [low, high] = [-reach, reach].map((side) => (proportion + lean / 2 + side) / (1 + lean));
  return [proportion * users < 1 ? 0 : low, (1 - proportion) * users < 1 ? 1 : high];
}

export function meanInterval(mean: number, variance: number): [low: number, high: number] {
  return [mean - Z * Math.sqrt(variance), mean + Z * Math.sqrt(variance)];
}
