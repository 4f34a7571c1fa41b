import { graphRounds } from '../graph/steps/rounds.ts';
import { everyShard } from '../run/load.ts';
import type { Stage, Step } from '../run/step.ts';
import { hasText } from '../words/steps/load.ts';
import { FUSION_LABEL_STAGES, FUSION_STAGES, FUSION_TIE_STAGES } from './fusion-stages.ts';
import { neededBy, onFold, onInput, onTrial, spending, together, work } from './make-step.ts';
import {
  borrowsWords,
  everyBatch,
  everyFewFiles,
  everyPlannedShard,
  everyTextFormat,
  fitsWords,
  hasAliases,
  hasAreas,
  hasModel,
  hasReferences,
  inFusion,
  isByWords,
  isPapersMethod,
  isTriangle,
  needsWords,
  once,
  showsWords,
  wantsParquet,
  weighsWords,
  when,
} from './part-counts.ts';

// The list of steps. The command walks it, and the CDK stack turns it into a state machine.

export const INPUT_STAGES: readonly Stage[] = [
  onInput('split', 'Opening files', everyFewFiles, () => import('../ingest/steps/split.ts'), 'split', 'parse'),
  onInput('plan', 'Planning shards', once, () => import('../ingest/steps/plan.ts'), 'plan'),
  spending(
    ['pieces'],
    onInput('read', 'Reading records', everyBatch, () => import('../ingest/steps/read.ts'), 'read', 'parse'),
  ),
  onInput(
    'borrow',
    'Finding friends in the earlier run',
    when(hasModel, once),
    () => import('../ingest/steps/borrow.ts'),
    'borrow',
  ),
  spending(
    ['buckets'],
    onInput(
      'index',
      'Finding users and homes',
      everyPlannedShard,
      () => import('../ingest/steps/index-shard.ts'),
      'indexShard',
      'parse',
    ),
  ),
  onInput('count', 'Counting users', once, () => import('../ingest/steps/count.ts'), 'count'),
  ...neededBy(
    'fusion-survey',
    spending(
      ['names'],
      onInput('match', 'Matching mentions', when(hasReferences), () => import('../ingest/steps/match.ts'), 'match'),
    ),
    spending(
      ['matched'],
      onInput('relate', 'Relating mentions', when(hasReferences), () => import('../ingest/steps/relate.ts'), 'relate'),
    ),
    spending(
      ['ends', 'related'],
      onInput('link', 'Linking ties', everyShard, () => import('../ingest/steps/link.ts'), 'link'),
    ),
  ),
];

/** From the user's files to shards. `evaluate` does this once for all its trials. */
export const PREPARE: readonly Stage[] = [
  onInput('areas', 'Reading the areas', when(hasAreas, once), () => import('../output/steps/areas.ts'), 'indexAreas'),
  ...INPUT_STAGES,
  onInput(
    'recall',
    'Recalling the earlier run',
    when(hasModel),
    () => import('../fusion/steps/recall.ts'),
    'recallShard',
  ),
  ...neededBy(
    'fusion-survey',
    onInput(
      'tokenise',
      'Finding words',
      when(hasText),
      () => import('../words/steps/tokenise.ts'),
      'tokeniseShard',
      'words',
    ),
  ),
];

export const SEED_STAGES: readonly Stage[] = [
  onTrial('seeds', 'Gathering seeds', once, () => import('../ingest/steps/seeds.ts'), 'gatherSeeds'),
];

/** The papers' local words, which a run lists whatever its method. */
const LOCAL_WORD_STAGES: readonly Stage[] = neededBy(
  'word-clues',
  onFold(
    'gather-words',
    'Gathering words',
    when(needsWords),
    () => import('../words/steps/gather.ts'),
    'gatherWords',
    'words',
  ),
  onFold(
    'map-posts',
    'Mapping posts',
    when(fitsWords, once),
    () => import('../words/steps/gather.ts'),
    'mapPosts',
    'words',
  ),
  onFold('fit-words', 'Fitting words', when(fitsWords), () => import('../words/steps/fit.ts'), 'fitWords', 'words'),
  onFold(
    'choose-words',
    'Choosing local words',
    when(fitsWords, once),
    () => import('../words/steps/fit.ts'),
    'chooseLocalWords',
    'words',
  ),
  onFold(
    'profile-words',
    'Describing local words',
    when(showsWords),
    () => import('../words/steps/fit.ts'),
    'profileLocalWords',
    'words',
  ),
);

const WORD_STAGES: readonly Stage[] = [
  onTrial(
    'word-clues',
    'Learning what words tell',
    when(weighsWords),
    () => import('../words/steps/clues.ts'),
    'learnClues',
    'words',
  ),
  onTrial(
    'share-words',
    'Passing words to friends',
    when(borrowsWords),
    () => import('../words/steps/friends.ts'),
    'shareWords',
  ),
  onTrial(
    'locate-by-words',
    'Locating by words',
    when(isByWords),
    () => import('../words/steps/locate.ts'),
    'locateByWords',
  ),
];

/** Finds the ties whose ends have a common neighbour. */
export const TRIANGLE_STAGES: readonly Stage[] = [
  onInput(
    'count-neighbours',
    'Counting neighbours',
    when(isTriangle),
    () => import('../graph/steps/triangles.ts'),
    'countNeighbours',
  ),
  onInput('order-ties', 'Ordering ties', when(isTriangle), () => import('../graph/steps/triangles.ts'), 'orderTies'),
  onInput(
    'join-triangles',
    'Finding common neighbours',
    when(isTriangle),
    () => import('../graph/steps/triangles.ts'),
    'joinTriangles',
  ),
  onInput(
    'mark-triangles',
    'Marking close ties',
    when(isTriangle),
    () => import('../graph/steps/triangles.ts'),
    'markTriangles',
  ),
];

const GRAPH_STAGES: readonly Stage[] = [
  ...TRIANGLE_STAGES,
  {
    name: 'graph-rounds',
    rounds: graphRounds,
    steps: [
      onTrial(
        'propagate',
        'Propagating locations',
        everyShard,
        () => import('../graph/steps/propagate.ts'),
        'propagate',
      ),
    ],
  },
];

/** From shards to an estimate and a radius for each user. Steps that the trial's method does not need have no parts. */
export const LOCATE: readonly Stage[] = [
  ...SEED_STAGES,
  ...FUSION_TIE_STAGES,
  ...FUSION_LABEL_STAGES,
  ...LOCAL_WORD_STAGES,
  ...FUSION_STAGES,
  ...WORD_STAGES,
  ...GRAPH_STAGES,
  onTrial(
    'calibrate',
    'Calibrating the radius',
    when(isPapersMethod, once),
    () => import('../calibrate/steps/calibrate.ts'),
    'calibrate',
  ),
  onTrial(
    'answer-aliases',
    'Answering for joined accounts',
    when(hasAliases),
    () => import('../output/steps/located.ts'),
    'answerAliases',
  ),
];

/** From estimates to the run folder, but for the files that describe the run itself. */
const WRITE: readonly Stage[] = [
  onTrial('write', 'Naming places', everyShard, () => import('../output/steps/write.ts'), 'writeRows'),
  together(
    'tables',
    'Writing locations',
    work(once, () => import('../counts/steps/summary.ts'), 'tabulateAreas'),
    work(once, () => import('../counts/steps/summary.ts'), 'writeSummary'),
    work(everyTextFormat, () => import('../output/steps/tables.ts'), 'writeTable'),
    work(once, () => import('../report/steps/report.ts'), 'drawFigures'),
    work(everyShard, () => import('../stored/steps/pages.ts'), 'writeUserPages'),
    work(inFusion(once), () => import('../fusion/steps/model.ts'), 'saveModel'),
  ),
  onTrial(
    'parquet',
    'Writing Parquet',
    when(wantsParquet, once),
    () => import('../output/steps/parquet.ts'),
    'writeParquet',
    'parse',
  ),
  onTrial('catalogue', 'Indexing the pages', once, () => import('../stored/steps/catalogue.ts'), 'writeCatalogue'),
];

const RECORDED: readonly Stage[] = [...PREPARE, ...LOCATE, ...WRITE];

/** A whole run. */
export const STAGES: readonly Stage[] = [
  ...RECORDED,
  {
    name: 'record',
    title: 'Recording the run',
    scope: 'trial',
    host: 'compute',
    parts: once,
    load: async () => (await import('../output/steps/record.ts')).recordRun(RECORDED),
  },
  onTrial('report', 'Writing the report', once, () => import('../report/steps/report.ts'), 'writeReport'),
];

export const STEPS: readonly Step[] = STAGES.flatMap((stage) => ('steps' in stage ? stage.steps : [stage]));

export function stepNamed(name: string): Step {
  const step = STEPS.find((candidate) => candidate.name === name);
  if (!step) throw new Error(`Got the step "${name}", expected one of the list.`);
  return step;
}
