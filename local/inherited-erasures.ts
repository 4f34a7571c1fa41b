import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ERASED_FILE } from '../shared/lookup/exclusions.ts';
import { readErasedList, type Tombstone } from './erased-list.ts';
import { requireList } from './folder-tombstones.ts';

/** Another user's list is not obeyed, and one that does not hold the name is not even parsed, since it may be damaged. */
function mentions(folder: string, name: string): boolean {
  const [path, user] = [join(folder, ERASED_FILE), process.getuid?.()];
  if (!existsSync(path) || (user !== undefined && statSync(path).uid !== user)) return false;
  return readFileSync(path, 'utf8').includes(JSON.stringify(name));
}

/** `mv run old` must not bring people back in the next `run`, so a new folder looks among those beside it. */
function fromFoldersMovedAside(out: string, onNotice?: (notice: string) => void): Tombstone[] {
  const name = basename(out);
  return readdirSync(dirname(out)).flatMap((sibling) => {
    const folder = join(dirname(out), sibling);
    const tombstones = mentions(folder, name)
      ? readErasedList(folder).filter(({ folders }) => folders.includes(name))
      : [];
    if (tombstones.length > 0) onNotice?.(`People who were erased from ${name} are listed in ${folder}, and stay out.`);
    return tombstones;
  });
}

/** The erasures that a run into this folder must obey. */
export function inheritedErasures(out: string, onNotice?: (notice: string) => void): Tombstone[] {
  const hasRun = existsSync(join(out, 'run.json'));
  if (hasRun) requireList(out);
  if (existsSync(join(out, ERASED_FILE))) return readErasedList(out);
  return hasRun ? [] : fromFoldersMovedAside(out, onNotice);
}
