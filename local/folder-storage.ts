import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  read,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { UserError } from '../shared/errors.ts';
import { DamageError, parseRecord, RECORD_FILE, wroteFile } from '../shared/stored/checked-storage.ts';
import { PAGE_FOLDER } from '../shared/stored/pages.ts';
import type { PageAddress, RunStorage } from '../shared/stored/storage.ts';
import { readAt } from './read-at.ts';

const CHUNK_BYTES = 2 ** 20;
const readLater = promisify(read);

export interface FolderStorage extends RunStorage {
  /** Whether a later run, or an erasure, has put other files in the folder. */
  isReplaced(): boolean;
  /** Streams that have begun are read to their end. */
  close(): void;
}

export const closedError = (): UserError => new UserError('The run has been closed: open it again with openRun.');

function identityOf(folder: string): string | undefined {
  const stats = statSync(join(folder, RECORD_FILE), { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.mtimeMs}`;
}

function namesIn(folder: string, prefix = ''): string[] {
  const names = existsSync(join(folder, prefix)) ? readdirSync(join(folder, prefix)) : [];
  return names.map((name) => prefix + name);
}

/** Pages come first: an erasure rewrites them last, so tables that are opened after them hold nobody whom they lack. */
function openFiles(folder: string, givenFolder: string, files: Map<string, number>): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${givenFolder}: no such folder, expected the --out folder of a run.`);
  }
  const recordPath = join(folder, RECORD_FILE);
  const record = parseRecord(existsSync(recordPath) ? readFileSync(recordPath) : undefined, givenFolder);
  for (const name of [...namesIn(folder, `${PAGE_FOLDER}/`), ...namesIn(folder)]) {
    // A model that the list of files has lost must show as damage, not as a run without a model.
    if (wroteFile(record, name) || name.endsWith('.bin')) files.set(name, openSync(join(folder, name), 'r'));
  }
}

/** A run folder as it is now. Its files stay open, so they still agree when others take their names. */
export function openStorage(givenFolder: string): FolderStorage {
  const folder = resolve(givenFolder);
  const files = new Map<string, number>();
  let [isClosed, streams] = [false, 0];
  const release = (): void => {
    for (const file of files.values()) closeSync(file);
    files.clear();
  };
  let identity: string | undefined;
  do {
    release();
    identity = identityOf(folder);
    try {
      openFiles(folder, givenFolder, files);
    } catch (error) {
      release();
      if (identity === identityOf(folder)) throw error;
    }
  } while (identity !== identityOf(folder) || files.size === 0);

  const fileNamed = (name: string): number | undefined => {
    if (isClosed) throw closedError();
    return files.get(name);
  };
  // A page is a few kilobytes and nearly always cached: a blocking read takes a tenth of a trip to the thread pool.
  const readPage = ({ file: name, start, end }: PageAddress): Uint8Array => {
    const file = fileNamed(name);
    const page = Buffer.allocUnsafe(end - start);
    if (file !== undefined && readSync(file, page, 0, page.length, start) === page.length) return page;
    throw new DamageError(name);
  };
  async function* stream(name: string): AsyncIterable<Uint8Array> {
    const file = fileNamed(name) as number;
    streams++;
    try {
      for (let at = 0; ; ) {
        const { buffer, bytesRead } = await readLater(file, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, at);
        if (bytesRead === 0) return;
        at += bytesRead;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      if (--streams === 0 && isClosed) release();
    }
  }
  return {
    readPages: async (addresses) => addresses.map(readPage),
    async readFile(name) {
      const file = fileNamed(name);
      return file === undefined ? undefined : readAt(file);
    },
    async openFile(name) {
      const file = fileNamed(name);
      return file === undefined ? undefined : { bytes: fstatSync(file).size, open: () => stream(name) };
    },
    isReplaced: () => (identityOf(folder) ?? identity) !== identity,
    close() {
      isClosed = true;
      if (streams === 0) release();
    },
  };
}
