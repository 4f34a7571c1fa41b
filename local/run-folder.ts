import { existsSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, parse, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ERASED_FILE } from '../shared/erasure/exclusions.ts';
import { UserError } from '../shared/errors.ts';
import { resultFolder } from './folder-store.ts';
import { type Marker, ownFilesOf, readMarker, wasEdited } from './own-files.ts';
import { restrictAccess } from './permissions.ts';
import { forgetWork, workFolderOf } from './work-folder.ts';

export type OnNotice = ((notice: string) => void) | undefined;

/** A folder that holds no more than these is as good as empty. */
const NOT_CONTENT = ['.DS_Store', ERASED_FILE];

/** Where the earlier run waits while the new one takes its place. */
export const previousFolder = (workFolder: string): string => join(workFolder, 'previous');

/** The real path of the output folder, which must be new, empty, or an earlier result of the same kind. */
export function checkOutFolder(out: string, marker: Marker): string {
  if (!existsSync(out)) return resolve(out);
  const path = realpathSync(out);
  if (!statSync(path).isDirectory()) throw new UserError(`${out} is a file, expected a folder for the results.`);
  if (readdirSync(path).some((name) => !NOT_CONTENT.includes(name)) && !readMarker(path, marker)) {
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

/** A path like `words.yours.csv`, for a file whose own name is a result's. */
function pathAside(path: string): string {
  const { dir, name, ext } = parse(path);
  for (let copy = 1; ; copy++) {
    const free = join(dir, `${name}.yours${copy > 1 ? `-${copy}` : ''}${ext}`);
    if (!existsSync(free)) return free;
  }
}

async function keepUsersFiles(previous: string, out: string, onNotice: OnNotice): Promise<void> {
  const isOwn = ownFilesOf(previous);
  const keepFrom = async (prefix: string): Promise<void> => {
    const entries = readdirSync(join(previous, prefix), { withFileTypes: true });
    // Files that were put aside before keep their names, so they go first.
    for (const entry of entries.sort((a, b) => Number(b.name.includes('.yours')) - Number(a.name.includes('.yours')))) {
      const name = prefix + entry.name;
      const path = join(out, name);
      const isEdited = isOwn(name) && entry.isFile() && (await wasEdited(previous, name));
      if ((isOwn(name) && !isEdited) || (name === ERASED_FILE && existsSync(path))) continue;
      if (entry.isDirectory() && statSync(path, { throwIfNoEntry: false })?.isDirectory()) await keepFrom(`${name}/`);
      else {
        const kept = isEdited || existsSync(path) ? pathAside(path) : path;
        renameSync(join(previous, name), kept);
        if (isEdited) onNotice?.(`${name} was changed after the earlier run, so it is kept as ${kept}.`);
        else if (kept !== path) onNotice?.(`The run wrote ${name}, so your own file of that name is now ${kept}.`);
      }
    }
  };
  await keepFrom('');
}

/** Finishes `replaceRunFolder`, or mends what a kill in the middle of it left. */
export async function recoverRunFolder(workFolder: string, out: string, onNotice: OnNotice): Promise<void> {
  const [previous, spent] = [previousFolder(workFolder), join(workFolder, 'spent')];
  if (!existsSync(previous)) return;
  if (existsSync(resultFolder(workFolder)) || !existsSync(out)) renameSync(previous, out);
  else {
    await keepUsersFiles(previous, out, onNotice);
    // Half deleted, it would no longer say which of its files are results.
    renameSync(previous, spent);
    rmSync(spent, { recursive: true, force: true });
  }
}

/** A folder has no name between the two renames of `replaceRunFolder`. This waits for the second. */
export async function awaitReplacement(out: string): Promise<void> {
  for (let waitedMs = 0; !existsSync(out) && existsSync(previousFolder(workFolderOf(resolve(out)))); waitedMs += 10) {
    if (waitedMs > 5000)
      throw new UserError(`A run was stopped as it replaced ${out}. Run it again to get the folder back.`);
    await sleep(10);
  }
}

/** The earlier run is deleted next, so the new one must be on the disk, not only in the cache. */
async function flush(folder: string): Promise<void> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) await flush(path);
    else await open(path, 'r+').then((file) => file.datasync().finally(() => file.close()));
  }
}

/**
 * Puts the finished results in place by renaming, so that the folder is never seen half written. `inBetween` is given
 * the earlier folder once that has lost its name.
 */
export async function replaceRunFolder(
  workFolder: string,
  out: string,
  onNotice: OnNotice,
  inBetween?: (earlier: string) => unknown,
): Promise<void> {
  const [results, previous] = [resultFolder(workFolder), previousFolder(workFolder)];
  const replaces = existsSync(out);
  if (replaces) await flush(results);
  restrictAccess(results, out);
  forgetWork(workFolder);
  if (replaces) renameSync(out, previous);
  try {
    if (replaces) inBetween?.(previous);
    renameSync(results, out);
  } finally {
    await recoverRunFolder(workFolder, out, onNotice);
  }
}
