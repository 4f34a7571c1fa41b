import { merged } from '../../bytes/merged.ts';
import { lowerBound } from '../../bytes/search.ts';
import { radiusKm } from '../../calibrate/radius.ts';
import { RADIUS_MODEL } from '../../calibrate/steps/calibrate.ts';
import { roundingReachKm } from '../../geo/round.ts';
import { ESTIMATES, loadCensus, loadSeeds, VERDICTS } from '../../run/load.ts';
import type { Options } from '../../run/options.ts';
import type { Estimates, Located, Seeds, Verdicts } from '../../run/shards.ts';
import { BY_POINT, emptyVerdicts } from '../../run/shards.ts';
import type { Run } from '../../run/step.ts';
import { loadHomes } from '../../run/visible.ts';

/** The papers' methods' radii. None is smaller than that of the home on which it rests, or for a mean of homes, than their median's. */
async function calibratedVerdicts(run: Run, { points, features }: Estimates, seeds: Seeds): Promise<Verdicts> {
  const [verdicts, { model, typicalHomeKm }] = [emptyVerdicts(points.length), await RADIUS_MODEL.recall(run)];
  for (let row = 0; row < points.length; row++) {
    if (points[row] < 0) continue;
    const restsOnKm = points[row] < seeds.lat.length ? seeds.radiusKm[points[row]] : typicalHomeKm;
    verdicts.radiusKm[row] = Math.max(restsOnKm, radiusKm(model, features, row));
  }
  return verdicts;
}

function placeEstimates({ lat, lon, points }: Located, { extraLat, extraLon }: Estimates, seeds: Seeds): void {
  for (let row = 0; row < points.length; row++) {
    const extra = points[row] - seeds.lat.length;
    if (points[row] < 0) continue;
    lat[row] = extra < 0 ? seeds.lat[points[row]] : extraLat[extra];
    lon[row] = extra < 0 ? seeds.lon[points[row]] : extraLon[extra];
    if (extra >= 0) points[row] = -1;
  }
}

/** No radius is smaller than rounding's, and a user whose radius is too wide, or unknown, under `--max-radius` is not located. */
function limitRadii(located: Located, { decimals, maxRadius }: Options): void {
  const { lat, lon, radiusKm: radii } = located;
  const leastKm = roundingReachKm(decimals);
  for (let row = 0; row < lat.length; row++) {
    if (!Number.isNaN(lat[row]) && (maxRadius === undefined || radii[row] <= maxRadius)) {
      radii[row] = Math.max(leastKm, radii[row]);
      continue;
    }
    lat[row] = lon[row] = radii[row] = Number.NaN;
    located.points[row] = located.places[row] = located.zones[row] = located.areas[row] = -1;
    located.support[row] = located.rounds[row] = located.percents[row] = 0;
  }
}

/** Each row's home or estimate, with its radius. Alias accounts have none yet. */
export async function loadOwnAnswers(run: Run, shard: number): Promise<Located> {
  const [estimates, homes, seeds, census] = await Promise.all([
    ESTIMATES.load(run, shard),
    loadHomes(run, shard),
    loadSeeds(run),
    loadCensus(run),
  ]);
  const verdicts = await (run.trial.method === 'fusion'
    ? VERDICTS.load(run, shard)
    : calibratedVerdicts(run, estimates, seeds));
  const { points, sources, support, rounds } = estimates;
  const lat = new Float64Array(points.length).fill(Number.NaN);
  const located: Located = merged(verdicts, { lat, lon: lat.slice(), points, sources, support, rounds });
  // The seed table lists the visible homes of every shard in turn.
  const firstSeed = lowerBound(seeds.users, census.firstUser[shard]);
  homes.rows.forEach((row, home) => {
    if (located.zones[row] === BY_POINT) points[row] = seeds.points[firstSeed + home];
    sources[row] = homes.kinds[home];
    support[row] = rounds[row] = 0;
    located.radiusKm[row] = homes.radiusKm[home];
  });
  placeEstimates(located, estimates, seeds);
  limitRadii(located, run.job.options);
  return located;
}
