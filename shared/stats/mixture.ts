/**
 * The weights of a mixture of fixed components, fitted by EM under a Dirichlet prior. A mixture of narrow and wide
 * components has whatever spread and tails its data show (Stephens 2017).
 */
export class Mixture {
  readonly weights: Float64Array;
  /** Each component's posterior probability, for the last observation. */
  readonly chances: Float64Array;
  private readonly counts: Float64Array;
  private readonly imagined: readonly number[];

  /** `imagined` is how many observations each component is taken to have had already. */
  constructor(imagined: readonly number[]) {
    this.imagined = imagined;
    this.counts = Float64Array.from(imagined);
    this.weights = new Float64Array(imagined.length);
    this.chances = new Float64Array(imagined.length);
    this.refit();
  }

  /**
   * Takes each component's likelihood of an observation, in any unit, and gives the mixture's. The observation counts
   * `weight` times toward the next `refit`.
   */
  observe(likelihoods: Float64Array, from: number, weight: number): number {
    const { weights, counts, chances } = this;
    let total = 0;
    for (let at = 0; at < weights.length; at++) total += chances[at] = weights[at] * likelihoods[from + at];
    for (let at = 0; at < weights.length; at++) {
      chances[at] /= total;
      counts[at] += weight * chances[at];
    }
    return total;
  }

  refit(): void {
    const total = this.counts.reduce((sum, count) => sum + count);
    this.weights.set(this.counts.map((count) => count / total));
    this.counts.set(this.imagined);
  }
}
