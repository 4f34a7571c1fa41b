import { WORLD } from '../places/area-tree.ts';
import type { Scratch } from './evidence/scratch.ts';
import { SCALES } from './prior/scales.ts';
import { finestScaleOf } from './prior/sites.ts';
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
// Each g averages 1 under the prior. A likelihood has the same form, so a product is again a mixture.

/** Text is weighed at an area's centre only if the area is no wider than this. */
const LOCAL_KM = 60;
/** No friends and no words rule out what a user says of themselves. */
export const LEAST_RATIO = 0.04;

/** Reused from user to user. Its components lie in the scratch buffers, so one must be done with a user before another starts on one. */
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
  /** After `multiply`: for each of the likelihood's components, `SCALE_STRIDE` apart, the probability that each scale was the true one. */
  readonly responsibilities: Float32Array;
  prior: SpatialPrior;
  readonly scratch: Scratch;

  constructor(prior: SpatialPrior) {
    this.prior = prior;
    this.scratch = prior.areas.scratch;
    const { ints, floats } = this.scratch;
    this.responsibilities = floats.responsibilities;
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
    const { prior, remainder, unseeded } = this;
    const { loops, floats } = this.scratch;
    for (let added = first; added < this.size; added++) {
      const site = this.sites[added];
      const text = prior.siteSpreads[site] < LOCAL_KM ** 2 ? this.textRatioAt(site) : 1;
      floats.componentOpenings[added] = remainder * Math.max(text, LEAST_RATIO) + unseeded;
    }
    prior.areas.enter();
    this.size = loops.multiply(first, this.size, remainder + unseeded);
    this.remainder = remainder * floats.leftOver[0] + floats.leftOver[1];
    this.unseeded = unseeded * floats.leftOver[0];
  }
}
