import { lowerBound } from '../../../bytes/search.ts';
import { type RadiusModel, radiusKm } from '../../../calibrate/radius.ts';
import { roundingReachKm } from '../../../geo/round.ts';
import { ESTIMATES, loadCensus, loadSeeds } from '../../../run/load.ts';
import type { Estimates, Located, Seeds } from '../../../run/shards.ts';
import type { Run } from '../../../run/step.ts';
import { loadHomes } from '../../../run/visible.ts';
import { loadRadiusModel } from './model.ts';

/** Which radii are too narrow to claim, and which too wide to give an answer with. */
interface RadiusRules {
  readonly model: RadiusModel | undefined;
  readonly leastKm: number;
  readonly maxRadius: number | undefined;
}

const isTooWide = ({ maxRadius }: RadiusRules, radius: number): boolean =>
  maxRadius !== undefined && !(radius <= maxRadius);

function placeEstimates(located: Located, estimates: Estimates, seeds: Seeds, rules: RadiusRules): void {
  const { lat, lon, points, support, rounds } = located;
  for (let row = 0; row < points.length; row++) {
    const point = points[row];
    let radius = estimates.ownRadiusKm?.[row] ?? Number.NaN;
    if (point >= 0 && Number.isNaN(radius)) radius = radiusKm(rules.model, estimates.features, row);
    radius = Math.max(rules.leastKm, radius);
    if (point < 0 || isTooWide(rules, radius)) {
      points[row] = -1;
      support[row] = rounds[row] = 0;
      continue;
    }
    const extra = point - seeds.lat.length;
    lat[row] = extra < 0 ? seeds.lat[point] : estimates.extraLat[extra];
    lon[row] = extra < 0 ? seeds.lon[point] : estimates.extraLon[extra];
    located.radiusKm[row] = radius;
    if (extra >= 0) points[row] = -1;
  }
}

/** Each row's home or estimate, with its radius. Alias accounts have none yet. */
export async function loadOwnAnswers(run: Run, shard: number): Promise<Located> {
  const [estimates, homes, seeds, model, census] = await Promise.all([
    ESTIMATES.load(run, shard),
    loadHomes(run, shard),
    loadSeeds(run),
    loadRadiusModel(run),
    loadCensus(run),
  ]);
  const { decimals, maxRadius } = run.job.options;
  const rules = { model, leastKm: roundingReachKm(decimals), maxRadius };
  const { points, sources, support, rounds } = estimates;
  const lat = new Float64Array(points.length).fill(Number.NaN);
  const lon = lat.slice();
  const radii = new Float32Array(points.length).fill(Number.NaN);
  const located = { lat, lon, points, sources, radiusKm: radii, support, rounds };
  for (const row of homes.rows) points[row] = -1;
  placeEstimates(located, estimates, seeds, rules);

  // The seed table lists the visible homes of every shard in turn.
  const firstSeed = lowerBound(seeds.users, census.firstUser[shard]);
  homes.rows.forEach((row, home) => {
    if (isTooWide(rules, homes.radiusKm[home])) return;
    points[row] = seeds.points[firstSeed + home];
    lat[row] = homes.lat[home];
    lon[row] = homes.lon[home];
    sources[row] = homes.kinds[home];
    radii[row] = Math.max(rules.leastKm, homes.radiusKm[home]);
  });
  return located;
}
