import { type RadiusModel, scoreOf } from './radius.ts';

// Fitting the radius takes two stages. A quantile regression of log error on the features ranks users from sure to
// unsure. Errors are far from linear in anything (a guess is either in the right town or a continent away), so the
// radius itself is then read off the errors of held-out seeds of like rank.

/** The share of true homes that a radius holds. */
export const COVERAGE = 0.68;
/** With fewer held-out seeds, even one radius for everybody would miss its coverage by 10 points one time in four. */
export const FEWEST_TO_CALIBRATE = 30;
const SEEDS_A_BAND = 100;
const MOST_BANDS = 24;
/** Under this, errors count as equal: the same building, or the same box's centre. */
const LEAST_ERROR_KM = 0.01;
const ITERATIONS = 30;
/** Holds the weights back where held-out seeds are few, so that noise is not taken for a ranking. */
const RIDGE = 10;

export interface Sample {
  readonly errorsKm: Float64Array;
  readonly features: Float32Array;
  readonly featureCount: number;
}

/** Solves a symmetric positive-definite system, given as rows that end in their right-hand side. */
function solve(rows: Float64Array[]): number[] {
  rows.forEach((pivot, i) => {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[i] / pivot[i];
      for (let j = i; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  });
  return rows.map((row, i) => row[rows.length] / row[i]);
}

function moments({ features, featureCount, errorsKm }: Sample, feature: number): { mean: number; scale: number } {
  const column = errorsKm.map((_, row) => features[row * featureCount + feature]);
  const mean = column.reduce((sum, value) => sum + value, 0) / column.length;
  const deviation = Math.sqrt(column.reduce((sum, value) => sum + (value - mean) ** 2, 0) / column.length);
  return { mean, scale: deviation > 1e-6 ? 1 / deviation : 0 };
}

/** Minimises the pinball loss by iteratively reweighted least squares (Hunter and Lange 2000). */
function fitRanking(sample: Sample, logErrors: Float64Array): Pick<RadiusModel, 'intercept' | 'weights'> {
  const { features, featureCount } = sample;
  const columns = Array.from({ length: featureCount }, (_, feature) => moments(sample, feature));
  const size = featureCount + 1;
  const inputs = new Float64Array(logErrors.length * size).fill(1);
  for (let row = 0; row < logErrors.length; row++) {
    columns.forEach(({ mean, scale }, i) => {
      inputs[row * size + i] = (features[row * featureCount + i] - mean) * scale;
    });
  }
  let fitted = new Array<number>(size).fill(0);
  for (let iteration = 0; iteration < ITERATIONS; iteration++)
    fitted = solve(normalEquations(inputs, logErrors, fitted));
  const weights = columns.map(({ scale }, i) => fitted[i] * scale);
  return { weights, intercept: columns.reduce((sum, { mean }, i) => sum - mean * weights[i], fitted[featureCount]) };
}

function normalEquations(inputs: Float64Array, targets: Float64Array, fitted: readonly number[]): Float64Array[] {
  const size = fitted.length;
  const rows = fitted.map(() => new Float64Array(size + 1));
  for (let i = 0; i + 1 < size; i++) rows[i][i] = RIDGE;
  for (let tested = 0; tested < targets.length; tested++) {
    const at = tested * size;
    let residual = targets[tested];
    for (let i = 0; i < size; i++) residual -= fitted[i] * inputs[at + i];
    const weight = 1 / (Math.abs(residual) + 0.1);
    const pull = weight * targets[tested] + 2 * COVERAGE - 1;
    for (let i = 0; i < size; i++) {
      const row = rows[i];
      const weighted = weight * inputs[at + i];
      for (let j = 0; j < size; j++) row[j] += weighted * inputs[at + j];
      row[size] += pull * inputs[at + i];
    }
  }
  return rows;
}

interface Band {
  readonly score: number;
  readonly logErrors: Float64Array;
  readonly logRadius: number;
}

function bandOf(score: number, logErrors: Float64Array): Band {
  // The k-th least of n errors exceeds a new one with probability k / (n + 1).
  return { score, logErrors, logRadius: logErrors.sort()[Math.round(COVERAGE * (logErrors.length + 1)) - 1] };
}

/** Cuts the ranked held-out seeds into bands, and pools neighbours until the radius rises from each band to the next. */
function risingBands(scores: Float64Array, logErrors: Float64Array): Band[] {
  const ranked = Array.from(scores.keys()).sort((a, b) => scores[a] - scores[b]);
  const size = ranked.length / Math.max(1, Math.min(MOST_BANDS, Math.floor(ranked.length / SEEDS_A_BAND)));
  const bands: Band[] = [];
  for (let start = 0, end = 0; start < ranked.length; start = end) {
    end = ranked.length - start < 1.5 * size ? ranked.length : start + Math.round(size);
    // Users with equal features get one radius, so they belong in one band.
    while (end < ranked.length && scores[ranked[end]] === scores[ranked[end - 1]]) end++;
    const members = ranked.slice(start, end);
    let band = bandOf(
      scores[members[members.length >> 1]],
      Float64Array.from(members, (tested) => logErrors[tested]),
    );
    for (let last = bands.at(-1); last !== undefined && last.logRadius > band.logRadius; last = bands.at(-1)) {
      const pooled = Float64Array.from([...last.logErrors, ...band.logErrors]);
      band = bandOf(scores[ranked[end - Math.ceil(pooled.length / 2)]], pooled);
      bands.pop();
    }
    bands.push(band);
  }
  return bands;
}

/** There is no model when the held-out seeds are too few to know. */
export function fitRadiusModel(sample: Sample): RadiusModel | undefined {
  if (sample.errorsKm.length < FEWEST_TO_CALIBRATE) return undefined;
  const logErrors = sample.errorsKm.map((km) => Math.log(Math.max(km, LEAST_ERROR_KM)));
  const ranking = fitRanking(sample, logErrors);
  const bands = risingBands(
    logErrors.map((_, row) => scoreOf(ranking, sample.features, row)),
    logErrors,
  );
  return { ...ranking, scores: bands.map((band) => band.score), logRadii: bands.map((band) => band.logRadius) };
}
