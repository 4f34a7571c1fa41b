import { boundedExp, dot } from '../algebra.ts';
import { BLOCKS, CANDIDATE_FEATURES, INPUTS, OUTPUTS_AT } from '../features.ts';
import type { Posterior } from '../posterior.ts';
import { roughLog, SCALES } from '../prior/scales.ts';
import { CELL_OF, SITE } from '../prior/sites.ts';
import type { Evidence } from './evidence.ts';
import { Ballot } from './inbox.ts';
import { createScratch, SCALE_STRIDE } from './scratch.ts';

export interface Effort {
  readonly candidates: number;
  /** A candidate whose priority is under this share of the first one's is dropped. */
  readonly leastPriority: number;
  /** A mode less likely than this is not passed on. */
  readonly leastMode: number;
  /** A guess at least this likely is kept through later rounds. */
  readonly settled: number;
  readonly usesHiddenLayer: boolean;
}

export const THOROUGH: Effort = {
  candidates: 12,
  leastPriority: 0,
  leastMode: 0.02,
  settled: 2,
  usesHiddenLayer: true,
};
/** For large runs: over twice as fast, for a fraction of a point of accuracy. */
export const QUICK: Effort = {
  candidates: 5,
  leastPriority: 0.01,
  leastMode: 0.08,
  settled: 0.8,
  usesHiddenLayer: false,
};

/**
 * Turns a user's votes into a posterior. The best-supported sites are the candidates; each is judged by the votes around
 * it and the seeds around it at every scale, and by the user's text.
 */
export class TieScorer {
  readonly model: Float64Array;
  readonly ballot: Ballot;
  readonly inputCount: number;
  readonly elsewhereInputs = new Float64Array(4);
  private readonly effort: Effort;
  readonly scratch = createScratch();

  constructor(model: Float64Array, effort: Effort) {
    this.model = model;
    this.ballot = new Ballot(model, this.scratch);
    this.effort = effort;
    this.inputCount = effort.usesHiddenLayer ? INPUTS : CANDIDATE_FEATURES;
    this.refresh();
  }

  /** To be called when the model's weights have changed. */
  refresh(): void {
    this.scratch.floats.outputWeights.set(this.model.subarray(OUTPUTS_AT));
    this.ballot.layOutWeights();
  }

  /** Fills the posterior with the user's text and candidates, but for their `reaches`. See `Ballot.collect` for `home`. */
  score(posterior: Posterior, evidence: Evidence, row: number, beliefs: Int32Array, home: number): void {
    const { ballot, scratch, effort, elsewhereInputs } = this;
    posterior.begin(evidence, row);
    ballot.collect(evidence, row, beliefs, home);
    if (ballot.size === 0) return;
    elsewhereInputs[0] = 1;
    elsewhereInputs[1] = roughLog(ballot.total);
    elsewhereInputs[2] = roughLog(evidence.offsets[row + 1] - evidence.offsets[row] || 1) - 1;
    elsewhereInputs[3] = posterior.hasText ? 1 : 0;
    posterior.elsewhere = boundedExp(dot(this.model, BLOCKS.elsewhere.start, elsewhereInputs, 0, 4));
    this.layOutSites(posterior.prior.sites);
    const count = scratch.loops.shortlist(ballot.size, evidence.hashes[row], effort.candidates, effort.leastPriority);
    this.addCandidates(posterior, count);
    scratch.loops.weighCandidates(
      count,
      ballot.size,
      this.inputCount,
      elsewhereInputs[2],
      elsewhereInputs[1],
      ballot.total,
    );
    for (let candidate = 0; candidate < count; candidate++)
      posterior.weights[candidate] = scratch.floats.candidateOdds[candidate];
    posterior.normalise();
  }

  /** Just after `score`, says how far from each candidate the user would live. Those under `leastWeight` are not worth it. */
  scoreReaches({ size, weights, reaches }: Posterior, leastWeight: number): void {
    const {
      loops,
      floats: { bandwidthOdds },
    } = this.scratch;
    for (let candidate = 0; candidate < size; candidate++) {
      if (weights[candidate] < leastWeight) {
        for (let scale = 0; scale < SCALES; scale++) reaches[candidate * SCALES + scale] = 1 / SCALES;
        continue;
      }
      loops.weighBandwidths(candidate, this.inputCount);
      let total = 0;
      for (let scale = 0; scale < SCALES; scale++) total += bandwidthOdds[scale];
      for (let scale = 0; scale < SCALES; scale++) reaches[candidate * SCALES + scale] = bandwidthOdds[scale] / total;
    }
  }

  private layOutSites(sites: Float32Array): void {
    const { entrySites } = this.scratch.ints;
    const { entryXs, entryYs, entryZs } = this.scratch.floats;
    for (let entry = 0, { size } = this.ballot; entry < size; entry++) {
      const at = entrySites[entry] * SITE;
      entryXs[entry] = sites[at];
      entryYs[entry] = sites[at + 1];
      entryZs[entry] = sites[at + 2];
    }
  }

  private addCandidates(posterior: Posterior, count: number): void {
    const { entrySites, candidateEntries } = this.scratch.ints;
    const { surroundings } = this.scratch.floats;
    const { sites, crowding } = posterior.prior;
    for (let candidate = 0; candidate < count; candidate++) {
      const site = entrySites[candidateEntries[candidate]];
      const crowd = (sites[site * SITE + CELL_OF] | 0) * SCALES;
      for (let scale = 0; scale < SCALES; scale++)
        surroundings[candidate * SCALE_STRIDE + scale] = crowding[crowd + scale];
      surroundings[candidate * SCALE_STRIDE + SCALES] = posterior.textRatioAt(site);
      posterior.add(site, 0, 0);
    }
  }
}
