import { packChunks } from '../../bytes/pack.ts';
import { loadAreas, loadNaming } from '../../output/steps/load.ts';
import { drawAreas } from '../../report/area-figures.ts';
import { everyShard } from '../../run/load.ts';
import type { StepWork } from '../../run/step.ts';
import { mustOmitPrior } from '../model/counts.ts';
import type { HeldOutSeed } from '../tally/held-out.ts';
import { DISTRICTS_FILE, packSummary, SUMMARY_FILE } from '../tally/summary.ts';
import { Tally } from '../tally/tally.ts';
import { validateNames } from '../tally/validation.ts';
import { AREA_FIGURES, STUDY_FACTS } from './objects.ts';
import { TALLIES } from './tally.ts';

/** Adds up the shards' tallies, from which every table by area is made, and makes those of the report. */
export const writeSummary: StepWork = async (run) => {
  const [shards, districts] = await Promise.all([everyShard(run), loadAreas(run)]);
  const [tally, heldOut] = [new Tally(districts !== undefined), [] as HeldOutSeed[]];
  for (let shard = 0; shard < shards; shard++) {
    const own = await TALLIES.load(run, shard);
    tally.merge(own);
    heldOut.push(...own.heldOut);
  }
  await run.store.putResult(SUMMARY_FILE, packSummary({ tally, heldOut, removed: [] }));
  if (districts) await run.store.putResult(DISTRICTS_FILE, packChunks(districts));
  const cohort = { tally, heldOut, maxRadiusKm: run.job.options.maxRadius };
  tally.omitsPrior = mustOmitPrior(cohort);
  const { notes, ...figures } = await drawAreas(cohort, await loadNaming(run), run.trial.method === 'fusion');
  const facts = {
    notes,
    unlocated: tally.others.unlocated,
    unplaced: tally.unplaced(),
    validation: validateNames(heldOut),
  };
  await Promise.all([AREA_FIGURES.save(run, figures), STUDY_FACTS.save(run, facts)]);
  return {};
};
