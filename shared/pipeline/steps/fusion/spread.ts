import { BELIEF } from '../../../fusion/beliefs.ts';
import { Estimator } from '../../../fusion/estimator.ts';
import { lanesInRound } from '../../../fusion/schedule.ts';
import { loadCensus } from '../../../run/load.ts';
import type { StepWork } from '../../../run/step.ts';
import { loadEvidence } from './evidence.ts';
import { beliefsName, loadAtlas, loadBeliefs } from './lanes.ts';
import { loadRoundParameters } from './learn.ts';
import { loadPlan, save } from './plan.ts';

/** One round for one shard in one lane. Parts go lane by lane, so that a process seldom changes beliefs. */
export const spread: StepWork = async (run, part) => {
  const [{ shards, firstUser }, plan] = await Promise.all([loadCensus(run), loadPlan(run)]);
  const lane = lanesInRound(plan, run.round)[Math.floor(part / shards)];
  const shard = part % shards;
  const [atlas, parameters, evidence, beliefs] = await Promise.all([
    loadAtlas(run, lane),
    loadRoundParameters(run, run.round),
    loadEvidence(run, lane, shard),
    loadBeliefs(run, lane, run.round - 1),
  ]);
  const estimator = new Estimator(atlas, parameters);
  const [first, rows] = [firstUser[shard], evidence.hashes.length];
  const next = new Int32Array(rows * BELIEF);
  estimator.believeAll(evidence, first, beliefs, next);
  await save(run, beliefsName(lane, run.round, shard), { beliefs: next });
  return {};
};
