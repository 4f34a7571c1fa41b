import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ERASED_FILE } from '../../shared/erasure/exclusions.ts';
import { accountOf } from '../../shared/input/account-key.ts';
import { hasGap, splitPages, userPageFile } from '../../shared/stored/pages.ts';
import { RequestError } from '../../shared/stored/request-error.ts';
import type { Tombstones } from '../../shared/stored/storage.ts';
import { closedError } from '../folder-storage.ts';
import { readMarker } from '../own-files.ts';
import { copyAccess } from '../permissions.ts';
import { codeOf, explainSystemError } from '../system-errors.ts';
import { appendToErasedList, ErasedList, keysOf, type Tombstone } from './erased-list.ts';
import { HAS_ERASED_MARK } from './files.ts';
import { modelFoldersOf } from './lineage.ts';

/** A folder has no name for a moment while a later run takes its place. */
const [PATIENCE_MS, RETRY_MS] = [500, 10];

const NOBODY: ReadonlyMap<string, boolean> = new Map();

class ListMissing extends RequestError {
  constructor(folder: string) {
    const remedy = existsSync(folder)
      ? `${join(folder, ERASED_FILE)} is missing, so it is not known who was erased. Put it back or, if nobody was, make it an empty file.`
      : `${folder} has been moved or deleted, so it is not known who was erased. Open it again under its new name.`;
    super(503, remedy);
  }
}

const isAbsence = (error: unknown): boolean => error instanceof ListMissing || codeOf(error) === 'ENOENT';

function isFormat1(folder: string): boolean {
  const record = readMarker(folder, 'run.json');
  return record !== undefined && (record.format ?? 1) === 1;
}

/**
 * A folder of format 1 has no list until somebody is erased, which leaves a mark, and a gap in a page. Every other run
 * folder has a list, if only an empty one.
 */
function mayLackList(folder: string): boolean {
  if (!isFormat1(folder) || existsSync(join(folder, HAS_ERASED_MARK))) return false;
  for (let shard = 0; existsSync(join(folder, userPageFile(shard))); shard++) {
    const pages = splitPages(readFileSync(join(folder, userPageFile(shard))));
    if (pages.some(hasGap)) return false;
  }
  return true;
}

/** Whoever made the list, it must not go missing from now on. A folder that cannot be written is still read. */
function markList(folder: string): void {
  try {
    if (isFormat1(folder)) writeFileSync(join(folder, HAS_ERASED_MARK), '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (!['EEXIST', 'ENOENT', 'EACCES', 'EPERM', 'EROFS'].includes(codeOf(error))) throw error;
  }
}

/** A new folder may get the inode of a deleted one, but not its time of birth. */
function identityOf(folder: string): string | undefined {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

export interface FolderErasures extends Tombstones {
  /** Every tombstone, without waiting for a folder that is being replaced. */
  listed(): Tombstone[];
  lists(): ErasedList[];
  /** Whether some are known only from the run of `--model`. */
  hasBorrowed(): boolean;
  close(): void;
}

/**
 * The erasures that bear on a folder, for whatever reads it, rewrites it or runs into it: those of the folder that has
 * this name, of each that had it since the first read, and of the run whose model it used. Every read looks at the files, so an erasure by another
 * process counts at once.
 */
export function openErasures(givenFolder: string, heirs: readonly string[] = []): FolderErasures {
  const folder = resolve(givenFolder);
  const path = join(folder, ERASED_FILE);
  const earlier = new Set<ErasedList>();
  let current: { readonly identity?: string; readonly list?: ErasedList } = {};
  const models = new Map<string, { readonly erasures: FolderErasures; lists: ErasedList[] }>();
  let isClosed = false;

  function follow(hasList: boolean): void {
    const identity = identityOf(folder);
    const isSameFolder = identity !== undefined && identity === current.identity;
    if (!hasList && isSameFolder && !current.list) return;
    if (!hasList && (isSameFolder || !mayLackList(folder))) throw new ListMissing(folder);
    const list = hasList ? new ErasedList(folder) : undefined;
    if (list) markList(folder);
    // Another file in the same folder is an edit, which may undo an erasure. Another folder undoes nothing.
    if (isSameFolder) current.list?.close();
    else if (current.list) earlier.add(current.list);
    current = { identity, list };
    for (const model of modelFoldersOf(folder))
      if (![folder, ...heirs, ...models.keys()].includes(model))
        models.set(model, { erasures: openErasures(model, [folder, ...heirs]), lists: [] });
  }

  /** A run that has gone keeps the lists that it had when it was last seen. */
  function borrowedLists(): ErasedList[] {
    return [...models.values()].flatMap((model) => {
      try {
        model.lists = model.erasures.lists();
      } catch (error) {
        if (!isAbsence(error)) throw error;
      }
      return model.lists;
    });
  }

  function lists(): ErasedList[] {
    if (isClosed) throw closedError();
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats !== undefined && stats.ino === current.list?.inode) current.list.refresh(stats);
    else {
      follow(stats !== undefined);
      current.list?.refresh(statSync(path));
    }
    const { list } = current;
    for (const old of earlier) {
      if (!old.isOpen || old.refresh().isOpen) continue;
      // Its folder was deleted, as when a run replaced it. What has been handed on need not be kept twice.
      if (old.all().every((tombstone) => list?.covers(tombstone))) earlier.delete(old);
    }
    return [...borrowedLists(), ...earlier, ...(list ? [list] : [])];
  }

  async function patiently<T>(attempt: () => T): Promise<T> {
    for (let waitedMs = 0; ; waitedMs += RETRY_MS) {
      try {
        return attempt();
      } catch (error) {
        if (!isAbsence(error) || waitedMs >= PATIENCE_MS) throw explainSystemError(error);
      }
      await sleep(RETRY_MS);
    }
  }

  /** It ends only once the folder's name leads to the lines, so a run that takes the name later has copied them. */
  function add(keys: readonly string[], found: boolean): void {
    const folders = [basename(realpathSync(folder))];
    for (let left = [...new Set(keys)].map((key) => ({ key, found, folders })); ; ) {
      lists();
      left = left.filter((tombstone) => !current.list?.covers(tombstone));
      if (left.length === 0) return;
      appendToErasedList(folder, left, !current.list);
      if (!current.list) copyAccess(path, statSync(join(folder, 'run.json')));
    }
  }

  function among(keys: readonly string[]): ReadonlyMap<string, boolean> {
    let erased: Map<string, boolean> | undefined;
    for (const { byId } of lists()) {
      if (byId.size === 0) continue;
      for (const asked of keys) {
        for (const { key, found } of byId.get(accountOf(asked).userId)?.values() ?? []) {
          erased ??= new Map();
          erased.set(key, found || !!erased.get(key));
        }
      }
    }
    return erased ?? NOBODY;
  }

  const listed = (): Tombstone[] => lists().flatMap((list) => list.all());
  return {
    listed,
    lists,
    hasBorrowed: () =>
      borrowedLists().some((list) =>
        list.all().some(({ key }) => !current.list?.covers({ key, found: false, folders: [] })),
      ),
    among: (keys) => patiently(() => among(keys)),
    all: () => patiently(() => keysOf(listed())),
    add: (keys, found) => patiently(() => add(keys, found)),
    close() {
      isClosed = true;
      for (const { erasures } of models.values()) erasures.close();
      for (const list of [...earlier, current.list]) list?.close();
    },
  };
}

/** The same, as they stand now. */
export function erasuresOf(folder: string, withModels = true): Tombstone[] {
  const erasures = openErasures(folder, withModels ? [] : modelFoldersOf(resolve(folder)));
  try {
    return erasures.listed();
  } finally {
    erasures.close();
  }
}
