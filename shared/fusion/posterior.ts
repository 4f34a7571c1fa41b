import { type Evidence, entriesOf, LEANINGS_A_NAT } from './evidence/evidence.ts';
import { MOST_REGIONS } from './prior/regions.ts';
import { KERNELS, SCALES } from './prior/scales.ts';
import { CELL_OF, kernelsBetween, SITE } from './prior/sites.ts';
import { regionOf, type SpatialPrior } from './prior/spatial-prior.ts';

export const MOST_SPOTS = 40;
/** Text adds this many spots at most, and only for regions that it makes half as likely again. */
const TEXT_SPOTS = 4;
const TELLING_LEANING = Math.ceil(Math.log(1.5) * LEANINGS_A_NAT);

const RATIOS = Float64Array.from({ length: 256 }, (_, at) => Math.exp((at - 128) / LEANINGS_A_NAT));

/**
 * Where one user may live: near one of a few spots, or else anywhere that seeds live, as far as the text allows.
 * "Near a spot" means among the seeds around it, weighed by a kernel of one of the scales. Reused from user to user.
 */
export class Posterior {
  size = 0;
  readonly sites = new Int32Array(MOST_SPOTS);
  readonly weights = new Float64Array(MOST_SPOTS);
  /** For each spot, the share of each scale. */
  readonly reaches = new Float64Array(MOST_SPOTS * SCALES);
  /** The squared radius of a spot that stands for an area and has no use for `reaches`; else 0. */
  readonly spreads = new Float64Array(MOST_SPOTS);
  /** The weight of "anywhere". */
  elsewhere = 0.5;
  hasText = false;
  /** Whether the text makes any region likelier than another. */
  textTells = false;
  /** The user's leanings start at `firstLeaning`. */
  private leanings: Int8Array = new Int8Array(0);
  private firstLeaning = 0;
  private readonly telling = new Int32Array(MOST_REGIONS);
  /** The regions that have become spots, and so are no longer part of "anywhere". */
  private readonly liftedRegions: number[] = [];
  private unlifted = 0.5;
  prior: SpatialPrior;

  constructor(prior: SpatialPrior) {
    this.prior = prior;
  }

  /** Starts on a user, with their text alone. */
  begin({ firstLeaning, leanings }: Evidence, row: number): void {
    this.size = 0;
    if (this.liftedRegions.length > 0) this.liftedRegions.length = 0;
    this.elsewhere = this.unlifted = 1;
    this.hasText = entriesOf(firstLeaning, row) > 0;
    this.textTells = false;
    if (!this.hasText) return;
    this.leanings = leanings;
    this.firstLeaning = firstLeaning[row];
    for (let at = firstLeaning[row]; at < firstLeaning[row + 1] && !this.textTells; at++)
      this.textTells = leanings[at] !== 0;
  }

  /** How much likelier the text makes a region. */
  private textRatio(region: number): number {
    return RATIOS[this.leanings[this.firstLeaning + region] + 128];
  }

  add(site: number, weight: number, spread: number): number {
    this.sites[this.size] = site;
    this.weights[this.size] = weight;
    this.spreads[this.size] = spread;
    return this.size++;
  }

  textRatioAt(site: number): number {
    return this.hasText ? this.textRatio(regionOf(this.prior, site)) : 1;
  }

  /** The weight of living in a region for no reason but the prior and the text. */
  regionWeight(region: number): number {
    const weight = (this.elsewhere / this.unlifted) * this.prior.regionShares[region];
    if (!this.hasText) return weight;
    return this.liftedRegions.includes(region) ? 0 : weight * this.textRatio(region);
  }

  /** Turns the regions that the text speaks for into spots, which can be passed on to neighbours. */
  liftRegions(): void {
    const { regionShares, regionSites, regionSpreads } = this.prior;
    if (!this.textTells) return;
    const { telling, leanings, firstLeaning } = this;
    let count = 0;
    for (let region = 0; region < regionShares.length; region++) {
      telling[count] = region;
      count += Number(leanings[firstLeaning + region] >= TELLING_LEANING);
    }
    while (this.liftedRegions.length < TEXT_SPOTS) {
      let found = -1;
      let most = 0;
      for (let at = 0; at < count; at++) {
        const share = regionShares[telling[at]] * this.textRatio(telling[at]);
        if (share <= most) continue;
        most = share;
        found = at;
      }
      if (found < 0) return;
      const best = telling[found];
      telling[found] = telling[--count];
      const scale = this.elsewhere / this.unlifted;
      this.add(regionSites[best], scale * most, regionSpreads[best]);
      this.liftedRegions.push(best);
      this.unlifted = Math.max(1e-3, this.unlifted - most);
      this.elsewhere = scale * this.unlifted;
    }
  }

  /**
   * How much likelier than under the prior it is that the user lives at a site. It is asked before any spot stands for
   * an area. `parts` gets what each spot gives at each scale.
   */
  ratioAt(site: number, parts?: Float64Array): number {
    const { sites, masses, seeds } = this.prior;
    let ratio = this.elsewhere * this.textRatioAt(site);
    for (let spot = 0; spot < this.size; spot++) {
      const kernels = kernelsBetween(sites, this.sites[spot], site);
      const crowd = (sites[this.sites[spot] * SITE + CELL_OF] | 0) * SCALES;
      for (let scale = 0; scale < SCALES; scale++) {
        // The site joins the crowd, which bounds the ratio where no seed lives.
        const share = KERNELS[kernels + scale] / (masses[crowd + scale] + KERNELS[kernels + scale]);
        const part = this.weights[spot] * this.reaches[spot * SCALES + scale] * share * seeds;
        if (parts) parts[spot * SCALES + scale] = part;
        ratio += part;
      }
    }
    return ratio;
  }

  /** The chance of living at one site, for somebody who lives around another at a scale. */
  closeness(from: number, to: number, scale: number): number {
    const { sites, masses } = this.prior;
    const kernel = KERNELS[kernelsBetween(sites, from, to) + scale];
    return kernel / (masses[(sites[from * SITE + CELL_OF] | 0) * SCALES + scale] + kernel);
  }

  normalise(): void {
    let total = this.elsewhere;
    for (let spot = 0; spot < this.size; spot++) total += this.weights[spot];
    for (let spot = 0; spot < this.size; spot++) this.weights[spot] /= total;
    this.elsewhere /= total;
  }
}
