import { lowerBound } from '../../../bytes/search.ts';
import { CALIBRATION_FEATURES, Estimator } from '../../../fusion/estimator.ts';
import type { Evidence } from '../../../fusion/evidence/evidence.ts';
import { ReasonWriter } from '../../../fusion/explain.ts';
import { countPlacedPosts } from '../../../fusion/train/error-model.ts';
import type { OutOfFold } from '../../../fusion/train/tune.ts';
import { latLonOf } from '../../../geo/vectors.ts';
import { ESTIMATES, loadCensus, loadSeeds, PREDICTIONS } from '../../../run/load.ts';
import { type Estimates, type Predictions, SOURCE } from '../../../run/shards.ts';
import type { Run, StepWork } from '../../../run/step.ts';
import { loadEvidence } from './evidence.ts';
import { loadBeliefs, loadPrior, seedsByRow } from './folds.ts';
import { loadParameters } from './learn.ts';
import { loadTermModel } from './lexicon.ts';
import { loadPlan, recall } from './plan.ts';
import { REASONS } from './reasons.ts';
import { loadTexts } from './terms.ts';

async function predictionsOf(run: Run, shard: number): Promise<Predictions> {
  const [{ firstUser }, { users, lat, lon, features }] = await Promise.all([
    loadCensus(run),
    recall<OutOfFold>(run, 'rehearsal'),
  ]);
  const [first, end] = [lowerBound(users, firstUser[shard]), lowerBound(users, firstUser[shard + 1])];
  return {
    users: users.subarray(first, end),
    lat: lat.subarray(first, end),
    lon: lon.subarray(first, end),
    features: features.subarray(first * CALIBRATION_FEATURES, end * CALIBRATION_FEATURES),
    featureCount: CALIBRATION_FEATURES,
  };
}

interface Task {
  readonly estimator: Estimator;
  readonly evidence: Evidence;
  readonly beliefs: Int32Array;
  readonly seedOf: Int32Array;
  readonly homeCount: number;
  readonly reasons: ReasonWriter;
}

function estimateRows({ estimator, evidence, beliefs, seedOf, homeCount, reasons }: Task): Estimates {
  const rows = seedOf.length;
  const points = new Int32Array(rows).fill(-1);
  const [extraLat, extraLon] = [new Float64Array(rows), new Float64Array(rows)];
  const [sources, rounds, support] = [new Uint8Array(rows), new Uint8Array(rows), new Uint32Array(rows)];
  const features = new Float32Array(rows * CALIBRATION_FEATURES);
  const ownRadiusKm = new Float32Array(rows).fill(Number.NaN);
  const { decision, scorer } = estimator;
  let extras = 0;
  for (let row = 0; row < rows; row++) {
    if (seedOf[row] >= 0 || !estimator.answer(evidence, row, beliefs)) continue;
    if (decision.isOnSite && decision.site < homeCount) points[row] = decision.site;
    else {
      const { lat, lon } = latLonOf(decision.point[0], decision.point[1], decision.point[2]);
      extraLat[extras] = lat;
      extraLon[extras] = lon;
      points[row] = homeCount + extras++;
    }
    const placedPosts = countPlacedPosts(evidence, row);
    sources[row] = SOURCE[estimator.source()];
    rounds[row] = sources[row] === SOURCE.ties ? scorer.ballot.hops : 0;
    support[row] = scorer.ballot.friends + reasons.write(row, estimator) + placedPosts;
    estimator.describe(features, row);
    // No held-out seed is placed by its own posts, so calibration knows nothing of such users.
    if (placedPosts > 0 || estimator.isBeyondProbes()) ownRadiusKm[row] = Math.exp(estimator.logRadius());
  }
  return {
    points,
    extraLat: extraLat.subarray(0, extras),
    extraLon: extraLon.subarray(0, extras),
    sources,
    support,
    rounds,
    features,
    featureCount: CALIBRATION_FEATURES,
    ownRadiusKm,
  };
}

export const answer: StepWork = async (run, shard) => {
  const { folds, rounds } = await loadPlan(run);
  const [prior, parameters, evidence, beliefs, seedOf, seeds, texts] = await Promise.all([
    loadPrior(run, folds),
    loadParameters(run),
    loadEvidence(run, folds, shard),
    loadBeliefs(run, folds, rounds),
    seedsByRow(run, shard),
    loadSeeds(run),
    loadTexts(run, shard),
  ]);
  const reasons = new ReasonWriter(seedOf.length, texts && { texts, model: await loadTermModel(run, folds) });
  const estimator = new Estimator(prior, parameters);
  const estimates = estimateRows({ estimator, evidence, beliefs, seedOf, homeCount: seeds.lat.length, reasons });
  await REASONS.save(run, reasons.finish(), shard);
  await ESTIMATES.save(run, estimates, shard);
  await PREDICTIONS.save(run, await predictionsOf(run, shard), shard);
  return {};
};
