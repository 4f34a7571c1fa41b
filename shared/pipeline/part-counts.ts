import { foldsInRound, textFoldOf } from '../fusion/schedule.ts';
import { loadPlan as loadFusionPlan } from '../fusion/steps/objects.ts';
import { loadPlan } from '../ingest/steps/pieces.ts';
import { splitBatches } from '../ingest/steps/split-batches.ts';
import { textFormats } from '../output/steps/formats.ts';
import { everyShard, loadCensus } from '../run/load.ts';
import { type Method, WORD_BASELINES, WORD_METHODS } from '../run/methods.ts';
import type { PartCount, Run } from '../run/step.ts';
import { hasText } from '../words/steps/load.ts';

// The words in which the list of steps says how many parts a step has, and when it has none.

type Condition = (run: Run) => boolean | Promise<boolean>;

export const once: PartCount = () => 1;
export const everyFewFiles: PartCount = ({ job }) => splitBatches(job).length;
export const everyBatch: PartCount = async (run) => (await loadPlan(run)).batches.length;
export const everyPlannedShard: PartCount = async (run) => (await loadPlan(run)).shards;
export const everyTextFormat: PartCount = (run) => textFormats(run).length;

export function when(condition: Condition, parts: PartCount = everyShard): PartCount {
  return async (run) => ((await condition(run)) ? parts(run) : 0);
}

export const hasAreas: Condition = ({ job }) => job.areas !== undefined;
export const hasModel: Condition = ({ job }) => job.model !== undefined;
export const hasReferences: Condition = async (run) => (await loadCensus(run)).references > 0;
export const hasAliases: Condition = async (run) => (await loadCensus(run)).aliases > 0;
export const wantsParquet: Condition = ({ job }) => job.options.format.includes('parquet');
/** Fusion calibrates its own posterior. */
export const isPapersMethod: Condition = ({ trial }) => trial.method !== 'fusion';
export const isTriangle: Condition = ({ trial }) => trial.method === 'triangle';

const BY_WORDS: readonly Method[] = [...WORD_METHODS, ...WORD_BASELINES];
const BY_FRIENDS_WORDS: readonly Method[] = ['friend-words', 'friends-words-alone'];

export const isByWords: Condition = ({ trial }) => BY_WORDS.includes(trial.method);
/** A run that hides nobody writes `words.csv`, whatever its method. */
export const showsWords: Condition = (run) => run.trial.fold === undefined && hasText(run);
export const weighsWords: Condition = (run) => isByWords(run) && hasText(run);
export const needsWords: Condition = async (run) => (await showsWords(run)) || weighsWords(run);
export const fitsWords: Condition = (run) => (run.trial.method === 'all-words' ? showsWords(run) : needsWords(run));
export const borrowsWords: Condition = (run) => BY_FRIENDS_WORDS.includes(run.trial.method) && hasText(run);

export const inFusion = (parts: PartCount = everyShard): PartCount =>
  when(({ trial }) => trial.method === 'fusion', parts);
export const fusionRounds: PartCount = inFusion(async (run) => (await loadFusionPlan(run)).rounds);
export const onceWhileHiding: PartCount = async (run) =>
  Number(!run.job.model && run.round <= (await loadFusionPlan(run)).lastHiddenRound);

export const everyFittedFold: PartCount = async (run) => (run.job.model ? 0 : (await loadFusionPlan(run)).folds + 1);

export const everyFoldWithTerms: PartCount = async (run) => {
  const plan = await loadFusionPlan(run);
  return plan.hasTerms && !run.job.model ? textFoldOf(plan, plan.folds) + 1 : 0;
};

export const onceWithTerms: PartCount = async (run) => Math.min(1, await everyFoldWithTerms(run));

export const everyFoldOfEveryShard: PartCount = async (run) =>
  foldsInRound(await loadFusionPlan(run), run.round).length * (await everyShard(run));
