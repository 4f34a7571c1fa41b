import type { Modes } from './modes.ts';
import { MOST_SPOTS, type Posterior } from './posterior.ts';
import { MOST_REGIONS } from './prior/regions.ts';
import { roughLog, SCALES } from './prior/scales.ts';
import { DRIFT } from './prior/seed-density.ts';
import { CELL_OF, SITE } from './prior/sites.ts';

/** How a run turns a posterior into one point. Both numbers are chosen on its held-out seeds. */
export interface DecisionRule {
  /** The distance within which an answer is worth most of what it can be. */
  readonly toleranceKm: number;
  /** How far, from 0 to 1, a spot moves toward the centre of the seeds around it. */
  readonly drift: number;
}

export const DEFAULT_RULE: DecisionRule = { toleranceKm: 25, drift: 0.5 };
const RADII_KM = [0.25, 1, 4, 16, 64, 256, 1024, 4096, 16384] as const;

/** A blob is a part of the posterior as a weight, x, y, z and a squared spread. */
const BLOB = 5;
const LEAST_BLOB = 0.004;
/** A region is tried as a start when it holds this share of the likeliest region's weight. */
const STARTING_SHARE = 0.3;
const SHIFTS = 3;
/** A second, finer tolerance is this much smaller when squared, and counts this much. */
const [FINER, FINER_WORTH] = [1 / 36, 0.5];
/** A third, wider one has a say in which place is chosen, and none in the point within it. */
const [WIDER, WIDER_WORTH] = [25, 1];

/**
 * Picks the point with the highest expected worth, where an answer `d` km off is worth `t² / (t² + d²)`. That falls to
 * nothing far away, so the answer is in one likely place and never between two. Reused from user to user.
 */
export class Decision {
  readonly point = new Float64Array(3);
  /** The site from which the point was reached, and whether the point is still that site. */
  site = 0;
  isOnSite = false;
  /** The chance that the home is within each of `RADII_KM`. */
  readonly within = new Float64Array(RADII_KM.length);
  /** The expected logarithm of the error in km. */
  logError = 0.5;
  aim: DecisionRule;
  private readonly blobs = new Float64Array((MOST_SPOTS * SCALES + MOST_REGIONS) * BLOB);
  private end = 0;
  private best = 0.5;

  constructor(aim: DecisionRule) {
    this.aim = aim;
  }

  choose(posterior: Posterior, modes: Modes): void {
    const { sites, regionSites } = posterior.prior;
    this.end = 0;
    this.best = -1;
    this.addSpots(posterior);
    const mostRegion = this.addRegions(posterior);
    for (let mode = 0; mode < modes.count; mode++) this.tryStart(sites, modes.sites[mode]);
    // The head of a mode is central at the scale of a metropolis; a single strong spot may still be worth more.
    for (let spot = 0; spot < posterior.size; spot++)
      if (posterior.weights[spot] > 0.15) this.tryStart(sites, posterior.sites[spot]);
    if (modes.count === 0 || posterior.elsewhere > modes.probabilities[0]) {
      for (let region = 0; region < regionSites.length; region++) {
        if (posterior.regionWeight(region) >= STARTING_SHARE * mostRegion) this.tryStart(sites, regionSites[region]);
      }
    }
    for (let shift = 0; shift < SHIFTS; shift++) this.shift();
    const at = this.site * SITE;
    const moved =
      (this.point[0] - sites[at]) ** 2 + (this.point[1] - sites[at + 1]) ** 2 + (this.point[2] - sites[at + 2]) ** 2;
    this.isOnSite = moved < Math.max(0.25, this.aim.toleranceKm ** 2 / 400);
    if (this.isOnSite) for (let axis = 0; axis < 3; axis++) this.point[axis] = sites[at + axis];
  }

  /** Fills `within` and `logError`. Weight too thinly spread to make a blob lies at the run's typical distance. */
  foresee(extentKm: number): void {
    const { blobs, within, point } = this;
    within.fill(0);
    let left = 1;
    let logs = 0;
    for (let at = 0; at <= this.end; at += BLOB) {
      const weight = at < this.end ? blobs[at] : Math.max(0, left);
      const squared = at < this.end ? this.squaredFrom(at, point[0], point[1], point[2]) : extentKm ** 2;
      left -= weight;
      logs += weight * roughLog(squared);
      for (let i = 0, radius = RADII_KM[0] ** 2; i < within.length; i++, radius *= 16) {
        within[i] += (weight * radius) / (radius + squared);
      }
    }
    this.logError = logs / 2;
  }

  /** The logarithm of the distance in km that the posterior expects to hold the home with this chance. */
  logRadius(chance: number): number {
    const { within } = this;
    let i = 1;
    while (i < within.length - 1 && within[i] < chance) i++;
    const share = Math.max(0, Math.min(1, (chance - within[i - 1]) / (within[i] - within[i - 1] + 1e-9)));
    return roughLog(RADII_KM[i - 1]) + share * Math.log(4);
  }

  private addBlob(weight: number, x: number, y: number, z: number, spread: number): void {
    this.blobs[this.end] = weight;
    this.blobs[this.end + 1] = x;
    this.blobs[this.end + 2] = y;
    this.blobs[this.end + 3] = z;
    this.blobs[this.end + 4] = spread;
    this.end += BLOB;
  }

  private addSpots({ size, sites: spots, weights, reaches, spreads, prior: { sites, drifts } }: Posterior): void {
    const { drift } = this.aim;
    for (let spot = 0; spot < size; spot++) {
      const at = spots[spot] * SITE;
      if (spreads[spot] > 0) this.addBlob(weights[spot], sites[at], sites[at + 1], sites[at + 2], spreads[spot]);
      for (let scale = 0; scale < SCALES && spreads[spot] === 0; scale++) {
        const weight = weights[spot] * reaches[spot * SCALES + scale];
        if (weight < LEAST_BLOB) continue;
        const way = ((sites[at + CELL_OF] | 0) * SCALES + scale) * DRIFT;
        const x = sites[at] + drift * drifts[way];
        const y = sites[at + 1] + drift * drifts[way + 1];
        this.addBlob(weight, x, y, sites[at + 2] + drift * drifts[way + 2], drifts[way + 3]);
      }
    }
  }

  /** Returns the greatest weight of a region. */
  private addRegions(posterior: Posterior): number {
    const { centres, regionSpreads } = posterior.prior;
    if (posterior.elsewhere < 0.1) return 1;
    let most = 0;
    for (let region = 0; region < regionSpreads.length; region++) {
      const weight = posterior.regionWeight(region);
      const at = region * SITE;
      if (weight > most) most = weight;
      if (weight >= (posterior.hasText ? LEAST_BLOB / 4 : LEAST_BLOB)) {
        this.addBlob(weight, centres[at], centres[at + 1], centres[at + 2], regionSpreads[region]);
      }
    }
    return most;
  }

  private squaredFrom(at: number, x: number, y: number, z: number): number {
    const { blobs } = this;
    const dx = blobs[at + 1] - x;
    const dy = blobs[at + 2] - y;
    const dz = blobs[at + 3] - z;
    return dx * dx + dy * dy + dz * dz + blobs[at + 4];
  }

  private tryStart(sites: Float32Array, site: number): void {
    if (this.best >= 0 && site === this.site) return;
    const tolerance = this.aim.toleranceKm ** 2;
    const x = sites[site * SITE];
    const y = sites[site * SITE + 1];
    const z = sites[site * SITE + 2];
    let worth = 0;
    for (let at = 0; at < this.end; at += BLOB) {
      const squared = this.squaredFrom(at, x, y, z) / tolerance;
      worth +=
        this.blobs[at] *
        (1 / (1 + squared) + (FINER_WORTH * FINER) / (FINER + squared) + (WIDER_WORTH * WIDER) / (WIDER + squared));
    }
    if (worth <= this.best) return;
    this.best = worth;
    this.site = site;
    this.point[0] = x;
    this.point[1] = y;
    this.point[2] = z;
  }

  /** One step of mean shift, which never lowers the expected worth. */
  private shift(): void {
    const { blobs, point } = this;
    const tolerance = this.aim.toleranceKm ** 2;
    let total = 0;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = 0; at < this.end; at += BLOB) {
      const squared = this.squaredFrom(at, point[0], point[1], point[2]) / tolerance;
      const pull =
        blobs[at] *
        (1 / ((1 + squared) * (1 + squared)) + (FINER_WORTH * FINER) / ((FINER + squared) * (FINER + squared)));
      total += pull;
      x += pull * blobs[at + 1];
      y += pull * blobs[at + 2];
      z += pull * blobs[at + 3];
    }
    if (total === 0) return;
    point[0] = x / total;
    point[1] = y / total;
    point[2] = z / total;
  }
}
