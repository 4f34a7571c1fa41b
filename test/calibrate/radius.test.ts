import { expect, test } from 'vitest';
import { FEWEST_TO_CALIBRATE, fitRadiusModel } from '../../shared/calibrate/fit.ts';
import { radiusKm } from '../../shared/calibrate/radius.ts';
import { UserError } from '../../shared/errors.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { kmBetween, near, randomStream } from '../geo/places.ts';
import { filesOf, locate, randomNetwork } from '../graph/locate.ts';

/** Features: the one that matters on a wild scale, a copy of it, a constant and noise. */
function sampleOf(count: number, seed: number, errorKm: (doubt: number, random: () => number) => number) {
  const random = randomStream(seed);
  const doubts = Array.from({ length: count }, random);
  return {
    errorsKm: Float64Array.from(doubts, (doubt) => errorKm(doubt, random)),
    features: Float32Array.from(doubts.flatMap((doubt) => [-1e4 * doubt, doubt, 7, random()])),
    featureCount: 4,
  };
}

function expectCalibrated(users: { radiusKm: number; errorKm: number }[]) {
  const ranked = users.toSorted((a, b) => a.radiusKm - b.radiusKm);
  const halves = [ranked.slice(0, ranked.length / 2), ranked.slice(ranked.length / 2)];
  for (const half of halves) {
    const held = half.filter((user) => user.errorKm <= user.radiusKm).length / half.length;
    expect(Math.abs(held - 0.68)).toBeLessThan(0.05);
  }
  const [sureKm, unsureKm] = halves.map(
    (half) => half.map((user) => user.errorKm).sort((a, b) => a - b)[half.length >> 1],
  );
  expect(sureKm).toBeLessThan(unsureKm / 2);
}

test('the radius finds a planted 68% quantile', () => {
  const model = fitRadiusModel(sampleOf(4000, 1, (doubt, random) => 1000 ** doubt * random()));
  for (const doubt of [0.1, 0.5, 0.9]) {
    const ratio =
      radiusKm(JSON.parse(JSON.stringify(model)), [-1e4 * doubt, doubt, 7, 0.5], 0) / (0.68 * 1000 ** doubt);
    expect(Math.abs(ratio - 1)).toBeLessThan(0.15);
  }
});

test('the radius holds 68% of new errors that are either a town or a continent wide', () => {
  const errorKm = (doubt: number, random: () => number) => (random() < doubt ? 5000 : 10) * random();
  const model = fitRadiusModel(sampleOf(4000, 2, errorKm));
  const { errorsKm, features } = sampleOf(10_000, 3, errorKm);
  expectCalibrated(Array.from(errorsKm, (errorKm, row) => ({ errorKm, radiusKm: radiusKm(model, features, row) })));
});

test('without features, everybody gets the 68th percentile', () => {
  const errorsKm = new Float64Array(999).map((_, i) => i + 1);
  const model = fitRadiusModel({ errorsKm, features: new Float32Array(0), featureCount: 0 });
  expect(radiusKm(model, [], 0)).toBeCloseTo(680, 6);
});

test('too few held-out seeds give no model', () => {
  expect(fitRadiusModel(sampleOf(FEWEST_TO_CALIBRATE - 1, 4, () => 1))).toBeUndefined();
  expect(fitRadiusModel(sampleOf(FEWEST_TO_CALIBRATE, 4, () => 0))).toBeDefined();
});

test.each([
  [15_000, 0.8],
  [40_000, 0.05],
])(
  "among %d generated users with a seed share of %d, `median`'s radius holds 68% of each half",
  async (users, seedShare) => {
    const { files, truth } = generateWorld({ users, seedShare, posts: 0, country: 'US' });
    const { answers } = await locate({ edges: files['edges.tsv'], seeds: files['seeds.tsv'] }, {});
    const homes = new Map(truth.map(({ userId, lat, lon }) => [userId, [lat, lon] as const]));
    const unseen = answers.filter(({ id, place }) => place && homes.has(id));
    expectCalibrated(unseen.map(({ id, place, radiusKm }) => ({ radiusKm, errorKm: kmBetween(place, homes.get(id)) })));
  },
);

const networkWith = (seedShare: number) =>
  randomNetwork(1500, 3000, seedShare, (random) => near([50, 10], 0.5, random));

test('--max-radius unlocates exactly the users with a wider radius', async () => {
  const files = filesOf(networkWith(0.6));
  const { answers } = await locate(files, {});
  const radii = answers.flatMap(({ round, radiusKm }) => (round > 0 ? [radiusKm] : []));
  const maxRadius = (Math.min(...radii) + Math.max(...radii)) / 2;
  const expected = answers.map(({ place, radiusKm }) => (radiusKm <= maxRadius ? place : undefined));
  expect(Math.max(...radii)).toBeGreaterThan(maxRadius);
  expect((await locate(files, { maxRadius })).answers.map(({ place }) => place)).toEqual(expected);
});

test('no radius is smaller than what rounding can do', async () => {
  const { answers } = await locate(filesOf(networkWith(0.6)), { decimals: 0 });
  expect(Math.min(...answers.flatMap(({ place, radiusKm }) => (place ? [radiusKm] : [])))).toBeGreaterThan(78);
});

test('with a handful of seeds, estimates have no radius and --max-radius is refused', async () => {
  const files = filesOf(networkWith(0.01));
  const estimated = (await locate(files, {})).answers.filter(({ round }) => round > 0);
  expect(new Set(estimated.map(({ radiusKm }) => radiusKm))).toEqual(new Set([Number.NaN]));
  const refusal = await locate(files, { maxRadius: 50 }).catch((error) => error);
  expect(refusal).toBeInstanceOf(UserError);
  expect(refusal.message).toMatch(/--max-radius .* expected at least 30/);
});
