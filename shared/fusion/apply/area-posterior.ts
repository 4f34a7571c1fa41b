import { AREA_LEVELS, LEVEL } from '../../places/area-levels.ts';
import { liesWithin, loadAreaTree, WORLD } from '../../places/area-tree.ts';
import type { Calibrator } from '../calibration.ts';
import type { Scratch } from '../evidence/scratch.ts';
import type { Posterior } from '../posterior.ts';
import { AreaMasses } from './area-masses.ts';

// The posterior in terms of named areas, which is the form in which a run stores it.
// It lists the likely areas at every level; what is left of an area after its listed parts is spread over the others.

export const MOST_AREAS = 14;
const LEAST_PROBABILITY = 0.025;
/** A country is so wide that a good point elsewhere is worth more than its name, unless it has this percent. */
const SURE_COUNTRY = 75;

/** Reused from user to user. */
export class AreaPosterior {
  size = 0;
  /** Ascending, so an area comes before its parts. */
  readonly nodes = new Int32Array(Math.ceil(AREA_LEVELS.length / LEAST_PROBABILITY) + 1);
  readonly percents = new Uint8Array(MOST_AREAS);
  /** Where the point must lie: the smallest region or county that is likelier than not, or a sure country, or `WORLD`; and the place that is, or -1. */
  namedZone = WORLD;
  namedPlace = -1;
  /** The likeliest country, or `WORLD` if the sea is likelier. */
  likeliestCountry = WORLD;
  readonly tree = loadAreaTree();
  /** Every area's probability, as the model has it. */
  readonly all: AreaMasses;
  private readonly lists: Scratch['ints'];
  private readonly probabilities = new Float64Array(MOST_AREAS);
  /** Of each listed area, from the tree; and for a place, its percent in all its counties together. */
  private readonly levels = new Uint8Array(MOST_AREAS);
  private readonly ends = new Int32Array(MOST_AREAS);
  private readonly places = new Int32Array(MOST_AREAS);
  private readonly wholes = new Uint8Array(MOST_AREAS);
  /** The position of each one's parent, where the world's is `MOST_AREAS`; and for a parent, its parts' sum and its percents not yet given out. */
  private readonly parents = new Uint8Array(MOST_AREAS);
  private readonly ofParts = new Float64Array(MOST_AREAS + 1);
  private readonly left = new Uint8Array(MOST_AREAS + 1);

  constructor(scratch: Scratch) {
    this.all = new AreaMasses(scratch);
    this.lists = scratch.ints;
  }

  summarise(posterior: Posterior, calibrate: Calibrator): void {
    const { shares } = posterior.prior.areas.prior;
    const atSea = this.all.sum(posterior);
    this.keepLikeliest();
    const { masses } = this.all;
    const { nodes, probabilities, size, tree, levels, ends, parents, ofParts } = this;
    ofParts[MOST_AREAS] = 0;
    for (let at = 0; at < size; at++) {
      const node = nodes[at];
      const mass = Math.min(1, masses[node]);
      levels[at] = tree.levels[node];
      ends[at] = tree.ends[node];
      this.places[at] = tree.places[node];
      probabilities[at] = calibrate(levels[at], mass, shares[node]);
      let parent = at === 0 ? MOST_AREAS : at - 1;
      while (parent < MOST_AREAS && node >= ends[parent]) parent = parents[parent];
      parents[at] = parent;
      ofParts[at] = 0;
      ofParts[parent] += probabilities[at];
    }
    this.round(Math.round(100 * (1 - posterior.unseeded)));
    this.name(100 * atSea);
  }

  /** A byte for each level: the percent of the area around a node where that is over 50, else 0. */
  namedPercents(node: number): number {
    const place = this.tree.places[node];
    let packed = 0;
    for (let at = 0; at < this.size; at++) {
      if (this.wholes[at] <= 50) continue;
      const isAround = this.levels[at] === LEVEL.place ? place >= 0 && this.places[at] === place : this.holds(at, node);
      if (isAround) packed |= this.wholes[at] << (8 * this.levels[at]);
    }
    return packed;
  }

  /** Whether a point in this area lies in every area that is named. */
  allows(node: number): boolean {
    return (
      liesWithin(this.tree, node, this.namedZone) && (this.namedPlace < 0 || this.tree.places[node] === this.namedPlace)
    );
  }

  /** Whether, at some level, the area around a node is the likeliest. */
  leadsAtSomeLevel(node: number): boolean {
    const { levels, size } = this;
    for (let own = 0; own < size; own++) {
      let leads = this.holds(own, node);
      for (let at = 0; at < size && leads; at++)
        leads = levels[at] !== levels[own] || this.wholes[at] <= this.percents[own];
      if (leads) return true;
    }
    return false;
  }

  /** The likeliest of the smallest listed areas that `allows`. */
  likeliestAllowed(): number {
    let best = -1;
    for (let at = 0; at < this.size; at++) {
      if (!this.allows(this.nodes[at])) continue;
      const isInside = best >= 0 && liesWithin(this.tree, this.nodes[at], this.nodes[best]);
      if (best < 0 || isInside || this.percents[at] > this.percents[best]) best = at;
    }
    return best < 0 ? this.namedZone : this.nodes[best];
  }

  /** Forgets all that is finer than a country. */
  keepCountries(): void {
    let kept = 0;
    for (let at = 0; at < this.size; at++) {
      if (this.levels[at] !== LEVEL.country) continue;
      for (const column of [this.nodes, this.percents, this.wholes, this.levels, this.ends]) column[kept] = column[at];
      kept++;
    }
    this.size = kept;
  }

  /** Whether the listed area at a position holds a node. */
  holds(at: number, node: number): boolean {
    return node >= this.nodes[at] && node < this.ends[at];
  }

  private keepLikeliest(): void {
    const { nodes } = this;
    const { masses } = this.all;
    const { touchedAreas: touched, touches } = this.lists;
    let size = 0;
    for (let at = 0; at < touches[0]; at++) {
      nodes[size] = touched[at];
      size += Number(masses[touched[at]] >= LEAST_PROBABILITY);
    }
    while (size > MOST_AREAS) {
      // An area is at least as likely as its parts, and comes before them, so it outlasts them.
      let worst = 0;
      for (let at = 1; at < size; at++) {
        const gap = masses[nodes[at]] - masses[nodes[worst]];
        if (gap < 0 || (gap === 0 && nodes[at] > nodes[worst])) worst = at;
      }
      nodes[worst] = nodes[--size];
    }
    for (let at = 1; at < size; at++) {
      const node = nodes[at];
      let to = at;
      for (; to > 0 && nodes[to - 1] > node; to--) nodes[to] = nodes[to - 1];
      nodes[to] = node;
    }
    this.size = size;
  }

  /** Rounds each area's parts to percents that add up to no more than its own. */
  private round(ofWorld: number): void {
    const { probabilities, percents, parents, ofParts, left, wholes, levels, places, size } = this;
    left[MOST_AREAS] = ofWorld;
    for (let at = 0; at < size; at++) {
      const parent = parents[at];
      const factor = Math.min(100, (parent === MOST_AREAS ? ofWorld : percents[parent]) / ofParts[parent]);
      wholes[at] = left[at] = percents[at] = Math.min(left[parent], (probabilities[at] * factor + 0.5) | 0);
      left[parent] -= percents[at];
      for (let other = 0; other < at && levels[at] === LEVEL.place; other++) {
        if (levels[other] !== LEVEL.place || places[other] !== places[at]) continue;
        wholes[at] += percents[other];
        wholes[other] += percents[at];
      }
    }
  }

  private name(percentAtSea: number): void {
    const { levels, percents, nodes } = this;
    this.namedZone = this.likeliestCountry = WORLD;
    this.namedPlace = -1;
    let most = percentAtSea;
    for (let at = 0; at < this.size; at++) {
      if (levels[at] === LEVEL.place) {
        if (this.wholes[at] > 50) this.namedPlace = this.places[at];
        continue;
      }
      if (percents[at] > (levels[at] === LEVEL.country ? SURE_COUNTRY : 50)) this.namedZone = nodes[at];
      if (levels[at] !== LEVEL.country || percents[at] <= most) continue;
      this.likeliestCountry = nodes[at];
      most = percents[at];
    }
  }
}
