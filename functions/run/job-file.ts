import { UserError } from '../../shared/errors.ts';
import { type FindFiles, type Job, resolveJob, type StoredFile } from '../../shared/run/job.ts';
import { optionsSchema, parseWith } from '../../shared/run/options.ts';
import { INBOX, JOB_FILE } from '../stores/layout.ts';
import { type JobFile, jobFileSchema } from './job-schema.ts';

const MAX_JOB_FILE_BYTES = 4 * 2 ** 20;

export function checkJobFileSize({ bytes }: StoredFile): void {
  if (bytes <= MAX_JOB_FILE_BYTES) return;
  throw new UserError(
    `${JOB_FILE} has ${bytes} bytes, expected at most ${MAX_JOB_FILE_BYTES}: name folders, not files.`,
  );
}

export function parseJobFile(bytes: Uint8Array): JobFile {
  try {
    return parseWith(jobFileSchema, JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    throw new UserError(`${JOB_FILE}: ${(error as Error).message}`);
  }
}

const NAMES_INBOX = /^([\w-]+=)?(\.\/)?inbox(\/|$)/;

/**
 * Every run of a dataset reads its inbox as posts, whatever started it, so that no run drops what another has.
 * A job that names the inbox itself, to give it a layer for instance, is taken at its word.
 */
export async function resolveJobFile(request: JobFile, find: FindFiles): Promise<Job> {
  const addsInbox = !request.posts.some((entry) => NAMES_INBOX.test(entry)) && (await find(INBOX)).length > 0;
  const posts = addsInbox ? [...request.posts, INBOX] : request.posts;
  return resolveJob({ ...request, posts }, optionsSchema.parse(request), find);
}
