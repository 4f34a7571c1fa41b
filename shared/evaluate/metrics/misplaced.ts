/** The share of people that one table puts in another area than the other does: half the summed difference of their shares. */
export function misplacedShare<Key>(estimated: ReadonlyMap<Key, number>, truth: ReadonlyMap<Key, number>): number {
  const [estimatedTotal, trueTotal] = [estimated, truth].map((table) =>
    [...table.values()].reduce((sum, people) => sum + people, 0),
  );
  let difference = 0;
  for (const key of new Set([...estimated.keys(), ...truth.keys()]))
    difference += Math.abs((estimated.get(key) ?? 0) / estimatedTotal - (truth.get(key) ?? 0) / trueTotal);
  return difference / 2;
}
