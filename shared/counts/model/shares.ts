import { logGamma } from '../../stats/gamma.ts';
import { Mixture } from '../../stats/mixture.ts';
import { sumOf } from '../../stats/sums.ts';
import type { Reading } from './reading.ts';
import { varianceAt } from './reading.ts';

// How an area's authors are shared among its parts. For a part c, with θ its true share:
//
//   θ_c = base_c · e_c,            e_c ~ a mixture of gamma distributions of mean 1, fitted for each level
//   n_c ~ Poisson(λ · θ_c · exp δ_c)         the labelled users, whose chance of being labelled may differ: see `bias.ts`
//   d_c ~ Normal(θ_c, its variance)          what the other users' posteriors say: see `reading.ts`
//
// The base is a table that owes nothing to those labelled users. This is the area-level model of Fay and Herriot (1979),
// with heavy tails. Large areas follow their labelled users, and small ones the base as far as the large ones bear it out.

export interface Part {
  /** Any number in proportion to its share by the base, and the variance of that share as a part of its square. */
  readonly base: number;
  readonly baseVariance: number;
  /** n. */
  readonly labelled: number;
  readonly reading?: Reading;
  /** A share that it has at least, for the users who are named in it. */
  readonly least: number;
  /** What `estimateShares` leaves: the posterior mean of θ, and its variance as a part of the mean's square. */
  share: number;
  variance: number;
  /** Likewise, of δ. */
  bias: number;
  biasVariance: number;
}

/** The parts of one area. */
export type Family = readonly Part[];

/** A kind of base: the powers of it to try after 1, and the gamma distributions' shapes with how many parts each is imagined to have. */
export interface Base {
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
const [FITTING_STEPS, LATER_STEPS] = [20, 4];
/** A level's model is fitted on the families with most labelled users, up to about this many parts. */
const FITTED_PARTS = 2500;

/** A family as it is being fitted. */
interface Trial {
  readonly parts: Family;
  readonly bases: readonly number[];
  readonly labelled: number;
  /** For each part that has labelled users, log Γ(n + k) − log Γ(k) for each shape k. */
  readonly logRises: readonly (readonly number[] | undefined)[];
  /** λ. */
  rate: number;
}

const widened = (shape: number, { baseVariance }: Part): number => 1 / (1 / shape + baseVariance);
const labelledIn = (parts: Family): number => sumOf(parts, ({ labelled }) => labelled);

function startTrial(parts: Family, { shapes, power }: Fit): Trial {
  const raised = parts.map(({ base }) => base ** power);
  const [total, labelled] = [sumOf(raised, (base) => base), labelledIn(parts)];
  const logRises = parts.map((part) =>
    part.labelled > 0
      ? shapes.map((shape) => logGamma(part.labelled + widened(shape, part)) - logGamma(widened(shape, part)))
      : undefined,
  );
  return { parts, bases: raised.map((base) => Math.max(1e-12, base / total || 0)), labelled, logRises, rate: labelled };
}

/** One step of EM: each part's posterior given its labelled users, then λ. Gives their negative binomial log likelihood. */
function update(trial: Trial, { shapes, mixture }: Fit): number {
  const { parts, bases, logRises, labelled } = trial;
  const chances = new Float64Array(shapes.length);
  let [logLikelihood, total, found, foreseen] = [0, 0, 1, trial.rate / labelled];
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at];
    const seen = part.labelled;
    const expected = Math.max(1e-12, trial.rate * bases[at] * Math.exp(part.bias));
    for (let component = 0; component < shapes.length; component++) {
      const shape = widened(shapes[component], part);
      chances[component] =
        (logRises[at]?.[component] ?? 0) -
        (shape + seen) * Math.log1p(expected / shape) +
        (seen && seen * Math.log(expected / shape));
    }
    // A part where nobody was expected says nothing, and would only slow the fit.
    logLikelihood += mixture.observe(chances, Math.min(1, expected));
    let mean = 0;
    let square = 0;
    for (let component = 0; component < shapes.length; component++) {
      const shape = widened(shapes[component], part);
      const faded = shape / (1 + seen / FADING);
      const own = (faded + seen) / (faded + expected);
      const pull = (chances[component] * shape) / (shape + expected);
      found += pull * seen;
      foreseen += pull * expected;
      mean += chances[component] * own;
      square += chances[component] * own * (own + 1 / (faded + expected));
    }
    part.share = bases[at] * mean;
    part.variance = square / mean ** 2 - 1;
    total += part.share;
  }
  for (const part of parts) part.share /= total;
  if (labelled > 0) trial.rate *= found / foreseen;
  return logLikelihood;
}

const isUnseen = ({ labelled }: Part): boolean => labelled < 0.5;

function fitAt(families: readonly Family[], base: Base, power: number): Fit & { logLikelihood: number } {
  const fit = { shapes: base.shapes, mixture: new Mixture(base.imagined), power, ofUnseen: 1, logLikelihood: 0 };
  const trials = families.map((family) => startTrial(family, fit));
  for (let step = 0; step < FITTING_STEPS; step++) {
    fit.logLikelihood = sumOf(trials, (trial) => update(trial, fit));
    fit.mixture.refit();
  }
  // Good and Turing: the parts with no labelled user have about as many users in all as those with just one.
  const once = sumOf(families, (parts) => parts.filter((part) => !isUnseen(part) && part.labelled < 1.5).length);
  const unseen = sumOf(trials, ({ parts, labelled }) => labelled * sumOf(parts.filter(isUnseen), ({ share }) => share));
  if (base === BASES.population) fit.ofUnseen = Math.min(1, (once + 0.25) / unseen);
  return fit;
}

/** The families from which a level's model is learnt. `countsOf` gives the labelled users in each of one's parts. */
export function leadingOf<T>(families: readonly T[], countsOf: (family: T) => readonly number[]): T[] {
  const ranked = families
    .map((family) => {
      const counts = countsOf(family);
      return { family, size: counts.length, labelled: sumOf(counts, (count) => count) };
    })
    .filter(({ size, labelled }) => size > 1 && labelled > 0)
    .sort((a, b) => b.labelled - a.labelled);
  let count = 0;
  for (let size = 0; size < FITTED_PARTS && count < ranked.length; count++) size += ranked[count].size;
  return ranked.slice(0, count).map(({ family }) => family);
}

/** `fitted` are all of one level. */
export function fitShares(fitted: readonly Family[], base: Base): Fit {
  let best = fitAt(fitted, base, 1);
  for (const power of base.powers) {
    const other = fitAt(fitted, base, power);
    if (other.logLikelihood <= best.logLikelihood) break;
    best = other;
  }
  return best;
}

/** Leaves each part its share, with its reading taken in by precision. */
export function estimateShares(parts: Family, fit: Fit): void {
  const trial = startTrial(parts, fit);
  for (let step = trial.labelled > 0 ? LATER_STEPS : 1; step > 0; step--) update(trial, fit);
  const kept = (part: Part): number => part.share * (isUnseen(part) ? fit.ofUnseen : 1);
  const keptInAll = sumOf(parts, kept);
  for (const part of parts) {
    const share = kept(part) / keptInAll;
    const own = (part.variance + part.biasVariance) * share ** 2;
    const trust = part.reading ? own / (own + varianceAt(part.reading, share)) : 0;
    part.share = Math.max(part.least, share / 4, share + trust * ((part.reading?.share ?? 0) - share));
    part.variance = (part.variance + part.biasVariance) * (1 - trust);
  }
  const total = sumOf(parts, ({ share }) => share);
  // Doubt about one part moves its share one way, and all the others' the other way.
  const ofAll = sumOf(parts, ({ share, variance }) => variance * (share / total) ** 2);
  for (const part of parts) {
    part.share /= total;
    part.variance = Math.max(0, part.variance * (1 - 2 * part.share) + ofAll);
  }
}
