import { Kernel } from '../../bytes/kernel.ts';
import { kindOf, MOST_TEXT_TERMS, TERM } from '../evidence/terms.ts';
import type { TextLoops } from '../evidence/text-scorer.ts';
import { paddedWidth, type TextScorer } from '../evidence/text-scorer.ts';
import { squaredKm } from '../prior/sites.ts';
import { type Places, regionOf } from '../prior/spatial-prior.ts';
import { FEWEST_USERS, type SeenCorpus } from './corpus.ts';

/** A softmax regression from a user's terms to their region, on top of the regions' sizes. */
export interface TextModel {
  readonly keys: Float64Array;
  readonly users: Int32Array;
  /** How much each term counts in a text: more the rarer it is. */
  readonly values: Float32Array;
  /** For each term, a score for each region, in that term's `units`. */
  readonly scores: Int8Array;
  readonly units: Float32Array;
  /** Each region's share of the users that it learnt from. */
  readonly regionShares: Float64Array;
}

export const NO_TEXT_MODEL: TextModel = {
  keys: new Float64Array(0),
  users: new Int32Array(0),
  values: new Float32Array(0),
  scores: new Int8Array(0),
  units: new Float32Array(0),
  regionShares: new Float64Array(0),
};

const PIECE_VALUE = 0.6;
const LEARNING_RATE = 0.5;
/** Damps a term's first steps, so that what two users happened to share is not taken for a rule. */
const DAMPING = 0.03;
/** Passes over the corpus are as many as fit in this many multiplications, within limits. */
const WORK = 2e8;
const MOST_PASSES = 4;

/** How much of a lesson about one region goes to another: near regions speak alike. */
function kinship({ centres, extentKm }: Places, first: number, second: number): number {
  const apart = squaredKm(centres, first, centres, second) / (extentKm / 2) ** 2;
  return (first === second ? 0.3 : 0) + 1 / (1 + apart) + 0.2 / (1 + 25 * apart);
}

/** V8 does not count a kernel's memory, so a process keeps one for all the models that it fits. */
let kernel: Kernel | undefined;

/** Fits by AdaGrad (Duchi, Hazan and Singer 2011), with each step smoothed over the map. The corpus is in random order. */
export function fitTextModel(corpus: SeenCorpus, places: Places, regionShares: Float64Array): TextModel {
  const { keys, users, homes, firstTerm, seen } = corpus;
  const regions = regionShares.length;
  const width = paddedWidth(regions);
  kernel ??= new Kernel();
  kernel.clear();
  const loops = kernel.loops<TextLoops>();
  const terms = kernel.ints(corpus.terms.length);
  const lengths = [
    keys.length * width,
    keys.length,
    keys.length,
    width,
    regions * width,
    4 * width + 2 * MOST_TEXT_TERMS,
  ];
  const [weights, values, travelled, shares, kin, errors] = lengths.map(kernel.floats, kernel);
  terms.set(corpus.terms);
  shares.set(regionShares);
  travelled.fill(DAMPING);
  let uses = 0;
  for (let term = 0; term < keys.length; term++) {
    if (users[term] < FEWEST_USERS) continue;
    values[term] = Math.log((seen.length + 1) / users[term]) * (kindOf(keys[term]) === TERM.piece ? PIECE_VALUE : 1);
    uses += users[term];
  }
  for (let at = 0; at < regions * regions; at++)
    kin[Math.floor(at / regions) * width + (at % regions)] = kinship(places, Math.floor(at / regions), at % regions);

  // Among texts of few terms, it is smoothing over the map that costs most.
  const work = regions * Math.max(uses, (seen.length * regions) / 4);
  const passes = Math.max(1, Math.min(MOST_PASSES, Math.round(WORK / work)));
  for (let visit = 0; visit < passes * seen.length; visit++) {
    const document = seen[visit % seen.length];
    const first = firstTerm[document];
    loops.learnText(
      terms.byteOffset + 4 * first,
      firstTerm[document + 1] - first,
      regionOf(places, homes[document]),
      LEARNING_RATE,
      weights.byteOffset,
      values.byteOffset,
      travelled.byteOffset,
      shares.byteOffset,
      kin.byteOffset,
      regions,
      errors.byteOffset,
    );
  }

  // Each row of bytes goes where floats that have been read were.
  const units = Float32Array.from(values, (value, term) => {
    const row = weights.byteOffset + 4 * term * width;
    const most = Math.max(1e-9, loops.largestSize(row, 4 * width));
    loops.toBytes(row, 127 / most, 4 * width, -127, weights.byteOffset + term * regions);
    return (value * most) / 127;
  });
  const scores = new Int8Array(weights.buffer, weights.byteOffset, keys.length * regions).slice();
  return { keys, users, values: values.slice(), scores, units, regionShares };
}

const INVERSE_TEMPERATURES = [0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.45, 1.75, 2.1, 2.5, 3, 4];

/** For each of a few factors on the scores of the text last read, the log likelihood of a held-out label's region is added to `sums`. */
export function tryTemperatures(scorer: TextScorer, region: number, confidence: number, sums: number[]): void {
  INVERSE_TEMPERATURES.forEach((inverseTemperature, at) => {
    scorer.temper(inverseTemperature);
    sums[at] =
      (sums[at] ?? 0) + Math.log(1 - 0.99 * confidence + 0.99 * confidence * Math.exp(scorer.logRatios[region]));
  });
}

/** The factor that made held-out seeds likeliest, or one near 1 without them. It is 0 for text that says nothing. */
export function bestInverseTemperature(trials: readonly (readonly number[])[]): number {
  const totals = INVERSE_TEMPERATURES.map((inverseTemperature, at) =>
    trials.reduce((sum, trial) => sum + (trial[at] ?? 0), -((inverseTemperature - 1) ** 2)),
  );
  return INVERSE_TEMPERATURES[totals.indexOf(Math.max(...totals))];
}
