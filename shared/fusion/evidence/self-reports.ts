import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { EARTH_RADIUS_KM, RADIANS_PER_DEGREE, sphereKm } from '../../geo/distance.ts';

// A claim is a user's own word on where they are: a few points or boxes too few to make a home, or a profile.

export const CLAIM_KIND = { point: 0, smallBox: 1, wideBox: 2, profileTown: 3, profileArea: 4 } as const;
export const CLAIM_KINDS = 5;
export const isWide = (kind: number): boolean => kind === CLAIM_KIND.wideBox || kind === CLAIM_KIND.profileArea;
export const isProfile = (kind: number): boolean => kind >= CLAIM_KIND.profileTown;

export interface Box {
  readonly lat: number;
  readonly lon: number;
  /** In degrees; 0 for a point. */
  readonly halfLat: number;
  readonly halfLon: number;
}

export interface Claim extends Box {
  readonly kind: number;
  readonly posts: number;
}

/** A stored claim is a `Claim` and, for a wide one, an `Inside`. These are the positions of its values. */
export const FIELD = { kind: 0, posts: 1, lat: 2, lon: 3, halfLat: 4, halfLon: 5, seedShare: 6, spread: 7 } as const;
export const CLAIM = 8;

export const KM_A_DEGREE = EARTH_RADIUS_KM * RADIANS_PER_DEGREE;
const MOST_POSTS = 48;
const MOST_NARROW = 4;
const MOST_WIDE = 3;
export const MOST_CLAIMS = MOST_NARROW + MOST_WIDE + 1;
const SAME_TOWN_KM = 15;

export function contains(box: Box, lat: number, lon: number): boolean {
  const east = Math.abs(lon - box.lon);
  return Math.abs(lat - box.lat) <= box.halfLat && Math.min(east, 360 - east) <= box.halfLon;
}

export function boxAround(lat: number, lon: number, radiusKm: number): Box {
  const halfLat = radiusKm / KM_A_DEGREE;
  return { lat, lon, halfLat, halfLon: Math.min(180, halfLat / Math.cos(lat * RADIANS_PER_DEGREE)) };
}

function evenSample<T>(items: readonly T[], most: number): T[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]);
}

function gather(posts: readonly Claim[], most: number, hash: number): Claim[] {
  const apartKm = (a: Claim, b: Claim): number => sphereKm(a.lat, a.lon, b.lat, b.lon);
  const claims: Claim[] = [];
  for (let left = evenSample(posts, MOST_POSTS); left.length > 0 && claims.length < most; ) {
    const support = left.map(
      (post, at) =>
        left.reduce((sum, other) => sum + Math.max(0, 1 - apartKm(post, other) / (2 * SAME_TOWN_KM)), 0) +
        1e-6 * hashFraction(mixHashes(hash, at)),
    );
    const central = left[support.indexOf(Math.max(...support))];
    const others = left.filter((post) => apartKm(post, central) > SAME_TOWN_KM);
    claims.push({ ...central, posts: left.length - others.length });
    left = others;
  }
  return claims;
}

/** Merges a user's placed posts into a few claims, each at its most central post. */
export function mergePosts(posts: readonly Claim[], hash: number): Claim[] {
  const [narrow, wide] = [false, true].map((wanted) => posts.filter((post) => isWide(post.kind) === wanted));
  return [...gather(narrow, MOST_NARROW, hash), ...gather(wide, MOST_WIDE, hash)];
}

/** What the seeds say of a wide box: their share within it, the best guess in it, and their squared distance from that. */
export interface Inside {
  readonly lat: number;
  readonly lon: number;
  readonly seedShare: number;
  readonly spread: number;
}

/** With fewer seeds in a box, the best guess would be one person's home, and no better than the centre. */
const FEWEST_INSIDE = 5;

export function lookInside(box: Box, homes: readonly { readonly lat: number; readonly lon: number }[]): Inside {
  const inside = homes.filter(({ lat, lon }) => contains(box, lat, lon));
  const seedShare = (inside.length + 0.5) / (homes.length + 1);
  const halfKm = Math.max(box.halfLat, box.halfLon * Math.cos(box.lat * RADIANS_PER_DEGREE)) * KM_A_DEGREE;
  if (inside.length < FEWEST_INSIDE) return { lat: box.lat, lon: box.lon, seedShare, spread: 1 + halfKm ** 2 / 3 };
  const sample = evenSample(inside, MOST_POSTS);
  const meanLogs = sample.map(
    (home) =>
      sample.reduce(
        (sum, { lat, lon }) => sum + Math.log(sphereKm(home.lat, home.lon, lat, lon) + 1 + halfKm / 20),
        0,
      ) / sample.length,
  );
  const least = Math.min(...meanLogs);
  return { ...sample[meanLogs.indexOf(least)], seedShare, spread: Math.exp(2 * least) };
}

const STEPS_A_DEGREE = 10_000;
const KEYS_A_PARALLEL = 361 * STEPS_A_DEGREE;

/** Claims within about ten metres share a key, and so a site. */
export function placeKey(lat: number, lon: number): number {
  return Math.round((lat + 90) * STEPS_A_DEGREE) * KEYS_A_PARALLEL + Math.round((lon + 180) * STEPS_A_DEGREE);
}
export const latOfKey = (key: number): number => Math.floor(key / KEYS_A_PARALLEL) / STEPS_A_DEGREE - 90;
export const lonOfKey = (key: number): number => (key % KEYS_A_PARALLEL) / STEPS_A_DEGREE - 180;
