import { createMemory } from '../../shared/run/parts.ts';
import { readParts } from '../../shared/run/store.ts';
import type { Dataset, RunStatus, RunStorage } from '../../shared/stored/storage.ts';
import { type Cloud, unless } from '../aws/connect.ts';
import { objectBytes, readObject, streamObject } from '../aws/objects.ts';
import { priceUsd } from '../cost/prices.ts';
import { isRunName, type RunRef, resultAddress } from './layout.ts';
import { loadMistakable } from './mistakable.ts';
import { readPages } from './pages.ts';
import { meteredUsage, readLatest, readPublished, readRun } from './runs.ts';
import { createTombstones } from './tombstones.ts';

export interface CloudStatus extends RunStatus {
  readonly state: 'running' | 'published' | 'superseded' | 'held' | 'failed' | 'deleted';
  /** The run that answers lookups now. */
  readonly publishedRun?: string;
  readonly startedAt: string;
  readonly endedAt?: string;
  readonly progress?: {
    readonly title: string;
    readonly round: number;
    readonly partsDone: number;
    readonly parts: number;
  };
  readonly estimatedUsd?: number;
  readonly meteredUsd: number;
}

/** The status of a run, by default the one with the latest upload. */
export async function readStatus(cloud: Cloud, dataset: string, name?: string): Promise<CloudStatus | undefined> {
  const run = name ?? (await readLatest(cloud, dataset))?.run;
  if (run === undefined || !isRunName(run)) return undefined;
  // In this order: a run is marked complete after the pointer moves, so it is never seen as superseded too early.
  const entry = await readRun(cloud, { dataset, run });
  if (entry === undefined) return undefined;
  const publishedRun = (await readPublished(cloud, dataset))?.run;
  const { stage, message, startedAt, endedAt, estimatedUsd, title, round = 0, parts = 0, partsDone = 0 } = entry;
  const state = publishedRun === run ? 'published' : stage === 'complete' ? 'superseded' : stage;
  // A part that is done twice is counted twice.
  const progress =
    state === 'running' && title !== undefined
      ? { title, round, parts, partsDone: Math.min(partsDone, parts) }
      : undefined;
  const meteredUsd = priceUsd(meteredUsage(entry), cloud.prices);
  return { run, state, message, publishedRun, startedAt, endedAt, progress, estimatedUsd, meteredUsd };
}

/** Any run's results. Its pages come from its files, since only the published run is sure to be in the table. */
export function openResults(cloud: Cloud, ref: RunRef): RunStorage {
  return {
    readFile: (name) => unless(['NoSuchKey'], readObject(cloud.s3, resultAddress(cloud, ref, name))),
    readPages: (pages) =>
      readParts(pages.length, (at) => readObject(cloud.s3, resultAddress(cloud, ref, pages[at].file), pages[at])),
    openFile: async (name) => {
      const address = resultAddress(cloud, ref, name);
      const bytes = await objectBytes(cloud.s3, address);
      return bytes === undefined ? undefined : { bytes, open: () => streamObject(cloud.s3, address) };
    },
  };
}

export interface CloudDataset extends Dataset {
  /** Whether this id, read from a path, may be what the gateway made of another user's. */
  isMistakable(id: string): Promise<boolean>;
}

export function openDataset(cloud: Cloud, dataset: string): CloudDataset {
  const remember = createMemory();
  const ofPublished = async <T>(slot: string, load: (ref: RunRef) => Promise<T>): Promise<T | undefined> => {
    const run = (await readPublished(cloud, dataset))?.run;
    return run === undefined ? undefined : remember(slot, run, () => load({ dataset, run }));
  };
  return {
    tombstones: createTombstones(cloud, dataset),
    status: (run) => readStatus(cloud, dataset, run),
    published: () =>
      ofPublished<RunStorage>('storage', async (ref) => ({
        ...openResults(cloud, ref),
        readPages: (pages) => readPages(cloud, ref, pages),
      })),
    isMistakable: async (id) => (await ofPublished('mistakable', (ref) => loadMistakable(cloud, ref)))?.(id) ?? false,
  };
}
