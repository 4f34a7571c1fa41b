import { Estimator } from '../../../fusion/estimator.ts';
import { BELIEF } from '../../../fusion/evidence/messages.ts';
import { foldsInRound } from '../../../fusion/schedule.ts';
import { loadCensus } from '../../../run/load.ts';
import type { StepWork } from '../../../run/step.ts';
import { loadEvidence } from './evidence.ts';
import { beliefsName, loadBeliefs, loadPrior } from './folds.ts';
import { loadRoundParameters } from './learn.ts';
import { loadPlan, save } from './plan.ts';

/** One round for one shard in one fold. Parts go fold by fold, so that a process seldom changes beliefs. */
export const spread: StepWork = async (run, part) => {
  const [{ shards, firstUser }, plan] = await Promise.all([loadCensus(run), loadPlan(run)]);
  const fold = foldsInRound(plan, run.round)[Math.floor(part / shards)];
  const shard = part % shards;
  const [prior, parameters, evidence, beliefs] = await Promise.all([
    loadPrior(run, fold),
    loadRoundParameters(run, run.round),
    loadEvidence(run, fold, shard),
    loadBeliefs(run, fold, run.round - 1),
  ]);
  const estimator = new Estimator(prior, parameters);
  const [first, rows] = [firstUser[shard], evidence.hashes.length];
  const next = new Int32Array(rows * BELIEF);
  estimator.believeAll(evidence, first, beliefs, next);
  await save(run, beliefsName(fold, run.round, shard), { beliefs: next });
  return {};
};
