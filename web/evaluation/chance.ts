/** The share of homes that a radius is meant to hold. */
export const AIM = 0.68;

/**
 * Where the share held falls 19 times in 20, among n users whose radii are honest. It is the normal approximation to
 * the binomial, with the correction for continuity:
 *
 *   p ± (1.96 √(p (1 − p) / n) + 1 / 2n)
 */
export function chanceBand(users: number): [low: number, high: number] {
  const reach = 1.96 * Math.sqrt((AIM * (1 - AIM)) / users) + 1 / (2 * users);
  return [Math.max(0, AIM - reach), Math.min(1, AIM + reach)];
}
