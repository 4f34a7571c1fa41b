import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { quantile } from '../../stats/descriptive.ts';
import type { Accuracy, Interval, Intervals } from '../evaluation.ts';
import { ANTIPODES_KM, accuracyOf, type Errors, eachWithinKm } from './accuracy.ts';

const RESAMPLES = 400;
const MOST_DRAWN = 4000;

/**
 * 95% percentile intervals from resampling users. Past `MOST_DRAWN` users a resample holds only that many, and its
 * deviations shrink by √(drawn / users): the m-out-of-n bootstrap, whose cost does not grow with the data.
 */
export function bootstrap(errors: Errors, seed: number): Intervals {
  const whole = accuracyOf(errors);
  const drawn = Math.min(errors.length, MOST_DRAWN);
  const shrink = Math.sqrt(drawn / errors.length);
  const resample = new Float64Array(drawn);
  const resamples = Array.from({ length: RESAMPLES }, (_, index) => {
    const key = mixHashes(seed, index);
    for (let at = 0; at < drawn; at++)
      resample[at] = errors[Math.floor(hashFraction(mixHashes(key, at)) * errors.length)];
    return accuracyOf(resample);
  });

  function interval(figure: (accuracy: Accuracy) => number | null): Interval {
    const centre = figure(whole) ?? 0;
    const figures = Float64Array.from(resamples.flatMap((accuracy) => figure(accuracy) ?? [])).sort();
    if (figures.length === 0) return [0, ANTIPODES_KM];
    const end = (share: number): number => centre + (quantile(figures, share) - centre) * shrink;
    return [end(0.025), end(0.975)];
  }

  return {
    coverage: interval(({ coverage }) => coverage),
    median_km: whole.located > 0 ? interval(({ median_km }) => median_km) : null,
    mean_km: whole.located > 0 ? interval(({ mean_km }) => mean_km) : null,
    within_km: eachWithinKm((km) => interval(({ within_km }) => within_km[km])),
    auc: interval(({ auc }) => auc),
  };
}
