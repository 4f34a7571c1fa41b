import type { Regions } from './regions.ts';
import type { SeedDensity } from './seed-density.ts';
import { CELL_OF, SITE } from './sites.ts';

/** The places of a run. */
export interface Places extends Regions {
  /** The seeds' distinct homes first, in their own order, then the places that users claim. */
  readonly sites: Float32Array;
  readonly cellRegions: Uint8Array;
}

/** The places, and how the seeds that may be seen lie among them. */
export interface SpatialPrior extends Places, SeedDensity {
  /** Each region's share of those seeds. */
  readonly regionShares: Float64Array;
}

export function regionOf({ sites, cellRegions }: Places, site: number): number {
  return cellRegions[sites[site * SITE + CELL_OF] | 0];
}

export function shareRegions(places: Places, homes: Int32Array): Float64Array {
  const counts = new Float64Array(places.regionSites.length).fill(0.01);
  for (const home of homes) counts[regionOf(places, home)]++;
  return counts.map((count) => count / (homes.length + 0.01 * counts.length));
}
