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
  /** NaN if the post has no time. */
  readonly day: number;
}

const MOST_POSTS = 48;
const [MOST_POINTS, MOST_TAGS] = [4, 6];
const SAME_TOWN_KM = 15;
/** A box no larger than this is a venue, and as good as a point. */
const VENUE_KM = 1;
const isVenue = ({ reachKm, area }: PlacedPost): boolean => reachKm <= VENUE_KM && area < 0;

/** The posts of one day in one place are one observation. A post without a time is one of its own. */
const countDays = (posts: readonly PlacedPost[]): number => new Set(posts.map(({ day }, at) => day || -1 - at)).size;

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
    const near = left.filter((post) => apartKm(post, central) <= SAME_TOWN_KM);
    reports.push({ kind: REPORT.point, key: keyOfPost(central), strength: countDays(near) });
    left = left.filter((post) => !near.includes(post));
  }
  return reports;
}

export const keyOfPost = ({ lat, lon, reachKm, area }: PlacedPost, leastKm = 0): number =>
  area >= 0 ? keyOfArea(area) : keyOfPlace(lat, lon, Math.max(reachKm, leastKm));

/** One who tags a district may live anywhere in the city around it, so a tag's box counts as no smaller than this. */
const LEAST_TAG_KM = 7;
const keyOfTag = (tag: PlacedPost): number => keyOfPost(tag, LEAST_TAG_KM);

function kindOfTag({ area, isPoint }: PlacedPost): number {
  const isTown = area >= 0 ? loadAreaTree().levels[area] === LEVEL.place : isPoint;
  return isTown ? REPORT.taggedTown : REPORT.taggedArea;
}

function mergeTags(tags: readonly PlacedPost[]): FoundReport[] {
  const byKey = new Map<number, PlacedPost[]>();
  for (const tag of tags) if (!byKey.get(keyOfTag(tag))?.push(tag)) byKey.set(keyOfTag(tag), [tag]);
  const reports = [...byKey].map(([key, own]) => ({ kind: kindOfTag(own[0]), key, strength: countDays(own) }));
  return reports.sort((a, b) => b.strength - a.strength || a.key - b.key).slice(0, MOST_TAGS);
}

/** The first post of each day within about 10 km, so that a burst cannot crowd other days out of a sample. */
function withoutBursts(posts: readonly PlacedPost[]): PlacedPost[] {
  const seen = new Set<string>();
  return posts.filter(
    ({ day, lat, lon }, at) => seen.size < seen.add(`${day || -1 - at} ${lat.toFixed(1)} ${lon.toFixed(1)}`).size,
  );
}

/** What a user's placed posts say, from an even sample of them. */
export function reportsOfPosts(all: readonly PlacedPost[], hash: number): FoundReport[] {
  if (all.length === 0) return [];
  // Most users have one.
  if (all.length === 1 && isVenue(all[0])) return [{ kind: REPORT.point, key: keyOfPost(all[0]), strength: 1 }];
  if (all.length === 1) return [{ kind: kindOfTag(all[0]), key: keyOfTag(all[0]), strength: 1 }];
  const posts = all.length > MOST_POSTS ? withoutBursts(all) : all;
  const count = Math.min(MOST_POSTS, posts.length);
  const sample = posts.slice(0, count).map((_, at) => posts[Math.floor((at * posts.length) / count)]);
  return [...mergePoints(sample.filter(isVenue), hash), ...mergeTags(sample.filter((post) => !isVenue(post)))];
}
