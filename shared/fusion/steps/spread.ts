import { loadCensus } from '../../run/load.ts';
import type { StepWork } from '../../run/step.ts';
import { MESSAGE } from '../evidence/messages.ts';
import { foldsInRound } from '../schedule.ts';
import { loadEvidence } from './evidence.ts';
import { loadEstimator, loadMessages } from './folds.ts';
import { loadRoundParameters } from './learn.ts';
import { loadPlan, MESSAGES } from './objects.ts';

/** One round for one shard in one fold. Parts go fold by fold, so that a process seldom changes messages. */
export const spread: StepWork = async (run, part) => {
  const [{ shards, firstUser }, plan] = await Promise.all([loadCensus(run), loadPlan(run)]);
  const fold = foldsInRound(plan, run.round)[Math.floor(part / shards)];
  const shard = part % shards;
  const [parameters, evidence, messages] = await Promise.all([
    loadRoundParameters(run, run.round),
    loadEvidence(run, fold, shard),
    loadMessages(run, fold, run.round - 1),
  ]);
  const next = new Int32Array(evidence.hashes.length * MESSAGE);
  (await loadEstimator(run, fold, parameters)).passMessages({ evidence, messages, fold }, firstUser[shard], next);
  await MESSAGES.save(run, { messages: next }, fold, run.round, shard);
  return {};
};
