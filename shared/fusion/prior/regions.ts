import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { mean } from '../../evaluate/statistics.ts';
import { SITE, squaredKm } from './sites.ts';

/** A coarse map of where seeds live. Words are weighed by region, and the regions' sizes are the prior. */
export interface Regions {
  /** The mean of each region's homes, laid out like the sites. */
  readonly centres: Float32Array;
  /** The home nearest to each centre. */
  readonly regionSites: Int32Array;
  /** How many homes each centre is the mean of. */
  readonly regionSizes: Int32Array;
  /** The typical squared distance of a region's homes from its centre. */
  readonly regionSpreads: Float32Array;
  /** The median distance between two seeds. */
  readonly extentKm: number;
}

export const MOST_REGIONS = 256;
const REFINEMENTS = 4;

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

/** Clusters a sample of the seeds' homes, given as sites in random order, into at most `count` regions. */
export function findRegions(sites: Float32Array, homes: Int32Array, count: number): Regions {
  let centres = spreadCentres(sites, homes, count);
  let members: number[][] = [];
  for (let pass = 0; pass < REFINEMENTS; pass++) {
    members = membersOf(centres, sites, homes);
    centres = Float32Array.from({ length: members.length * SITE }, (_, at) =>
      mean(members[Math.floor(at / SITE)].map((home) => sites[home * SITE + (at % SITE)])),
    );
  }
  const gaps = members.map((region, at) => region.map((home) => squaredKm(sites, home, centres, at)));
  const pairs = Float64Array.from(homes, (home, at) => squaredKm(sites, home, sites, homes[(at + 1) % homes.length]));
  return {
    centres,
    regionSites: Int32Array.from(members, (region, at) => region[gaps[at].indexOf(Math.min(...gaps[at]))]),
    regionSizes: Int32Array.from(members, (region) => region.length),
    regionSpreads: Float32Array.from(gaps, (squares) =>
      Math.exp(mean(squares.map((squared) => Math.log(squared + 1)))),
    ),
    extentKm: Math.max(1, Math.sqrt(pairs.sort()[pairs.length >> 1] ?? 0)),
  };
}
