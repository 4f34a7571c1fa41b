import { packChunks } from '../../bytes/pack.ts';
import { loadNaming, loadTopic } from '../../output/steps/load.ts';
import { drawAreas } from '../../report/area-figures.ts';
import { everyShard } from '../../run/load.ts';
import type { Run, StepWork } from '../../run/step.ts';
import type { HeldOut } from '../tally/held-out.ts';
import { DISTRICTS_FILE, packSummary, SUMMARY_FILE } from '../tally/summary.ts';
import { Tally } from '../tally/tally.ts';
import { validateNames } from '../tally/validation.ts';
import { AREA_FIGURES, STUDY_FACTS } from './objects.ts';
import { recallDistricts, TALLIES } from './tally.ts';

async function addTallies(run: Run): Promise<{ tally: Tally; heldOut: HeldOut[] }> {
  const [tally, heldOut] = [new Tally(), [] as HeldOut[]];
  for (let shard = 0, shards = await everyShard(run); shard < shards; shard++) {
    const own = await TALLIES.load(run, shard);
    tally.merge(own);
    heldOut.push(...own.heldOut);
  }
  return { tally, heldOut };
}

/** Stores the sums from which every table by area is made. */
export const writeSummary: StepWork = async (run) => {
  const districts = await recallDistricts(run);
  await run.store.putResult(SUMMARY_FILE, packSummary({ ...(await addTallies(run)), removed: [] }));
  if (districts) await run.store.putResult(DISTRICTS_FILE, packChunks(districts.areas));
  return {};
};

/** Makes the report's tables by area. */
export const tabulateAreas: StepWork = async (run) => {
  const cohort = { ...(await addTallies(run)), maxRadiusKm: run.job.options.maxRadius };
  const common = { isEstimate: run.trial.method === 'fusion', topic: await loadTopic(run) };
  const { notes, totals, ...figures } = await drawAreas(
    cohort,
    await loadNaming(run),
    common,
    await recallDistricts(run),
  );
  const facts = {
    notes,
    unlocated: totals.unlocated,
    unplaced: totals.unplaced,
    validation: validateNames(cohort.heldOut),
  };
  await Promise.all([AREA_FIGURES.save(run, figures), STUDY_FACTS.save(run, facts)]);
  return {};
};
