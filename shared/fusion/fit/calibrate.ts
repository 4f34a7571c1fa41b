import { COVERAGE, FEWEST_TO_CALIBRATE } from '../../calibrate/fit.ts';
import { AREA_LEVELS } from '../../places/area-levels.ts';
import { logistic } from '../../stats/logistic.ts';
import { maximise } from '../../stats/maximise.ts';
import type { Stratum } from '../calibration.ts';
import { type Calibration, curveFeatures, SHRINK_UNIT, USUAL_CURVES } from '../calibration.ts';
import type { ReportGroup } from '../evidence/report-kinds.ts';

/** An out-of-fold prediction, beside the label that was hidden from it. */
export interface Check {
  readonly stratum: Stratum;
  /** The group of self-reports that it is held against; none for a seed's home. */
  readonly group?: ReportGroup;
  /** The logarithm of the model's own radius. */
  readonly logRadius: number;
  /** For each draw of the true home, the posterior's probability of a smaller error. They are uniform if it is calibrated. */
  readonly ranks: readonly number[];
  /** For each area that it lists: its prior, the probability that it gave, and that of the label's being there. */
  readonly areas: readonly Readonly<Record<'level' | 'prior' | 'predicted' | 'observed', number>>[];
}

const [USERS_A_BAND, MOST_BANDS] = [400, 6];
/** Imagined users for whom the model is right as it is. */
const IMAGINED = 20;
const CURVE_PRECISION = 4;
const LEAST_SLOPE = 0.1;
const [LEAST_COVERAGE, MOST_COVERAGE] = [0.3, 0.95];

/** Positions among the coefficients. */
const [SLOPES, SHRINK] = [[1, 2, 3], 4];

/** By how much the map's slope in one stretch is out of bounds. The fit is penalised for that, and what is left is cut. */
function excessOf(curve: Float64Array, at: number, mostSlope: number): number {
  const slope = curve[at] - SHRINK_UNIT * curve[SHRINK];
  return slope - Math.max(LEAST_SLOPE, Math.min(mostSlope, slope));
}

function fitCurve(entries: Check['areas'], start: readonly number[], mostSlope: number): number[] {
  // Predictions are whole percents, so they are pooled where their priors are alike.
  const pooled = new Map<number, { users: number; right: number; features: number[] }>();
  for (const { prior, predicted, observed } of entries) {
    const key = predicted + 2 * Math.round(50 * Math.sqrt(prior));
    const bin = pooled.get(key) ?? { users: 0, right: 0, features: curveFeatures(predicted, prior) };
    bin.users++;
    bin.right += observed;
    pooled.set(key, bin);
  }
  const { weights } = maximise(start, CURVE_PRECISION, (curve, gradient) => {
    let sum = 0;
    for (const at of SLOPES) {
      const excess = excessOf(curve, at, mostSlope);
      sum -= (entries.length * excess ** 2) / 2;
      gradient[at] -= entries.length * excess;
      gradient[SHRINK] += entries.length * excess * SHRINK_UNIT;
    }
    for (const { users, right, features } of pooled.values()) {
      const probability = logistic(features.reduce((all, feature, at) => all + feature * curve[at], 0));
      sum += right * Math.log(probability) + (users - right) * Math.log(1 - probability);
      for (const [at, feature] of features.entries()) gradient[at] += (right - users * probability) * feature;
    }
    return sum;
  });
  return Array.from(weights, (weight, at) => weight - (SLOPES.includes(at) ? excessOf(weights, at, mostSlope) : 0));
}

function coverageOf(band: readonly Check[]): number {
  const ranks = Float64Array.from(band.flatMap(({ ranks }) => ranks)).sort();
  const found = ranks[Math.floor(COVERAGE * ranks.length)];
  const coverage = (band.length * found + IMAGINED * COVERAGE) / (band.length + IMAGINED);
  return Math.min(MOST_COVERAGE, coverage);
}

/** Nothing, from too few checks. Each must have the same number of ranks. */
export function calibrate(stratum: Stratum, checks: readonly Check[]): Calibration | undefined {
  if (checks.length < FEWEST_TO_CALIBRATE) return undefined;
  const ranked = checks.toSorted((a, b) => a.logRadius - b.logRadius);
  const count = Math.max(1, Math.min(MOST_BANDS, Math.floor(checks.length / USERS_A_BAND)));
  const cut = (band: number): number => Math.floor((band * ranked.length) / count);
  const bands = Array.from({ length: count }, (_, band) => ranked.slice(cut(band), cut(band + 1)));
  const isMostly = (holds: (check: Check) => boolean): boolean => 2 * checks.filter(holds).length > checks.length;
  // A self-report is read in the light of the prediction that it checks, so agreement cannot show that to be too timid.
  const mostSlope = isMostly(({ group }) => group !== undefined) ? 1 : Number.POSITIVE_INFINITY;
  const entries = checks.flatMap(({ areas }) => areas);
  return {
    areaCurves: AREA_LEVELS.map((_, level) =>
      fitCurve(
        entries.filter((entry) => entry.level === level),
        USUAL_CURVES[stratum],
        mostSlope,
      ),
    ),
    logRadii: bands.map((band) => band[band.length >> 1].logRadius),
    coverages: bands.map((band) => Math.max(LEAST_COVERAGE, coverageOf(band))),
  };
}
