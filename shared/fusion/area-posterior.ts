import { AREA_LEVELS, LEVEL } from '../geo/area-levels.ts';
import { liesWithin, loadAreaTree, WORLD } from '../geo/area-tree.ts';
import type { Posterior } from './posterior.ts';
import type { AreaShapes } from './prior/area-shapes.ts';
import { SCALES } from './prior/scales.ts';

// The posterior in terms of named areas: P(area) = Σ_c w_c · P(area | c). This is the form in which a run stores it.
// It lists the likely areas at every level; what is left of an area after its listed parts is spread over the others.

export const MOST_AREAS = 14;
const LEAST_PROBABILITY = 0.025;
/** A component adds nothing to an area for less than this. */
const LEAST_PART = 0.003;
/** A country is so wide that a good point elsewhere is worth more than its name, unless it has this percent. */
const SURE_COUNTRY = 75;
/** Steps in a map from the model's probabilities to calibrated ones. */
export const PROBABILITY_STEPS = 200;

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
  private readonly masses = new Float32Array(this.tree.ends.length);
  private readonly touched = new Int32Array(Math.ceil(AREA_LEVELS.length / LEAST_PART) + 1024);
  private touches = 0;
  private readonly slots = new Int32Array(Math.ceil(1 / LEAST_PART) + 1);
  private readonly slotWeights = new Float64Array(this.slots.length);
  private tables = 0;
  private readonly probabilities = new Float64Array(MOST_AREAS);

  /** `calibration` has `PROBABILITY_STEPS + 1` values for each level. */
  summarise(posterior: Posterior, calibration?: Float32Array): void {
    const atSea = this.accumulate(posterior);
    this.keepLikeliest();
    const { nodes, probabilities, masses, size } = this;
    for (let at = 0; at < size; at++) {
      const mass = Math.min(1, masses[nodes[at]]);
      const step = this.tree.levels[nodes[at]] * (PROBABILITY_STEPS + 1) + Math.round(mass * PROBABILITY_STEPS);
      probabilities[at] = calibration ? calibration[step] : mass;
    }
    this.fitInto(WORLD, 0, Math.round(100 * (1 - posterior.unseeded)));
    this.name(100 * atSea);
  }

  /** Of any area, as the model has it, until the next `summarise`. */
  probabilityOf(node: number): number {
    return this.masses[node];
  }

  /** The percent of the area at a level around a node. A place's is summed over its counties. */
  percentAround(node: number, level: number): number {
    const { levels, places } = this.tree;
    let percent = 0;
    for (let at = 0; at < this.size; at++) {
      const listed = this.nodes[at];
      if (levels[listed] !== level) continue;
      if (level === LEVEL.place ? places[listed] === places[node] : liesWithin(this.tree, node, listed))
        percent += this.percents[at];
    }
    return percent;
  }

  /** Whether a point in this area lies in every area that is named. */
  allows(node: number): boolean {
    return (
      liesWithin(this.tree, node, this.namedZone) && (this.namedPlace < 0 || this.tree.places[node] === this.namedPlace)
    );
  }

  /** Whether, at some level, the area around a node is the likeliest. */
  leadsAtSomeLevel(node: number): boolean {
    const { levels } = this.tree;
    let [leading, beaten] = [0, 0];
    for (let own = 0; own < this.size; own++) {
      if (!liesWithin(this.tree, node, this.nodes[own])) continue;
      const level = levels[this.nodes[own]];
      leading |= 1 << level;
      for (let at = 0; at < this.size; at++) {
        if (levels[this.nodes[at]] !== level) continue;
        const percent = level === LEVEL.place ? this.percentAround(this.nodes[at], level) : this.percents[at];
        if (percent > this.percents[own]) beaten |= 1 << level;
      }
    }
    return (leading & ~beaten) !== 0;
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
      if (this.tree.levels[this.nodes[at]] !== LEVEL.country) continue;
      this.nodes[kept] = this.nodes[at];
      this.percents[kept++] = this.percents[at];
    }
    this.size = kept;
  }

  private addMass(node: number, mass: number): void {
    if (this.masses[node] === 0) this.touched[this.touches++] = node;
    this.masses[node] += mass;
  }

  /** Returns the weight of the components that are at sea. */
  private accumulate({ size, weights, sites, isArea, bandwidths, bounds, remainder, prior }: Posterior): number {
    const { areas, siteAreas } = prior;
    while (this.touches > 0) this.masses[this.touched[--this.touches]] = 0;
    if (remainder >= LEAST_PART) this.addTable(areas, areas.over(WORLD), remainder, WORLD);
    let atSea = 0;
    for (let at = 0; at < size; at++) {
      const area = siteAreas[sites[at]];
      if (area === WORLD) atSea += weights[at];
      else if (isArea[at]) this.addTable(areas, areas.over(area), weights[at], WORLD);
      else {
        for (let scale = 0; scale < SCALES; scale++) {
          const weight = weights[at] * bandwidths[at * SCALES + scale];
          if (weight < LEAST_PART) continue;
          if (bounds[at] === WORLD) this.weighTable(areas.around(area, scale), weight);
          else this.addTable(areas, areas.around(area, scale), weight, bounds[at]);
        }
      }
    }
    while (this.tables > 0) this.addTable(areas, this.slots[--this.tables], this.slotWeights[this.tables], WORLD);
    return atSea;
  }

  /** Near components share their tables, so each is added only once. */
  private weighTable(slot: number, weight: number): void {
    const { slots, slotWeights } = this;
    let at = this.tables - 1;
    while (at >= 0 && slots[at] !== slot) at--;
    if (at >= 0) slotWeights[at] += weight;
    else {
      slots[this.tables] = slot;
      slotWeights[this.tables++] = weight;
    }
  }

  private addTable(areas: AreaShapes, slot: number, weight: number, bound: number): void {
    const {
      entryShares,
      entryNodes: { values: entryNodes },
    } = areas;
    const [first, end] = [areas.bounds[slot], areas.bounds[slot + 1]];
    let factor = weight;
    if (bound !== WORLD) {
      for (let node = bound; node !== WORLD; node = this.tree.parents[node]) this.addMass(node, weight);
      factor = 0;
      for (let entry = first; entry < end; entry++)
        if (entryNodes[entry] === bound) factor = weight / entryShares[entry];
    }
    const last = this.tree.ends[bound];
    for (let entry = first; entry < end && factor * entryShares[entry] >= LEAST_PART; entry++) {
      const node = entryNodes[entry];
      if (node > bound && node < last) this.addMass(node, factor * entryShares[entry]);
    }
  }

  private keepLikeliest(): void {
    const { nodes, masses, touched } = this;
    let size = 0;
    for (let at = 0; at < this.touches; at++) if (masses[touched[at]] >= LEAST_PROBABILITY) nodes[size++] = touched[at];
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

  /** Rounds an area's parts, which start at `first`, to percents that add up to no more than its own. Returns where they end. */
  private fitInto(area: number, first: number, percent: number): number {
    const { nodes, probabilities, percents, size } = this;
    const { ends, parents } = this.tree;
    let total = 0;
    for (let at = first; at < size && nodes[at] < ends[area]; at++)
      if (parents[nodes[at]] === area) total += probabilities[at];
    const factor = Math.min(100, percent / total);
    let [at, left] = [first, percent];
    while (at < size && nodes[at] < ends[area]) {
      percents[at] = Math.min(left, Math.round(probabilities[at] * factor));
      left -= percents[at];
      at = this.fitInto(nodes[at], at + 1, percents[at]);
    }
    return at;
  }

  private name(percentAtSea: number): void {
    const { levels, places } = this.tree;
    this.namedZone = this.likeliestCountry = WORLD;
    this.namedPlace = -1;
    let most = percentAtSea;
    for (let at = 0; at < this.size; at++) {
      const [node, percent] = [this.nodes[at], this.percents[at]];
      if (levels[node] === LEVEL.country && percent > most) [this.likeliestCountry, most] = [node, percent];
      if (levels[node] !== LEVEL.place && percent > (levels[node] === LEVEL.country ? SURE_COUNTRY : 50))
        this.namedZone = node;
      if (levels[node] === LEVEL.place && percent > 10 && this.percentAround(node, LEVEL.place) > 50)
        this.namedPlace = places[node];
    }
  }
}
