import { AREA_FIGURES } from '../../counts/steps/objects.ts';
import { streamRows } from '../../output/steps/load.ts';
import { RUN_RECORD } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Counts, Run } from '../../run/step.ts';
import { loadWordProfiles, loadWordTable } from '../../words/steps/load.ts';
import type { RunFigures } from '../data.ts';
import { REPORT_FILE, renderRunReport } from '../html.ts';
import { buildFigures, buildRunReport } from '../run-report.ts';
import { UserTallies } from '../user-tallies.ts';

const FIGURES = workingObject<RunFigures>('trial', 'figures');

/** One part counts all the shards in turn: merging a tally from each would cost about as much as the counting. */
export async function drawFigures(run: Run): Promise<Counts> {
  const { decimals } = run.job.options;
  const tallies = new UserTallies();
  for await (const rows of streamRows(run)) tallies.add(rows, decimals);
  const [table, profiles] = await Promise.all([loadWordTable(run), loadWordProfiles(run)]);
  await FIGURES.save(run, buildFigures(tallies, decimals, table && { table, profiles }));
  return {};
}

export async function writeReport(run: Run): Promise<Counts> {
  const figures = { ...(await FIGURES.load(run)), ...(await AREA_FIGURES.load(run)) };
  await run.store.putResult(REPORT_FILE, await renderRunReport(buildRunReport(await RUN_RECORD.load(run), figures)));
  return {};
}
