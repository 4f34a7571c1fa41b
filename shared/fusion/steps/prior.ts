import { nothingToGoOn } from '../../ingest/steps/no-seeds.ts';
import { findTopic } from '../../places/topic.ts';
import { loadCensus, loadSeeds } from '../../run/load.ts';
import type { StepWork } from '../../run/step.ts';
import { countsOf, parametersOf } from '../apply/lay-out.ts';
import { fitReports } from '../fit/reports.ts';
import { foldOf } from '../schedule.ts';
import { loadScratch } from './common.ts';
import { AREA_PRIOR, REPORT_MODEL } from './objects.ts';
import { loadEarlierModel } from './recall.ts';
import { NAMED_AREAS, REPORT_SUMMARIES } from './reports.ts';

/** Anchors beyond this many, less the seeds, teach nothing more; but some are always kept, to check self-reports by. */
const [LABELS_WANTED, FEWEST_ANCHORS] = [100_000, 5000];
/** Anchors to hold out, where seeds are few and where they are many. */
const [MOST_HELD_OUT, FEWEST_HELD_OUT] = [4000, 1000];
/** Hiding more of the labels at once would make held-out users harder to place than real ones are. */
const MOST_HIDDEN = 0.2;
/** Seeds that are under this share of the users with a telling report are hardly missed when hidden. */
const FEW_SEEDS = 0.01;

/** Counts the users known to be in each area, for the prior, and learns how far each kind of self-report can be trusted. */
export const learnPrior: StepWork = async (run) => {
  const { shards, users, postsWithText } = await loadCensus(run);
  const [summaries, seeds] = await Promise.all([REPORT_SUMMARIES.loadAll(run, shards), loadSeeds(run)]);
  const total = (name: 'reporters' | 'tellers'): number => summaries.reduce((sum, summary) => sum + summary[name], 0);
  const topic = findTopic(await NAMED_AREAS.loadAll(run, summaries.length), seeds.users.length, postsWithText / users);
  const earlier = await loadEarlierModel(run);
  if (seeds.users.length + total('tellers') === 0 && !topic && !earlier) throw await nothingToGoOn(run);
  const { model, prior, counts, ...shares } = fitReports(
    summaries,
    await loadScratch(run),
    topic,
    earlier && { ...parametersOf(earlier), counts: countsOf(earlier) },
  );

  const possible = total('reporters');
  const anchors = Math.min(possible, Math.max(FEWEST_ANCHORS, LABELS_WANTED - seeds.users.length));
  const heldOut = Math.min(anchors, Math.max(FEWEST_HELD_OUT, MOST_HELD_OUT - seeds.users.length));
  const anchorFolds = Math.ceil(heldOut / (anchors + seeds.users.length) / MOST_HIDDEN);
  const isMostlyAnchors = anchorFolds === 1 && seeds.users.length < FEW_SEEDS * total('tellers');
  await AREA_PRIOR.save(run, prior);
  await REPORT_MODEL.save(run, {
    ...{ ...model, ...counts, ...shares, topic },
    labelled: seeds.users.length + anchors,
    anchorShare: anchors / (possible || 1),
    heldOutShare: heldOut / (anchors || 1),
    folds: isMostlyAnchors ? 1 : Math.max(foldOf(seeds.heldOutGroupCount - 1) + 1, anchorFolds),
    isMostlyAnchors,
  });
  return { reporters: possible, destinations: model.destinations.length };
};
