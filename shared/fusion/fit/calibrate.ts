import { COVERAGE, FEWEST_TO_CALIBRATE } from '../../calibrate/fit.ts';
import { AREA_LEVELS } from '../../places/area-levels.ts';
import { logistic } from '../../stats/logistic.ts';
import { maximise } from '../../stats/maximise.ts';
import { CAUTIOUS, type Calibration, curveFeatures, IDENTITY_CURVE } from '../calibration.ts';
import type { ReportGroup } from '../evidence/report-kinds.ts';

/** An out-of-fold prediction, beside the label that was hidden from it. */
export interface Check {
  /** The group of self-reports that it is held against; none for a seed's home. */
  readonly group?: ReportGroup;
  /** The logarithm of the model's own radius. */
  readonly logRadius: number;
  /** For each draw of the true home, the posterior's probability of a smaller error. They are uniform if it is calibrated. */
  readonly ranks: readonly number[];
  /** For each area that it lists: the probability that it gave, and that of the label's being there. */
  readonly areas: readonly { readonly level: number; readonly predicted: number; readonly observed: number }[];
}

const [USERS_A_BAND, MOST_BANDS] = [400, 6];
/** Imagined users for whom the model is right as it is. */
const IMAGINED = 20;
const CURVE_PRECISION = 6;
const [LEAST_COVERAGE, MOST_COVERAGE] = [0.3, 0.95];

function fitCurve(entries: Check['areas'], mostSlope: number): number[] {
  // Predictions are whole percents, so they are pooled.
  const pooled = new Map<number, { users: number; right: number; features: number[] }>();
  for (const { predicted, observed } of entries) {
    const bin = pooled.get(predicted) ?? { users: 0, right: 0, features: curveFeatures(predicted) };
    bin.users++;
    bin.right += observed;
    pooled.set(predicted, bin);
  }
  const { weights } = maximise(IDENTITY_CURVE, CURVE_PRECISION, (curve, gradient) => {
    let sum = 0;
    for (const { users, right, features } of pooled.values()) {
      const probability = logistic(features.reduce((all, feature, at) => all + feature * curve[at], 0));
      sum += right * Math.log(probability) + (users - right) * Math.log(1 - probability);
      for (const [at, feature] of features.entries()) gradient[at] += (right - users * probability) * feature;
    }
    return sum;
  });
  return Array.from(weights, (weight, at) => (at === 0 ? weight : Math.max(0.1, Math.min(mostSlope, weight))));
}

function coverageOf(band: readonly Check[]): number {
  const ranks = Float64Array.from(band.flatMap(({ ranks }) => ranks)).sort();
  const found = ranks[Math.floor(COVERAGE * ranks.length)];
  const coverage = (band.length * found + IMAGINED * COVERAGE) / (band.length + IMAGINED);
  return Math.min(MOST_COVERAGE, coverage);
}

/** Nothing, from too few checks. Each must have the same number of ranks. */
export function calibrate(checks: readonly Check[]): Calibration | undefined {
  if (checks.length < FEWEST_TO_CALIBRATE) return undefined;
  const ranked = checks.toSorted((a, b) => a.logRadius - b.logRadius);
  const count = Math.max(1, Math.min(MOST_BANDS, Math.floor(checks.length / USERS_A_BAND)));
  const cut = (band: number): number => Math.floor((band * ranked.length) / count);
  const bands = Array.from({ length: count }, (_, band) => ranked.slice(cut(band), cut(band + 1)));
  const isMostly = (holds: (check: Check) => boolean): boolean => 2 * checks.filter(holds).length > checks.length;
  // A self-report is read in the light of the prediction that it checks, so agreement cannot show that to be too timid.
  const mostSlope = isMostly(({ group }) => group !== undefined) ? 1 : Number.POSITIVE_INFINITY;
  // A place name in a post agrees with its author's other words and friends more often than their home does.
  const leastCoverage = isMostly(({ group }) => group === 'words') ? CAUTIOUS.coverages[0] : LEAST_COVERAGE;
  const entries = checks.flatMap(({ areas }) => areas);
  return {
    areaCurves: AREA_LEVELS.map((_, level) =>
      fitCurve(
        entries.filter((entry) => entry.level === level),
        mostSlope,
      ),
    ),
    logRadii: bands.map((band) => band[band.length >> 1].logRadius),
    coverages: bands.map((band) => Math.max(leastCoverage, coverageOf(band))),
  };
}
