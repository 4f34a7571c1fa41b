import { closeSync, existsSync, mkdirSync, openSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError } from '../shared/errors.ts';
import type { ByteRange } from '../shared/input/source.ts';
import type { StoredFile } from '../shared/run/job.ts';
import type { Store } from '../shared/run/store.ts';
import { versionOf } from './find-files.ts';
import { readAt, readChunks } from './read-at.ts';

/** Where results wait, inside the work folder, until they become the run folder. */
export const resultFolder = (workFolder: string): string => join(workFolder, 'result');

// Working objects are read and written synchronously: a thread has nothing else to do meanwhile, and a run makes tens
// of thousands of small reads, each of which would otherwise wait on the thread pool.

function readRange(path: string, range?: ByteRange, room?: Uint8Array): Uint8Array {
  const file = openSync(path, 'r');
  try {
    return readAt(file, range, room);
  } finally {
    closeSync(file);
  }
}

function writeChunks(path: string, chunks: readonly Uint8Array[]): void {
  const file = openSync(path, 'w', 0o600);
  try {
    for (const chunk of chunks) if (chunk.length > 0) writeFileSync(file, chunk);
  } finally {
    closeSync(file);
  }
}

/** Whatever cannot be removed now goes with the work folder. */
export async function removeObjects(workFolder: string, names: readonly string[]): Promise<void> {
  await Promise.allSettled(
    names.map((name) => rm(join(workFolder, 'objects', name), { recursive: true, force: true })),
  );
}

/** A store in a private folder. Everything is written under another name first, so it appears whole or not at all. */
export function createFolderStore(workFolder: string): Store {
  const objectPath = (key: string): string => join(workFolder, 'objects', key);
  const draftPath = (name: string): string => join(workFolder, `${name.replaceAll('/', '+')}.draft`);
  const moveIn = (draft: string, path: string): void => {
    mkdirSync(dirname(path), { recursive: true });
    renameSync(draft, path);
  };
  const pathOf = (file: StoredFile): string => {
    if (file.location.startsWith(workFolder) || versionOf(statSync(file.location)) === file.version)
      return file.location;
    throw new UserError(`${file.name} changed while it was being read. Run again once it is complete.`);
  };
  return {
    async put(key, chunks) {
      writeChunks(draftPath(key), chunks);
      moveIn(draftPath(key), objectPath(key));
    },
    get: async (key, range, room) => readRange(objectPath(key), range, room),
    has: async (key) => existsSync(objectPath(key)),
    openInput: (file, range, room) => readChunks(pathOf(file), range, room),
    withInputPath: async (file, use) => use(pathOf(file)),
    async withScratch(use) {
      const folder = await mkdtemp(join(workFolder, 'scratch-'));
      return use(folder).finally(() => rm(folder, { recursive: true, force: true }));
    },
    async putResult(name, chunks) {
      const draft = draftPath(`result/${name}`);
      const file = await open(draft, 'w');
      try {
        for await (const chunk of chunks) writeFileSync(file.fd, chunk);
      } finally {
        await file.close();
      }
      moveIn(draft, join(resultFolder(workFolder), name));
    },
  };
}
