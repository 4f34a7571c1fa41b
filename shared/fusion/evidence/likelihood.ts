import type { Posterior } from '../posterior.ts';
import type { Evidence } from './evidence.ts';

/** Some users as a fold sees them in a round. */
export interface View {
  evidence: Evidence;
  /** Every user's message of the round before. */
  messages: Int32Array;
  /** The inner fold, which hides some labels. */
  fold: number;
}

/** The user being estimated. One object is reused from user to user. */
export interface Subject extends View {
  row: number;
  /** How common labelled users are around them: see `packLabelShare`. 0 for someone with no ties. */
  labelShare: number;
  /** Whether this is the answer. A round needs less: only where the modes are. */
  isFinal: boolean;
}

/** One kind of evidence. */
export interface Likelihood {
  /** Multiplies the posterior by what this evidence says of the subject. */
  update(posterior: Posterior, subject: Subject): void;
  /** After the last update, adds the logarithm of how much likelier it made a site, and the area of the answer's point. */
  credit?(credits: Float64Array, posterior: Posterior, site: number, area: number): void;
}
