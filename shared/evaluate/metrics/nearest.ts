import { positionOf } from '../../bytes/columns.ts';
import { sphereKm } from '../../geo/distance.ts';
import type { Adjacency } from '../../graph/adjacency.ts';

interface SeedHomes {
  /** Ascending. */
  readonly users: Int32Array;
  /** Each user's position in `lat` and `lon`. */
  readonly points: Int32Array;
  readonly lat: Float64Array;
  readonly lon: Float64Array;
}

/** Of the homes of a row's neighbours, the one nearest to a place; -1 if no neighbour is a seed. */
export function nearestSeed(ties: Adjacency, row: number, seeds: SeedHomes, lat: number, lon: number): number {
  let [nearest, leastKm] = [-1, Number.POSITIVE_INFINITY];
  for (let tie = ties.offsets[row]; tie < ties.offsets[row + 1]; tie++) {
    const seed = positionOf(seeds.users, ties.neighbours[tie]);
    if (seed < 0) continue;
    const point = seeds.points[seed];
    const km = sphereKm(lat, lon, seeds.lat[point], seeds.lon[point]);
    if (km < leastKm) [nearest, leastKm] = [point, km];
  }
  return nearest;
}
