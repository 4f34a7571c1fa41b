import {
  type Box,
  boxAround,
  CLAIM,
  CLAIM_KIND,
  CLAIM_KINDS,
  type Claim,
  type Inside,
  isWide,
  lookInside,
  mergePosts,
  placeKey,
} from '../../../fusion/evidence/self-reports.ts';
import { OUTCOMES, outcomeOf } from '../../../fusion/train/error-model.ts';
import { loadCensus, loadSeeds } from '../../../run/load.ts';
import { type PostPlaces, PROFILE_LEVELS, type ProfilePlaces, type Seeds, SOURCE } from '../../../run/shards.ts';
import type { Run } from '../../../run/step.ts';
import { loadPostPlaces, loadProfilePlaces } from '../../../run/visible.ts';

/** A shard's claims before their places have sites, and how its seeds' claims turned out. */
export interface FoundClaims {
  readonly firstClaim: Uint32Array;
  readonly claims: Float32Array;
  readonly placeKeys: Float64Array;
  readonly outcomes: Uint32Array;
}

const SAMPLED_HOMES = 2000;

function postClaims(places: PostPlaces | undefined, row: number): Claim[] {
  if (places === undefined) return [];
  const claims: Claim[] = [];
  for (let post = places.firstPost[row]; post < places.firstPost[row + 1]; post++) {
    if (Number.isNaN(places.lat[post])) continue;
    const [halfLat, halfLon] = [places.halfLat[post], places.halfLon[post]];
    const narrow = halfLat + halfLon === 0 ? CLAIM_KIND.point : CLAIM_KIND.smallBox;
    const kind = places.isPoint[post] ? narrow : CLAIM_KIND.wideBox;
    claims.push({ kind, posts: 1, lat: places.lat[post], lon: places.lon[post], halfLat, halfLon });
  }
  return claims;
}

function profileClaim({ lat, lon, radiusKm, levels }: ProfilePlaces, entry: number): Claim {
  const isArea = levels[entry] >= PROFILE_LEVELS.indexOf('region');
  const kind = isArea ? CLAIM_KIND.profileArea : CLAIM_KIND.profileTown;
  return { kind, posts: 1, ...boxAround(lat[entry], lon[entry], radiusKm[entry]) };
}

/** Many users name the same few states, so each box is looked into once. */
function boxViewer(seeds: Seeds): (box: Box) => Inside {
  const count = Math.min(SAMPLED_HOMES, seeds.points.length);
  const homes = Array.from({ length: count }, (_, i) => {
    const point = seeds.points[Math.floor((i * seeds.points.length) / count)];
    return { lat: seeds.lat[point], lon: seeds.lon[point] };
  });
  const known = new Map<string, Inside>();
  return (box) => {
    const name = `${box.lat} ${box.lon} ${box.halfLat} ${box.halfLon}`;
    if (!known.has(name)) known.set(name, lookInside(box, homes));
    return known.get(name) as Inside;
  };
}

/** A seed's claims only test how far claims can be trusted. A held-out seed keeps its profile, unless that gives its home away. */
export async function findClaims(
  run: Run,
  shard: number,
  seedOf: Int32Array,
  hashes: Int32Array,
): Promise<FoundClaims> {
  const [census, seeds] = await Promise.all([loadCensus(run), loadSeeds(run)]);
  const places = census.postsWithPlace > 0 ? await loadPostPlaces(run, shard) : undefined;
  const profiles = census.profiles > 0 ? await loadProfilePlaces(run, shard) : undefined;
  const firstClaim = new Uint32Array(places || profiles ? seedOf.length + 1 : 0);
  const outcomes = new Uint32Array(CLAIM_KINDS * OUTCOMES);
  const [values, placeKeys]: number[][] = [[], []];
  const view = boxViewer(seeds);

  const keep = (claim: Claim): void => {
    const { lat, lon, seedShare, spread } = isWide(claim.kind) ? view(claim) : { ...claim, seedShare: 0, spread: 0 };
    values.push(claim.kind, claim.posts, claim.lat, claim.lon, claim.halfLat, claim.halfLon, seedShare, spread);
    placeKeys.push(placeKey(lat, lon));
  };
  const test = (claim: Claim, seed: number): void => {
    outcomes[outcomeOf(claim, seeds.lat[seeds.points[seed]], seeds.lon[seeds.points[seed]])]++;
  };

  for (let row = 0, entry = 0; row < firstClaim.length - 1; row++) {
    const seed = seedOf[row];
    const posts = postClaims(places, row);
    if (seed < 0 && posts.length > 0) mergePosts(posts, hashes[row]).forEach(keep);
    else if (posts.length > 0) test(posts[(hashes[row] >>> 0) % posts.length], seed);
    if (profiles?.rows[entry] === row) {
      const claim = profileClaim(profiles, entry);
      if (seed < 0) keep(claim);
      else if (seeds.kinds[seed] !== SOURCE.profile) {
        test(claim, seed);
        if (seeds.heldOutGroups[seed] >= 0 && PROFILE_LEVELS[profiles.levels[entry]] !== 'point') keep(claim);
      }
      entry++;
    }
    firstClaim[row + 1] = values.length / CLAIM;
  }
  return { firstClaim, claims: Float32Array.from(values), placeKeys: Float64Array.from(placeKeys), outcomes };
}
