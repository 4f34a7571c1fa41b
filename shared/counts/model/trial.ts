import { logGamma } from '../../stats/gamma.ts';
import type { Mixture } from '../../stats/mixture.ts';
import { totalOf } from '../../stats/sums.ts';
import type { Family } from './family.ts';

// EM for one family, in the model of `shares.ts`. Under a gamma distribution of shape k, a part where x = λ · base · exp δ
// labelled users are expected has n of them with the negative binomial probability, in proportion to
//
//   Γ(n + k) / Γ(k) · (x / k)ⁿ · (1 + x / k)^−(n + k)

/** What is learnt for one level. */
export interface Fit {
  readonly shapes: readonly number[];
  readonly mixture: Mixture;
  readonly power: number;
  /** The factor on the parts that have no labelled user. */
  readonly ofUnseen: number;
}

/** With this many labelled users of its own, a part takes half as much from the base. */
const FADING = 3;
/** The likelihoods are most of the work, and between steps they are kept until λ has moved by this share. */
const RATE_TOLERANCE = 0.003;

/** A family as it is being fitted. */
export class Trial {
  readonly family: Family;
  readonly labelled: number;
  private readonly mixture: Mixture;
  private readonly bases: Float64Array;
  /** x / λ. */
  private readonly exposures: Float64Array;
  /** For each part and component: k, widened by the base's variance; log Γ(n + k) − log Γ(k) − n · log k; and the likelihood. */
  private readonly shapes: Float64Array;
  private readonly constants: Float64Array;
  private readonly likelihoods: Float64Array;
  /** λ; and what it was when the likelihoods were made. */
  private rate: number;
  private ratedAt = Number.NaN;

  constructor(family: Family, { shapes, power, mixture }: Fit) {
    const { length } = family.bases;
    this.family = family;
    this.mixture = mixture;
    this.rate = this.labelled = totalOf(family.labelled);
    this.bases = new Float64Array(length);
    this.exposures = new Float64Array(length);
    this.shapes = new Float64Array(length * shapes.length);
    this.constants = new Float64Array(length * shapes.length);
    this.likelihoods = new Float64Array(length * shapes.length);
    let total = 0;
    for (let at = 0; at < length; at++) {
      this.bases[at] = family.bases[at] ** power;
      total += family.counts[at] * this.bases[at];
    }
    for (let at = 0, entry = 0; at < length; at++) {
      const seen = family.labelled[at];
      this.bases[at] = Math.max(1e-12, this.bases[at] / total || 0);
      this.exposures[at] = this.bases[at] * Math.exp(family.biases[at]);
      for (let kind = 0; kind < shapes.length; kind++, entry++) {
        const shape = shapes[kind] / (1 + shapes[kind] * family.baseVariances[at]);
        this.shapes[entry] = shape;
        if (seen > 0) this.constants[entry] = logGamma(seen + shape) - logGamma(shape) - seen * Math.log(shape);
      }
    }
  }

  /** One step of EM: each part's posterior given its labelled users, then λ. */
  step(): void {
    if (!(Math.abs(this.rate / this.ratedAt - 1) < RATE_TOLERANCE)) this.makeLikelihoods();
    const { family, shapes, mixture } = this;
    const { chances } = mixture;
    let found = 1;
    let foreseen = this.rate / this.labelled;
    for (let at = 0, entry = 0; entry < shapes.length; at++) {
      const expected = this.expectedIn(at);
      // A part where nobody was expected says nothing, and would only slow the fit.
      mixture.observe(this.likelihoods, entry, family.counts[at] * Math.min(1, expected));
      let pull = 0;
      for (let kind = 0; kind < chances.length; kind++, entry++)
        pull += (chances[kind] * shapes[entry]) / (shapes[entry] + expected);
      found += pull * family.labelled[at];
      foreseen += pull * family.counts[at] * expected;
    }
    this.rate *= found / foreseen;
  }

  /** The last step, which leaves each part its share and variance. Gives the log likelihood. */
  finish(): number {
    const { family, shapes, mixture } = this;
    const { chances } = mixture;
    let logLikelihood = this.makeLikelihoods();
    let total = 0;
    for (let at = 0, entry = 0; entry < shapes.length; at++) {
      const seen = family.labelled[at];
      const expected = this.expectedIn(at);
      const likelihood = mixture.observe(this.likelihoods, entry, family.counts[at] * Math.min(1, expected));
      logLikelihood += family.counts[at] * Math.log(likelihood) + seen * Math.log(expected);
      let mean = 0;
      let square = 0;
      for (let kind = 0; kind < chances.length; kind++, entry++) {
        const faded = shapes[entry] / (1 + seen / FADING);
        const part = (chances[kind] * (faded + seen)) / (faded + expected);
        mean += part;
        square += (part * (faded + seen + 1)) / (faded + expected);
      }
      family.shares[at] = this.bases[at] * mean;
      family.variances[at] = square / (mean * mean) - 1;
      total += family.counts[at] * family.shares[at];
    }
    for (let at = 0; at < family.shares.length; at++) family.shares[at] /= total;
    return logLikelihood;
  }

  private expectedIn(part: number): number {
    return Math.max(1e-12, this.rate * this.exposures[part]);
  }

  /** Without xⁿ, and each part's as shares of its largest. Gives the logarithm of the product of those. */
  private makeLikelihoods(): number {
    const { family, shapes, constants, likelihoods } = this;
    const kinds = this.mixture.chances.length;
    let logUnit = 0;
    for (let at = 0, first = 0; first < shapes.length; at++, first += kinds) {
      const expected = this.expectedIn(at);
      let most = Number.NEGATIVE_INFINITY;
      for (let entry = first; entry < first + kinds; entry++) {
        const shape = shapes[entry];
        likelihoods[entry] = constants[entry] - (shape + family.labelled[at]) * Math.log(1 + expected / shape);
        most = Math.max(most, likelihoods[entry]);
      }
      for (let entry = first; entry < first + kinds; entry++) likelihoods[entry] = Math.exp(likelihoods[entry] - most);
      logUnit += family.counts[at] * most;
    }
    this.ratedAt = this.rate;
    return logUnit;
  }
}
