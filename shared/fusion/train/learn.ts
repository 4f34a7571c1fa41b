import { mixHashes } from '../../bytes/hash.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { type Effort, TieScorer } from '../evidence/tie-scorer.ts';
import { defaultWeights, INPUTS, OUTPUTS_AT } from '../features.ts';
import { Posterior } from '../posterior.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import { gradientAdder } from './gradient.ts';

/** A seed whose home was hidden from everything that it is judged with. */
export interface Example {
  readonly user: number;
  readonly home: number;
  readonly evidence: Evidence;
  readonly row: number;
  readonly prior: SpatialPrior;
  readonly beliefs: Int32Array;
  /** How many times as often as others it is drawn, so that examples resemble the users to be placed. */
  readonly draws: number;
}

const BATCH = 32;
const LEARNING_RATE = 0.02;
/** The inverse variance of a Gaussian prior around the default weights, which is what holds when seeds are few. */
const PRIOR_PRECISION = 8;
const [MOMENTUM, MEMORY] = [0.9, 0.99];

/**
 * Raises the likelihood of the examples' true homes by Adam (Kingma and Ba 2015), looking at `visits` examples drawn by
 * hash. Learning anew in each round, from beliefs as they really are, discounts echoes and overconfidence.
 */
export function learnWeights(
  start: Float64Array,
  examples: readonly Example[],
  effort: Effort,
  visits: number,
): Float64Array {
  const model = start.slice();
  if (examples.length === 0) return model;
  const defaults = defaultWeights();
  const [gradient, means, squares] = Array.from({ length: 3 }, () => new Float64Array(model.length));
  const scorer = new TieScorer(model, effort);
  const posterior = new Posterior(examples[0].prior);
  const addGradient = gradientAdder(scorer, gradient);
  const pull = (PRIOR_PRECISION * BATCH) / examples.length;
  const pool = examples.flatMap((example) => new Array<Example>(example.draws).fill(example));
  const salt = Math.round(start[0] * 1e6);
  const steps = Math.ceil(visits / BATCH);
  for (let step = 1; step <= steps; step++) {
    for (let visit = step * BATCH; visit < (step + 1) * BATCH; visit++) {
      const { prior, evidence, row, beliefs, home } = pool[(mixHashes(salt, visit) >>> 0) % pool.length];
      posterior.prior = prior;
      scorer.score(posterior, evidence, row, beliefs, -1);
      if (posterior.size === 0) continue;
      scorer.scoreReaches(posterior, 0);
      addGradient(posterior, evidence, home);
    }
    const rate = (LEARNING_RATE * (1 - (step - 1) / steps) * Math.sqrt(1 - MEMORY ** step)) / (1 - MOMENTUM ** step);
    for (let at = 0; at < model.length; at++) {
      const slope = gradient[at] - pull * (model[at] - defaults[at]);
      means[at] = MOMENTUM * means[at] + (1 - MOMENTUM) * slope;
      squares[at] = MEMORY * squares[at] + (1 - MEMORY) * slope * slope;
      model[at] += ((at < OUTPUTS_AT + INPUTS ? rate : rate / 2) * means[at]) / (Math.sqrt(squares[at]) + 1e-3);
      gradient[at] = 0;
    }
    scorer.refresh();
  }
  return model;
}
