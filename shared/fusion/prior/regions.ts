import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { latLonOf } from '../../geo/vectors.ts';
import { areaAt, seatOf, WORLD } from '../../places/area-tree.ts';
import { commonest } from '../../places/shore.ts';
import { mean } from '../../stats/descriptive.ts';
import { nearestScale, SCALES } from './scales.ts';
import type { Site, Sites } from './sites.ts';
import { SITE, squaredKm, toSites } from './sites.ts';

/** A coarse map of where the labelled users live, by which words are weighed. */
export interface TextRegions {
  /** The mean of each region's homes, laid out like the sites. */
  readonly centres: Float32Array;
  /** The site that stands for each region. */
  readonly regionSites: Int32Array;
  /** For each region, how many of its homes are at each scale from that site. */
  readonly regionBandwidths: Float32Array;
  /** How many homes each centre is the mean of. */
  readonly regionSizes: Int32Array;
  /** The median distance between two homes. */
  readonly extentKm: number;
}

export const MOST_REGIONS = 256;
const REFINEMENTS = 4;
/** Stands in where too few homes are known to tell how far apart users live. */
export const TYPICAL_EXTENT_KM = 2000;
const FEWEST_FOR_EXTENT = 5;
const NEXT_TOWN_KM = 35;

export function nearestRegion(centres: Float32Array, sites: Float32Array, site: number): number {
  let nearest = 0;
  let least = Number.POSITIVE_INFINITY;
  for (let region = 0; region < centres.length / SITE; region++) {
    const squared = squaredKm(centres, region, sites, site);
    if (squared < least) {
      least = squared;
      nearest = region;
    }
  }
  return nearest;
}

/** As in k-means++, but by distance rather than its square, so that cities get centres before lone outliers do. */
function spreadCentres(sites: Float32Array, homes: Int32Array, count: number): Float32Array {
  const centres: number[] = [];
  const gapsKm = new Float64Array(homes.length).fill(1e5);
  for (let total = homes.length * 1e5; centres.length < count * SITE && total > 0; ) {
    let left = total * hashFraction(mixHashes(centres.length, count));
    let drawn = 0;
    while (drawn < homes.length - 1 && left >= gapsKm[drawn]) left -= gapsKm[drawn++];
    const chosen = homes[drawn];
    centres.push(...sites.subarray(chosen * SITE, (chosen + 1) * SITE));
    total = 0;
    for (let at = 0; at < homes.length; at++) {
      gapsKm[at] = Math.min(gapsKm[at], Math.sqrt(squaredKm(sites, homes[at], sites, chosen)));
      total += gapsKm[at];
    }
  }
  return Float32Array.from(centres);
}

function membersOf(centres: Float32Array, sites: Float32Array, homes: Int32Array): number[][] {
  const members = Array.from({ length: centres.length / SITE }, (): number[] => []);
  for (const home of homes) members[nearestRegion(centres, sites, home)].push(home);
  return members.filter((region) => region.length > 0);
}

export interface Clusters extends Omit<TextRegions, 'regionSites'> {
  readonly middles: readonly Site[];
}

/** With fewer homes in a town, naming it would point at them. */
const FEWEST_IN_TOWN = 5;

/** A region's centre, unless that lies between towns: then the town that has most of its homes. */
function middleOf({ siteAreas, siteRadiiKm }: Sites, homes: readonly number[], centre: Float32Array): Site {
  const areas = homes.map((home) => siteAreas[home]);
  const usual = commonest(areas) ?? WORLD;
  const point = latLonOf(centre[0], centre[1], centre[2]);
  const isBetween =
    usual !== WORLD &&
    areaAt(point.lat, point.lon) !== usual &&
    areas.filter((area) => area === usual).length >= FEWEST_IN_TOWN;
  const { lat, lon } = isBetween ? seatOf(usual) : point;
  return {
    lat,
    lon,
    area: areaAt(lat, lon),
    isArea: false,
    spread: 0,
    radiusKm: mean(homes.map((home) => siteRadiiKm[home])),
  };
}

/** Clusters a sample of the homes, given as sites in random order, into at most `count` regions. */
export function findRegions(table: Sites, homes: Int32Array, count: number): Clusters {
  const { sites, siteSpreads } = table;
  let centres = spreadCentres(sites, homes, count);
  let members: number[][] = [];
  for (let pass = 0; pass < REFINEMENTS; pass++) {
    members = membersOf(centres, sites, homes);
    centres = Float32Array.from({ length: members.length * SITE }, (_, at) =>
      mean(members[Math.floor(at / SITE)].map((home) => sites[home * SITE + (at % SITE)])),
    );
  }
  const middles = members.map((region, at) => middleOf(table, region, centres.subarray(at * SITE)));
  const middleSites = toSites(middles).sites;
  // A region of few homes is wider than they show, so each has one more, at the distance of a neighbouring town.
  const regionBandwidths = new Float32Array(members.length * SCALES).map((_, at) =>
    Number(at % SCALES === nearestScale(NEXT_TOWN_KM)),
  );
  members.forEach((region, at) => {
    for (const home of region)
      regionBandwidths[
        at * SCALES + nearestScale(Math.sqrt(squaredKm(sites, home, middleSites, at) + siteSpreads[home]))
      ]++;
  });
  const pairs = Float64Array.from(homes, (home, at) => squaredKm(sites, home, sites, homes[(at + 1) % homes.length]));
  return {
    centres,
    middles,
    regionSizes: Int32Array.from(members, (region) => region.length),
    regionBandwidths,
    extentKm:
      pairs.length < FEWEST_FOR_EXTENT ? TYPICAL_EXTENT_KM : Math.max(1, Math.sqrt(pairs.sort()[pairs.length >> 1])),
  };
}
