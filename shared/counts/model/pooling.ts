import { logGamma } from '../../stats/gamma.ts';
import { Mixture } from '../../stats/mixture.ts';

// How far an area's mean is pooled with that of the area around it. With m that mean, and d its own from n authors,
//
//   its true mean ~ Beta(s · m, s · (1 − m)) for a share, and else Normal(m, V / s), for the variance V of all values
//
// Its posterior mean is (s · m + n · d) / (s + n): the area around counts as s authors, or as s · σ² / V where values
// vary by only σ² within areas. Most areas of a level have the
// same s, which is learnt from how much they differ. A few, whose share is learnt too, have an s so small that they keep
// their own mean. So noise is pooled, and an outbreak stands out.

/** That of the few, and then those that the others may have, which are equally likely beforehand. */
const STRENGTHS = [2, ...Array.from({ length: 12 }, (_, at) => 4 * 2 ** at)];
/** How many areas of the few, and of the others, are imagined beforehand. */
const IMAGINED = [0.3, 20];

export interface Pooled {
  /** The share of d − m that is kept. */
  readonly kept: number;
  /** Of the true mean, given m. */
  readonly variance: number;
}

const logBeta = (a: number, b: number): number => logGamma(a) + logGamma(b) - logGamma(a + b);

export class Pooling {
  private readonly kinds = new Mixture(IMAGINED);
  /** For each s: its probability, its log likelihood since the last `refit`, and its likelihood for the area at hand. */
  private readonly weights = Float64Array.from(STRENGTHS, (_, at) => (at === 0 ? 0 : 1 / (STRENGTHS.length - 1)));
  private readonly scores = new Float64Array(STRENGTHS.length);
  private readonly chances = new Float64Array(STRENGTHS.length);

  /** For a share, m must lie between 0 and 1, and there is no `spread`: σ² and V. */
  pool(m: number, d: number, n: number, spread?: readonly [noise: number, total: number]): Pooled {
    const { chances, weights, scores } = this;
    const [noise, scale] = spread ? [spread[0], spread[0] / spread[1]] : [undefined, 1];
    const matched = n * Math.max(0, Math.min(1, d));
    const logLikelihoodAt = (s: number): number => {
      if (noise === undefined) return logBeta(s * m + matched, s * (1 - m) + n - matched) - logBeta(s * m, s * (1 - m));
      const variance = noise * (1 / s + 1 / n);
      return -((d - m) ** 2 / variance + Math.log(variance)) / 2;
    };
    // Under one author tells next to nothing of s, and most areas have no more.
    for (let at = 0; at < chances.length; at++) chances[at] = n < 1 ? 0 : logLikelihoodAt(scale * STRENGTHS[at]);
    const most = Math.max(...chances);
    let usual = 0;
    for (let at = 0; at < chances.length; at++) {
      chances[at] = Math.exp(chances[at] - most);
      usual += weights[at] * chances[at];
    }
    const [ofFew, ofOthers] = this.kinds.weights;
    for (let at = 1; at < chances.length && n >= 1; at++)
      scores[at] += Math.log(ofFew * chances[0] + ofOthers * chances[at] + 1e-300);
    this.kinds.observe(Float64Array.of(chances[0], usual), 0, Math.min(1, n * 0.1));
    const kinds = this.kinds.chances;
    let [kept, squared, within] = [0, 0, 0];
    for (let at = 0; at < chances.length; at++) {
      const [s, chance] = [
        scale * STRENGTHS[at],
        at === 0 ? kinds[0] : (kinds[1] * weights[at] * chances[at]) / usual || 0,
      ];
      const share = (s * m + matched) / (s + n);
      kept += (chance * n) / (s + n);
      squared += chance * (n / (s + n)) ** 2;
      within += (chance * (noise ?? share * (1 - share))) / (s + n);
    }
    return { kept, variance: within + Math.max(0, squared - kept ** 2) * (d - m) ** 2 };
  }

  refit(): void {
    const { weights, scores } = this;
    const most = Math.max(...scores.subarray(1));
    const odds = scores.map((score, at) => (at === 0 ? 0 : Math.exp(score - most)));
    const total = odds.reduce((sum, own) => sum + own);
    weights.set(odds.map((own) => own / total));
    scores.fill(0);
    this.kinds.refit();
  }
}
