import { addScaled } from '../algebra.ts';
import type { Subject } from '../evidence/likelihood.ts';
import { MOST_CANDIDATES, MOST_VOTES, SCALE_STRIDE } from '../evidence/scratch.ts';
import { ratioAround, type Ties } from '../evidence/ties.ts';
import { BLOCKS, CANDIDATE_FEATURES, HIDDEN_AT, INPUTS, OUTPUTS_AT } from '../features.ts';
import type { Posterior } from '../posterior.ts';
import { KERNELS, kernelsAt, SCALES } from '../prior/scales.ts';
import { finestScaleOf } from '../prior/sites.ts';

const FEATURE = BLOCKS.candidate.at;

/**
 * Scores a labelled user, adds the gradient of their label's log likelihood, and returns that log. A label that is
 * right with probability `confidence` has the likelihood  confidence · posterior(label) / prior(label) + 1 − confidence.
 */
export type AddGradient = (posterior: Posterior, subject: Subject, label: number, confidence: number) => number;

/** The chain rule, taken back through `Ties` step by step. */
export function gradientAdder(ties: Ties, gradient: Float64Array): AddGradient {
  const { weights: model, inbox, inputCount } = ties;
  const { loops, ints, floats } = ties.scratch;
  const shares = new Float64Array(MOST_CANDIDATES * SCALES);
  const { candidateInputs: inputs, votesAround, entryWeights, entryXs, entryYs, entryZs } = floats;
  const parts = new Float64Array(MOST_CANDIDATES * SCALES);
  const inputSlopes = new Float64Array(INPUTS);
  const aroundSlopes = new Float64Array(SCALES);
  const voteSlopes = new Float64Array(MOST_VOTES);

  const throughRow = (weightsAt: number, slope: number, candidate: number, length: number): void => {
    for (let i = 0; i < length; i++) gradient[weightsAt + i] += slope * inputs[candidate * INPUTS + i];
    addScaled(inputSlopes, 0, slope, model, weightsAt, length);
  };

  /** Each softmax's slope is the share of the likelihood that a choice earned, less the share that it was given. */
  const throughOutputs = (candidate: number, given: number, likelihood: number): void => {
    inputSlopes.fill(0);
    let earned = 0;
    for (let scale = 0; scale < SCALES; scale++) earned += parts[candidate * SCALES + scale] / likelihood;
    throughRow(OUTPUTS_AT, earned - given, candidate, inputCount);
    for (let scale = 0; scale < SCALES && earned > 1e-4; scale++) {
      const at = candidate * SCALES + scale;
      throughRow(
        OUTPUTS_AT + (1 + scale) * INPUTS,
        parts[at] / likelihood - earned * shares[at],
        candidate,
        inputCount,
      );
    }
    for (let input = CANDIDATE_FEATURES; input < inputCount; input++) {
      if (inputs[candidate * INPUTS + input] === 0) continue;
      const weightsAt = HIDDEN_AT + (input - CANDIDATE_FEATURES) * CANDIDATE_FEATURES;
      throughRow(weightsAt, inputSlopes[input], candidate, CANDIDATE_FEATURES);
    }
  };

  /** Returns the slope in the logarithm of all votes together. */
  const throughFeatures = (candidate: number): number => {
    const at = candidate * INPUTS;
    const own = ints.candidateEntries[candidate];
    let ownSlope = inputSlopes[FEATURE.ownVotes];
    let totalSlope = inputSlopes[FEATURE.allVotes];
    for (let scale = 0; scale < SCALES; scale++) {
      const gain =
        inputSlopes[FEATURE.votesAround + scale] +
        (inputSlopes[FEATURE.votesAroundByDensity + scale] * inputs[at + FEATURE.density + scale]) / 2;
      const share = inputSlopes[FEATURE.shareOfVotesAround + scale] * inputs[at + FEATURE.shareOfVotesAround + scale];
      aroundSlopes[scale] = (gain + share) / votesAround[candidate * SCALE_STRIDE + scale];
      ownSlope -= gain;
      totalSlope -= share;
    }
    voteSlopes[own] += ownSlope / entryWeights[own];
    for (let entry = 0; entry < inbox.size; entry++) {
      const kernels = kernelsAt(
        entryXs[entry] - entryXs[own],
        entryYs[entry] - entryYs[own],
        entryZs[entry] - entryZs[own],
      );
      let slope = 0;
      for (let scale = 0; scale < SCALES; scale++) slope += aroundSlopes[scale] * KERNELS[kernels + scale];
      voteSlopes[entry] += slope;
    }
    return totalSlope;
  };

  /** Fills a candidate's `shares` and `parts`, and returns the parts' sum. */
  const ratioOf = ({ prior, sites, weights }: Posterior, candidate: number, label: number): number => {
    loops.weighBandwidths(candidate, inputCount);
    const finest = finestScaleOf(prior.sites, sites[candidate]);
    let [odds, ratio] = [0, 0];
    for (let scale = 0; scale < SCALES; scale++) odds += floats.bandwidthOdds[scale];
    for (let scale = 0; scale < SCALES; scale++) {
      const at = candidate * SCALES + scale;
      shares[at] = floats.bandwidthOdds[scale] / odds;
      parts[at] =
        weights[candidate] * shares[at] * ratioAround(prior, sites[candidate], Math.max(scale, finest), label);
      ratio += parts[at];
    }
    return ratio;
  };

  return (posterior, subject, label, confidence) => {
    ties.score(posterior, subject, false);
    if (posterior.size === 0) return 0;
    const open = posterior.remainder * posterior.textRatioAt(label);
    let ratio = open;
    for (let candidate = 0; candidate < posterior.size; candidate++) ratio += ratioOf(posterior, candidate, label);
    const likelihood = ratio + (1 - confidence) / confidence;
    const believed = ratio / likelihood;
    const elsewhereSlope = open / likelihood - believed * posterior.remainder;
    for (let at = 0; at < BLOCKS.elsewhere.size; at++)
      gradient[BLOCKS.elsewhere.start + at] += elsewhereSlope * floats.elsewhereInputs[at];
    let totalSlope = elsewhereSlope * model[BLOCKS.elsewhere.start + BLOCKS.elsewhere.at.allVotes];
    voteSlopes.fill(0, 0, inbox.size);
    for (let candidate = 0; candidate < posterior.size; candidate++) {
      throughOutputs(candidate, believed * posterior.weights[candidate], likelihood);
      totalSlope += throughFeatures(candidate);
    }
    for (let entry = 0; entry < inbox.size; entry++) voteSlopes[entry] += totalSlope / inbox.total;
    inbox.passBack(subject.evidence, voteSlopes, gradient);
    return Math.log(confidence * likelihood);
  };
}
