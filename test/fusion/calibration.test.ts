import { expect, test } from 'vitest';
import { calibratorOf } from '../../shared/fusion/calibration.ts';
import { calibrate } from '../../shared/fusion/fit/calibrate.ts';
import { joinHalves } from '../../shared/fusion/fit/tune.ts';
import { defaultParameters } from '../../shared/fusion/model.ts';
import { logistic } from '../../shared/stats/logistic.ts';

const logit = (probability) => Math.log(probability / (1 - probability));
const PRIOR = 0.1;

/** A calibration of regions, from checks whose true probabilities are known. */
function fitted(group, truthOf) {
  const percents = Array.from({ length: 1800 }, (_, at) => 5 + (at % 90));
  const checks = percents.map(() => ({ group, logRadius: 0, ranks: [0.5] }));
  const listed = Float64Array.from(percents.flatMap((percent) => [0, 1, PRIOR, percent / 100, truthOf(percent / 100)]));
  const calibrator = calibratorOf(calibrate('inferred', checks, listed));
  return (probability) => calibrator(1, probability, PRIOR);
}

const timid = (probability) => logistic(2 * logit(probability));
const bold = (probability) => logistic((logit(probability) + logit(PRIOR)) / 2);

test.each([
  ['timid', undefined, timid],
  ['bold', undefined, bold],
  ['bold', 'profile', bold],
])('a %s model is corrected (by %s)', (_, group, truthOf) => {
  const corrected = fitted(group, truthOf);
  for (const probability of [0.2, 0.5, 0.7, 0.9]) expect(corrected(probability)).toBeCloseTo(truthOf(probability), 1);
});

test('agreement never sharpens a probability', () => {
  const corrected = fitted('profile', timid);
  for (const [low, high] of [
    [0.1, 0.2],
    [0.3, 0.5],
    [0.5, 0.8],
  ])
    expect(logit(corrected(high)) - logit(corrected(low))).toBeLessThan(1.05 * (logit(high) - logit(low)));
});

test.each([
  [[60, 400], 70],
  [[20, 40], 30],
  [[0.2, 1.2], 1],
])('halves with median errors of %j km give a tolerance of %d km', (medians, expected) => {
  const start = defaultParameters();
  const unchecked = { weights: start.weights, checks: [], standIns: [], listed: new Float64Array(0) };
  const halves = medians.map((toleranceKm) => ({ ...unchecked, rule: { toleranceKm, drift: 0 } }));
  expect(joinHalves(start, halves, false).parameters.rule.toleranceKm).toBe(expected);
});
