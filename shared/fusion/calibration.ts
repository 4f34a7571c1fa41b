import { COVERAGE } from '../calibrate/fit.ts';
import { interpolate } from '../calibrate/radius.ts';
import { logistic } from '../stats/logistic.ts';
import { PROBABILITY_STEPS } from './apply/area-posterior.ts';

// The posterior is checked on held-out labels, and corrected in two ways. Its probabilities for areas go through a
// logistic map for each level. And the radius is its quantile at the probability that really held 68% of homes, which
// is found for bands of users from the sure to the unsure. Users with self-reports are a stratum of their own.

export interface Calibration {
  /** For each level of area, the coefficients of `calibratedProbability`. */
  readonly areaCurves: readonly (readonly number[])[];
  /** As ascending knots: the logarithm of the model's own radius in km, and the probability to use there. */
  readonly logRadii: readonly number[];
  readonly coverages: readonly number[];
}

export const UNCALIBRATED: Calibration = { areaCurves: [], logRadii: [0], coverages: [COVERAGE] };
/**
 * For users whose self-reports are only place names in their posts, in a run with too few such users to check. A trip
 * makes several names and friends agree, so their product is too sure. These are about the corrections that GeoText's seeds ask for.
 */
export const CAUTIOUS: Calibration = {
  areaCurves: [
    [0, 1, 1, 1],
    [-0.4, 1, 0.7, 0.6],
    [-0.6, 1, 0.9, 0.35],
    [-0.5, 1, 0.9, 0.4],
  ],
  logRadii: [0],
  coverages: [0.82],
};
export const STRATA = ['inferred', 'reporting'] as const;
export type Stratum = (typeof STRATA)[number];

/** The map bends at even odds, and at these log odds. */
const UNLIKELY = -1.2;

/** A constant, and the model's log odds cut into three stretches. */
export function curveFeatures(probability: number): number[] {
  const logOdds = Math.log((probability + 0.002) / (1.002 - probability));
  return [1, Math.min(0, logOdds - UNLIKELY), Math.max(UNLIKELY, Math.min(0, logOdds)), Math.max(0, logOdds)];
}

export const IDENTITY_CURVE = [0, 1, 1, 1] as const;

export const calibratedProbability = (curve: readonly number[], probability: number): number =>
  logistic(curveFeatures(probability).reduce((sum, feature, at) => sum + feature * curve[at], 0));

const tables = new WeakMap<Calibration, Float32Array>();

/** The maps, as `AreaPosterior` takes them. */
export function tabulateCurves(calibration: Calibration): Float32Array | undefined {
  const [{ areaCurves }, steps] = [calibration, PROBABILITY_STEPS + 1];
  if (areaCurves.length === 0) return undefined;
  const at = (_: unknown, step: number): number =>
    calibratedProbability(areaCurves[Math.floor(step / steps)], (step % steps) / PROBABILITY_STEPS);
  if (!tables.has(calibration)) tables.set(calibration, Float32Array.from({ length: areaCurves.length * steps }, at));
  return tables.get(calibration);
}

export const coverageAt = ({ logRadii, coverages }: Calibration, logRadius: number): number =>
  interpolate(logRadii, coverages, logRadius);
