/**
 * The weights of a mixture of fixed components, fitted by EM under a Dirichlet prior. A mixture of narrow and wide
 * components has whatever spread and tails its data show (Stephens 2017).
 */
export class Mixture {
  readonly weights: Float64Array;
  private readonly counts: Float64Array;
  private readonly imagined: readonly number[];

  /** `imagined` is how many observations each component is taken to have had already. */
  constructor(imagined: readonly number[]) {
    this.imagined = imagined;
    this.counts = Float64Array.from(imagined);
    this.weights = new Float64Array(imagined.length);
    this.refit();
  }

  /**
   * Turns each component's log likelihood of an observation into its posterior probability, in place, and gives the
   * mixture's log likelihood. The observation counts `weight` times toward the next `refit`.
   */
  observe(logLikelihoods: Float64Array, weight: number): number {
    const { weights, counts } = this;
    let [most, total] = [Number.NEGATIVE_INFINITY, 0];
    for (let at = 0; at < weights.length; at++) most = Math.max(most, logLikelihoods[at]);
    for (let at = 0; at < weights.length; at++)
      total += logLikelihoods[at] = weights[at] * Math.exp(logLikelihoods[at] - most);
    for (let at = 0; at < weights.length; at++) {
      logLikelihoods[at] /= total;
      counts[at] += weight * logLikelihoods[at];
    }
    return most + Math.log(total);
  }

  refit(): void {
    const total = this.counts.reduce((sum, count) => sum + count);
    this.weights.set(this.counts.map((count) => count / total));
    this.counts.set(this.imagined);
  }
}
