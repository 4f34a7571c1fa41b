import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UserError } from '../shared/errors.ts';
import { MODEL_FILE } from '../shared/fusion/published.ts';
import type { Job } from '../shared/run/job.ts';
import { layersOf } from '../shared/run/layers.ts';
import { CATALOGUE_FILE } from '../shared/stored/catalogue.ts';
import { RECORD_FILE } from '../shared/stored/checked-storage.ts';
import { findLocalFiles } from './find-files.ts';
import { openRun } from './open-run.ts';

/** The job with the run of `--model`, whose files are pinned like any input. */
export async function withModel(job: Job, name: string, out: string): Promise<Job> {
  if (job.options.method !== 'fusion')
    throw new UserError(`Got --model with --method ${job.options.method}, expected fusion, which alone has a model.`);
  const { record, catalogue, close } = await openRun(name);
  await close();
  if (record.options.method !== 'fusion')
    throw new UserError(
      `${name} has no model, since it was made with --method ${record.options.method}: make it again with fusion.`,
    );
  const [own, earlier] = [layersOf(job), catalogue.layers];
  if (!own.some((layer) => earlier.includes(layer)))
    throw new UserError(
      `The inputs of ${name} were ${earlier[0] === '' ? 'not tagged' : `tagged ${earlier.join(', ')}`}, and these must be likewise, or none of its users would be found.`,
    );
  const names = [RECORD_FILE, MODEL_FILE, CATALOGUE_FILE, ...catalogue.users.files];
  const files = await Promise.all(names.map(async (file) => [file, (await findLocalFiles(join(name, file)))[0]]));
  const folder = realpathSync(name);
  // A run that takes its model's place goes on obeying the run which that one obeyed.
  const folders = (folder === out && record.model?.folders) || [relative(out, folder), folder];
  return { ...job, model: { name, folders, files: Object.fromEntries(files) } };
}
