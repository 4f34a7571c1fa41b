import { pick, positionOf } from '../bytes/columns.ts';
import { sphereKm } from '../geo/distance.ts';
import type { Adjacency } from '../graph/adjacency.ts';
import { paperTies } from '../graph/paper-ties.ts';
import { visitTriangles } from '../graph/steps/triangles.ts';
import { GRAPH, loadCensus } from '../run/load.ts';
import type { Run } from '../run/step.ts';
import { median, spearman } from '../stats/descriptive.ts';
import type { NearestNeighbourAnalysis, TriangleAnalysis } from './evaluation.ts';
import type { KnownHomes } from './known-homes.ts';
import { describeDistances } from './metrics/accuracy.ts';
import { byBand, MIN_GROUP, membersOf } from './metrics/breakdown.ts';
import { errorKm } from './metrics/error.ts';
import { nearestSeed } from './metrics/nearest.ts';
import { eachInShard } from './subjects.ts';

// Jurgens' two measurements of how local a network is. They describe the data, so they see every true home.

async function eachHome(
  run: Run,
  users: Int32Array,
  visit: (home: number, ties: Adjacency, row: number) => void,
): Promise<void> {
  const census = await loadCensus(run);
  for (let shard = 0; shard < census.shards; shard++) {
    const ties = paperTies(await GRAPH.load(run, shard), run.job.options.mentions);
    eachInShard(users, census, shard, (home, row) => visit(home, ties, row));
  }
}

export async function analyseNearestNeighbours(
  run: Run,
  homes: KnownHomes,
): Promise<NearestNeighbourAnalysis | undefined> {
  const { lat, lon } = homes;
  const seeds = { ...homes, points: homes.users.map((_, home) => home) };
  const distances = new Float64Array(homes.users.length);
  let users = 0;
  await eachHome(run, homes.users, (home, ties, row) => {
    const nearest = nearestSeed(ties, row, seeds, lat[home], lon[home]);
    if (nearest >= 0) distances[users++] = errorKm(lat[home], lon[home], lat[nearest], lon[nearest]);
  });
  return users < MIN_GROUP ? undefined : { users, ...describeDistances(distances.subarray(0, users)) };
}

/** A triangle's length is the sum of its three sides. Needs `TRIANGLE_STAGES`. */
export async function analyseTriangles(
  run: Run,
  { users, lat, lon }: KnownHomes,
): Promise<TriangleAnalysis | undefined> {
  const { shards } = await loadCensus(run);
  const [summedMetres, triangles] = [new Float64Array(users.length), new Float64Array(users.length)];
  const side = (from: number, to: number): number => sphereKm(lat[from], lon[from], lat[to], lon[to]);
  for (let shard = 0; shard < shards; shard++) {
    await visitTriangles(run, shard, (first, second, third) => {
      const corners = [positionOf(users, first), positionOf(users, second), positionOf(users, third)];
      const [a, b, c] = corners;
      if (a < 0 || b < 0 || c < 0) return;
      // Whole metres add up to the same sum in any order.
      const metres = Math.round(1000 * (side(a, b) + side(b, c) + side(a, c)));
      for (const home of corners) {
        summedMetres[home] += metres;
        triangles[home]++;
      }
    });
  }
  const inTriangle = Int32Array.from(users.keys()).filter((home) => triangles[home] > 0);
  if (inTriangle.length < MIN_GROUP) return undefined;
  const degrees = new Int32Array(users.length);
  await eachHome(run, users, (home, { offsets }, row) => {
    degrees[home] = offsets[row + 1] - offsets[row];
  });
  const neighbours = pick(degrees, inTriangle);
  const meanKm = Float64Array.from(inTriangle, (home) => summedMetres[home] / triangles[home] / 1000);
  return {
    users: inTriangle.length,
    spearman: spearman(neighbours, meanKm),
    by_neighbours: membersOf(byBand(neighbours)).map(([group, members]) => ({
      group,
      users: members.length,
      median_km: median(pick(meanKm, members)),
    })),
  };
}
