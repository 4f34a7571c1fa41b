import { concatenate } from '../../bytes/columns.ts';
import { lowerBound } from '../../bytes/search.ts';
import { loadCensus, loadSeeds } from '../../run/load.ts';
import type { StepWork } from '../../run/step.ts';
import { ALWAYS_SHOWN } from '../evidence/evidence.ts';
import { distinct } from '../evidence/terms.ts';
import { MOST_REGIONS } from '../prior/regions.ts';
import { scheduleFor } from '../schedule.ts';
import { FUSION_PLAN, LABELS, type Labels, REPORT_MODEL, SITE_KEYS } from './objects.ts';
import { keepsCalibration, loadEarlierModel } from './recall.ts';
import { SHARD_SUMMARIES, type ShardSummary } from './survey.ts';
import { hasTerms } from './terms.ts';

const MOST_DRAWS = 4;
const PLAIN_REGIONS = 32;
/**
 * Regions are as many as the text can teach, which grows ever more slowly with its documents, and past half of the most
 * with their terms too; and as fit in this many multiplications a pass.
 */
const [DOCUMENTS_A_REGION, TEXT_WORK, ALWAYS_AFFORDABLE] = [16, 4e8, 64];

function regionCount(labels: number, documents: number, terms: number): number {
  const forText = Math.min(
    documents / DOCUMENTS_A_REGION,
    2 * Math.sqrt(documents),
    Math.max(MOST_REGIONS / 2, Math.sqrt(terms) / 5),
    Math.max(ALWAYS_AFFORDABLE, TEXT_WORK / (terms + 1)),
  );
  return Math.ceil(Math.min(MOST_REGIONS, Math.max(forText, Math.min(PLAIN_REGIONS, labels / 2))));
}

/** Joins the shards' labelled users, and plans the folds and rounds by them. */
export const gatherLabels: StepWork = async (run) => {
  const [census, seeds, model] = await Promise.all([loadCensus(run), loadSeeds(run), REPORT_MODEL.recall(run)]);
  const summaries = await SHARD_SUMMARIES.loadAll(run, census.shards);
  const total = (name: 'ties' | 'documents' | 'terms' | 'postingLabelled' | 'postingOthers'): number =>
    summaries.reduce((sum, summary) => sum + summary[name], 0);
  const joined = <Name extends keyof Omit<Labels, 'sites'> | 'labelKeys' | 'siteKeys'>(
    name: Name,
  ): ShardSummary[Name] => concatenate(summaries.map((summary) => summary[name]));
  const [keys, labelKeys, isSeed, wantedFolds] = [
    distinct(joined('siteKeys').sort()),
    joined('labelKeys'),
    joined('isSeed'),
    joined('folds'),
  ];
  const schedule = scheduleFor({
    users: census.users,
    ties: total('ties'),
    labels: isSeed.length,
    posts: census.postsWithText,
    writers: census.postsWithText > 0 ? total('postingOthers') : 0,
    heldOut: wantedFolds.reduce((count, fold) => count + Number(fold >= 0 && fold < model.folds), 0),
    folds: model.folds,
    isCalibrated: await keepsCalibration(run),
    rounds: run.job.options.rounds,
    largeSize: run.job.largeRunSize,
  });
  let seed = -1;
  const labels: Labels = {
    users: joined('users'),
    sites: Int32Array.from(labelKeys, (key, label) => {
      seed += isSeed[label];
      return Number.isNaN(key) ? seeds.points[seed] : seeds.lat.length + lowerBound(keys, key);
    }),
    confidences: joined('confidences'),
    isSeed,
    groups: joined('groups'),
    folds: wantedFolds.map((fold) => (fold < schedule.folds ? fold : ALWAYS_SHOWN)),
    degrees: joined('degrees'),
  };
  const earlier = await loadEarlierModel(run);
  const regions = earlier?.lat.length ?? regionCount(isSeed.length, total('documents'), total('terms'));
  const odds = (posting: number, all: number): number => (posting + 1) / (all - posting + 1);
  const lean =
    odds(total('postingOthers'), census.users - isSeed.length) / odds(total('postingLabelled'), isSeed.length);
  const writerDraws = Math.max(1, Math.min(MOST_DRAWS, Math.round(lean)));
  await Promise.all([
    SITE_KEYS.save(run, { keys }),
    LABELS.save(run, labels),
    FUSION_PLAN.save(run, {
      ...schedule,
      writerDraws,
      regions,
      hasTerms: hasTerms(census) && (earlier === undefined || regions > 0),
      firstKeyedSite: seeds.lat.length,
    }),
  ]);
  return { innerFolds: schedule.folds };
};
