import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { lowerBound } from '../../bytes/search.ts';
import { UserError } from '../../errors.ts';
import { sphereKm } from '../../geo/distance.ts';
import { DISC_REACH } from '../../ingest/homes.ts';
import { loadCensus, loadSeeds, PREDICTIONS } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import { SOURCE } from '../../run/shards.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { median } from '../../stats/descriptive.ts';
import { FEWEST_TO_CALIBRATE, fitRadiusModel } from '../fit.ts';
import type { RadiusModel } from '../radius.ts';

/** There is no model where the trial had too few seeds to measure its errors. */
export const RADIUS_MODEL = workingObject<{ model?: RadiusModel; typicalHomeKm: number }>('trial', 'radius-model');

const SAMPLED_HOMES = 100_000;

/** How far off an answer is from a home drawn, by hash, from all that is known of it. */
function errorKm(fromCentreKm: number, homeRadiusKm: number, hash: number): number {
  const offsetKm = DISC_REACH * homeRadiusKm * Math.sqrt(hashFraction(hash));
  const angle = Math.PI * hashFraction(mixHashes(hash, 1));
  return Math.hypot(fromCentreKm + offsetKm * Math.cos(angle), offsetKm * Math.sin(angle));
}

export function refuseMaxRadius({ job, trial }: Run, tested: number): void {
  if (job.options.maxRadius === undefined) return;
  throw new UserError(
    `--max-radius needs a calibrated radius, but ${trial.method} could be tested on only ${tested} ` +
      `seeds, expected at least ${FEWEST_TO_CALIBRATE}: give more seeds, or leave the option out.`,
  );
}

/** Learns the radius from how far the method put the held-out seeds from their homes. */
export const calibrate: StepWork = async (run) => {
  const [census, seeds] = await Promise.all([loadCensus(run), loadSeeds(run)]);
  const shards = await PREDICTIONS.loadAll(run, census.shards);
  const errorsKm = shards.flatMap(({ users, lat, lon }) =>
    Array.from(users, (user, at) => {
      const seed = lowerBound(seeds.users, user);
      const home = seeds.points[seed];
      const km = sphereKm(lat[at], lon[at], seeds.lat[home], seeds.lon[home]);
      return seeds.kinds[seed] === SOURCE.box ? errorKm(km, seeds.radiusKm[home], mixHashes(user, 0)) : km;
    }),
  );
  const model = fitRadiusModel({
    errorsKm: Float64Array.from(errorsKm),
    features: Float32Array.from(shards.flatMap(({ features }) => [...features])),
    featureCount: Math.max(...shards.map(({ featureCount }) => featureCount)),
  });
  if (model === undefined) refuseMaxRadius(run, errorsKm.length);
  const sample = seeds.points.subarray(0, SAMPLED_HOMES);
  await RADIUS_MODEL.save(run, {
    model,
    typicalHomeKm: median(Float64Array.from(sample, (home) => seeds.radiusKm[home])),
  });
  return { checkedOnSeeds: errorsKm.length, calibrated: Number(model !== undefined) };
};
