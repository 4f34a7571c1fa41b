import { countingNumbers } from '../../bytes/order.ts';
import type { AreaShapes } from './area-shapes.ts';
import type { TextRegions } from './regions.ts';
import { nearestRegion, TYPICAL_EXTENT_KM } from './regions.ts';
import type { SeedDensity } from './seed-density.ts';
import { cellOf, type Sites, setCell } from './sites.ts';

/** The places of a run. */
export interface Places extends Sites, TextRegions {
  readonly cellRegions: Uint8Array;
}

/** How the labelled users that a fold may see lie among those places. */
export interface LabelSpread extends SeedDensity {
  /** Their share of all users. */
  readonly labelledShare: number;
  /** Each text region's share of them. */
  readonly regionShares: Float64Array;
  /** The prior's mass in first-level regions that have none of them, of which the text model knows nothing. */
  readonly unlabelledShare: number;
}

/** All that is known of where users live before looking at any one of them. */
export interface SpatialPrior extends Places, LabelSpread {
  readonly areas: AreaShapes;
}

export function regionOf({ sites, cellRegions }: Places, site: number): number {
  return cellRegions[cellOf(sites, site)];
}

export function shareRegions(places: Places, homes: Int32Array): Float64Array {
  const counts = new Float64Array(places.regionSites.length).fill(0.01);
  for (const home of homes) counts[regionOf(places, home)]++;
  return counts.map((count) => count / (homes.length + 0.01 * counts.length));
}

/** A prior in which each site is a cell of its own. Without text regions and a density, it serves for self-reports alone. */
export function plainPrior(
  table: Sites,
  areas: AreaShapes,
  regions: Partial<TextRegions & LabelSpread> = {},
): SpatialPrior {
  const { sites } = table;
  const all = countingNumbers(table.siteAreas.length);
  for (const site of all) setCell(sites, site, site);
  const { centres = new Float32Array(0) } = regions;
  return {
    ...{
      centres,
      regionSites: new Int32Array(0),
      regionBandwidths: new Float32Array(0),
      regionSizes: new Int32Array(0),
    },
    ...{ extentKm: TYPICAL_EXTENT_KM, regionShares: new Float64Array(0), labelledShare: 1, unlabelledShare: 1 },
    ...{ seeds: 0, masses: new Float32Array(0), logDensities: new Float32Array(0), rings: new Float32Array(0) },
    ...regions,
    ...table,
    cellRegions: Uint8Array.from(all, (site) => nearestRegion(centres, sites, site)),
    areas,
  };
}
