import { packChunks } from '../../bytes/pack.ts';
import { loadNaming, loadTopic } from '../../output/steps/load.ts';
import { drawAreas } from '../../report/area-figures.ts';
import { everyShard } from '../../run/load.ts';
import type { StepWork } from '../../run/step.ts';
import type { HeldOut } from '../tally/held-out.ts';
import { DISTRICTS_FILE, packSummary, SUMMARY_FILE } from '../tally/summary.ts';
import { Tally } from '../tally/tally.ts';
import { validateNames } from '../tally/validation.ts';
import { AREA_FIGURES, STUDY_FACTS } from './objects.ts';
import { recallDistricts, TALLIES } from './tally.ts';

/** Adds up the shards' tallies, from which every table by area is made, and makes those of the report. */
export const writeSummary: StepWork = async (run) => {
  const [shards, districts] = await Promise.all([everyShard(run), recallDistricts(run)]);
  const [tally, heldOut] = [new Tally(), [] as HeldOut[]];
  for (let shard = 0; shard < shards; shard++) {
    const own = await TALLIES.load(run, shard);
    tally.merge(own);
    heldOut.push(...own.heldOut);
  }
  await run.store.putResult(SUMMARY_FILE, packSummary({ tally, heldOut, removed: [] }));
  if (districts) await run.store.putResult(DISTRICTS_FILE, packChunks(districts.areas));
  const cohort = { tally, heldOut, maxRadiusKm: run.job.options.maxRadius };
  const common = { isEstimate: run.trial.method === 'fusion', topic: await loadTopic(run) };
  const { notes, totals, ...figures } = await drawAreas(cohort, await loadNaming(run), common, districts);
  const facts = { notes, unlocated: totals.unlocated, unplaced: totals.unplaced, validation: validateNames(heldOut) };
  await Promise.all([AREA_FIGURES.save(run, figures), STUDY_FACTS.save(run, facts)]);
  return {};
};
