import { expect, test } from 'vitest';
import { hashFraction, mixHashes } from '../../shared/bytes/hash.ts';
import { fitSelection } from '../../shared/fusion/fit/selection.ts';

/** `plant` gives a user's z, the logarithm of the labelled share around them against the overall, and their chance of a label. */
function unseededShareOf(seed, plant) {
  const rows = Array.from({ length: 8000 }, (_, user) => {
    const [first, second, third, fourth] = [0, 1, 2, 3].map((draw) => hashFraction(mixHashes(user, 4 * seed + draw)));
    const [[z, chance], degree] = [plant(first, second), 2 * third - 1];
    return { features: Float64Array.of(1, z, z * degree), degree, isLabelled: fourth < chance };
  });
  const [positives, others] = [true, false].map((wanted) => rows.filter(({ isLabelled }) => isLabelled === wanted));
  return fitSelection(positives, others).unseededShare;
}

test.each([1, 2, 3])(
  'where only three users in ten could be labelled, the rest are found to live elsewhere (%i)',
  (seed) => {
    const share = unseededShareOf(seed, (side, noise) => (side < 0.3 ? [0.5 + noise, 0.4] : [-4 + 2 * noise, 0]));
    expect(share).toBeCloseTo(0.7 / (0.7 + 0.3 * 0.6), 1);
  },
);

test.each([1, 2, 3])(
  'labels that lean a little toward the friends of the labelled leave nobody outside (%i)',
  (seed) => {
    const share = unseededShareOf(seed, (first, second) => {
      const z = 0.3 * Math.log(first * second * 4);
      return [z, 1 / (2 + Math.exp(-1.5 * z - 0.7))];
    });
    expect(share).toBe(0);
  },
);
