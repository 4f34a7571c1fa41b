import { buffer } from 'node:stream/consumers';
import type { EarlierRun } from '../run/job.ts';
import type { Run } from '../run/step.ts';
import { readParts } from '../run/store.ts';
import { createReader, type RunReader } from './reader.ts';
import type { RunStorage, Tombstones } from './storage.ts';

/** Those who were erased from it are excluded from the new run, so nothing asks for them. */
const NO_TOMBSTONES: Tombstones = { among: async () => new Map(), all: async () => new Set(), add: async () => {} };

/** The run of `--model`, as a step may read it. */
export function openEarlierRun({ job, store, remember }: Run): Promise<RunReader> {
  const { files } = job.model as EarlierRun;
  const storage: RunStorage = {
    // Only a range comes in memory of its own.
    readFile: async (name) => files[name] && buffer(store.openInput(files[name], { start: 0, end: files[name].bytes })),
    readPages: (pages) => readParts(pages.length, (at) => buffer(store.openInput(files[pages[at].file], pages[at]))),
    openFile: async () => undefined,
  };
  return remember('earlier-run', '', () => createReader(storage, NO_TOMBSTONES));
}
