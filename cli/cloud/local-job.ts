import { createReadStream } from 'node:fs';
import type { JobFile } from '../../functions/run/job-schema.ts';
import { findLocalFiles } from '../../local/find-files.ts';
import { explainSystemError } from '../../local/system-errors.ts';
import { type Job, resolveJob } from '../../shared/run/job.ts';
import { optionsSchema } from '../../shared/run/options.ts';
import type { Store } from '../../shared/run/store.ts';

export function resolveLocally(request: JobFile): Promise<Job> {
  return resolveJob(request, optionsSchema.parse(request), findLocalFiles).catch((error) =>
    Promise.reject(explainSystemError(error)),
  );
}

export const openFile: Store['openInput'] = async function* (
  { location, bytes },
  { start, end } = { start: 0, end: bytes },
) {
  try {
    if (end > start) yield* createReadStream(location, { start, end: end - 1, highWaterMark: 2 ** 20 });
  } catch (error) {
    throw explainSystemError(error);
  }
};
