import { geodesicKm, sphereKm } from '../geo/distance.ts';
import { medianOfPoints } from '../geo/median.ts';
import { HOME_KINDS } from '../input/records.ts';
import { DAY_MS } from '../input/values/time.ts';
import { sumOf } from '../stats/sums.ts';
import { type OwnPost, POST } from './own-post.ts';

const HOME_KM = 15;
/** From the centre of a box to its corner. Houston's is about 51 km, and that of Rhode Island about 58. */
const CITY_BOX_KM = 55;
/** A box is about as large as a disc that reaches this share of the way to its corner. */
export const DISC_REACH = 0.8;
/** Profiles are often out of date, or name the nearest city: about 68% of the towns in them are this near where their user posts. */
export const PROFILE_RADIUS_KM = 50;
/** Fusion takes a home from posts on this many days, or on as many as `--min-gps-posts` if that is fewer. */
const HOME_DAYS = 3;

export interface Point {
  readonly lat: number;
  readonly lon: number;
}

export interface Home extends Point {
  readonly kind: 'given' | 'gps' | 'box' | 'profile';
  readonly radiusKm: number;
  /** Whether it rests on the posts of a brief stay, so that fusion takes those as evidence and not as a home. */
  readonly isBrief?: boolean;
}

export interface HomeRules {
  readonly minGpsPosts: number;
  readonly minHomeDays: number;
}

/** From the centre of a post's box to its farther corners. */
export function boxReachKm({
  lat,
  lon,
  halfLat,
  halfLon,
}: Pick<OwnPost, 'lat' | 'lon' | 'halfLat' | 'halfLon'>): number {
  return sphereKm(lat, lon, lat < 0 ? lat + halfLat : lat - halfLat, lon + halfLon);
}

/** GPS, or the centre of a box no larger than a city. */
export function countsAsPoint(post: OwnPost): boolean {
  return (post.flags & POST.gps) !== 0 || ((post.flags & POST.box) !== 0 && boxReachKm(post) <= CITY_BOX_KM);
}

function medianOf<T extends Point>(points: readonly T[], tieHash: number): T {
  const [lat, lon] = [Float64Array.from(points, (point) => point.lat), Float64Array.from(points, (point) => point.lon)];
  return points[medianOfPoints(lat, lon, tieHash)];
}

/** The sphere is within 0.6% of the ellipsoid, so the library is asked only about points near the limit. */
function kmFromHome(home: Point, point: Point): number {
  const km = sphereKm(home.lat, home.lon, point.lat, point.lon);
  return Math.abs(km - HOME_KM) > 0.01 * HOME_KM ? km : geodesicKm(home.lat, home.lon, point.lat, point.lon);
}

/** NaN for a post without a time. Days begin at the sun's midnight: by UTC, one American afternoon would be two days. */
export const dayOf = ({ timeMs, lon }: OwnPost): number => Math.floor(timeMs / DAY_MS + lon / 360);

/** The distinct days of the posts that have a time, and the posts that have none. */
function countDays(posts: readonly OwnPost[]): [dated: number, undated: number] {
  const dated = posts.filter(({ timeMs }) => !Number.isNaN(timeMs));
  return [new Set(dated.map(dayOf)).size, posts.length - dated.length];
}

/** A post without a time is a day of its own. */
const daysOf = (posts: readonly OwnPost[]): number => sumOf(countDays(posts), (days) => days);

function homeAmong(points: readonly OwnPost[], rules: HomeRules, tieHash: number): Home | undefined {
  if (points.length < rules.minGpsPosts) return undefined;
  const median = medianOf(points, tieHash);
  const distancesKm = points.map((point) => kmFromHome(median, point));
  const near = points.filter((_, i) => distancesKm[i] <= HOME_KM);
  if (near.length < rules.minGpsPosts || Math.max(1, countDays(near)[0]) < rules.minHomeDays) return undefined;
  const away = points.filter((_, i) => distancesKm[i] > HOME_KM);
  const elsewhere = away.length > 0 ? medianOf(away, tieHash) : median;
  const rivalDays = daysOf(away.filter((point) => kmFromHome(elsewhere, point) <= HOME_KM));
  const isBrief = daysOf(near) < Math.max(rivalDays, Math.min(HOME_DAYS, rules.minGpsPosts));
  const spreadKm = distancesKm.sort((a, b) => a - b)[Math.ceil(0.68 * near.length) - 1];
  const isGps = (median.flags & POST.gps) !== 0;
  const radiusKm = Math.max(spreadKm, isGps ? 0 : boxReachKm(median));
  return { lat: median.lat, lon: median.lon, kind: isGps ? 'gps' : 'box', radiusKm, isBrief };
}

/**
 * Jurgens' home: the geometric median of a user's points, if enough of them lie within 15 km of it. Box centres are
 * counted only where real points alone make no home.
 */
export function homeFromPosts(posts: readonly OwnPost[], rules: HomeRules, tieHash: number): Home | undefined {
  if (posts.length < rules.minGpsPosts) return undefined;
  const points = posts.filter(countsAsPoint);
  const gps = points.filter((post) => post.flags & POST.gps);
  return homeAmong(gps, rules, tieHash) ?? (points.length > gps.length ? homeAmong(points, rules, tieHash) : undefined);
}

/**
 * The home of a user whom the seeds list, perhaps more than once: the median of the distinct homes of the best kind, as
 * loose as they differ.
 */
export function settleGivenHomes(listed: readonly Home[], tieHash: number): Home {
  if (listed.length === 1) return listed[0];
  const kind = HOME_KINDS.find((best) => listed.some((home) => home.kind === best));
  const sorted = listed
    .filter((home) => home.kind === kind)
    .sort((a, b) => a.lat - b.lat || a.lon - b.lon || a.radiusKm - b.radiusKm);
  const distinct = sorted.filter((point, i) => point.lat !== sorted[i - 1]?.lat || point.lon !== sorted[i - 1].lon);
  const median = medianOf(distinct, tieHash);
  const distancesKm = distinct.map(({ lat, lon }) => sphereKm(median.lat, median.lon, lat, lon)).sort((a, b) => a - b);
  return { ...median, radiusKm: Math.max(median.radiusKm, distancesKm[Math.ceil(0.68 * distinct.length) - 1]) };
}
