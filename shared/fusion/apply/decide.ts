import { latLonOf } from '../../geo/vectors.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { areaAt, SHAPE, WORLD } from '../../places/area-tree.ts';
import type { Scratch } from '../evidence/scratch.ts';
import type { Posterior } from '../posterior.ts';
import { SITE } from '../prior/sites.ts';
import type { AreaPosterior } from './area-posterior.ts';
import { Blobs } from './blobs.ts';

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
export const [LEAST_TOLERANCE_KM, MOST_TOLERANCE_KM] = [1, 70];
/** A hedge must be worth this much more than the point that it leaves. */
const LEAST_GAIN = 0.02;

function copyPoint(from: Float32Array, to: Float32Array, at = 0): void {
  for (let axis = 0; axis < 3; axis++) to[axis] = from[at + axis];
}

/** Reused from user to user. */
export class Decision {
  readonly blobs: Blobs;
  /** In km from the Earth's centre; and the smallest area that holds it. */
  readonly point: Float32Array;
  area = WORLD;
  /** The site on which the answer rests, or -1 for the prior; and whether the point is that very site. */
  site = -1;
  isOnSite = false;
  rule = DEFAULT_RULE;
  private readonly loops: Scratch['loops'];
  private readonly start = new Float32Array(3);
  private readonly hedged = new Float32Array(3);
  private best = 0.5;

  constructor(scratch: Scratch) {
    this.blobs = new Blobs(scratch);
    this.point = scratch.floats.point;
    this.loops = scratch.loops;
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
    copyPoint(start, point);
    for (let shift = 0; shift < SHIFTS; shift++) this.loops.shift(this.blobs.count, this.perTolerance());
    const moved = (point[0] - start[0]) ** 2 + (point[1] - start[1]) ** 2 + (point[2] - start[2]) ** 2;
    if (moved < Math.max(0.25, this.rule.toleranceKm ** 2 / 400) || !this.adopt(areas)) copyPoint(start, point);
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

  private perTolerance(): number {
    return 1 / (this.rule.toleranceKm * this.rule.toleranceKm);
  }

  /** Looks for a point among the places near the start that is clearly likelier to be within 100 miles. */
  private hedge(): boolean {
    const { point, hedged, loops, blobs } = this;
    copyPoint(this.start, point);
    const least = loops.hedge(blobs.count, this.perTolerance()) + LEAST_GAIN;
    let best = least;
    for (let shift = 0; shift < SHIFTS; shift++) {
      const [x, y, z] = [point[0], point[1], point[2]];
      const worth = loops.hedge(blobs.count, this.perTolerance());
      if (worth > best) [best, hedged[0], hedged[1], hedged[2]] = [worth, x, y, z];
    }
    copyPoint(hedged, point);
    return best > least;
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
    copyPoint(places, this.point, at);
    const worth = this.loops.worthOf(this.blobs.count, this.perTolerance());
    if (worth <= this.best) return;
    this.best = worth;
    this.area = area;
    this.site = site;
    this.isOnSite = isOnSite;
    copyPoint(this.point, this.start);
  }
}
