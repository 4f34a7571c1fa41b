import { createReadStream, readSync, statSync } from 'node:fs';
import { type FileHandle, open, readdir, readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { UserError } from '../shared/errors.ts';
import { parseRecord } from '../shared/lookup/checked-storage.ts';
import { isPageFile, PAGE_FOLDER } from '../shared/lookup/pages.ts';
import { createReader, type RunReader, readRecord } from '../shared/lookup/reader.ts';
import type { Dataset, PageAddress, RunStorage } from '../shared/lookup/storage.ts';
import { folderTombstones } from './folder-tombstones.ts';

interface Closable {
  close(): Promise<void>;
}

export type OpenRun = RunReader & Closable;

export interface FolderDataset extends Dataset, Closable {
  published(): Promise<RunStorage>;
}

const RUN_CHECK_MS = 500;

const sizeOfFile = (path: string): number | undefined => {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
};

/** The page files stay open, so that pages and index still agree when a later run takes the folder's name. */
async function openStorage(folder: string): Promise<RunStorage & Closable> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${folder}: no such folder, expected the --out folder of a run.`);
  }
  const handles = new Map<string, FileHandle>();
  // A page is a few kilobytes and nearly always cached: a blocking read takes a tenth of a trip to the thread pool.
  const readPage = ({ file, start, end }: PageAddress): Uint8Array => {
    const handle = handles.get(file);
    const page = Buffer.allocUnsafe(end - start);
    if (handle && readSync(handle.fd, page, 0, page.length, start) === page.length) return page;
    throw new UserError(`${join(folder, file)} is missing or cut short, expected at least ${end} bytes.`);
  };
  const storage: RunStorage & Closable = {
    readPages: async (addresses) => addresses.map(readPage),
    async readFile(name) {
      const path = join(folder, name);
      return sizeOfFile(path) === undefined ? undefined : readFile(path);
    },
    async openFile(name) {
      const path = join(folder, name);
      const bytes = sizeOfFile(path);
      return bytes === undefined ? undefined : { bytes, open: () => createReadStream(path) };
    },
    async close() {
      await Promise.all([...handles.values()].map((handle) => handle.close()));
    },
  };
  parseRecord(await storage.readFile('run.json'), folder);
  for (const name of (await readdir(join(folder, PAGE_FOLDER)).catch(() => [])).filter(isPageFile)) {
    handles.set(`${PAGE_FOLDER}/${name}`, await open(join(folder, PAGE_FOLDER, name)));
  }
  return storage;
}

/** Opens a run folder for lookups. */
export async function openRun(folder: string): Promise<OpenRun> {
  const storage = await openStorage(folder);
  try {
    return { ...(await createReader(storage, folderTombstones(resolve(folder)))), close: storage.close };
  } catch (error) {
    await storage.close();
    throw error;
  }
}

/** A run folder as the API's dataset. When a later run replaces the folder, answers come from that one. */
export async function openDataset(folder: string): Promise<FolderDataset> {
  const identify = (): string | undefined => {
    const stats = statSync(join(folder, 'run.json'), { throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.mtimeMs}`;
  };
  let [identity, checkedMs] = [identify(), Date.now()];
  let storage = await openStorage(folder);
  const published = async (): Promise<RunStorage> => {
    if (Date.now() - checkedMs < RUN_CHECK_MS) return storage;
    checkedMs = Date.now();
    const latest = identify();
    if (latest === undefined || latest === identity) return storage;
    const next = await openStorage(folder);
    const replaced = storage;
    [storage, identity] = [next, latest];
    await replaced.close();
    return storage;
  };
  const name = basename(resolve(folder));
  return {
    tombstones: folderTombstones(folder),
    published,
    async status(run = name) {
      if (run !== name) return undefined;
      const { finishedAt, options, counts, coverage, warnings } = await readRecord(await published());
      return { run, state: 'published', finishedAt, method: options.method, counts, coverage, warnings };
    },
    close: () => storage.close(),
  };
}
