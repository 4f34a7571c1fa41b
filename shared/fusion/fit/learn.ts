import { mixHashes } from '../../bytes/hash.ts';
import type { Estimator } from '../apply/estimator.ts';
import type { View } from '../evidence/likelihood.ts';
import type { ReportGroup } from '../evidence/report-kinds.ts';
import { CANDIDATE_FEATURES, defaultWeights, OUTPUTS_AT } from '../features.ts';
import type { SpatialPrior } from '../prior/spatial-prior.ts';
import { gradientAdder } from './gradient.ts';

/** A user as an inner fold sees them. */
export interface Case extends Readonly<View> {
  readonly user: number;
  readonly row: number;
  readonly prior: SpatialPrior;
}

/** A held-out user: their label was hidden from everything that they are judged with. */
export interface Example extends Case {
  /** A site, and the probability that they live near it: 1 for a seed. */
  readonly label: number;
  readonly confidence: number;
  /** The group of self-reports that gave an anchor's label; a seed has none. */
  readonly group?: ReportGroup;
  /** How many times as often as others it is drawn, so that examples resemble the users to be placed. */
  readonly draws: number;
}

const BATCH = 32;
const LEARNING_RATE = 0.025;
/** However few the examples, it takes this many steps to reach what they and the prior say together. */
const FEWEST_STEPS = 60;
/** The inverse variance of a Gaussian prior around the default weights, which is what holds when seeds are few. */
const PRIOR_PRECISION = 6;
const [MOMENTUM, MEMORY] = [0.9, 0.99];

/** A seed is drawn once more for each so many seeds, up to a limit, so that a few cannot be learnt by heart. */
const [SEEDS_A_DRAW, MOST_SEED_DRAWS] = [25, 10];

/** Wrong anchors teach that friends are less often right than they are, so seeds get up to half of the draws. */
function poolOf(examples: readonly Example[]): Example[] {
  const seeds = examples.filter(({ group }) => group === undefined).length;
  const ofSeed = Math.ceil(Math.min((examples.length - seeds) / seeds, seeds / SEEDS_A_DRAW, MOST_SEED_DRAWS)) || 1;
  return examples.flatMap((example) => new Array<Example>(example.draws * (example.group ? 1 : ofSeed)).fill(example));
}

/**
 * Raises the likelihood of the examples' labels by Adam (Kingma and Ba 2015), looking at `visits` examples drawn by
 * hash. Learning anew in each round, from messages as they really are, discounts echoes and overconfidence.
 */
export function learnWeights(
  estimator: Estimator,
  start: Float64Array,
  examples: readonly Example[],
  visits: number,
): Float64Array {
  const model = start.slice();
  if (examples.length === 0) return model;
  const defaults = defaultWeights();
  const [gradient, means, squares] = Array.from({ length: 3 }, () => new Float64Array(model.length));
  const { posterior, ties, words } = estimator;
  ties.use(model);
  const { add, finish } = gradientAdder(ties, gradient);
  const pull = (PRIOR_PRECISION * BATCH) / examples.length;
  const pool = poolOf(examples);
  const salt = Math.round(start[0] * 1e6);
  const steps = Math.max(FEWEST_STEPS, Math.ceil(visits / BATCH));
  for (let step = 1; step <= steps; step++) {
    for (let visit = step * BATCH; visit < (step + 1) * BATCH; visit++) {
      const example = pool[(mixHashes(salt, visit) >>> 0) % pool.length];
      posterior.prior = example.prior;
      const subject = estimator.open(example, example.row).focus();
      words.update(posterior, subject);
      add(posterior, subject, example.label, example.confidence);
    }
    finish();
    const rate = (LEARNING_RATE * (1 - (step - 1) / steps) * Math.sqrt(1 - MEMORY ** step)) / (1 - MOMENTUM ** step);
    for (let at = 0; at < model.length; at++) {
      const slope = gradient[at] - pull * (model[at] - defaults[at]);
      means[at] = MOMENTUM * means[at] + (1 - MOMENTUM) * slope;
      squares[at] = MEMORY * squares[at] + (1 - MEMORY) * slope * slope;
      model[at] +=
        ((at < OUTPUTS_AT + CANDIDATE_FEATURES ? rate : rate / 2) * means[at]) / (Math.sqrt(squares[at]) + 1e-3);
      gradient[at] = 0;
    }
    ties.use(model);
  }
  return model;
}
