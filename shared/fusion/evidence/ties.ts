import { BLOCKS, CANDIDATE_FEATURES, defaultWeights, INPUTS, OUTPUTS_AT } from '../features.ts';
import type { Posterior } from '../posterior.ts';
import { KERNELS, SCALES } from '../prior/scales.ts';
import { cellOf, kernelsBetween } from '../prior/sites.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import type { EvidenceKind } from '../reasons.ts';
import { entriesOf, reportedSite } from './evidence.ts';
import { Inbox } from './inbox.ts';
import type { Likelihood, Subject } from './likelihood.ts';
import { createScratch, MOST_CANDIDATES } from './scratch.ts';

/** A candidate lighter than this is not worth working out bandwidths for. */
const LEAST_WEIGHT = 0.02;
const EVEN_ODDS = new Float32Array(SCALES).fill(1);

/**
 * Ties, and the landmarks in a text, which vote as friends do. The best-supported sites are the candidates:
 *
 *   w_c ∝ exp(θ · features of c),   remainder ∝ exp(θ · features of the user),   b_c = softmax(θ_h · features of c)
 *
 * A candidate's features are the votes and the seeds around it at every scale, and what the user's words make of it.
 */
export class Ties implements Likelihood {
  readonly weights = defaultWeights();
  readonly scratch = createScratch();
  readonly inbox = new Inbox(this.weights, this.scratch);
  inputCount = 0;
  /** The candidates as they were before any later evidence changed them. */
  private readonly voted = {
    size: 0,
    sites: new Int32Array(MOST_CANDIDATES),
    shares: new Float64Array(MOST_CANDIDATES * SCALES),
  };

  use(weights: Float64Array, usesHiddenLayer: boolean): void {
    this.weights.set(weights);
    this.inputCount = usesHiddenLayer ? INPUTS : CANDIDATE_FEATURES;
    this.scratch.floats.outputWeights.set(weights.subarray(OUTPUTS_AT));
    this.scratch.floats.elsewhereWeights.set(weights.subarray(BLOCKS.elsewhere.start, OUTPUTS_AT));
    this.inbox.layOutWeights();
  }

  update(posterior: Posterior, subject: Subject): void {
    const hasReports = subject.home < 0 && entriesOf(subject.evidence.firstReport, subject.row) > 0;
    this.score(posterior, subject, hasReports || subject.isFinal);
    if (!subject.isFinal) return;
    const { voted } = this;
    voted.size = posterior.size;
    for (let at = 0; at < voted.size; at++) {
      voted.sites[at] = posterior.sites[at];
      for (let share = at * SCALES; share < (at + 1) * SCALES; share++)
        voted.shares[share] = posterior.weights[at] * posterior.bandwidths[share];
    }
  }

  /** Adds the candidates to a posterior that has only a remainder. A round needs only their weights, unless they are to meet a self-report. */
  score(
    posterior: Posterior,
    { evidence, row, messages, home, labelShare, fold }: Subject,
    withBandwidths: boolean,
  ): void {
    const { inbox } = this;
    const { loops, ints, floats } = this.scratch;
    this.scratch.useSites(posterior.prior);
    inbox.collect(evidence, row, messages, home < 0 ? reportedSite(evidence, row, fold) : home);
    if (inbox.size === 0) return;
    const count = loops.shortlist(inbox.size, evidence.hashes[row]);
    for (let candidate = 0; candidate < count && posterior.text !== undefined; candidate++)
      floats.textRatios[candidate] = posterior.text.ratioAt(ints.candidateSites[candidate]);
    const degree = evidence.offsets[row + 1] - evidence.offsets[row] || 1;
    const hasText = entriesOf(evidence.firstLogRatio, row) > 0 ? 1 : 0;
    loops.weighCandidates(
      count,
      inbox.size,
      this.inputCount,
      degree,
      hasText,
      inbox.landmarkTotal > 0 ? 1 : labelShare,
    );
    posterior.remainder = floats.candidateWeights[count];
    if (withBandwidths) loops.poolCandidates(count);
    for (let candidate = 0; candidate < count; candidate++) {
      const weight = floats.candidateWeights[candidate];
      if (withBandwidths && weight === 0) continue;
      const component = posterior.add(ints.candidateSites[candidate], weight);
      if (!withBandwidths) continue;
      if (weight >= LEAST_WEIGHT) {
        loops.weighBandwidths(candidate, this.inputCount);
        loops.widenBandwidths(candidate);
      }
      posterior.setBandwidths(component, weight >= LEAST_WEIGHT ? floats.bandwidthOdds : EVEN_ODDS, 0);
    }
  }

  credit(credits: Record<EvidenceKind, number>, posterior: Posterior, site: number): void {
    const { voted, inbox } = this;
    if (voted.size === 0) return;
    let ratio = 0;
    for (let at = 0; at < voted.size && site >= 0; at++) {
      for (let scale = 0; scale < SCALES; scale++) {
        ratio += voted.shares[at * SCALES + scale] * ratioAround(posterior.prior, voted.sites[at], scale, site);
      }
    }
    const lift = Math.log(1.01 + ratio);
    const byLandmarks = Math.min(1, inbox.landmarkTotal / inbox.total);
    credits.ties += inbox.friends > 0 ? lift * (1 - byLandmarks) : 0;
    credits.words += lift * byLandmarks;
  }
}

/** g of a kernel around one site, at another, with the seeds' density for the prior. The other site joins them, which bounds it where no seed lives. */
export function ratioAround(
  { sites, masses, seeds }: SpatialPrior,
  centre: number,
  scale: number,
  site: number,
): number {
  const kernel = KERNELS[kernelsBetween(sites, centre, site) + scale];
  return ((seeds + 1) * kernel) / (masses[cellOf(sites, centre) * SCALES + scale] + kernel);
}
