import { withRoom } from '../bytes/growing.ts';
import { unitVector } from '../geo/vectors.ts';
import type { Tokens } from './tokens.ts';

/** A site takes four numbers: the x, y and z of a unit vector, good to half a metre, and a count of posts. */
export const SITE = 4;

export interface SeedAuthor {
  readonly row: number;
  readonly lat: number;
  readonly lon: number;
  /** The held-out group, or -1. */
  readonly group: number;
}

/** Where each post was made, if `isPoint`. */
export interface PostPoints {
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly isPoint: Uint8Array;
}

/** The posts that the fit learns from. One user's successive posts at one place make one site. */
export interface TrainingPosts {
  /** -1 for a post that is left out. */
  readonly siteOfPost: Int32Array;
  readonly sites: Float32Array;
  /** Each site's user, and that user's held-out group. */
  readonly rows: Int32Array;
  readonly groups: Int8Array;
}

/** Takes the seeds' GPS posts that have words. A seed with no such post gives all their posts, placed at home. */
export function trainingPosts(
  { firstPost, firstToken }: Tokens,
  points: PostPoints,
  seeds: Iterable<SeedAuthor>,
): TrainingPosts {
  const siteOfPost = new Int32Array(firstToken.length - 1).fill(-1);
  let [sites, rows, groups] = [new Float32Array(0), new Int32Array(0), new Int8Array(0)];
  let count = 0;
  const hasWords = (post: number): boolean => firstToken[post + 1] > firstToken[post];
  for (const seed of seeds) {
    const [first, end] = [firstPost[seed.row], firstPost[seed.row + 1]];
    let hasGps = false;
    for (let post = first; post < end && !hasGps; post++) hasGps = points.isPoint[post] === 1 && hasWords(post);
    let [lastLat, lastLon] = [Number.NaN, Number.NaN];
    for (let post = first; post < end; post++) {
      if (!hasWords(post) || (hasGps && !points.isPoint[post])) continue;
      const lat = hasGps ? points.lat[post] : seed.lat;
      const lon = hasGps ? points.lon[post] : seed.lon;
      if (lat !== lastLat || lon !== lastLon) {
        [lastLat, lastLon] = [lat, lon];
        sites = withRoom(sites, (count + 1) * SITE);
        rows = withRoom(rows, count + 1);
        groups = withRoom(groups, count + 1);
        sites.set(unitVector(lat, lon), count * SITE);
        rows[count] = seed.row;
        groups[count++] = seed.group;
      }
      sites[(count - 1) * SITE + 3]++;
      siteOfPost[post] = count - 1;
    }
  }
  return {
    siteOfPost,
    sites: sites.subarray(0, count * SITE),
    rows: rows.subarray(0, count),
    groups: groups.subarray(0, count),
  };
}
