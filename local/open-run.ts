import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { TableFormat } from '../shared/counts/request.ts';
import type { AreaTable } from '../shared/counts/table/rows.ts';
import { createReader, type RunReader, readRecord } from '../shared/stored/reader.ts';
import type { Dataset, Removal, RunStorage } from '../shared/stored/storage.ts';
import type { AggregateRequest } from './aggregate.ts';
import { type FolderErasures, openErasures } from './erasure/folder-erasures.ts';
import { describeLostModel } from './erasure/lineage.ts';
import { type FolderStorage, openStorage } from './folder-storage.ts';
import type { OnNotice } from './run-folder.ts';
import { explainSystemError } from './system-errors.ts';

interface Closable {
  close(): Promise<void>;
}

export interface OpenRun extends RunReader, Closable {
  /**
   * Erases people and all their accounts: from every answer at once, from the folder's files, and from later runs in
   * it. It tells how many accounts that makes, so 0 means that the ids are nobody's.
   */
  erase(ids: string | readonly string[], options?: { readonly layer?: string }): Promise<number>;
  /** What `whereabouts aggregate` does: the table, or with `format` the text of its file. */
  aggregate(request: AggregateRequest & { readonly format: TableFormat }): Promise<string>;
  aggregate(request?: AggregateRequest): Promise<AreaTable>;
}

export interface FolderDataset extends Dataset, Closable {
  readonly removal: Removal;
  published(): Promise<RunStorage>;
}

/** Long enough for the requests that began on a run to end, once another has replaced it. */
const RETIREMENT_MS = 10_000;

/** The folder's run, and the erasures that bear on it. */
async function openFolder(folder: string, onNotice?: OnNotice): Promise<[FolderStorage, FolderErasures]> {
  if (!existsSync(folder)) await (await import('./run-folder.ts')).awaitReplacement(folder);
  const tombstones = openErasures(folder);
  let storage: FolderStorage | undefined;
  try {
    storage = openStorage(folder);
    await tombstones.among([]);
    const lost = describeLostModel(folder);
    if (lost) onNotice?.(lost);
    if (tombstones.hasBorrowed()) {
      // They are hidden either way, so a folder that cannot be written is still read.
      const { removeTraces } = await import('./erasure/remove-traces.ts');
      await removeTraces(folder, onNotice).catch(({ message }: Error) => onNotice?.(message));
      storage.close();
      storage = openStorage(folder);
    }
    return [storage, tombstones];
  } catch (error) {
    storage?.close();
    tombstones.close();
    throw explainSystemError(error);
  }
}

/** Opens a run folder for lookups. */
export async function openRun(givenFolder: string, onNotice?: OnNotice): Promise<OpenRun> {
  const folder = resolve(givenFolder);
  const [storage, tombstones] = await openFolder(givenFolder, onNotice);
  const close = async (): Promise<void> => {
    storage.close();
    tombstones.close();
  };
  try {
    const reader = await createReader(storage, tombstones);
    const erase: OpenRun['erase'] = async (ids, options) => {
      const erasures = await reader.hide([...new Set([ids].flat())], options);
      await (await import('./erasure/remove-traces.ts')).removeTraces(folder);
      return erasures.reduce((sum, { erased }) => sum + erased, 0);
    };
    const aggregate = async (request: AggregateRequest = {}) =>
      (await import('./aggregate.ts')).aggregateOnRequest(reader, request);
    return { ...reader, erase, aggregate: aggregate as OpenRun['aggregate'], close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A run folder as the API's dataset. When a later run replaces the folder, answers come from that one. */
export async function openDataset(givenFolder: string, onNotice?: OnNotice): Promise<FolderDataset> {
  const folder = resolve(givenFolder);
  const [first, tombstones] = await openFolder(givenFolder, onNotice);
  let storage = first;
  const published = async (): Promise<RunStorage> => {
    if (!storage.isReplaced()) return storage;
    const replaced = storage;
    storage = openStorage(folder);
    setTimeout(replaced.close, RETIREMENT_MS).unref();
    return storage;
  };
  const name = basename(folder);
  const removal = (await import('./erasure/remove-traces.ts')).removalInBackground(folder, onNotice);
  return {
    tombstones,
    removal,
    published,
    async status(run = name) {
      if (run !== name) return undefined;
      const { finishedAt, options, counts, coverage, warnings } = await readRecord(await published());
      return { run, state: 'published', finishedAt, method: options.method, counts, coverage, warnings };
    },
    async close() {
      await removal.done();
      storage.close();
      tombstones.close();
    },
  };
}
