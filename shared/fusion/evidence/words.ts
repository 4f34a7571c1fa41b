import type { Posterior } from '../posterior.ts';
import { MOST_REGIONS } from '../prior/regions.ts';
import { SCALES } from '../prior/scales.ts';
import { regionOf, type SpatialPrior } from '../prior/spatial-prior.ts';
import { CREDIT } from '../reasons.ts';
import { entriesOf, ratioOfSteps } from './evidence.ts';
import type { Likelihood, Subject } from './likelihood.ts';

/** For the answer, every region with this much of the posterior is a component. */
const LEAST_WEIGHT = 0.003;

/** Words: T(x) is how much likelier the text model makes the text region of x. */
export class Words implements Likelihood {
  private logRatios: Int8Array = new Int8Array(0);
  private first = 0;
  private prior: SpatialPrior | undefined;
  /** The regions that have become components are no longer part of the remainder, and `unsplit` is the share that is. */
  private readonly isSplit = new Uint8Array(MOST_REGIONS);
  private unsplit = 0.5;

  update(posterior: Posterior, { evidence: { firstLogRatio, logRatios }, row }: Subject): void {
    if (entriesOf(firstLogRatio, row) <= 1) return;
    this.logRatios = logRatios;
    this.first = firstLogRatio[row];
    this.prior = posterior.prior;
    if (this.unsplit !== 1) this.isSplit.fill(0);
    this.unsplit = 1;
    posterior.text = this;
  }

  ratioAt(site: number): number {
    const region = regionOf(this.prior as SpatialPrior, site);
    // A split region's kernels cover its heart. One that spans a continent has outskirts too, which its words do not speak against.
    return Math.min(this.isSplit[region] ? 1 : Number.POSITIVE_INFINITY, this.ratioOf(region)) / this.unsplit;
  }

  /** Comes after the ties. It moves the few regions that the words speak for out of the remainder, so that they can be passed on, and meet other evidence. */
  splitTelling(posterior: Posterior, { evidence: { firstTelling, tellingRegions }, row }: Subject): void {
    for (let at = 0; at < entriesOf(firstTelling, row); at++)
      this.split(posterior, tellingRegions[firstTelling[row] + at]);
  }

  /** Moves every other region of any weight out too, after which the remainder is as the prior. */
  splitRest(posterior: Posterior): void {
    if (posterior.text === undefined) return;
    const { regionShares } = posterior.prior;
    const { logRatios, first } = this;
    const least = (LEAST_WEIGHT * this.unsplit) / posterior.remainder;
    for (let region = 0; region < regionShares.length; region++) {
      if (regionShares[region] * ratioOfSteps(logRatios[first + region]) >= least && !this.isSplit[region])
        this.split(posterior, region);
    }
  }

  credit(credits: Float64Array, { text, prior }: Posterior, site: number): void {
    if (text !== undefined)
      credits[CREDIT.words] += 0.01 + (site < 0 ? 0 : Math.max(0, Math.log(this.ratioOf(regionOf(prior, site)))));
  }

  private ratioOf(region: number): number {
    return ratioOfSteps(this.logRatios[this.first + region]);
  }

  private split(posterior: Posterior, region: number): void {
    const { regionShares, regionSites, regionBandwidths, unlabelledShare } = posterior.prior;
    // Rounding the ratios lets the shares add up to a little over 1.
    const share = Math.min(0.98 * this.unsplit, (1 - unlabelledShare) * regionShares[region] * this.ratioOf(region));
    const weight = (posterior.remainder * share) / this.unsplit;
    posterior.setBandwidths(posterior.add(regionSites[region], weight), regionBandwidths, region * SCALES);
    posterior.remainder -= weight;
    this.isSplit[region] = 1;
    this.unsplit -= share;
  }
}
