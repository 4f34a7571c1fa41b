import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ERASED_FILE } from '../../shared/erasure/exclusions.ts';
import type { RunRecord } from '../../shared/run/record.ts';
import { readMarker } from '../own-files.ts';
import { readErasedList, type Tombstone } from './erased-list.ts';
import { requireList } from './folder-tombstones.ts';

/** Another user's list is not obeyed, and one that does not hold the name is not even parsed, since it may be damaged. */
function mentions(folder: string, name: string): boolean {
  const [path, user] = [join(folder, ERASED_FILE), process.getuid?.()];
  if (!existsSync(path) || (user !== undefined && statSync(path).uid !== user)) return false;
  return readFileSync(path, 'utf8').includes(JSON.stringify(name));
}

/** `mv run old` must not bring people back in the next `run`, so a new folder looks among those beside it. */
function foldersMovedAside(out: string): { folder: string; tombstones: Tombstone[] }[] {
  const name = basename(out);
  return readdirSync(dirname(out))
    .map((sibling) => join(dirname(out), sibling))
    .filter((folder) => mentions(folder, name))
    .map((folder) => ({ folder, tombstones: readErasedList(folder).filter(({ folders }) => folders.includes(name)) }))
    .filter(({ tombstones }) => tombstones.length > 0);
}

/** The erasures that a run into this folder must obey. */
export function inheritedErasures(out: string, onNotice?: (notice: string) => void): Tombstone[] {
  const hasRun = existsSync(join(out, 'run.json'));
  if (hasRun) requireList(out);
  if (existsSync(join(out, ERASED_FILE))) return readErasedList(out);
  return (hasRun ? [] : foldersMovedAside(out)).flatMap(({ folder, tombstones }) => {
    onNotice?.(`People who were erased from ${basename(out)} are listed in ${folder}, and stay out.`);
    return tombstones;
  });
}

/** The run that knows what the erasures' layers are called: this folder's, or the latest that was moved aside. */
export function previousRun(out: string): RunRecord | undefined {
  const isNew = !existsSync(join(out, 'run.json')) && !existsSync(join(out, ERASED_FILE));
  const records = (isNew ? foldersMovedAside(out).map(({ folder }) => folder) : [out])
    .map((folder) => readMarker(folder, 'run.json'))
    .filter((record): record is RunRecord => record?.inputs !== undefined);
  return records.sort((a, b) => Date.parse(b.finishedAt) - Date.parse(a.finishedAt))[0];
}
