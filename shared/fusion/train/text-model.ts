import { kindOf, TERM } from '../evidence/terms.ts';
import { squaredKm } from '../prior/sites.ts';
import { regionOf, type SpatialPrior } from '../prior/spatial-prior.ts';
import type { Corpus } from './corpus.ts';

/** A softmax regression from a user's terms to their region, on top of the regions' sizes. */
export interface TextModel {
  readonly keys: Float64Array;
  readonly users: Int32Array;
  /** How much each term counts in a text: more the rarer it is. */
  readonly values: Float32Array;
  /** For each term, a score for each region, in that term's `units`. */
  readonly scores: Int8Array;
  readonly units: Float32Array;
}

export const NO_TEXT_MODEL: TextModel = {
  keys: new Float64Array(0),
  users: new Int32Array(0),
  values: new Float32Array(0),
  scores: new Int8Array(0),
  units: new Float32Array(0),
};

const PIECE_VALUE = 0.4;
const LEARNING_RATE = 0.5;
/** Damps a term's first steps, so that what two users happened to share is not taken for a rule. */
const DAMPING = 0.03;
/** Passes over the corpus are as many as fit in this many multiplications, within limits. */
const WORK = 2e8;
const MOST_PASSES = 4;

/** How much of a lesson about one region goes to another: near regions speak alike. */
function kinship({ centres, regionShares, extentKm }: SpatialPrior): Float32Array {
  const regions = regionShares.length;
  return Float32Array.from({ length: regions * regions }, (_, at) => {
    const apart = squaredKm(centres, Math.floor(at / regions), centres, at % regions) / (extentKm / 3) ** 2;
    return (at % (regions + 1) === 0 ? 0.3 : 0) + 1 / (1 + apart) + 0.2 / (1 + 25 * apart);
  });
}

/** Turns scores into the logarithms of how much likelier than its prior each region is. */
export function toLogRatios(scores: Float64Array, regionShares: Float64Array, inverseTemperature: number): void {
  let most = Number.NEGATIVE_INFINITY;
  for (let region = 0; region < regionShares.length; region++)
    most = Math.max(most, scores[region] * inverseTemperature);
  let total = 0;
  for (let region = 0; region < regionShares.length; region++)
    total += regionShares[region] * Math.exp(scores[region] * inverseTemperature - most);
  const offset = most + Math.log(total);
  for (let region = 0; region < regionShares.length; region++)
    scores[region] = scores[region] * inverseTemperature - offset;
}

/** Adds a multiple of one row of a table to a vector, or the other way round, four columns at a time. */
function addRow(
  target: Float32Array,
  targetAt: number,
  factor: number,
  source: Float32Array,
  sourceAt: number,
  length: number,
): void {
  let i = 0;
  for (; i + 3 < length; i += 4) {
    target[targetAt + i] += factor * source[sourceAt + i];
    target[targetAt + i + 1] += factor * source[sourceAt + i + 1];
    target[targetAt + i + 2] += factor * source[sourceAt + i + 2];
    target[targetAt + i + 3] += factor * source[sourceAt + i + 3];
  }
  for (; i < length; i++) target[targetAt + i] += factor * source[sourceAt + i];
}

/** Fits by AdaGrad (Duchi, Hazan and Singer 2011), with each step smoothed over the map. The corpus is in random order. */
export function fitTextModel(corpus: Corpus, prior: SpatialPrior): TextModel {
  const { keys, users, homes, firstTerm, terms } = corpus;
  const regions = prior.regionShares.length;
  const values = Float32Array.from(
    users,
    (count, term) => Math.log((homes.length + 1) / count) * (kindOf(keys[term]) === TERM.piece ? PIECE_VALUE : 1),
  );
  const weights = new Float32Array(keys.length * regions);
  const travelled = new Float32Array(keys.length).fill(DAMPING);
  const kin = kinship(prior);
  const [sums, step, errors] = [new Float32Array(regions), new Float32Array(regions), new Float64Array(regions)];

  const learn = (document: number): void => {
    let length = 1;
    sums.fill(0);
    for (let at = firstTerm[document]; at < firstTerm[document + 1]; at++) {
      length += values[terms[at]] ** 2;
      addRow(sums, 0, values[terms[at]], weights, terms[at] * regions, regions);
    }
    const shrink = 1 / Math.sqrt(length);
    errors.set(sums);
    toLogRatios(errors, prior.regionShares, shrink);
    const truth = regionOf(prior, homes[document]);
    step.fill(0);
    for (let region = 0; region < regions; region++) {
      errors[region] = Number(region === truth) - prior.regionShares[region] * Math.exp(errors[region]);
      addRow(step, 0, errors[region], kin, region * regions, regions);
    }
    let size = 0;
    for (let region = 0; region < regions; region++) size += step[region] * errors[region];
    for (let at = firstTerm[document]; at < firstTerm[document + 1]; at++) {
      const value = values[terms[at]] * shrink;
      travelled[terms[at]] += value * value * Math.max(0, size);
      addRow(weights, terms[at] * regions, (LEARNING_RATE * value) / Math.sqrt(travelled[terms[at]]), step, 0, regions);
    }
  };

  const passes = Math.max(1, Math.min(MOST_PASSES, Math.round(WORK / (terms.length * regions))));
  for (let pass = 0; pass < passes; pass++) for (let document = 0; document < homes.length; document++) learn(document);
  return { keys, users, values, ...toBytes(weights, values, regions) };
}

function toBytes(weights: Float32Array, values: Float32Array, regions: number): Pick<TextModel, 'scores' | 'units'> {
  const scores = new Int8Array(weights.length);
  const units = values.map((value, term) => {
    let most = 1e-9;
    for (let at = term * regions; at < (term + 1) * regions; at++) most = Math.max(most, Math.abs(weights[at]));
    for (let at = term * regions; at < (term + 1) * regions; at++) scores[at] = Math.round((weights[at] * 127) / most);
    return (value * most) / 127;
  });
  return { scores, units };
}

const INVERSE_TEMPERATURES = [0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.45, 1.75, 2.1, 2.5, 3, 4];

/** For each of a few factors on the scores, the log likelihood of a held-out seed's region is added to `sums`. */
export function tryTemperatures(
  scores: Float64Array,
  regionShares: Float64Array,
  region: number,
  confidence: number,
  sums: number[],
): void {
  INVERSE_TEMPERATURES.forEach((inverseTemperature, at) => {
    const logRatios = scores.slice();
    toLogRatios(logRatios, regionShares, inverseTemperature);
    sums[at] = (sums[at] ?? 0) + Math.log(1 - 0.99 * confidence + 0.99 * confidence * Math.exp(logRatios[region]));
  });
}

/** The factor that made held-out seeds likeliest, or one near 1 without them. It is 0 for text that says nothing. */
export function bestInverseTemperature(trials: readonly (readonly number[])[]): number {
  const totals = INVERSE_TEMPERATURES.map((inverseTemperature, at) =>
    trials.reduce((sum, trial) => sum + (trial[at] ?? 0), -((inverseTemperature - 1) ** 2)),
  );
  return INVERSE_TEMPERATURES[totals.indexOf(Math.max(...totals))];
}
