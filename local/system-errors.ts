import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UserError } from '../shared/errors.ts';

const FULL = 'The disk is full. Free some space and run the same command again.';

/** Faults after which the finished steps are worth keeping. */
const RESUMABLE: Record<string, string> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: FULL,
  ERR_WORKER_OUT_OF_MEMORY: 'A thread ran out of memory. Raise --shards, or lower --threads.',
};

const CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOENT: 'no such file or folder',
  ENOTDIR: 'a part of the path is a file, not a folder',
  EEXIST: 'a file is in the way',
  ENOTEMPTY: 'another folder has taken its place',
  EISDIR: 'it is a folder, not a file',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'its links form a loop',
};

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException | undefined)?.code ?? '';

export const isResumable = (error: unknown): boolean => codeOf(error) in RESUMABLE;

/** Node's recursive `mkdir` says ENOENT whatever stopped it, so the nearest folder that exists is asked why. */
function causeOf(error: unknown): string {
  const { syscall, path } = (error ?? {}) as NodeJS.ErrnoException;
  if (codeOf(error) !== 'ENOENT' || syscall !== 'mkdir' || path === undefined) return codeOf(error);
  let folder = resolve(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
    return 'ENOENT';
  } catch (refusal) {
    return codeOf(refusal);
  }
}

/** Puts a refusal by the operating system into words. Any other error is given back as it is. */
export function explainSystemError(error: unknown, resumes = false): unknown {
  const code = causeOf(error);
  if (code in RESUMABLE) {
    return new UserError(
      RESUMABLE[code] + (resumes && RESUMABLE[code] === FULL ? ' It resumes from the steps that finished.' : ''),
      { cause: error },
    );
  }
  const path = code in CAUSES ? (error as NodeJS.ErrnoException).path : undefined;
  return path === undefined ? error : new UserError(`${path}: ${CAUSES[code]}.`, { cause: error });
}
