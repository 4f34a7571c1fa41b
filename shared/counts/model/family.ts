import type { Reading } from './reading.ts';

/** The parts of one area, as one sample sees them. Every array has an entry for each part. */
export class Family {
  /** The shares by the base, and the variance of each as a part of its square. */
  readonly bases: Float64Array;
  readonly baseVariances: Float64Array;
  /** How many alike parts each stands for. */
  readonly counts: Float64Array;
  /** n. */
  readonly labelled: Float64Array;
  readonly readings: (Reading | undefined)[] = [];
  /** A share that each has at least, for the users who are named in it. */
  readonly least: Float64Array;
  /** What `estimateShares` leaves: the posterior mean of θ, and its variance as a part of the mean's square. */
  readonly shares: Float64Array;
  readonly variances: Float64Array;
  /** Likewise, of δ. */
  readonly biases: Float64Array;
  readonly biasVariances: Float64Array;

  constructor(bases: Float64Array, baseVariances: Float64Array = new Float64Array(bases.length)) {
    this.bases = bases;
    this.baseVariances = baseVariances;
    this.counts = new Float64Array(bases.length).fill(1);
    this.labelled = new Float64Array(bases.length);
    this.least = new Float64Array(bases.length);
    this.shares = new Float64Array(bases.length);
    this.variances = new Float64Array(bases.length);
    this.biases = new Float64Array(bases.length);
    this.biasVariances = new Float64Array(bases.length);
  }
}
