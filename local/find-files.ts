import { realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../shared/errors.ts';
import { isData } from '../shared/input/not-data.ts';
import type { StoredFile } from '../shared/run/job.ts';
import { PAGE_FOLDER } from '../shared/stored/pages.ts';
import { ownFilesOf } from './own-files.ts';

const MAX_FILES = 100_000;

/** Changes whenever the file does, even if its time of modification is put back. */
export const versionOf = (stats: Stats): string => `${stats.size}-${stats.mtimeMs}-${stats.ctimeMs}`;

function pin(name: string): StoredFile {
  const stats = statSync(name);
  if (!stats.isFile())
    throw new UserError(`${name} is a pipe or a device, which cannot be read twice. Save it to a file.`);
  return { name, location: realpathSync(name), bytes: stats.size, version: versionOf(stats) };
}

/** Leaves out what Whereabouts wrote, so that a run whose folder lies among its inputs does not read itself. */
function withoutResults(names: readonly string[]): string[] {
  const folders = new Map<string, (name: string) => boolean>();
  return names.filter((path) => {
    const isPage = basename(dirname(path)) === PAGE_FOLDER;
    const folder = isPage ? dirname(dirname(path)) : dirname(path);
    const isOwn = folders.get(folder) ?? ownFilesOf(folder);
    folders.set(folder, isOwn);
    return !isOwn(isPage ? `${PAGE_FOLDER}/${basename(path)}` : basename(path));
  });
}

/** A file; or every file under a folder; or the files that match a glob. */
export async function findLocalFiles(pattern: string): Promise<StoredFile[]> {
  const stats = statSync(pattern, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [pin(pattern)];
  const { glob, isDynamicPattern } = await import('tinyglobby');
  const found = stats
    ? (await glob('**', { cwd: pattern, dot: true })).filter(isData).map((name) => join(pattern, name))
    : (await glob(pattern, { absolute: true })).map((path) =>
        resolve(pattern) === pattern ? path : relative('.', path),
      );
  // A glob such as `runs/*/locations.csv` asks for results by name.
  const names = stats || isDynamicPattern(basename(pattern)) ? withoutResults(found) : found;
  if (names.length === 0 && found.length > 0) {
    throw new UserError(`${pattern} holds only results of Whereabouts, expected input files. To read one, name it.`);
  }
  if (stats && names.length === 0) throw new UserError(`${pattern} is an empty folder, expected files in it.`);
  if (names.length > MAX_FILES)
    throw new UserError(`${pattern} names ${names.length} files, expected at most ${MAX_FILES}.`);
  return names.sort().map(pin);
}
