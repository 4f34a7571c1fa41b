import { STAGES } from '../shared/pipeline/stages.ts';
import type { Job } from '../shared/run/job.ts';
import { RUN_RECORD } from '../shared/run/load.ts';
import type { RunRecord } from '../shared/run/record.ts';
import { type LocalSettings, runLocally } from './driver.ts';
import { obeyErasures } from './erasure/new-run.ts';

/** Runs the whole list of steps into a run folder. Users erased from an earlier run in that folder stay out. */
export function inferLocally(
  findJob: (inputFolder: string) => Promise<Job>,
  folder: string,
  settings: LocalSettings & { readonly model?: string },
): Promise<RunRecord> {
  return runLocally(
    {
      out: { folder, marker: 'run.json' },
      job: findJob,
      async plan(given, out, inputFolder) {
        const { model, onNotice } = settings;
        const job = model === undefined ? given : await (await import('./earlier-run.ts')).withModel(given, model, out);
        return obeyErasures(job, out, inputFolder, onNotice);
      },
      async run(driver, { options: { method } }) {
        await driver.walk(STAGES, { method });
        return RUN_RECORD.load(driver.view({ method }));
      },
    },
    settings,
  );
}
