import { BLOCKS, defaultWeights, OUTPUTS_AT } from '../features.ts';
import type { Posterior } from '../posterior.ts';
import { KERNELS, SCALES } from '../prior/scales.ts';
import { cellOf, finestScaleOf, kernelsBetween } from '../prior/sites.ts';
import { regionOf, type SpatialPrior } from '../prior/spatial-prior.ts';
import { CREDIT } from '../reasons.ts';
import { entriesOf, ratioOfSteps, reportedSite } from './evidence.ts';
import { Inbox } from './inbox.ts';
import type { Likelihood, View } from './likelihood.ts';
import { MOST_CANDIDATES, SCALE_STRIDE, type Scratch } from './scratch.ts';

/**
 * Ties, and the landmarks in a text, which vote as friends do. The best-supported sites are the candidates:
 *
 *   w_c ∝ exp(θ · features of c),   remainder ∝ exp(θ · features of the user),   b_c = softmax(θ_h · features of c)
 *
 * A candidate's features are the votes and the seeds around it at every scale, and what the user's words make of it.
 */
export class Ties implements Likelihood {
  readonly weights = defaultWeights();
  readonly scratch: Scratch;
  readonly inbox: Inbox;
  /** The subject's position in the batch. */
  user = 0;
  /** A bit for each user of the batch whose candidates have bandwidths. */
  private withBandwidths = 0;

  constructor(scratch: Scratch) {
    this.scratch = scratch;
    this.inbox = new Inbox(this.weights, scratch);
  }

  use(weights: Float64Array): void {
    this.weights.set(weights);
    this.scratch.floats.outputWeights.set(weights.subarray(OUTPUTS_AT));
    this.scratch.floats.elsewhereWeights.set(weights.subarray(BLOCKS.elsewhere.start, OUTPUTS_AT));
    this.inbox.layOutWeights();
  }

  /**
   * Scores a batch of some rows, from the position `first` on, and gives where it stopped. `seedSiteOf` gives -1 for a user who
   * is no seed. A round needs no bandwidths, but for candidates that are to meet a self-report.
   */
  score(
    prior: SpatialPrior,
    { evidence, messages, fold }: View,
    rows: Int32Array,
    first: number,
    withBandwidths: boolean,
    seedSiteOf: (row: number) => number,
  ): number {
    const { inbox, scratch } = this;
    const { loops, ints, floats } = scratch;
    const { firstLogRatio, logRatios, firstReport } = evidence;
    scratch.useSites(prior);
    inbox.open(evidence, rows, first);
    let [seeds, reporters] = [0, 0];
    for (let at = first; at < rows.length; at++) {
      const row = rows[at];
      const site = seedSiteOf(row);
      if (!inbox.add(evidence, row, messages, site < 0 ? reportedSite(evidence, row, fold) : site)) break;
      seeds |= Number(site >= 0) << (at - first);
      reporters |= Number(entriesOf(firstReport, row) > 0) << (at - first);
    }
    inbox.collect(scratch.addressOf('messages', messages));
    loops.shortlist(inbox.users);
    for (let user = 0; user < inbox.users; user++) {
      const regions = entriesOf(firstLogRatio, rows[first + user]);
      floats.hasTexts[user] = Math.min(1, regions);
      floats.labelShares[user] /= floats.degrees[user];
      floats.nearLabels[user] =
        ints.firstLandmarks[user + 1] > ints.firstLandmarks[user] ? 1 : floats.labelShares[user];
      if (regions <= 1 || (seeds >> user) & 1) continue;
      for (let at = user * MOST_CANDIDATES, left = ints.candidateCounts[user]; left > 0; at++, left--)
        floats.textRatios[at] = ratioOfSteps(
          logRatios[firstLogRatio[rows[first + user]] + regionOf(prior, ints.candidateSites[at])],
        );
    }
    this.withBandwidths = withBandwidths ? -1 : reporters & ~seeds;
    loops.weighCandidates(inbox.users, this.withBandwidths);
    return first + inbox.users;
  }

  /** The weight of all the subject's votes; 0 if there are none. */
  votes(): number {
    return this.scratch.floats.allVotes[this.user];
  }

  /** The subject's neighbours who had something to say. */
  informants(): number {
    return this.scratch.ints.informants[this.user];
  }

  /** The fewest ties from the subject to evidence. */
  hops(): number {
    return this.scratch.ints.fewestHops[this.user];
  }

  /** Adds the subject's candidates to a posterior that has only a remainder, once. Those with bandwidths are pooled. */
  update(posterior: Posterior): void {
    const { user } = this;
    const { loops, floats } = this.scratch;
    posterior.size = loops.takeCandidates(user, (this.withBandwidths >> user) & 1);
    posterior.remainder = floats.remainders[user];
  }

  /** How much likelier the candidate at a position in the batch makes a site. `parts` gets that by scale. */
  ratioOf(prior: SpatialPrior, candidate: number, site: number, parts?: Float64Array, first = 0): number {
    const { ints, floats } = this.scratch;
    const centre = ints.candidateSites[candidate];
    const finest = finestScaleOf(prior.sites, centre);
    let [odds, ratio] = [0, 0];
    for (let scale = 0; scale < SCALES; scale++) odds += floats.bandwidthOdds[candidate * SCALE_STRIDE + scale];
    for (let scale = 0; scale < SCALES; scale++) {
      const share =
        (floats.candidateWeights[candidate] * floats.bandwidthOdds[candidate * SCALE_STRIDE + scale]) / odds;
      const part = share * ratioAround(prior, centre, Math.max(scale, finest), site);
      if (parts) parts[first + scale] = part;
      ratio += part;
    }
    return ratio;
  }

  credit(credits: Float64Array, { prior }: Posterior, site: number): void {
    const { user } = this;
    const { ints, floats } = this.scratch;
    if (ints.candidateCounts[user] === 0) return;
    let ratio = 0;
    for (let at = user * MOST_CANDIDATES, left = ints.candidateCounts[user]; left > 0 && site >= 0; at++, left--)
      if (floats.candidateWeights[at] > 0) ratio += this.ratioOf(prior, at, site);
    const lift = Math.log(1.01 + ratio);
    const byLandmarks = Math.min(1, this.inbox.landmarkVotes(user) / this.votes());
    credits[CREDIT.ties] += this.informants() > 0 ? lift * (1 - byLandmarks) : 0;
    credits[CREDIT.words] += lift * byLandmarks;
  }
}

/** g of a kernel around one site, at another, with the seeds' density for the prior. The other site joins them, which bounds it where no seed lives. */
function ratioAround({ sites, masses, seeds }: SpatialPrior, centre: number, scale: number, site: number): number {
  const kernel = KERNELS[kernelsBetween(sites, centre, site) + scale];
  return ((seeds + 1) * kernel) / (masses[cellOf(sites, centre) * SCALES + scale] + kernel);
}
