import { COVERAGE, FEWEST_TO_CALIBRATE } from '../../calibrate/fit.ts';
import { AREA_LEVELS } from '../../places/area-levels.ts';
import { addScaled, dot } from '../../stats/algebra.ts';
import { logistic } from '../../stats/logistic.ts';
import { maximise } from '../../stats/maximise.ts';
import { sumOf } from '../../stats/sums.ts';
import type { Stratum } from '../calibration.ts';
import { type Calibration, curveFeatures, SHRINK_UNIT, STRATA, USUAL_CURVES } from '../calibration.ts';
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
}

const [STRATUM, LEVEL, PRIOR, PREDICTED, OBSERVED, LISTED] = [0, 1, 2, 3, 4, 5];

/** Adds a row for an area that a checked user lists, with the probability that it was given, and that of the label's being there. */
export function listArea(
  listed: number[],
  stratum: Stratum,
  level: number,
  prior: number,
  predicted: number,
  observed: number,
): void {
  listed.push(STRATA.indexOf(stratum), level, prior, predicted, observed);
}

/** Predictions are whole percents, so they are pooled where their priors are alike. */
interface Bin {
  users: number;
  right: number;
  readonly features: Float64Array;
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

/** For each level of area. */
function binsOf(stratum: number, listed: Float64Array): Bin[][] {
  const levels = AREA_LEVELS.map(() => new Map<number, Bin>());
  for (let at = 0; at < listed.length; at += LISTED) {
    if (listed[at + STRATUM] !== stratum) continue;
    const bins = levels[listed[at + LEVEL]];
    const key = Math.round(100 * listed[at + PREDICTED]) + 200 * Math.round(50 * Math.sqrt(listed[at + PRIOR]));
    const bin = bins.get(key) ?? {
      users: 0,
      right: 0,
      features: new Float64Array(curveFeatures(listed[at + PREDICTED], listed[at + PRIOR])),
    };
    bin.users++;
    bin.right += listed[at + OBSERVED];
    bins.set(key, bin);
  }
  return levels.map((bins) => [...bins.values()]);
}

function fitCurve(bins: readonly Bin[], start: readonly number[], mostSlope: number): number[] {
  const entries = sumOf(bins, ({ users }) => users);
  const { weights } = maximise(start, CURVE_PRECISION, (curve, gradient) => {
    let sum = 0;
    for (const at of SLOPES) {
      const excess = excessOf(curve, at, mostSlope);
      sum -= (entries * excess ** 2) / 2;
      gradient[at] -= entries * excess;
      gradient[SHRINK] += entries * excess * SHRINK_UNIT;
    }
    for (const { users, right, features } of bins) {
      const probability = logistic(dot(features, 0, curve, 0, curve.length));
      sum += right * Math.log(probability) + (users - right) * Math.log(1 - probability);
      addScaled(gradient, 0, right - users * probability, features, 0, curve.length);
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
export function calibrate(stratum: Stratum, checks: readonly Check[], listed: Float64Array): Calibration | undefined {
  if (checks.length < FEWEST_TO_CALIBRATE) return undefined;
  const ranked = checks.toSorted((a, b) => a.logRadius - b.logRadius);
  const count = Math.max(1, Math.min(MOST_BANDS, Math.floor(checks.length / USERS_A_BAND)));
  const cut = (band: number): number => Math.floor((band * ranked.length) / count);
  const bands = Array.from({ length: count }, (_, band) => ranked.slice(cut(band), cut(band + 1)));
  const isMostly = (holds: (check: Check) => boolean): boolean => 2 * checks.filter(holds).length > checks.length;
  // A self-report is read in the light of the prediction that it checks, so agreement cannot show that to be too timid.
  const mostSlope = isMostly(({ group }) => group !== undefined) ? 1 : Number.POSITIVE_INFINITY;
  return {
    areaCurves: binsOf(STRATA.indexOf(stratum), listed).map((bins) => fitCurve(bins, USUAL_CURVES[stratum], mostSlope)),
    logRadii: bands.map((band) => band[band.length >> 1].logRadius),
    coverages: bands.map((band) => Math.max(LEAST_COVERAGE, coverageOf(band))),
  };
}
