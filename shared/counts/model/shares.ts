import { Mixture } from '../../stats/mixture.ts';
import { sumOf, totalOf } from '../../stats/sums.ts';
import { Family } from './family.ts';
import { varianceAt } from './reading.ts';
import { type Fit, Trial } from './trial.ts';

// How an area's authors are shared among its parts. For a part c, with θ its true share:
//
//   θ_c = base_c · e_c,            e_c ~ a mixture of gamma distributions of mean 1, fitted for each level
//   n_c ~ Poisson(λ · θ_c · exp δ_c)         the labelled users, whose chance of being labelled may differ: see `bias.ts`
//   d_c ~ Normal(θ_c, its variance)          what the other users' posteriors say: see `reading.ts`
//
// The base is a table that owes nothing to those labelled users. This is the area-level model of Fay and Herriot (1979),
// with heavy tails. Large areas follow their labelled users, and small ones the base as far as the large ones bear it out.

/** A kind of base: the powers of it to try after 1, and the gamma distributions' shapes with how many parts each is imagined to have. */
interface Base {
  readonly powers: readonly number[];
  readonly shapes: readonly number[];
  readonly imagined: readonly number[];
}

export const BASES = {
  /** Collections lean to large places, and may leave nearly every area empty. */
  population: {
    powers: [1.25, 1.5, 2, 3],
    shapes: [1 / 4096, 1 / 256, 1 / 32, 1 / 4, 1, 4, 16],
    imagined: [0.02, 0.02, 0.05, 0.3, 0.3, 0.3, 0.3],
  },
  /** A table from other labelled users, which is taken to be right until these show otherwise. */
  table: { powers: [], shapes: [1 / 4, 1, 4, 16, 256], imagined: [0.01, 0.1, 0.3, 1, 3] },
} satisfies Record<string, Base>;

const [FITTING_STEPS, LATER_STEPS] = [20, 4];
/** A part with fewer labelled users counts as having none. */
const UNSEEN = 0.5;
const OCTAVES = 48;

/**
 * Most parts have no labelled user, and differ only in their bases. For fitting, those within a factor of 2 become two
 * parts, a standard deviation either side of their mean, as in Gaussian quadrature.
 */
function grouped({ bases, baseVariances, labelled, biases }: Family): Family {
  const kept: number[] = [];
  /** For each octave: 1, the base and its square, summed. */
  const moments = new Float64Array(3 * OCTAVES);
  for (let at = 0; at < bases.length; at++) {
    const start = 3 * Math.floor(-Math.log2(bases[at]));
    if (labelled[at] > 0 || biases[at] !== 0 || baseVariances[at] > 0 || !(start < moments.length)) kept.push(at);
    else for (let power = 0; power < 3; power++) moments[start + power] += bases[at] ** power;
  }
  const [points, counts] = [kept.map((at) => bases[at]), kept.map(() => 1)];
  for (let start = 0; start < moments.length; start += 3) {
    if (moments[start] === 0) continue;
    const mean = moments[start + 1] / moments[start];
    const deviation = Math.sqrt(Math.max(0, moments[start + 2] / moments[start] - mean * mean));
    points.push(mean - deviation, mean + deviation);
    counts.push(moments[start] / 2, moments[start] / 2);
  }
  const family = new Family(new Float64Array(points));
  kept.forEach((from, at) => {
    family.baseVariances[at] = baseVariances[from];
    family.labelled[at] = labelled[from];
    family.biases[at] = biases[from];
  });
  family.counts.set(counts);
  return family;
}

function fitAt(families: readonly Family[], base: Base, power: number): Fit & { logLikelihood: number } {
  const fit = { shapes: base.shapes, mixture: new Mixture(base.imagined), power, ofUnseen: 1, logLikelihood: 0 };
  const trials = families.map((family) => new Trial(family, fit));
  for (let step = 1; step < FITTING_STEPS; step++) {
    for (const trial of trials) trial.step();
    fit.mixture.refit();
  }
  fit.logLikelihood = sumOf(trials, (trial) => trial.finish());
  fit.mixture.refit();
  // Good and Turing: the parts with no labelled user have about as many users in all as those with just one.
  let [once, unseen] = [0, 0];
  for (const { family, labelled } of trials)
    for (let at = 0; at < family.counts.length; at++)
      if (family.labelled[at] < UNSEEN) unseen += labelled * family.counts[at] * family.shares[at];
      else if (family.labelled[at] < 1 + UNSEEN) once++;
  if (base === BASES.population) fit.ofUnseen = Math.min(1, (once + 0.25) / unseen);
  return fit;
}

/** `families` are all of one level. */
export function fitShares(families: readonly Family[], base: Base): Fit {
  const fitted = families.map(grouped);
  let best = fitAt(fitted, base, 1);
  for (const power of base.powers) {
    const other = fitAt(fitted, base, power);
    if (other.logLikelihood <= best.logLikelihood) break;
    best = other;
  }
  return best;
}

/** Leaves each part its share, with its reading taken in by precision. */
export function estimateShares(family: Family, fit: Fit): void {
  const { labelled, readings, least, shares, variances, biasVariances } = family;
  const trial = new Trial(family, fit);
  for (let step = 1; step < LATER_STEPS && trial.labelled > 0; step++) trial.step();
  trial.finish();
  for (let at = 0; at < shares.length; at++) if (labelled[at] < UNSEEN) shares[at] *= fit.ofUnseen;
  const kept = totalOf(shares);
  for (let at = 0; at < shares.length; at++) {
    const share = shares[at] / kept;
    const reading = readings[at];
    const own = (variances[at] + biasVariances[at]) * share * share;
    const trust = reading ? own / (own + varianceAt(reading, share)) : 0;
    shares[at] = Math.max(least[at], share / 4, reading ? share + trust * (reading.share - share) : share);
    variances[at] = (variances[at] + biasVariances[at]) * (1 - trust);
  }
  const total = totalOf(shares);
  // Doubt about one part moves its share one way, and all the others' the other way.
  let ofAll = 0;
  for (let at = 0; at < shares.length; at++) {
    shares[at] /= total;
    ofAll += variances[at] * shares[at] * shares[at];
  }
  for (let at = 0; at < shares.length; at++) variances[at] = Math.max(0, variances[at] * (1 - 2 * shares[at]) + ofAll);
}
