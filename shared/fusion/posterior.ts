import { SHAPE, SPREAD_OF, WORLD } from '../places/area-tree.ts';
import { createScratch, MOST_COMPONENTS, type Scratch } from './evidence/scratch.ts';
import { KERNELS, SCALES, SCALES_KM } from './prior/scales.ts';
import { finestScaleOf, kernelsBetween, squaredKm } from './prior/sites.ts';
import type { SpatialPrior } from './prior/spatial-prior.ts';

// Where one user may live:
//
//   posterior(x) ∝ prior(x) · Π likelihood(evidence | x)
//
// It is kept as a mixture, from which every output is read:
//
//   posterior(x) = prior(x) · (Σ_c w_c · g_c(x) + remainder · T(x)) + unseeded · (where no seed lives)
//
// T is what the user's words make of each text region. A component g is an area, or kernels around a site:
//
//   g(x) = [x in A] / prior(A)        g(x) = Σ_h b_h · K_h(x − site) / Z_h,   K_h(d) = (1 + d²/h²)^-2
//
// Each g averages 1 under the prior. A likelihood has the same form, so a product is again a mixture: the product of two
// components is taken to have the narrower one's shape, and its weight is the wider one's mean over the narrower.

/** Two kernels of one scale overlap about half as much as the peak of one would say. Each takes half of that. */
const EQUAL_OVERLAP = 0.25;
/** An area's people lie within about this many times their typical distance from its centre. */
const AREA_REACH = 1.7;
/** Text is weighed at an area's centre only if the area is no wider than this. */
const LOCAL_KM = 60;
/** No friends and no words rule out what a user says of themselves. */
export const LEAST_RATIO = 0.04;
const LEAST_WEIGHT = 0.001;

/** For the posteriors that belong to no estimator. Each is done with a user before another starts on one. */
let spare: Scratch | undefined;
function spareScratch(): Scratch {
  spare ??= createScratch();
  return spare;
}

/** Reused from user to user. Its components lie in the scratch buffers. */
export class Posterior {
  size = 0;
  readonly weights: Float32Array;
  readonly sites: Int32Array;
  /** 1 for a component that is its site's whole area. */
  readonly isArea: Int32Array;
  /** For the others, b: the share of each scale. And an area that they are known not to leave, or `WORLD`. */
  readonly bandwidths: Float32Array;
  readonly bounds: Int32Array;
  remainder = 0.5;
  unseeded = 0.5;
  /** T. Absent where the user's words say nothing. */
  text: { ratioAt(site: number): number } | undefined;
  /** After `multiply`: for each of the likelihood's components and scales, the probability that it was the true one. */
  readonly responsibilities = new Float64Array(MOST_COMPONENTS * SCALES);
  prior: SpatialPrior;
  private readonly gains = new Float64Array(MOST_COMPONENTS * SCALES);
  readonly scratch: Scratch;

  constructor(prior: SpatialPrior, scratch: Scratch = spareScratch()) {
    this.prior = prior;
    this.scratch = scratch;
    const { ints, floats } = scratch;
    [this.sites, this.isArea, this.bounds] = [ints.componentSites, ints.componentIsArea, ints.componentBounds];
    [this.weights, this.bandwidths] = [floats.componentWeights, floats.componentBandwidths];
  }

  /** Starts again from the prior. */
  clear(): void {
    this.scratch.useSites(this.prior);
    this.size = 0;
    this.remainder = 1;
    this.unseeded = 0;
    this.text = undefined;
  }

  /** Adds kernels around a site. Their bandwidths are for the caller to set. */
  add(site: number, weight: number): number {
    this.sites[this.size] = site;
    this.weights[this.size] = weight;
    this.isArea[this.size] = 0;
    this.bounds[this.size] = WORLD;
    return this.size++;
  }

  /** Adds a site as no more than it is known: its area if it stands for one, else its finest kernel. */
  addSite(site: number, weight: number): void {
    const at = this.add(site, weight);
    this.isArea[at] = this.prior.siteIsArea[site];
    for (let scale = 0; scale < SCALES; scale++) this.bandwidths[at * SCALES + scale] = 0;
    this.bandwidths[at * SCALES + (this.isArea[at] ? 0 : finestScaleOf(this.prior.sites, site))] = 1;
  }

  /** Sets a component's bandwidths from the odds of each scale. Scales finer than its site is known go to the finest that is. */
  setBandwidths(component: number, odds: Float32Array | Float64Array, first: number): void {
    const { bandwidths } = this;
    for (let scale = 0; scale < SCALES; scale++) bandwidths[component * SCALES + scale] = odds[first + scale];
    this.scratch.loops.normaliseBandwidths(component);
  }

  textRatioAt(site: number): number {
    return this.text === undefined ? 1 : this.text.ratioAt(site);
  }

  normalise(): void {
    let total = this.remainder + this.unseeded;
    for (let at = 0; at < this.size; at++) total += this.weights[at];
    for (let at = 0; at < this.size; at++) this.weights[at] /= total;
    this.remainder /= total;
    this.unseeded /= total;
  }

  /**
   * Multiplies by the likelihood 1 + Σ w·g, whose components the caller has just added from `first` on. The 1 is the
   * chance that the evidence is wrong, and each w its odds of being right.
   */
  multiply(first: number): void {
    const { weights, bandwidths, gains, responsibilities, size } = this;
    gains.fill(0, 0, size * SCALES);
    responsibilities.fill(0, first * SCALES, size * SCALES);
    for (let added = first; added < size; added++) {
      const site = this.sites[added];
      const text = this.prior.siteSpreads[site] < LOCAL_KM ** 2 ? this.textRatioAt(site) : 1;
      const open = (this.remainder * Math.max(text, LEAST_RATIO) + this.unseeded) * weights[added];
      for (let at = added * SCALES; at < (added + 1) * SCALES; at++) this.credit(at, at, open * bandwidths[at]);
      for (let old = 0; old < first && weights[added] > 0; old++) this.meet(old, added);
    }
    let total = this.remainder + this.unseeded;
    for (let component = 0; component < size; component++) {
      const kept = component < first ? weights[component] : 0;
      const start = component * SCALES;
      const end = start + SCALES;
      let weight = 0;
      for (let at = start; at < end; at++) weight += gains[at] += kept * bandwidths[at];
      for (let at = start; at < end && weight > 0; at++) bandwidths[at] = gains[at] / weight;
      weights[component] = weight;
      total += weight;
    }
    for (let at = first * SCALES; at < size * SCALES; at++) responsibilities[at] /= total;
    this.dropLighterThan(LEAST_WEIGHT * total);
    this.normalise();
  }

  /** Gives part of a product to one scale of one component, and notes which part of the likelihood brought it. */
  private credit(to: number, by: number, mass: number): void {
    this.gains[to] += mass;
    this.responsibilities[by] += mass;
  }

  private meet(old: number, added: number): void {
    const both = this.weights[old] * this.weights[added];
    if (this.isArea[old] && this.isArea[added]) this.meetAreas(old, added, both);
    else if (this.isArea[old]) this.meetKernelsAndArea(added, old, both, true);
    else if (this.isArea[added]) this.meetKernelsAndArea(old, added, both, false);
    else this.meetKernels(old, added, both);
  }

  private meetAreas(old: number, added: number, both: number): void {
    const { areas, siteAreas } = this.prior;
    const oldArea = siteAreas[this.sites[old]];
    const newArea = siteAreas[this.sites[added]];
    if (areas.holds(newArea, oldArea)) this.credit(old * SCALES, added * SCALES, both / areas.massOf(newArea));
    else if (areas.holds(oldArea, newArea)) this.credit(added * SCALES, added * SCALES, both / areas.massOf(oldArea));
  }

  private meetKernelsAndArea(kernels: number, whole: number, both: number, kernelsAreNew: boolean): void {
    const { areas, sites, siteAreas } = this.prior;
    const site = this.sites[kernels];
    const area = siteAreas[this.sites[whole]];
    const spread = areas.tree.shapes[area * SHAPE + SPREAD_OF];
    const reachKm = AREA_REACH * Math.sqrt(spread);
    const isInside = areas.holds(area, siteAreas[site]);
    const squared = squaredKm(sites, site, sites, this.sites[whole]);
    for (let scale = 0; scale < SCALES; scale++) {
      const at = kernels * SCALES + scale;
      const mass = both * this.bandwidths[at];
      if (mass === 0) continue;
      const by = kernelsAreNew ? at : whole * SCALES;
      if (isInside && SCALES_KM[scale] < reachKm) {
        this.credit(at, by, mass / (1 + SCALES_KM[scale] / reachKm) / areas.massOf(area));
        if (!kernelsAreNew && areas.tree.places[area] < 0) this.bounds[kernels] = Math.max(this.bounds[kernels], area);
      } else if (isInside || SCALES_KM[scale] > reachKm / 8) {
        const width = SCALES_KM[scale] ** 2 + spread;
        const kernel = (SCALES_KM[scale] ** 2 * width) / (width + squared) ** 2;
        this.credit(
          whole * SCALES,
          by,
          mass * Math.min(kernel / areas.massOf(siteAreas[site], scale), 1 / areas.massOf(area)),
        );
      }
    }
  }

  /** b·g of one scale of a component, at a site whose kernels start at `kernels`. */
  private reachOf(component: number, scale: number, kernels: number): number {
    const share = this.bandwidths[component * SCALES + scale] * KERNELS[kernels + scale];
    return share < 1e-9 ? 0 : share / this.prior.areas.massOf(this.prior.siteAreas[this.sites[component]], scale);
  }

  /** Each scale of one gains by the wider scales of the other, so those are summed from the widest down. */
  private meetKernels(old: number, added: number, both: number): void {
    const { bandwidths, gains, responsibilities } = this;
    const kernels = kernelsBetween(this.prior.sites, this.sites[old], this.sites[added]);
    let widerOld = 0;
    let widerNew = 0;
    let narrowerOld = 0;
    for (let scale = 0; scale < SCALES; scale++) narrowerOld += bandwidths[old * SCALES + scale];
    for (let scale = SCALES - 1; scale >= 0; scale--) {
      const oldAt = old * SCALES + scale;
      const newAt = added * SCALES + scale;
      const ofOld = both * this.reachOf(old, scale, kernels);
      const ofNew = both * this.reachOf(added, scale, kernels);
      narrowerOld = Math.max(0, narrowerOld - bandwidths[oldAt]);
      gains[oldAt] += bandwidths[oldAt] * (widerNew + EQUAL_OVERLAP * ofNew);
      responsibilities[newAt] += ofNew * (narrowerOld + EQUAL_OVERLAP * bandwidths[oldAt]);
      this.credit(newAt, newAt, bandwidths[newAt] * (widerOld + EQUAL_OVERLAP * ofOld));
      widerOld += ofOld;
      widerNew += ofNew;
    }
  }

  private dropLighterThan(least: number): void {
    let kept = 0;
    for (let at = 0; at < this.size; at++) {
      if (this.weights[at] < least) {
        this.remainder += this.weights[at];
        continue;
      }
      this.weights[kept] = this.weights[at];
      this.sites[kept] = this.sites[at];
      this.isArea[kept] = this.isArea[at];
      this.bounds[kept] = this.bounds[at];
      for (let scale = 0; scale < SCALES; scale++)
        this.bandwidths[kept * SCALES + scale] = this.bandwidths[at * SCALES + scale];
      kept++;
    }
    this.size = kept;
  }
}
