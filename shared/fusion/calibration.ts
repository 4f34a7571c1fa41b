import { COVERAGE } from '../calibrate/fit.ts';
import { interpolate } from '../calibrate/radius.ts';
import { AREA_LEVELS } from '../places/area-levels.ts';

// The posterior is checked on held-out labels, and corrected in two ways. Its probability p for an area whose prior is π
// goes through a logistic map for each level,
//
//   logit p′ = f(logit p) + s · (logit π − logit p)
//
// where f is a line with two bends, and s takes back a share of what the evidence said. And the radius is its quantile at
// the probability that really held 68% of homes, which is found for bands of users from the sure to the unsure. Users
// who say where they live are a stratum of their own.

export interface Calibration {
  /** For each level of area, the coefficients of `curveFeatures`. */
  readonly areaCurves: readonly (readonly number[])[];
  /** As ascending knots: the logarithm of the model's own radius in km, and the probability to use there. */
  readonly logRadii: readonly number[];
  readonly coverages: readonly number[];
}

export const UNCALIBRATED: Calibration = { areaCurves: [], logRadii: [0], coverages: [COVERAGE] };
export const STRATA = ['inferred', 'reporting'] as const;
export type Stratum = (typeof STRATA)[number];

/** The map bends at even odds, and at these log odds. */
const UNLIKELY = -1.2;

/** s is this part of its coefficient, whose feature is then about as large as the others. */
export const SHRINK_UNIT = 0.25;

const logOddsOf = (probability: number): number => Math.log((probability + 0.002) / (1.002 - probability));

/** A constant, the model's log odds cut into three stretches, and the way back to the prior's. */
export function curveFeatures(probability: number, prior: number): number[] {
  const logOdds = logOddsOf(probability);
  const stretches = [Math.min(0, logOdds - UNLIKELY), Math.max(UNLIKELY, Math.min(0, logOdds)), Math.max(0, logOdds)];
  return [1, ...stretches, SHRINK_UNIT * (logOddsOf(prior) - logOdds)];
}

/**
 * Where each stratum's maps start, and what they are shrunk toward. The error model of self-reports was measured. But
 * friends and words repeat each other, so that their product says about half as much again as it should.
 */
export const USUAL_CURVES: Record<Stratum, readonly number[]> = {
  reporting: [0, 1, 1, 1, 0],
  inferred: [0, 1, 1, 0.65, 1.25],
};

/** For a stratum with too few users to check. */
export const UNCHECKED: Record<Stratum, Calibration> = {
  reporting: UNCALIBRATED,
  inferred: { ...UNCALIBRATED, areaCurves: AREA_LEVELS.map(() => USUAL_CURVES.inferred) },
};

/** Gives the calibrated probability of an area of some level. */
export type Calibrator = (level: number, probability: number, prior: number) => number;

const STEPS = 200;
const calibrators = new WeakMap<Calibration, Calibrator>();

/** The odds are a factor for the probability times one for the prior, each from a table by the square root. */
function tabulate({ areaCurves }: Calibration): Calibrator {
  if (areaCurves.length === 0) return (_, probability) => probability;
  const tableOf = (features: (value: number) => number[]): Float32Array[] =>
    areaCurves.map((curve) =>
      Float32Array.from({ length: STEPS + 1 }, (_, step) => {
        const own = features((step / STEPS) ** 2);
        return Math.exp(curve.reduce((sum, weight, at) => sum + weight * own[at], 0));
      }),
    );
  const ofProbability = tableOf((probability) => curveFeatures(probability, 0.5));
  const ofPrior = tableOf((prior) => curveFeatures(0.5, prior).with(0, 0));
  const stepOf = (value: number): number => (Math.sqrt(value) * STEPS + 0.5) | 0;
  return (level, probability, prior) => {
    const odds = ofProbability[level][stepOf(probability)] * ofPrior[level][stepOf(prior)];
    return odds / (1 + odds);
  };
}

export function calibratorOf(calibration: Calibration): Calibrator {
  if (!calibrators.has(calibration)) calibrators.set(calibration, tabulate(calibration));
  return calibrators.get(calibration) as Calibrator;
}

export const coverageAt = ({ logRadii, coverages }: Calibration, logRadius: number): number =>
  interpolate(logRadii, coverages, logRadius);
