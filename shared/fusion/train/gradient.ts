import { addScaled } from '../algebra.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { MOST_CANDIDATES, MOST_VOTES, SCALE_STRIDE } from '../evidence/scratch.ts';
import type { TieScorer } from '../evidence/tie-scorer.ts';
import { BLOCKS, CANDIDATE_FEATURES, HIDDEN_AT, INPUTS, OUTPUTS_AT } from '../features.ts';
import type { Posterior } from '../posterior.ts';
import { KERNELS, kernelsAt, SCALES } from '../prior/scales.ts';

const FEATURE = BLOCKS.candidate.at;

/** Adds the gradient of the log likelihood of a user's true home, just after they were scored, and returns that log. */
export type AddGradient = (posterior: Posterior, evidence: Evidence, home: number) => number;

/** The chain rule, taken back through `TieScorer` step by step. */
export function gradientAdder(scorer: TieScorer, gradient: Float64Array): AddGradient {
  const { model, ballot, inputCount } = scorer;
  const { ints, floats } = scorer.scratch;
  const { candidateInputs: inputs, votesAround, entryWeights, entryXs, entryYs, entryZs } = floats;
  const parts = new Float64Array(MOST_CANDIDATES * SCALES);
  const inputSlopes = new Float64Array(INPUTS);
  const aroundSlopes = new Float64Array(SCALES);
  const voteSlopes = new Float64Array(MOST_VOTES);

  const throughRow = (weightsAt: number, slope: number, candidate: number, length: number): void => {
    for (let i = 0; i < length; i++) gradient[weightsAt + i] += slope * inputs[candidate * INPUTS + i];
    addScaled(inputSlopes, 0, slope, model, weightsAt, length);
  };

  /** Each softmax's slope is the share of the likelihood that a decision earned, less the share that it was given. */
  const throughOutputs = ({ weights, reaches }: Posterior, candidate: number, likelihood: number): void => {
    inputSlopes.fill(0);
    let earned = 0;
    for (let scale = 0; scale < SCALES; scale++) earned += parts[candidate * SCALES + scale] / likelihood;
    throughRow(OUTPUTS_AT, earned - weights[candidate], candidate, inputCount);
    for (let scale = 0; scale < SCALES && earned > 1e-4; scale++) {
      const at = candidate * SCALES + scale;
      throughRow(
        OUTPUTS_AT + (1 + scale) * INPUTS,
        parts[at] / likelihood - earned * reaches[at],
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
    for (let entry = 0; entry < ballot.size; entry++) {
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

  return (posterior, evidence, home) => {
    const likelihood = posterior.ratioAt(home, parts);
    const elsewhereSlope = posterior.elsewhere * (posterior.textRatioAt(home) / likelihood - 1);
    addScaled(
      gradient,
      BLOCKS.elsewhere.start,
      elsewhereSlope,
      scorer.elsewhereInputs,
      0,
      scorer.elsewhereInputs.length,
    );
    let totalSlope = elsewhereSlope * model[BLOCKS.elsewhere.start + 1];
    voteSlopes.fill(0, 0, ballot.size);
    for (let candidate = 0; candidate < posterior.size; candidate++) {
      throughOutputs(posterior, candidate, likelihood);
      totalSlope += throughFeatures(candidate);
    }
    for (let entry = 0; entry < ballot.size; entry++) voteSlopes[entry] += totalSlope / ballot.total;
    ballot.passBack(evidence, voteSlopes, gradient);
    return Math.log(likelihood);
  };
}
