import { lowerBound } from '../../../bytes/search.ts';
import { FEWEST_TO_CALIBRATE, fitRadiusModel } from '../../../calibrate/fit.ts';
import { UserError } from '../../../errors.ts';
import { sphereKm } from '../../../geo/distance.ts';
import { loadCensus, loadSeeds, PREDICTIONS } from '../../../run/load.ts';
import type { StepWork } from '../../../run/step.ts';
import { RADIUS_MODEL } from './model.ts';

/** Learns the radius from how far the method put the held-out seeds from their homes. */
export const calibrate: StepWork = async (run) => {
  const [census, seeds] = await Promise.all([loadCensus(run), loadSeeds(run)]);
  const shards = await PREDICTIONS.loadAll(run, census.shards);
  const errorsKm = shards.flatMap(({ users, lat, lon }) =>
    Array.from(users, (user, tested) => {
      const home = seeds.points[lowerBound(seeds.users, user)];
      return sphereKm(lat[tested], lon[tested], seeds.lat[home], seeds.lon[home]);
    }),
  );
  const model = fitRadiusModel({
    errorsKm: Float64Array.from(errorsKm),
    features: Float32Array.from(shards.flatMap(({ features }) => [...features])),
    featureCount: Math.max(...shards.map(({ featureCount }) => featureCount)),
  });
  if (model === undefined && run.job.options.maxRadius !== undefined) {
    throw new UserError(
      `--max-radius needs a calibrated radius, but ${run.trial.method} could be tested on only ${errorsKm.length} ` +
        `seeds, expected at least ${FEWEST_TO_CALIBRATE}: give more seeds, or leave the option out.`,
    );
  }
  await RADIUS_MODEL.save(run, { model });
  return { heldOut: errorsKm.length, calibrated: Number(model !== undefined) };
};
