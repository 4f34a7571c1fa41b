import type { Posterior } from '../posterior.ts';
import type { EvidenceKind } from '../reasons.ts';
import type { Evidence } from './evidence.ts';

/** The user being estimated. One object is reused from user to user. */
export interface Subject {
  evidence: Evidence;
  row: number;
  /** Every user's message of the round before. */
  messages: Int32Array;
  /** How common labelled users are around them: see `packLabelShare`. 0 for someone with no ties. */
  labelShare: number;
  /** The inner fold, which hides some labels. */
  fold: number;
  /** A seed's site, when the message is a seed's; else -1. */
  home: number;
  /** Whether this is the answer. A round needs less: only where the modes are. */
  isFinal: boolean;
}

/** One kind of evidence. */
export interface Likelihood {
  /** Multiplies the posterior by what this evidence says of the subject. */
  update(posterior: Posterior, subject: Subject): void;
  /** After the last update, adds the logarithm of how much likelier it made a site, and the area of the answer's point. */
  credit(credits: Record<EvidenceKind, number>, posterior: Posterior, site: number, area: number): void;
}
