import { FEWEST_TO_CALIBRATE } from '../../calibrate/fit.ts';
import { latLonOf } from '../../geo/vectors.ts';
import { DEFAULT_RULE, type DecisionRule } from '../decide.ts';
import { CALIBRATION_FEATURES, Estimator, type Parameters } from '../estimator.ts';
import { defaultWeights } from '../features.ts';
import { SITE } from '../prior/sites.ts';
import { type Example, learnWeights } from './learn.ts';

/** The answers for the examples that had any evidence, by ascending user. */
export interface OutOfFold {
  readonly users: Int32Array;
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly errorsKm: Float64Array;
  readonly features: Float32Array;
}

const PASSES = 5;
const DRIFTS = [0, 0.5, 1];
const FEWEST_TO_AIM = 200;
const [LEAST_TOLERANCE_KM, MOST_TOLERANCE_KM] = [1, 70];

const halfOf = ({ evidence, row }: Example): number => (evidence.hashes[row] >>> 7) & 1;

/** Answers each example with the parameters given for its half. */
function rehearse(examples: readonly Example[], halves: readonly Parameters[]): OutOfFold {
  const estimators =
    examples.length === 0 ? [] : halves.map((parameters) => new Estimator(examples[0].prior, parameters));
  const [users, lat, lon, errorsKm]: number[][] = [[], [], [], []];
  const features = new Float32Array(examples.length * CALIBRATION_FEATURES);
  for (const example of examples) {
    const estimator = estimators[halfOf(example)];
    estimator.posterior.prior = example.prior;
    if (!estimator.answer(example.evidence, example.row, example.beliefs)) continue;
    const [x, y, z] = estimator.decision.point;
    const [homeX, homeY, homeZ] = example.prior.sites.subarray(example.home * SITE, example.home * SITE + 3);
    const place = latLonOf(x, y, z);
    estimator.describe(features, users.length);
    users.push(example.user);
    lat.push(place.lat);
    lon.push(place.lon);
    errorsKm.push(Math.hypot(x - homeX, y - homeY, z - homeZ));
  }
  return {
    users: Int32Array.from(users),
    lat: Float64Array.from(lat),
    lon: Float64Array.from(lon),
    errorsKm: Float64Array.from(errorsKm),
    features: features.subarray(0, users.length * CALIBRATION_FEATURES),
  };
}

/**
 * Learns the parameters of the last pass from examples in order of user. For the radius to be honest, the rehearsal
 * answers each half of them with weights learnt afresh on the other half. Everybody else gets the mean of the two,
 * which is as accurate as one fit to all, and no surer of itself than the weights that were rehearsed.
 */
export function tune(
  start: Pick<Parameters, 'trust' | 'effort'>,
  examples: readonly Example[],
): { parameters: Parameters; rehearsal: OutOfFold } {
  const { effort } = start;
  const halves = [1, 0].map((other) => {
    const taught = examples.filter((example) => halfOf(example) === other);
    return learnWeights(defaultWeights(), taught, effort, PASSES * taught.length);
  });
  const rehearseWith = (aim: DecisionRule): OutOfFold =>
    rehearse(
      examples,
      halves.map((weights) => ({ ...start, weights, aim })),
    );
  let best = { aim: DEFAULT_RULE, rehearsal: rehearseWith(DEFAULT_RULE) };
  const errorsKm = best.rehearsal.errorsKm.slice().sort();
  if (errorsKm.length >= FEWEST_TO_AIM) {
    const toleranceKm = Math.max(LEAST_TOLERANCE_KM, Math.min(MOST_TOLERANCE_KM, errorsKm[errorsKm.length >> 1]));
    const loss = ({ rehearsal }: typeof best): number =>
      rehearsal.errorsKm.reduce((sum, km) => sum + Math.log(km + toleranceKm / 5), 0);
    best = DRIFTS.map((drift) => ({
      aim: { toleranceKm, drift },
      rehearsal: rehearseWith({ toleranceKm, drift }),
    })).reduce((a, b) => (loss(b) < loss(a) ? b : a));
  }
  const weights = halves[0].map((weight, at) => (weight + halves[1][at]) / 2);
  const logRadii = best.rehearsal.features.filter((_, at) => at % CALIBRATION_FEATURES === 0).sort();
  // Calibration reads the widest radius off its last band, which is a hundred held-out seeds, or all of them.
  const widestProbed =
    logRadii.length < FEWEST_TO_CALIBRATE ? undefined : logRadii[Math.max(logRadii.length >> 1, logRadii.length - 50)];
  return { parameters: { ...start, weights, aim: best.aim, widestProbed }, rehearsal: best.rehearsal };
}
