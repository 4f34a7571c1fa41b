import { existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../shared/errors.ts';
import { resultFolder } from './folder-store.ts';
import { forgetWork } from './work-folder.ts';

/** The file that marks a folder as one that may be replaced. */
export type Marker = 'run.json' | 'evaluation.json';

/** Results that one run has and the next may lack. Anything else that the next lacks is the user's, and is kept. */
const OPTIONAL_RESULTS = /^(words\.csv|fusion-model\.bin|locations\.(parquet|geojson|jsonl))$/;

/** Where the earlier run waits while the new one takes its place. */
export const previousFolder = (workFolder: string): string => join(workFolder, 'previous');

function isMarked(folder: string, marker: Marker): boolean {
  try {
    return JSON.parse(readFileSync(join(folder, marker), 'utf8')).product === 'whereabouts';
  } catch {
    return false;
  }
}

/** The real path of the output folder, which must be new, empty, or an earlier result of the same kind. */
export function checkOutFolder(out: string, marker: Marker): string {
  if (!existsSync(out)) return resolve(out);
  const path = realpathSync(out);
  if (!statSync(path).isDirectory()) throw new UserError(`${out} is a file, expected a folder for the results.`);
  if (readdirSync(path).some((name) => name !== '.DS_Store') && !isMarked(path, marker)) {
    throw new UserError(
      `${out} holds files but no ${marker} of Whereabouts, so it is left alone. Name a new or empty folder.`,
    );
  }
  if (path === process.cwd() || statSync(path).dev !== statSync(dirname(path)).dev) {
    throw new UserError(
      `${out} is the current folder or a mount point, which cannot be replaced whole. Name a folder in it.`,
    );
  }
  return path;
}

function keepUsersFiles(previous: string, out: string): void {
  for (const name of readdirSync(previous)) {
    if (!OPTIONAL_RESULTS.test(name) && !existsSync(join(out, name))) renameSync(join(previous, name), join(out, name));
  }
}

/** Mends what a kill in the middle of `replaceRunFolder` left. */
export function recoverRunFolder(workFolder: string, out: string): void {
  const previous = previousFolder(workFolder);
  if (!existsSync(previous)) return;
  if (existsSync(out)) keepUsersFiles(previous, out);
  else renameSync(previous, out);
  rmSync(previous, { recursive: true, force: true });
}

/** The earlier run is deleted next, so the new one must be on the disk, not only in the cache. */
async function flush(folder: string): Promise<void> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) await flush(path);
    else await open(path, 'r+').then((file) => file.datasync().finally(() => file.close()));
  }
}

/** Puts the finished results in place by renaming, so that the folder is never seen half written. */
export async function replaceRunFolder(
  workFolder: string,
  out: string,
  beforeSwap: (results: string) => unknown,
): Promise<void> {
  const replaces = existsSync(out);
  if (replaces) await flush(resultFolder(workFolder));
  if (replaces) await beforeSwap(resultFolder(workFolder));
  forgetWork(workFolder);
  if (replaces) renameSync(out, previousFolder(workFolder));
  try {
    renameSync(resultFolder(workFolder), out);
  } finally {
    recoverRunFolder(workFolder, out);
  }
}
