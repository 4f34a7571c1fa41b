import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { sphereKm } from '../../geo/distance.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree } from '../../places/area-tree.ts';
import { keyOfArea, keyOfPlace } from '../prior/sites.ts';
import { REPORT } from './report-kinds.ts';

/** A self-report before its place has a site. */
export interface FoundReport {
  readonly kind: number;
  readonly key: number;
  readonly strength: number;
  /** Reports of one factor repeat each other, so their odds add. Factors multiply. By default it is the kind's group. */
  readonly factor?: number;
}

/** Where one post was made. */
export interface PlacedPost {
  readonly lat: number;
  readonly lon: number;
  /** From the centre of its box to a corner; 0 for a point. */
  readonly reachKm: number;
  /** What its tag stands for, or -1. */
  readonly area: number;
  /** GPS, or a box no larger than a city. */
  readonly isPoint: boolean;
}

const MOST_POSTS = 48;
const [MOST_POINTS, MOST_TAGS] = [4, 6];
const SAME_TOWN_KM = 15;
/** A box no larger than this is a venue, and as good as a point. */
const VENUE_KM = 1;

/** Merges points into a few reports, each at its most central point. */
function mergePoints(points: readonly PlacedPost[], hash: number): FoundReport[] {
  const apartKm = (a: PlacedPost, b: PlacedPost): number => sphereKm(a.lat, a.lon, b.lat, b.lon);
  const reports: FoundReport[] = [];
  for (let left = points; left.length > 0 && reports.length < MOST_POINTS; ) {
    const support = left.map(
      (post, at) =>
        left.reduce((sum, other) => sum + Math.max(0, 1 - apartKm(post, other) / (2 * SAME_TOWN_KM)), 0) +
        1e-6 * hashFraction(mixHashes(hash, at)),
    );
    const central = left[support.indexOf(Math.max(...support))];
    const others = left.filter((post) => apartKm(post, central) > SAME_TOWN_KM);
    reports.push({ kind: REPORT.point, key: keyOfPost(central), strength: left.length - others.length });
    left = others;
  }
  return reports;
}

export const keyOfPost = ({ lat, lon, reachKm, area }: PlacedPost): number =>
  area >= 0 ? keyOfArea(area) : keyOfPlace(lat, lon, reachKm);

function mergeTags(tags: readonly PlacedPost[]): FoundReport[] {
  const byKey = new Map<number, FoundReport>();
  for (const tag of tags) {
    const key = keyOfPost(tag);
    const isTown = tag.area >= 0 ? loadAreaTree().levels[tag.area] === LEVEL.place : tag.isPoint;
    byKey.set(key, {
      kind: isTown ? REPORT.taggedTown : REPORT.taggedArea,
      key,
      strength: (byKey.get(key)?.strength ?? 0) + 1,
    });
  }
  return [...byKey.values()].sort((a, b) => b.strength - a.strength || a.key - b.key).slice(0, MOST_TAGS);
}

/** What a user's placed posts say, from an even sample of them. */
export function reportsOfPosts(posts: readonly PlacedPost[], hash: number): FoundReport[] {
  const count = Math.min(MOST_POSTS, posts.length);
  const sample = Array.from({ length: count }, (_, at) => posts[Math.floor((at * posts.length) / count)]);
  const isVenue = ({ reachKm, area }: PlacedPost): boolean => reachKm <= VENUE_KM && area < 0;
  return [...mergePoints(sample.filter(isVenue), hash), ...mergeTags(sample.filter((post) => !isVenue(post)))];
}
