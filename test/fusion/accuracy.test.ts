import { expect, test } from 'vitest';
import { accuracyOf } from '../../shared/evaluate/metrics/accuracy.ts';
import { checkRadii } from '../../shared/evaluate/metrics/radius.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { geodesicKm } from '../../shared/geo/distance.ts';
import { inferInMemory } from '../support/memory-driver.ts';

async function score(world, kinds, options) {
  const inputs = Object.fromEntries(['seeds', ...kinds].map((kind) => [kind, world.files[`${kind}.tsv`]]));
  const { rows } = await inferInMemory(inputs, options);
  const answers = world.truth.map(({ userId }) => rows.get(userId));
  const errors = Float64Array.from(world.truth, ({ lat, lon }, user) =>
    answers[user]?.lat ? geodesicKm(lat, lon, +answers[user].lat, +answers[user].lon) : Number.POSITIVE_INFINITY,
  );
  const radii = Float32Array.from(answers, (answer) => Number.parseFloat(answer?.radius_km));
  return { ...accuracyOf(errors), radius: checkRadii(errors, radii) };
}

test("on a continent fusion has under half of median's error, and its radius holds 68% of each half", async () => {
  const world = generateWorld({ users: 6000, seedShare: 0.3, country: 'US', posts: 0 });
  const [median, fusion] = [await score(world, ['edges'], { method: 'median' }), await score(world, ['edges'], {})];
  expect(fusion.coverage).toBeGreaterThanOrEqual(median.coverage);
  expect(fusion.median_km).toBeLessThan(median.median_km / 2);
  expect(fusion.within_km[161]).toBeGreaterThan(median.within_km[161] + 0.05);
  for (const half of [fusion.radius.surer_half, fusion.radius.less_sure_half])
    expect(Math.abs(half.held - 0.68)).toBeLessThan(0.05);
});

test('within one city fusion is no worse than median', async () => {
  const world = generateWorld({ users: 1500, seedShare: 0.3, cities: 1, posts: 0 });
  const [median, fusion] = [await score(world, ['edges'], { method: 'median' }), await score(world, ['edges'], {})];
  expect(fusion.median_km).toBeLessThan(median.median_km);
});

test('words make fusion better', async () => {
  const world = generateWorld({ users: 800, seedShare: 0.3, country: 'US' });
  const lines = world.posts.map(({ userId, text }) =>
    JSON.stringify({ user_id: userId, text: text.replace(/@\w+/g, '') }),
  );
  const wordsOnly = { ...world, files: { ...world.files, 'posts.tsv': lines.join('\n') } };
  const [without, withWords] = [await score(world, ['edges'], {}), await score(wordsOnly, ['edges', 'posts'], {})];
  expect(withWords.auc).toBeGreaterThan(without.auc);
});
