import { boundedExp, dot } from '../algebra.ts';
import { BLOCKS, CANDIDATE_FEATURES, defaultWeights, INPUTS, OUTPUTS_AT } from '../features.ts';
import type { Posterior } from '../posterior.ts';
import { KERNELS, roughLog, SCALES } from '../prior/scales.ts';
import { cellOf, finestScaleOf, kernelsBetween, SITE } from '../prior/sites.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import type { EvidenceKind } from '../reasons.ts';
import { entriesOf, reportedSite } from './evidence.ts';
import { Inbox } from './inbox.ts';
import type { Likelihood, Subject } from './likelihood.ts';
import { createScratch, MOST_CANDIDATES, SCALE_STRIDE } from './scratch.ts';

export interface Effort {
  readonly candidates: number;
  /** A candidate whose priority is under this share of the first one's is dropped. */
  readonly leastPriority: number;
  readonly usesHiddenLayer: boolean;
}

/** A round only has to find where the modes are, which takes less than the answer does. */
export const FOR_ROUNDS: Effort = { candidates: 8, leastPriority: 0.002, usesHiddenLayer: false };
export const FOR_ANSWERS: Effort = { candidates: MOST_CANDIDATES, leastPriority: 0, usesHiddenLayer: true };

/** Below this share of labelled users around them, a user is ever more remote from any real evidence. */
const NEAR_LABEL_SHARE = 0.03;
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
  readonly elsewhereInputs = new Float64Array(BLOCKS.elsewhere.size);
  inputCount = 0;
  private effort = FOR_ANSWERS;
  /** The candidates as they were before any later evidence changed them. */
  private readonly voted = {
    size: 0,
    sites: new Int32Array(MOST_CANDIDATES),
    shares: new Float64Array(MOST_CANDIDATES * SCALES),
  };

  use(weights: Float64Array, effort: Effort): void {
    this.weights.set(weights);
    this.effort = effort;
    this.inputCount = effort.usesHiddenLayer ? INPUTS : CANDIDATE_FEATURES;
    this.scratch.floats.outputWeights.set(weights.subarray(OUTPUTS_AT));
    this.inbox.layOutWeights();
  }

  update(posterior: Posterior, subject: Subject): void {
    const hasReports = subject.home < 0 && entriesOf(subject.evidence.firstReport, subject.row) > 0;
    this.score(posterior, subject, hasReports ? 0 : subject.isFinal ? LEAST_WEIGHT : Number.POSITIVE_INFINITY);
    if (!subject.isFinal) return;
    const { voted } = this;
    voted.size = posterior.size;
    for (let at = 0; at < voted.size; at++) {
      voted.sites[at] = posterior.sites[at];
      for (let share = at * SCALES; share < (at + 1) * SCALES; share++)
        voted.shares[share] = posterior.weights[at] * posterior.bandwidths[share];
    }
  }

  /** Adds the candidates to a posterior that has only a remainder, with bandwidths for those of at least `leastWeight`. */
  score(posterior: Posterior, { evidence, row, messages, home, labelShare, fold }: Subject, leastWeight: number): void {
    const { inbox, effort, elsewhereInputs } = this;
    const { loops, floats } = this.scratch;
    inbox.collect(evidence, row, messages, home < 0 ? reportedSite(evidence, row, fold) : home);
    if (inbox.size === 0) return;
    const { at } = BLOCKS.elsewhere;
    const degree = roughLog(evidence.offsets[row + 1] - evidence.offsets[row] || 1) - 1;
    const allVotes = roughLog(inbox.total);
    const remoteness = inbox.landmarkTotal > 0 ? 0 : Math.max(0, roughLog(NEAR_LABEL_SHARE / (labelShare + 1e-7)) / 2);
    elsewhereInputs[at.constant] = 1;
    elsewhereInputs[at.allVotes] = allVotes;
    elsewhereInputs[at.degree] = degree;
    elsewhereInputs[at.hasText] = entriesOf(evidence.firstLogRatio, row) > 0 ? 1 : 0;
    posterior.remainder = boundedExp(
      dot(this.weights, BLOCKS.elsewhere.start, elsewhereInputs, 0, elsewhereInputs.length),
    );
    this.layOutSites(posterior.prior.sites);
    const count = loops.shortlist(inbox.size, evidence.hashes[row], effort.candidates, effort.leastPriority);
    this.addCandidates(posterior, count);
    loops.weighCandidates(count, inbox.size, this.inputCount, degree, allVotes, remoteness, inbox.total);
    for (let candidate = 0; candidate < count; candidate++)
      posterior.weights[candidate] = floats.candidateOdds[candidate];
    posterior.normalise();
    for (let candidate = 0; candidate < count && leastWeight <= 1; candidate++) {
      const isWorthIt = posterior.weights[candidate] >= leastWeight;
      if (isWorthIt) loops.weighBandwidths(candidate, this.inputCount);
      posterior.setBandwidths(candidate, isWorthIt ? floats.bandwidthOdds : EVEN_ODDS, 0);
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

  private layOutSites(sites: Float32Array): void {
    const { entrySites } = this.scratch.ints;
    const { entryXs, entryYs, entryZs } = this.scratch.floats;
    for (let entry = 0, { size } = this.inbox; entry < size; entry++) {
      const at = entrySites[entry] * SITE;
      entryXs[entry] = sites[at];
      entryYs[entry] = sites[at + 1];
      entryZs[entry] = sites[at + 2];
    }
  }

  private addCandidates(posterior: Posterior, count: number): void {
    const { entrySites, candidateEntries } = this.scratch.ints;
    const { surroundings } = this.scratch.floats;
    const { sites, logDensities } = posterior.prior;
    for (let candidate = 0; candidate < count; candidate++) {
      const site = entrySites[candidateEntries[candidate]];
      const [from, to] = [cellOf(sites, site) * SCALES, candidate * SCALE_STRIDE];
      for (let scale = 0; scale < SCALES; scale++) surroundings[to + scale] = logDensities[from + scale];
      surroundings[to + SCALES] = posterior.textRatioAt(site);
      surroundings[to + SCALES + 1] = finestScaleOf(sites, site) / 3;
      posterior.add(site, 0);
    }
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
