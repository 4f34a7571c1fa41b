import { logistic } from '../../stats/logistic.ts';
import type { Posterior } from '../posterior.ts';
import { roughLog } from '../prior/scales.ts';
import type { Likelihood, Subject } from './likelihood.ts';

// All that is learnt from labelled users is true only of where such users live. Where the labels are bunched, a user
// with few of them within some ties probably lives elsewhere:
//
//   P(lives among the labelled) = σ(θ · [1, z, z·d]),   z = log(labelled share around / overall),   d = log degree

export const SELECTION_FEATURES = 3;

export interface SelectionModel {
  /** θ. Absent where the labels are spread as the users are. */
  readonly weights?: readonly number[];
  /** From 0 to 1: how far "not among the labelled" means where there are none, as against where they are only fewer. */
  readonly strength: number;
  /** The share of users who live where no labelled user does, which is all that can be said of one with no ties. */
  readonly unseededShare: number;
}

export const NO_SELECTION: SelectionModel = { strength: 0, unseededShare: 0 };

/** The share of the remainder that is far from every friend, and not just a little too far. */
const STRAY_SHARE = 0.6;

export function describeSelection(
  { evidence: { offsets }, row, labelShare }: Subject,
  overallShare: number,
  features: Float64Array,
): void {
  features[0] = 1;
  features[1] = Math.max(-6, roughLog((labelShare + 1e-9) / overallShare));
  features[2] = features[1] * (roughLog(offsets[row + 1] - offsets[row]) - 1);
}

export class Selection implements Likelihood {
  model = NO_SELECTION;
  private readonly features = new Float64Array(SELECTION_FEATURES);

  update(posterior: Posterior, subject: Subject): void {
    const { weights, strength, unseededShare } = this.model;
    if (weights === undefined || !subject.isFinal) return;
    let unseeded = unseededShare;
    if (subject.labelShare > 0) {
      describeSelection(subject, posterior.prior.labelledShare, this.features);
      unseeded = strength * logistic(-weights.reduce((sum, weight, at) => sum + weight * this.features[at], 0));
    }
    // The remainder is the chance that no friend is near, and it was learnt as if everyone lived among the labelled.
    const strays =
      subject.labelShare > 0 ? (STRAY_SHARE * posterior.remainder * unseededShare) / (1.001 - unseededShare) : 0;
    posterior.unseeded = (1 + strays) / (1.001 - unseeded) - 1;
    posterior.normalise();
  }
}
