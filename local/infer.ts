import { STAGES } from '../shared/pipeline/stages.ts';
import { RUN_RECORD } from '../shared/pipeline/steps/output/record.ts';
import type { Job } from '../shared/run/job.ts';
import type { RunRecord } from '../shared/run/record.ts';
import { type LocalSettings, runLocally } from './driver.ts';
import { carryErased, erasedAsInputs } from './folder-tombstones.ts';

/** Runs the whole list of steps into a run folder. Users erased from an earlier run in that folder stay out. */
export function inferLocally(
  findJob: (inputFolder: string) => Promise<Job>,
  out: string,
  settings: LocalSettings,
): Promise<RunRecord> {
  return runLocally(
    {
      out: { folder: out, marker: 'run.json' },
      async job(inputFolder) {
        const job = await findJob(inputFolder);
        return { ...job, inputs: [...job.inputs, ...(await erasedAsInputs(out, inputFolder))] };
      },
      async run(driver, { options: { method } }) {
        await driver.walk(STAGES, { method });
        return RUN_RECORD.load(driver.view({ method }));
      },
      beforeSwap: carryErased,
    },
    settings,
  );
}
