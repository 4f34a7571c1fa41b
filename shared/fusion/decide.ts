import { LEVEL } from '../geo/area-levels.ts';
import { areaAt, SHAPE, WORLD } from '../geo/area-tree.ts';
import { latLonOf } from '../geo/vectors.ts';
import type { AreaPosterior } from './area-posterior.ts';
import { BLOB, Blobs } from './blobs.ts';
import type { Posterior } from './posterior.ts';
import { SITE } from './prior/sites.ts';

// The answer is the point, within the areas that are named, with the highest expected utility, where an answer d km
// off is worth t² / (t² + d²). That falls to nothing far away, so the answer is in one likely place and not between two.
// But where most of a run's answers are far off anyway, a user with no county or town may get a point between nearby cities.

/** Both numbers are chosen on the run's held-out seeds. */
export interface DecisionRule {
  /** t: the distance within which an answer is worth most of what it can be. */
  readonly toleranceKm: number;
  /** How far, from 0 to 1, a component moves toward the centre of the seeds around it. */
  readonly drift: number;
}

export const DEFAULT_RULE: DecisionRule = { toleranceKm: 25, drift: 0.5 };

/** A component is tried as a start when it has this share of the heaviest one's weight. */
const STARTING_SHARE = 0.2;
const SHIFTS = 3;
/** A second, finer tolerance is this much smaller when squared, and counts this much. */
const [FINER, FINER_WORTH] = [1 / 36, 0.5];
/** A third, wider one has a say in which place is chosen, and none in the point within it. */
const [WIDER, WIDER_WORTH] = [25, 1];

export const [LEAST_TOLERANCE_KM, MOST_TOLERANCE_KM] = [1, 70];
/** For such a user, being within 100 miles counts this much. The point moves to the mean of what is within reach. */
const [NEAR_KM, NEAR_WORTH, HEDGE_REACH_KM, LEAST_GAIN] = [161, 3, 260, 0.02];

/** Reused from user to user. */
export class Decision {
  readonly blobs = new Blobs();
  /** In km from the Earth's centre; and the smallest area that holds it. */
  readonly point = new Float64Array(3);
  area = WORLD;
  /** The site on which the answer rests, or -1 for the prior; and whether the point is that very site. */
  site = -1;
  isOnSite = false;
  rule: DecisionRule;
  private readonly start = new Float64Array(3);
  private best = 0.5;

  constructor(rule: DecisionRule) {
    this.rule = rule;
  }

  choose(posterior: Posterior, areas: AreaPosterior): void {
    const { size, weights, isArea, remainder, prior } = posterior;
    const { point, start } = this;
    this.blobs.fill(posterior, this.rule.drift);
    this.best = -1;
    let most = 0;
    for (let at = 0; at < size; at++) {
      if (!isArea[at] && areas.allows(prior.siteAreas[posterior.sites[at]])) most = Math.max(most, weights[at]);
    }
    for (let at = 0; at < size; at++) {
      const site = posterior.sites[at];
      const area = prior.siteAreas[site];
      if (weights[at] < STARTING_SHARE * most) continue;
      if (isArea[at]) this.tryPieces(posterior, areas, area, site, weights[at], most);
      else if (areas.allows(area)) this.tryStart(prior.sites, site * SITE, area, site, true);
    }
    if (remainder > most) this.tryPieces(posterior, areas, WORLD, -1, remainder, most);
    if (this.best < 0) this.tryPieces(posterior, areas, areas.likeliestAllowed(), -1, 1, 0);
    if (this.best < 0)
      this.tryStart(areas.tree.shapes, areas.likeliestAllowed() * SHAPE, areas.likeliestAllowed(), -1, false);
    const isUnsure = areas.namedPlace < 0 && areas.tree.levels[areas.namedZone] !== LEVEL.county;
    if (isUnsure && this.rule.toleranceKm >= MOST_TOLERANCE_KM && this.hedge() && this.adopt(areas)) return;
    point.set(start);
    for (let shift = 0; shift < SHIFTS; shift++) this.shift();
    const moved = (point[0] - start[0]) ** 2 + (point[1] - start[1]) ** 2 + (point[2] - start[2]) ** 2;
    if (moved < Math.max(0.25, this.rule.toleranceKm ** 2 / 400) || !this.adopt(areas)) point.set(start);
  }

  /** Takes a point that has moved off its start, if it lies in the areas that are named. */
  private adopt(areas: AreaPosterior): boolean {
    const { lat, lon } = latLonOf(this.point[0], this.point[1], this.point[2]);
    const area = areaAt(lat, lon);
    if (!areas.allows(area) || (area === WORLD && this.area !== WORLD)) return false;
    this.area = area;
    this.isOnSite = false;
    return true;
  }

  /** Looks for a point among the places near the start that is clearly likelier to be within `NEAR_KM`. */
  private hedge(): boolean {
    const { blobs, point, start } = this;
    const { values, end } = blobs;
    const perTolerance = 1 / this.rule.toleranceKm ** 2;
    let [x, y, z] = start;
    let [best, isBetter] = [0, false];
    for (let shift = 0; shift <= SHIFTS; shift++) {
      let [worth, total, sumX, sumY, sumZ] = [0, 0, 0, 0, 0];
      for (let at = 0; at < end; at += BLOB) {
        const squared = blobs.squaredFrom(at, x, y, z);
        const far = (squared * squared) / NEAR_KM ** 4;
        worth += values[at] * (NEAR_WORTH / (1 + far * far) + 1 / (1 + squared * perTolerance));
        const pull = squared < HEDGE_REACH_KM ** 2 ? values[at] : 0;
        total += pull;
        sumX += pull * values[at + 1];
        sumY += pull * values[at + 2];
        sumZ += pull * values[at + 3];
      }
      if (worth > best) {
        best = shift === 0 ? worth + LEAST_GAIN : worth;
        isBetter = shift > 0;
        point[0] = x;
        point[1] = y;
        point[2] = z;
      }
      if (total === 0) break;
      x = sumX / total;
      y = sumY / total;
      z = sumZ / total;
    }
    return isBetter;
  }

  /** Tries the likeliest town of each heavy piece of an area. */
  private tryPieces(
    { prior }: Posterior,
    areas: AreaPosterior,
    area: number,
    site: number,
    weight: number,
    most: number,
  ): void {
    const pieces = prior.areas.piecesOf(area);
    const least = STARTING_SHARE * Math.max(most / weight, pieces[0].share);
    for (const { share, peak } of pieces) {
      if (share >= least && areas.allows(peak)) this.tryStart(areas.tree.shapes, peak * SHAPE, peak, site, false);
    }
  }

  private tryStart(places: Float32Array, at: number, area: number, site: number, isOnSite: boolean): void {
    const { values, end } = this.blobs;
    const [x, y, z] = [places[at], places[at + 1], places[at + 2]];
    const perTolerance = 1 / this.rule.toleranceKm ** 2;
    let worth = 0;
    for (let blob = 0; blob < end; blob += BLOB) {
      const squared = this.blobs.squaredFrom(blob, x, y, z) * perTolerance;
      worth +=
        values[blob] *
        (1 / (1 + squared) + (FINER_WORTH * FINER) / (FINER + squared) + (WIDER_WORTH * WIDER) / (WIDER + squared));
    }
    if (worth <= this.best) return;
    this.best = worth;
    this.area = area;
    this.site = site;
    this.isOnSite = isOnSite;
    this.start[0] = x;
    this.start[1] = y;
    this.start[2] = z;
  }

  /** One step of mean shift, which never lowers the expected utility. */
  private shift(): void {
    const { blobs, point } = this;
    const { values, end } = blobs;
    const perTolerance = 1 / this.rule.toleranceKm ** 2;
    let total = 0;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = 0; at < end; at += BLOB) {
      const squared = blobs.squaredFrom(at, point[0], point[1], point[2]) * perTolerance;
      const pull =
        values[at] *
        (1 / ((1 + squared) * (1 + squared)) + (FINER_WORTH * FINER) / ((FINER + squared) * (FINER + squared)));
      total += pull;
      x += pull * values[at + 1];
      y += pull * values[at + 2];
      z += pull * values[at + 3];
    }
    if (total === 0) return;
    point[0] = x / total;
    point[1] = y / total;
    point[2] = z / total;
  }
}
