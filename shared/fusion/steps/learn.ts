import { lowerBound } from '../../bytes/search.ts';
import { loadCensus } from '../../run/load.ts';
import type { Run, StepWork } from '../../run/step.ts';
import { parametersOf } from '../apply/lay-out.ts';
import { entriesOf, hasOwnEvidence, toEvidence, UNLABELLED } from '../evidence/evidence.ts';
import { REPORT_GROUPS } from '../evidence/report-kinds.ts';
import { defaultWeights, untrainedWeights } from '../features.ts';
import type { Case, Example } from '../fit/learn.ts';
import { learnWeights } from '../fit/learn.ts';
import type { FusionParameters } from '../model.ts';
import { defaultParameters } from '../model.ts';
import { loadEstimator, loadMessages, loadPrior } from './folds.ts';
import { HELD_OUT, LABELS, loadPlan, REPORT_MODEL, ROUND_WEIGHTS } from './objects.ts';
import { loadEarlierModel } from './recall.ts';

const PASSES_A_ROUND = 1.5;

/** The users that the inner folds set aside and that have any evidence, with their folds' messages after a round, in order of user. */
export async function loadCases(run: Run, round: number): Promise<{ examples: Example[]; unlabelled: Case[] }> {
  const [{ shards }, labels, { folds, writerDraws }] = await Promise.all([
    loadCensus(run),
    LABELS.recall(run),
    loadPlan(run),
  ]);
  const examples: Example[] = [];
  const unlabelled: Case[] = [];
  for (let fold = 0; fold < folds; fold++) {
    const [prior, messages] = await Promise.all([loadPrior(run, fold), loadMessages(run, fold, round)]);
    for (const { users, ...parts } of await HELD_OUT.loadAll(run, shards, fold)) {
      const evidence = toEvidence(parts);
      users.forEach((user, row) => {
        if (evidence.offsets[row + 1] === evidence.offsets[row] && !hasOwnEvidence(evidence, row, fold)) return;
        if (evidence.labelFolds[row] === UNLABELLED) {
          unlabelled.push({ user, evidence, row, fold, prior, messages });
          return;
        }
        const at = lowerBound(labels.users, user);
        const draws = entriesOf(evidence.firstLogRatio, row) > 0 ? writerDraws : 1;
        examples.push({
          user,
          evidence,
          row,
          fold,
          prior,
          messages,
          label: labels.sites[at],
          confidence: labels.confidences[at],
          group: labels.isSeed[at] ? undefined : REPORT_GROUPS[labels.groups[at]],
          draws,
        });
      });
    }
  }
  const byUser = (a: Case, b: Case): number => a.user - b.user;
  return { examples: examples.sort(byUser), unlabelled: unlabelled.sort(byUser) };
}

export async function loadStart(run: Run): Promise<FusionParameters> {
  const [{ folds }, { errorModel, names, destinations }] = await Promise.all([loadPlan(run), REPORT_MODEL.recall(run)]);
  const earlier = await loadEarlierModel(run);
  const weights = folds > 0 ? defaultWeights() : untrainedWeights();
  return {
    ...(earlier ? parametersOf(earlier) : { ...defaultParameters(), weights }),
    errorModel,
    names,
    destinations,
  };
}

/** The parameters with which a round passes messages: the last that were learnt by then. */
export async function loadRoundParameters(run: Run, round: number): Promise<FusionParameters> {
  const [start, { lastHiddenRound }] = await Promise.all([loadStart(run), loadPlan(run)]);
  const last = Math.min(round, lastHiddenRound);
  const { weights } = last === 0 || run.job.model ? start : await ROUND_WEIGHTS.load(run, last);
  return { ...start, weights };
}

export const learnRound: StepWork = async (run) => {
  const [start, { examples }] = await Promise.all([
    loadRoundParameters(run, run.round - 1),
    loadCases(run, run.round - 1),
  ]);
  const weights = learnWeights(
    await loadEstimator(run, 0, start),
    start.weights,
    examples,
    PASSES_A_ROUND * examples.length,
  );
  await ROUND_WEIGHTS.save(run, { weights }, run.round);
  return { examples: examples.length };
};
