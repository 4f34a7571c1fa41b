import { lowerBound } from '../../bytes/search.ts';
import { mean, quantile } from '../../stats/descriptive.ts';
import { type Accuracy, WITHIN_KM, type WithinKm } from '../evaluation.ts';

/** Each user's error in km; Infinity for one who is not located, so that they sort last and are within nothing. */
export type Errors = Float64Array;

export const ANTIPODES_KM = 20_004;

/** Ten points a decade, from 100 m to the antipodes. */
export const CURVE_KM: readonly number[] = [
  ...Array.from({ length: 53 }, (_, step) => Number((10 ** (step / 10 - 1)).toPrecision(3))),
  ANTIPODES_KM,
];

function shareWithin(sorted: Errors, km: number): number {
  return lowerBound(sorted, km * (1 + Number.EPSILON)) / sorted.length;
}

export function eachWithinKm<Value>(value: (km: (typeof WITHIN_KM)[number]) => Value): WithinKm<Value> {
  return Object.fromEntries(WITHIN_KM.map((km) => [km, value(km)])) as WithinKm<Value>;
}

export function curveOf(errors: Errors): number[] {
  const sorted = errors.toSorted();
  return CURVE_KM.map((km) => shareWithin(sorted, km));
}

/** Needs at least one user. */
export function accuracyOf(errors: Errors): Accuracy {
  const sorted = errors.toSorted();
  const located = sorted.subarray(0, lowerBound(sorted, Number.POSITIVE_INFINITY));
  // Each user adds the length of the log axis over which they count as within, so the area needs no sampled curve.
  let area = 0;
  for (const km of located) area += 1 - Math.log(Math.max(km, 1)) / Math.log(ANTIPODES_KM);
  return {
    users: sorted.length,
    located: located.length,
    coverage: located.length / sorted.length,
    median_km: located.length > 0 ? quantile(located, 0.5) : null,
    mean_km: located.length > 0 ? mean(located) : null,
    within_km: eachWithinKm((km) => shareWithin(sorted, Number(km))),
    auc: area / sorted.length,
  };
}

/** Describes distances that are not errors, such as those to a nearest neighbour. Needs at least one. */
export function describeDistances(km: Float64Array): {
  median_km: number;
  within_km: WithinKm<number>;
  curve: number[];
} {
  return { median_km: quantile(km.toSorted(), 0.5), within_km: accuracyOf(km).within_km, curve: curveOf(km) };
}
