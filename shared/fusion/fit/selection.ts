import { addScaled, dot } from '../../stats/algebra.ts';
import { mean } from '../../stats/descriptive.ts';
import { logistic } from '../../stats/logistic.ts';
import { maximise } from '../../stats/maximise.ts';
import type { Estimator } from '../apply/estimator.ts';
import { entriesOf } from '../evidence/evidence.ts';
import { describeSelection, NO_SELECTION, SELECTION_FEATURES, type SelectionModel } from '../evidence/selection.ts';
import type { Case } from './learn.ts';

// Held-out labelled users, and unlabelled ones, see the same kind of neighbourhood, so the two can be told apart only if
// labels are bunched. This is learning from positive and unlabelled examples (Elkan and Noto 2008):
//
//   odds(labelled) = exp(a + b·d + c·d²) · (floor + (1 − floor) · σ(θ · features))
//
// The first factor lets users with many ties be labelled more often. The floor is how often users outside the bunch
// are labelled, against those in it: near 0 the labels say nothing of where they live, and well above it they do.

const FEWEST_EXAMPLES = 30;
/** The log likelihood that the neighbourhood must add before it is believed. */
const LEAST_GAIN = 15;
/** The floors at which the labels cover none, and all, of where the others live. */
const [BARE_FLOOR, COVERED_FLOOR] = [0.04, 0.15];
const START = { theta: [0, 2, 0], rest: [0, 0, 0, -3] };
const [A, B, C, FLOOR] = [0, 1, 2, 3].map((at) => SELECTION_FEATURES + at);
/** How steeply the labelled share around a user must tell, for the labels to be bunched by place. */
const LEAST_SLOPE = 0.8;
/**
 * A gentle slope fits as well at any level of σ, which then calls labelled users outsiders as often as it does the others.
 * So the others' mean σ must be lower by this share. On Brightkite it is by up to 0.03 with even seeds, and by 0.17 to 0.94 with bunched.
 */
const LEAST_SEPARATION = 0.1;

export interface Row {
  readonly features: Float64Array;
  readonly degree: number;
  readonly isLabelled: boolean;
}

const amongLabelled = (weights: Float64Array, features: Float64Array): number =>
  logistic(dot(weights, 0, features, 0, SELECTION_FEATURES));

/** The log likelihood, whose gradient is added. Without `usesShare`, only the degree counts. */
function logLikelihood(
  rows: readonly Row[],
  usesShare: boolean,
  weights: Float64Array,
  gradient: Float64Array,
): number {
  const floor = logistic(weights[FLOOR]);
  let sum = 0;
  for (const { features, degree, isLabelled } of rows) {
    const among = usesShare ? amongLabelled(weights, features) : 1;
    const rate = floor + (1 - floor) * among;
    const odds = Math.exp(weights[A] + weights[B] * degree + weights[C] * degree ** 2) * rate;
    const slope = Number(isLabelled) - odds / (1 + odds);
    sum += Math.log((isLabelled ? odds : 1) / (1 + odds));
    gradient[A] += slope;
    gradient[B] += slope * degree;
    gradient[C] += slope * degree ** 2;
    gradient[FLOOR] += (slope * (1 - among) * floor * (1 - floor)) / rate;
    addScaled(gradient, 0, (slope * (1 - floor) * among * (1 - among)) / rate, features, 0, SELECTION_FEATURES);
  }
  return sum;
}

export function learnSelection(
  estimator: Estimator,
  labelled: readonly Case[],
  unlabelled: readonly Case[],
): SelectionModel {
  const toRows = (cases: readonly Case[], isLabelled: boolean): Row[] =>
    cases.flatMap((user) => {
      const { evidence, row, prior } = user;
      const [subject, features] = [estimator.open(user, row).focus(), new Float64Array(SELECTION_FEATURES)];
      describeSelection(subject, prior.labelledShare, features);
      return subject.labelShare > 0
        ? [{ features, degree: Math.log(entriesOf(evidence.offsets, row)) - 1, isLabelled }]
        : [];
    });
  return fitSelection(toRows(labelled, true), toRows(unlabelled, false));
}

export function fitSelection(positives: readonly Row[], others: readonly Row[]): SelectionModel {
  if (Math.min(positives.length, others.length) < FEWEST_EXAMPLES) return NO_SELECTION;
  const rows = [...positives, ...others];
  const fit = (usesShare: boolean): ReturnType<typeof maximise> =>
    maximise([...START.theta, ...START.rest], 0.3, (weights, gradient) =>
      logLikelihood(rows, usesShare, weights, gradient),
    );
  const full = fit(true);
  const strength = Math.min(1, (COVERED_FLOOR - logistic(full.weights[FLOOR])) / (COVERED_FLOOR - BARE_FLOOR));
  if (full.weights[1] < LEAST_SLOPE || strength <= 0 || full.value - fit(false).value < LEAST_GAIN) return NO_SELECTION;
  const [ofPositives, ofOthers] = [positives, others].map((some) =>
    mean(some.map(({ features }) => amongLabelled(full.weights, features))),
  );
  if (ofOthers > (1 - LEAST_SEPARATION) * ofPositives) return NO_SELECTION;
  return {
    weights: [...full.weights.subarray(0, SELECTION_FEATURES)],
    strength,
    unseededShare: strength * (1 - ofOthers),
  };
}
