import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ANTIPODES_KM, accuracyOf, CURVE_KM, curveOf } from '../../shared/evaluate/metrics/accuracy.ts';
import { bootstrap } from '../../shared/evaluate/metrics/bootstrap.ts';
import { breakDown, byBand, byName } from '../../shared/evaluate/metrics/breakdown.ts';
import { assignFolds } from '../../shared/evaluate/metrics/folds.ts';
import { checkRadii } from '../../shared/evaluate/metrics/radius.ts';
import { pearson, spearman } from '../../shared/stats/descriptive.ts';

const MISS = Number.POSITIVE_INFINITY;
const ramp = (length, value) => Float64Array.from({ length }, (_, at) => value(at));

test('an unlocated user is a miss within any distance, and is left out of the median and the mean', () => {
  expect(accuracyOf(Float64Array.of(200, MISS, 0, 10, 30))).toMatchObject({
    users: 5,
    coverage: 0.8,
    median_km: 20,
    mean_km: 60,
    within_km: { 10: 0.4, 25: 0.4, 30: 0.6, 100: 0.6, 161: 0.6 },
  });
  expect(accuracyOf(Float64Array.of(MISS))).toMatchObject({ coverage: 0, median_km: null, mean_km: null, auc: 0 });
});

test('the area and the curve agree with counting users at each distance', () => {
  const errors = fc.array(fc.oneof(fc.double({ min: 0, max: 20_003, noNaN: true }), fc.constant(MISS)), {
    minLength: 1,
  });
  const property = fc.property(errors, (list) => {
    const within = (km) => list.filter((error) => error <= km).length / list.length;
    const heights = ramp(2000, (step) => within(ANTIPODES_KM ** ((step + 0.5) / 2000)));
    expect(accuracyOf(Float64Array.from(list)).auc).toBeCloseTo(heights.reduce((a, b) => a + b) / 2000, 3);
    expect(curveOf(Float64Array.from(list))).toEqual(CURVE_KM.map(within));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test.each([1000, 100_000])('intervals for %i uniform errors have the textbook widths', (users) => {
  const { within_km, mean_km, median_km } = bootstrap(
    ramp(users, (at) => ((at + 0.5) * 100) / users),
    0,
  );
  const ratio = ([low, high], deviation) => (high - low) / ((2 * 1.96 * deviation) / Math.sqrt(users));
  for (const measured of [
    ratio(within_km[25], Math.sqrt(0.25 * 0.75)),
    ratio(mean_km, 100 / Math.sqrt(12)),
    ratio(median_km, 50),
  ]) {
    expect(Math.abs(measured - 1)).toBeLessThan(0.15);
  }
  expect(median_km[0]).toBeLessThan(50);
  expect(median_km[1]).toBeGreaterThan(50);
});

test('one radius that is right on average is shown to be wrong in each half', () => {
  const errors = ramp(100, (at) => at + 1);
  const calibration = checkRadii(
    errors,
    Float32Array.from(errors, (km) => 68 + km / 1000),
  );
  expect([calibration.held, calibration.surer_half.held, calibration.less_sure_half.held]).toEqual([0.68, 1, 0.36]);
  expect(checkRadii(errors, new Float32Array(100).fill(Number.NaN))).toBeNull();
});

test('small groups are pooled, and a pool that is still small is not shown', () => {
  const sizes = (names) =>
    breakDown(
      new Float64Array(names.length),
      byName(names.length, (user) => names[user]),
    ).map(({ group, users }) => [group, users]);
  expect(sizes([...'a'.repeat(10), ...'b'.repeat(12), ...'cdefghijkl', ''])).toEqual([
    ['b', 12],
    ['a', 10],
    ['other', 10],
  ]);
  expect(sizes([...'a'.repeat(10), 'c'])).toEqual([['a', 10]]);
  const { codes, names } = byBand([0, 2, 4, 5, 999, 1e6]);
  expect([...codes].map((code) => names[code])).toEqual(['0', '2', '3-4', '5-9', '500-999', '1000+']);
});

test("correlations give the figures of Anscombe's first set, and share tied ranks", () => {
  const xs = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5];
  expect(pearson(xs, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68])).toBeCloseTo(0.816, 3);
  expect(spearman(xs, xs.map(Math.exp))).toBeCloseTo(1, 12);
  // The ranks are (1, 2.5, 2.5, 4) and (1, 2, 3, 4).
  expect(spearman([1, 5, 5, 9], [1, 2, 3, 4])).toBeCloseTo(4.5 / Math.sqrt(4.5 * 5), 12);
  expect(pearson([1, 1], [1, 2])).toBeNull();
});

test('folds test every home once, only while hidden, and keep the share asked for', () => {
  const hashes = fc.uniqueArray(fc.integer(), { minLength: 1, maxLength: 200 });
  const property = fc.property(
    hashes,
    fc.integer({ min: 2, max: 10 }),
    fc.constantFrom(undefined, 0, 0.05, 0.5),
    (list, count, share) => {
      const folds = assignFolds(Int32Array.from(list), count, share);
      expect(folds.flatMap(({ tested }) => [...tested]).sort((a, b) => a - b)).toEqual([...list.keys()]);
      for (const { hidden, tested } of folds) {
        expect([...tested].every((home) => hidden.includes(home))).toBe(true);
        expect(Math.abs(list.length - hidden.length - list.length * (share ?? 1 - 1 / count))).toBeLessThanOrEqual(1.5);
        if (share === undefined) expect(hidden).toEqual(tested);
      }
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a large group with one located user does not give that user's error", () => {
  const errors = ramp(124, (user) => (user === 0 || user >= 114 ? 7 : MISS));
  const groups = breakDown(
    errors,
    byName(124, (user) => (user < 62 ? 'rural' : 'urban')),
  );
  expect(groups).toMatchObject([
    { group: 'rural', located: 1, median_km: null, mean_km: null },
    { group: 'urban', located: 10, median_km: 7 },
  ]);
});
