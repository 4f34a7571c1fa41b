import { realpathSync, type Stats, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { UserError } from '../shared/errors.ts';
import type { StoredFile } from '../shared/run/job.ts';

const MAX_FILES = 100_000;
/** Beside hidden files, a folder's markers (`_SUCCESS`) and notes are no data. */
const NOT_DATA = ['**/_SUCCESS', '**/_*metadata', '**/{README,readme,LICENSE}*', '**/{Thumbs.db,desktop.ini}'];

/** Changes whenever the file does, even if its time of modification is put back. */
export const versionOf = (stats: Stats): string => `${stats.size}-${stats.mtimeMs}-${stats.ctimeMs}`;

function pin(name: string): StoredFile {
  const stats = statSync(name);
  if (!stats.isFile())
    throw new UserError(`${name} is a pipe or a device, which cannot be read twice. Save it to a file.`);
  return { name, location: realpathSync(name), bytes: stats.size, version: versionOf(stats) };
}

/** A file; or every file under a folder; or the files that match a glob. */
export async function findLocalFiles(pattern: string): Promise<StoredFile[]> {
  const stats = statSync(pattern, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [pin(pattern)];
  const { glob } = await import('tinyglobby');
  const names = stats
    ? (await glob('**', { cwd: pattern, ignore: NOT_DATA })).map((name) => join(pattern, name))
    : (await glob(pattern, { absolute: true })).map((path) =>
        resolve(pattern) === pattern ? path : relative('.', path),
      );
  if (stats && names.length === 0) throw new UserError(`${pattern} is an empty folder, expected files in it.`);
  if (names.length > MAX_FILES)
    throw new UserError(`${pattern} names ${names.length} files, expected at most ${MAX_FILES}.`);
  return names.sort().map(pin);
}
