import type { Posterior } from '../posterior.ts';
import { MOST_REGIONS } from '../prior/regions.ts';
import { SCALES } from '../prior/scales.ts';
import { regionOf, type SpatialPrior } from '../prior/spatial-prior.ts';
import type { EvidenceKind } from '../reasons.ts';
import { entriesOf, RATIO_STEPS_A_NAT } from './evidence.ts';
import type { Likelihood, Subject } from './likelihood.ts';

const RATIOS = Float64Array.from({ length: 256 }, (_, at) => Math.exp((at - 128) / RATIO_STEPS_A_NAT));

/** A round passes on this many regions at most, and only those that the words make half as likely again. */
const TELLING_REGIONS = 4;
const TELLING_LOG_RATIO = Math.ceil(Math.log(1.5) * RATIO_STEPS_A_NAT);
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
  private readonly telling = new Int32Array(MOST_REGIONS);

  update(posterior: Posterior, { evidence: { firstLogRatio, logRatios }, row }: Subject): void {
    const regions = entriesOf(firstLogRatio, row);
    if (regions === 0) return;
    let at = firstLogRatio[row];
    while (at < firstLogRatio[row + 1] && logRatios[at] === 0) at++;
    if (at === firstLogRatio[row + 1]) return;
    this.logRatios = logRatios;
    this.first = firstLogRatio[row];
    this.prior = posterior.prior;
    if (this.unsplit !== 1) this.isSplit.fill(0);
    this.unsplit = 1;
    posterior.text = this;
  }

  ratioAt(site: number): number {
    const region = regionOf(this.prior as SpatialPrior, site);
    return this.isSplit[region] ? 0 : this.ratioOf(region) / this.unsplit;
  }

  /** Moves the few regions that the words speak for out of the remainder, so that they can be passed on, and meet other evidence. */
  splitTelling(posterior: Posterior): void {
    if (posterior.text === undefined) return;
    const { telling, logRatios, first } = this;
    const { regionShares } = posterior.prior;
    let count = 0;
    for (let region = 0; region < regionShares.length; region++) {
      telling[count] = region;
      count += Number(logRatios[first + region] >= TELLING_LOG_RATIO);
    }
    for (let split = 0; split < TELLING_REGIONS && count > 0; split++) {
      let [found, most] = [0, 0];
      for (let at = 0; at < count; at++) {
        const share = regionShares[telling[at]] * this.ratioOf(telling[at]);
        if (share <= most) continue;
        most = share;
        found = at;
      }
      this.split(posterior, telling[found]);
      telling[found] = telling[--count];
    }
  }

  /** Moves every other region of any weight out too, after which the remainder is as the prior. */
  splitRest(posterior: Posterior): void {
    if (posterior.text === undefined) return;
    const { regionShares } = posterior.prior;
    const least = (LEAST_WEIGHT * this.unsplit) / posterior.remainder;
    for (let region = 0; region < regionShares.length; region++) {
      if (!this.isSplit[region] && regionShares[region] * this.ratioOf(region) >= least) this.split(posterior, region);
    }
  }

  credit(credits: Record<EvidenceKind, number>, { text, prior }: Posterior, site: number): void {
    if (text !== undefined)
      credits.words += 0.01 + (site < 0 ? 0 : Math.max(0, Math.log(this.ratioOf(regionOf(prior, site)))));
  }

  private ratioOf(region: number): number {
    return RATIOS[this.logRatios[this.first + region] + 128];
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
