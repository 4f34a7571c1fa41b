import { sphereKm } from '../../geo/distance.ts';
import { latLonOf } from '../../geo/vectors.ts';
import { type Evidence, entriesOf } from '../evidence/evidence.ts';
import {
  CLAIM,
  CLAIM_KINDS,
  type Claim,
  contains,
  FIELD,
  isProfile,
  isWide,
  KM_A_DEGREE,
  MOST_CLAIMS,
} from '../evidence/self-reports.ts';
import type { Posterior } from '../posterior.ts';
import { nearestScale, SCALES } from '../prior/scales.ts';
import { SITE } from '../prior/sites.ts';

// How far each kind of claim can be trusted is counted on the seeds: at which scale their homes lie from their claims,
// or that the claim is a miss. A wide claim either holds the home, which counts as the first scale, or misses.

export const OUTCOMES = SCALES + 1;
const MISS = SCALES;
const MISS_KM = 280;

/** Imagined seeds, 40 for each kind of claim, that stand in where real ones are few. */
const PRIOR_COUNTS = [
  [8, 9, 9, 5, 2, 0, 7],
  [0, 8, 16, 7, 2, 0, 7],
  [33, 0, 0, 0, 0, 0, 7],
  [0, 6, 13, 8, 3, 0, 10],
  [31, 0, 0, 0, 0, 0, 9],
].flat();
/** Seeds are people whose posts agree, so their claims are truer than other people's can be assumed to be. */
const MOST_ODDS = [8, 8, 12, 50, 50];
/** However well friends place the seeds, they never rule out what a user says of themselves. */
const LEAST_RATIO = 0.04;

/** The position to count in a table of `CLAIM_KINDS` by `OUTCOMES`. */
export function outcomeOf(claim: Claim, homeLat: number, homeLon: number): number {
  if (isWide(claim.kind)) return claim.kind * OUTCOMES + (contains(claim, homeLat, homeLon) ? 0 : MISS);
  const km = sphereKm(claim.lat, claim.lon, homeLat, homeLon);
  return claim.kind * OUTCOMES + (km > MISS_KM ? MISS : nearestScale(km));
}

/** For each kind of claim, the share of each scale among hits, then the odds of a hit. */
export function learnTrust(outcomes: ArrayLike<number>): Float64Array {
  const trust = Float64Array.from(PRIOR_COUNTS, (count, at) => count + (outcomes[at] ?? 0));
  for (let kind = 0; kind < CLAIM_KINDS; kind++) {
    const counts = trust.subarray(kind * OUTCOMES, (kind + 1) * OUTCOMES);
    const hits = counts.subarray(0, MISS).reduce((sum, count) => sum + count, 0);
    for (let scale = 0; scale < SCALES; scale++) counts[scale] /= hits;
    counts[MISS] = Math.min(MOST_ODDS[kind], hits / counts[MISS]);
  }
  return trust;
}

function claimAt({ claims }: Evidence, entry: number): Claim {
  const [kind, posts, lat, lon, halfLat, halfLon] = claims.subarray(entry * CLAIM, (entry + 1) * CLAIM);
  return { kind, posts, lat, lon, halfLat, halfLon };
}

/** How many of a user's own posts are behind their claims. */
export function countPlacedPosts({ firstClaim, claims }: Evidence, row: number): number {
  let posts = 0;
  for (let i = 0; i < entriesOf(firstClaim, row); i++) {
    const at = (firstClaim[row] + i) * CLAIM;
    if (!isProfile(claims[at + FIELD.kind])) posts += claims[at + FIELD.posts];
  }
  return posts;
}

/** A user's claims, and what each does to their posterior by Bayes' rule. */
export class ClaimWeigher {
  private readonly trust: Float64Array;
  private readonly ratios = new Float64Array(MOST_CLAIMS);

  constructor(trust: Float64Array) {
    this.trust = trust;
  }

  /** Multiplies a scored posterior, `reaches` included, by the likelihood of the claims, and lifts its regions. */
  weigh(posterior: Posterior, evidence: Evidence, row: number): void {
    const first = evidence.firstClaim[row];
    const claims = Array.from({ length: entriesOf(evidence.firstClaim, row) }, (_, i) => claimAt(evidence, first + i));
    for (let i = 0; i < claims.length; i++) {
      this.ratios[i] = Math.max(LEAST_RATIO, posterior.ratioAt(evidence.claimSites[first + i]));
    }
    posterior.liftRegions();
    claims.forEach((claim, i) => {
      if (isWide(claim.kind)) return;
      const spot = posterior.add(evidence.claimSites[first + i], this.oddsOf(claim) * this.ratios[i], 0);
      // A box says nothing finer than its own size, even if the seeds' homes are the centres of boxes too.
      const finest = nearestScale((claim.halfLat * KM_A_DEGREE) / 2);
      posterior.reaches.fill(0, spot * SCALES, (spot + 1) * SCALES);
      for (let scale = 0; scale < SCALES; scale++) {
        posterior.reaches[spot * SCALES + Math.max(scale, finest)] += this.trust[claim.kind * OUTCOMES + scale];
      }
    });
    if (claims.some((claim) => isWide(claim.kind))) this.weighWide(posterior, evidence, first, claims);
    posterior.normalise();
  }

  /** The logarithms of how much likelier the user's own posts, and their profile, make a site. */
  liftsAt(posterior: Posterior, evidence: Evidence, row: number, site: number): [places: number, profile: number] {
    const { lat, lon } = placeOf(posterior, site);
    const factors = [1, 1];
    for (let i = 0; i < entriesOf(evidence.firstClaim, row); i++) {
      const entry = evidence.firstClaim[row] + i;
      const claim = claimAt(evidence, entry);
      const share = isWide(claim.kind)
        ? Number(contains(claim, lat, lon)) / evidence.claims[entry * CLAIM + FIELD.seedShare]
        : posterior.closeness(evidence.claimSites[entry], site, TOWN_SCALE) * posterior.prior.seeds;
      factors[Number(isProfile(claim.kind))] += this.oddsOf(claim) * share;
    }
    return [Math.log(factors[0]), Math.log(factors[1])];
  }

  /** A user's posts are not independent of each other, so their odds add rather than multiply. */
  private oddsOf({ kind, posts }: Claim): number {
    return this.trust[kind * OUTCOMES + MISS] * posts;
  }

  private weighWide(posterior: Posterior, evidence: Evidence, first: number, claims: readonly Claim[]): void {
    const fieldOf = (i: number, field: number): number => evidence.claims[(first + i) * CLAIM + field];
    for (let spot = 0; spot < posterior.size; spot++) {
      const { lat, lon } = placeOf(posterior, posterior.sites[spot]);
      posterior.weights[spot] *= claims.reduce(
        (factor, claim, i) =>
          isWide(claim.kind) && contains(claim, lat, lon)
            ? factor + this.oddsOf(claim) / fieldOf(i, FIELD.seedShare)
            : factor,
        1,
      );
    }
    claims.forEach((claim, i) => {
      if (!isWide(claim.kind)) return;
      posterior.add(evidence.claimSites[first + i], this.oddsOf(claim) * posterior.elsewhere, fieldOf(i, FIELD.spread));
    });
  }
}

const TOWN_SCALE = 2;

function placeOf({ prior: { sites } }: Posterior, site: number): { lat: number; lon: number } {
  return latLonOf(sites[site * SITE], sites[site * SITE + 1], sites[site * SITE + 2]);
}
