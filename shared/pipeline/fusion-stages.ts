import { HALVES } from '../fusion/schedule.ts';
import type { Stage } from '../run/step.ts';
import { neededBy, onInput, onTrial, spending, together, work } from './make-step.ts';
import {
  everyFittedFold,
  everyFoldOfEveryShard,
  everyFoldWithTerms,
  fusionRounds,
  inFusion,
  once,
  onceWhileHiding,
  onceWithTerms,
} from './part-counts.ts';

// The default method's part of the list of steps in stages.ts.

/** Counts the friends that the two ends of each tie have in common. */
export const FUSION_TIE_STAGES: readonly Stage[] = neededBy(
  'fusion-evidence',
  onInput('fusion-sketch', 'Sampling friends', inFusion(), () => import('../fusion/steps/common.ts'), 'sketch'),
  spending(
    ['friend-sketches'],
    onInput(
      'fusion-common',
      'Counting common friends',
      inFusion(),
      () => import('../fusion/steps/common.ts'),
      'countCommon',
    ),
  ),
);

/** From seeds and self-reports to the labelled users. */
export const FUSION_LABEL_STAGES: readonly Stage[] = [
  onTrial(
    'fusion-reports',
    'Finding self-reports',
    inFusion(),
    () => import('../fusion/steps/reports.ts'),
    'findReports',
  ),
  onTrial('fusion-prior', 'Learning the prior', inFusion(once), () => import('../fusion/steps/prior.ts'), 'learnPrior'),
  onTrial('fusion-survey', 'Surveying the evidence', inFusion(), () => import('../fusion/steps/survey.ts'), 'survey'),
  onTrial(
    'fusion-labels',
    'Gathering labels',
    inFusion(once),
    () => import('../fusion/steps/labels.ts'),
    'gatherLabels',
  ),
  together(
    'fusion-map',
    'Mapping the labels',
    work(inFusion(once), () => import('../fusion/steps/map.ts'), 'mapPlaces'),
    work(inFusion(onceWithTerms), () => import('../fusion/steps/lexicon.ts'), 'gatherCorpus'),
  ),
];

/** From those to everybody's posterior. */
export const FUSION_STAGES: readonly Stage[] = [
  together(
    'fusion-lexicon',
    'Learning from the labelled',
    work(inFusion(everyFoldWithTerms), () => import('../fusion/steps/lexicon.ts'), 'learnTerms'),
    work(inFusion(everyFittedFold), () => import('../fusion/steps/density.ts'), 'spreadLabels'),
  ),
  onTrial(
    'fusion-evidence',
    'Reading the evidence',
    inFusion(),
    () => import('../fusion/steps/evidence.ts'),
    'prepareEvidence',
  ),
  {
    name: 'fusion-rounds',
    rounds: fusionRounds,
    steps: [
      onTrial(
        'fusion-learn',
        'Learning from ties',
        onceWhileHiding,
        () => import('../fusion/steps/learn.ts'),
        'learnRound',
      ),
      onTrial(
        'fusion-spread',
        'Passing messages',
        everyFoldOfEveryShard,
        () => import('../fusion/steps/spread.ts'),
        'spread',
      ),
    ],
  },
  together(
    'fusion-tune',
    'Testing on hidden seeds',
    work(
      inFusion(() => HALVES),
      () => import('../fusion/steps/tune.ts'),
      'tuneOnHalf',
    ),
    work(inFusion(once), () => import('../fusion/steps/tune.ts'), 'checkSelection'),
  ),
  onTrial(
    'fusion-calibrate',
    'Calibrating the answers',
    inFusion(once),
    () => import('../fusion/steps/tune.ts'),
    'calibrateAnswers',
  ),
  together(
    'fusion-answer',
    'Placing users',
    work(inFusion(once), () => import('../fusion/steps/tune.ts'), 'answerHeldOut'),
    work(inFusion(), () => import('../fusion/steps/answer.ts'), 'answer'),
  ),
];
