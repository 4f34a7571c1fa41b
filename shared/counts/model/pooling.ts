import { logGamma } from '../../stats/gamma.ts';
import { Mixture } from '../../stats/mixture.ts';
import { X } from '../../x.ts';

// How far an area's mean is pooled with that of the area around it. With m that mean, and d its own from n authors,
//
//   its true mean ~ a mixture over s, fitted for each level, of Beta(s · m, s · (1 − m)) for a share, else Normal(m, σ² / s)
//
// Given s its posterior mean is (s · m + n · d) / (s + n): the area around counts as s authors. Where most areas are
// alike the large s carry the weight and noise is pooled, while an area that none of them explains keeps its own mean.

const STRENGTHS = [2, 8, 32, 128, 1024, 16_384];
/** How many areas each is imagined to have beforehand. */
const IMAGINED = [X('p0', 0.1), X('p1', 0.3), X('p2', 0.5), X('p3', 0.5), X('p4', 0.3), X('p5', 0.3)];

export interface Pooled {
  /** The share of d − m that is kept. */
  readonly kept: number;
  /** Of the true mean, given m. */
  readonly variance: number;
}

const logBeta = (a: number, b: number): number => logGamma(a) + logGamma(b) - logGamma(a + b);

export class Pooling {
  readonly mixture = new Mixture(IMAGINED);
  private readonly chances = new Float64Array(STRENGTHS.length);

  /** `noise` is σ², or nothing for a share, whose m must lie between 0 and 1. */
  pool(m: number, d: number, n: number, noise: number | undefined, isObserved = true): Pooled {
    const { chances } = this;
    const matched = n * Math.max(0, Math.min(1, d));
    STRENGTHS.forEach((s, at) => {
      const spread = (noise ?? 0) * (1 / s + 1 / n);
      chances[at] =
        n === 0
          ? 0
          : noise === undefined
            ? logBeta(s * m + matched, s * (1 - m) + n - matched) - logBeta(s * m, s * (1 - m))
            : -((d - m) ** 2 / spread + Math.log(spread)) / 2;
    });
    this.mixture.observe(chances, isObserved ? Math.min(1, n * X('pw', 0.1)) : 0);
    let [kept, squared, within] = [0, 0, 0];
    STRENGTHS.forEach((s, at) => {
      const share = (s * m + matched) / (s + n);
      kept += (chances[at] * n) / (s + n);
      squared += chances[at] * (n / (s + n)) ** 2;
      within += (chances[at] * (noise ?? share * (1 - share))) / (s + n);
    });
    return { kept, variance: within + Math.max(0, squared - kept ** 2) * (d - m) ** 2 };
  }
}
