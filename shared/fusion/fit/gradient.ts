import type { Subject } from '../evidence/likelihood.ts';
import { BATCH, MOST_CANDIDATES, MOST_VOTES, SCALE_STRIDE } from '../evidence/scratch.ts';
import type { Ties } from '../evidence/ties.ts';
import { BLOCKS, OUTPUTS_AT } from '../features.ts';
import type { Posterior } from '../posterior.ts';
import { KERNELS, kernelsAt, SCALES } from '../prior/scales.ts';

const FEATURE = BLOCKS.candidate.at;

/**
 * For a labelled user who was just scored alone, with bandwidths, adds the gradient of their label's log likelihood, and returns that log. A label that is
 * right with probability `confidence` has the likelihood  confidence · posterior(label) / prior(label) + 1 − confidence.
 */
export type AddGradient = (posterior: Posterior, subject: Subject, label: number, confidence: number) => number;

/** The chain rule, taken back through `Ties` step by step. `gradient` is whole only after `finish`. */
export function gradientAdder(ties: Ties, gradient: Float64Array): { add: AddGradient; finish(): void } {
  const { weights: model, inbox } = ties;
  const { loops, ints, floats } = ties.scratch;
  const { candidateInputs: inputs, bandwidthOdds, votesAround, entryWeights, entryXs, entryYs, entryZs } = floats;
  const parts = new Float64Array(MOST_CANDIDATES * SCALES);
  const { outputSlopes, inputSlopes, outputGradient } = floats;
  const aroundSlopes = new Float64Array(SCALES);
  const voteSlopes = new Float64Array(MOST_VOTES);

  /** Each softmax's slope is the share of the likelihood that a choice earned, less the share that it was given. */
  const throughOutputs = (candidate: number, given: number, likelihood: number): void => {
    let [earned, odds] = [0, 0];
    for (let scale = 0; scale < SCALES; scale++) {
      earned += parts[candidate * SCALES + scale] / likelihood;
      odds += bandwidthOdds[candidate * SCALE_STRIDE + scale];
    }
    outputSlopes[0] = earned - given;
    for (let scale = 0; scale < SCALES; scale++) {
      const share = bandwidthOdds[candidate * SCALE_STRIDE + scale] / odds;
      outputSlopes[1 + scale] = earned > 1e-4 ? parts[candidate * SCALES + scale] / likelihood - earned * share : 0;
    }
    loops.throughOutputs(candidate);
  };

  /** Returns the slope in the logarithm of all votes together. */
  const throughFeatures = (candidate: number): number => {
    const own = ints.candidateEntries[candidate];
    let ownSlope = inputSlopes[FEATURE.ownVotes];
    let totalSlope = inputSlopes[FEATURE.allVotes];
    for (let scale = 0; scale < SCALES; scale++) {
      const at = scale * MOST_CANDIDATES + candidate;
      const gain =
        inputSlopes[FEATURE.votesAround + scale] +
        (inputSlopes[FEATURE.votesAroundByDensity + scale] * inputs[FEATURE.density * MOST_CANDIDATES + at]) / 2;
      const share =
        inputSlopes[FEATURE.shareOfVotesAround + scale] * inputs[FEATURE.shareOfVotesAround * MOST_CANDIDATES + at];
      aroundSlopes[scale] = (gain + share) / votesAround[at];
      ownSlope -= gain;
      totalSlope -= share;
    }
    voteSlopes[own] += ownSlope / entryWeights[own];
    for (let entry = 0; entry < ints.firstEntries[1]; entry++) {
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

  const add: AddGradient = (posterior, subject, label, confidence) => {
    const [count, remainder] = [ints.candidateCounts[0], floats.remainders[0]];
    if (count === 0) return 0;
    const open = remainder * posterior.textRatioAt(label);
    let ratio = open;
    for (let candidate = 0; candidate < count; candidate++)
      ratio += ties.ratioOf(posterior.prior, candidate, label, parts, candidate * SCALES);
    const likelihood = ratio + (1 - confidence) / confidence;
    const believed = ratio / likelihood;
    const elsewhereSlope = open / likelihood - believed * remainder;
    for (let at = 0; at < BLOCKS.elsewhere.size; at++)
      gradient[BLOCKS.elsewhere.start + at] += elsewhereSlope * floats.elsewhereInputs[at * BATCH];
    let totalSlope = elsewhereSlope * model[BLOCKS.elsewhere.start + BLOCKS.elsewhere.at.allVotes];
    voteSlopes.fill(0, 0, ints.firstEntries[1]);
    for (let candidate = 0; candidate < count; candidate++) {
      throughOutputs(candidate, believed * floats.candidateWeights[candidate], likelihood);
      totalSlope += throughFeatures(candidate);
    }
    for (let entry = 0; entry < ints.firstEntries[1]; entry++) voteSlopes[entry] += totalSlope / ties.votes();
    inbox.passBack(subject.evidence, subject.row, voteSlopes, gradient);
    return Math.log(confidence * likelihood);
  };

  const finish = (): void => {
    gradient.set(outputGradient, OUTPUTS_AT);
    outputGradient.fill(0);
  };
  return { add, finish };
}
