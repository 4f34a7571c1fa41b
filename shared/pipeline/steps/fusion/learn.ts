import { merged } from '../../../bytes/merged.ts';
import { DEFAULT_RULE } from '../../../fusion/decide.ts';
import type { Parameters } from '../../../fusion/estimator.ts';
import { entriesOf, hasOwnEvidence } from '../../../fusion/evidence/evidence.ts';
import { type Effort, QUICK, THOROUGH } from '../../../fusion/evidence/tie-scorer.ts';
import { defaultWeights } from '../../../fusion/features.ts';
import { type Example, learnWeights } from '../../../fusion/train/learn.ts';
import { tune } from '../../../fusion/train/tune.ts';
import { loadCensus, loadSeeds } from '../../../run/load.ts';
import type { Run, StepWork } from '../../../run/step.ts';
import { readParts } from '../../../run/store.ts';
import type { HiddenSeeds } from './evidence.ts';
import { loadBeliefs, loadPrior } from './folds.ts';
import { load, loadPlan, recall, save } from './plan.ts';

const PASSES_A_ROUND = 1.5;

const effortOf = (isSmall: boolean): Effort => (isSmall ? THOROUGH : QUICK);

/** The hidden seeds of every fold that have any evidence, with their folds' beliefs after a round, in order of user. */
async function loadExamples(run: Run, round: number): Promise<Example[]> {
  const [{ shards }, seeds, { folds, writerDraws }] = await Promise.all([
    loadCensus(run),
    loadSeeds(run),
    loadPlan(run),
  ]);
  const examples: Example[] = [];
  for (let fold = 0; fold < folds; fold++) {
    const [prior, beliefs] = await Promise.all([loadPrior(run, fold), loadBeliefs(run, fold, round)]);
    for (const evidence of await readParts(shards, (shard) => load<HiddenSeeds>(run, `hidden/${fold}/${shard}`))) {
      evidence.seeds.forEach((seed, row) => {
        if (evidence.offsets[row + 1] === evidence.offsets[row] && !hasOwnEvidence(evidence, row)) return;
        const draws = entriesOf(evidence.firstLeaning, row) > 0 ? writerDraws : 1;
        examples.push({ user: seeds.users[seed], home: seeds.points[seed], evidence, row, prior, beliefs, draws });
      });
    }
  }
  return examples.sort((a, b) => a.user - b.user);
}

/** The parameters with which a round spreads beliefs: the last that were learnt by then. */
export async function loadRoundParameters(run: Run, round: number): Promise<Parameters> {
  const { lastHiddenRound, trust, isSmall } = await loadPlan(run);
  const last = Math.min(round, lastHiddenRound);
  const { weights } =
    last === 0 ? { weights: defaultWeights() } : await load<{ weights: Float64Array }>(run, `weights/${last}`);
  return { weights, trust, effort: merged(effortOf(isSmall), { usesHiddenLayer: false }), aim: DEFAULT_RULE };
}

export const learnRound: StepWork = async (run) => {
  const [start, examples] = await Promise.all([
    loadRoundParameters(run, run.round - 1),
    loadExamples(run, run.round - 1),
  ]);
  const weights = learnWeights(start.weights, examples, start.effort, PASSES_A_ROUND * examples.length);
  await save(run, `weights/${run.round}`, { weights });
  return { examples: examples.length };
};

export const learnAnswers: StepWork = async (run) => {
  const { lastHiddenRound, isSmall, trust } = await loadPlan(run);
  const examples = await loadExamples(run, lastHiddenRound);
  const { parameters, rehearsal } = tune({ trust, effort: effortOf(isSmall) }, examples);
  await save(run, 'parameters', parameters);
  await save(run, 'rehearsal', rehearsal);
  return { examples: examples.length };
};

export const loadParameters = (run: Run): Promise<Parameters> => recall(run, 'parameters');
