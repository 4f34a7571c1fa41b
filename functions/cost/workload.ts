import { buffer } from 'node:stream/consumers';
import { archiveIn } from '../../shared/input/archives.ts';
import type { InputKind } from '../../shared/input/records.ts';
import { countLines } from '../../shared/input/stream/lines.ts';
import type { InputFile, Job } from '../../shared/run/job.ts';
import { LEAST_KEPT_SHARE, pieceBytesFor, type RunSize, shardsFor } from '../../shared/run/sizing.ts';
import type { Store } from '../../shared/run/store.ts';
import { GUESSES } from './model.ts';
import { sampleFile } from './sample.ts';

/** How much a job holds, as far as that can be told without reading it. */
export interface Workload extends RunSize {
  /** The part of `keptBytes` that is posts. */
  readonly postBytes: number;
  readonly pieces: number;
  readonly ties: number;
  readonly posts: number;
}

interface Density {
  /** Text and records for each stored byte. */
  readonly textBytes: number;
  readonly records: number;
  /** The share of the text that a run keeps. */
  readonly keptShare: number;
}

const MIDDLE_BYTES = 64 * 1024;

async function densityOf(file: InputFile, open: Store['openInput']): Promise<Density> {
  const sample = await sampleFile({ ...file, open: (range) => open(file, range) });
  if (sample === undefined || archiveIn(sample.bytes) || sample.bytes.toString('latin1', 0, 4) === 'PAR1') {
    const recordBytes = file.kind === 'posts' ? GUESSES.postBytes : GUESSES.rowBytes;
    return { textBytes: GUESSES.expansion, records: GUESSES.expansion / recordBytes, keptShare: 1 };
  }
  // A sorted file begins with its shortest ids, so its middle is more typical, where that can be read.
  const start = Math.floor(file.bytes / 2);
  const hasMiddle = sample.expansion === 1 && start > MIDDLE_BYTES;
  const text = hasMiddle ? await buffer(open(file, { start, end: start + MIDDLE_BYTES })) : sample.bytes;
  const records = Math.max(1, countLines(text), text.length / GUESSES.longestRecordBytes);
  const isCapture = file.kind === 'posts' && sample.bytes.toString('latin1', 0, 1) === '{';
  const keptShare = isCapture ? Math.max(LEAST_KEPT_SHARE, (GUESSES.keptPostBytes * records) / text.length) : 1;
  return {
    textBytes: sample.expansion,
    records: (sample.expansion * records) / text.length,
    keptShare: Math.min(1, keptShare),
  };
}

const PACKED_ENDING = /(\.(gz|tgz|bz2|tbz2?|zst|zip|tar|parquet))*$/i;

/** Samples the largest file of each kind and packing, and takes the others to be like it. */
export async function sampleWorkload(job: Job, open: Store['openInput']): Promise<Workload> {
  const densities = new Map<string, Density>();
  const records: Partial<Record<InputKind, number>> = {};
  let [textBytes, keptBytes, postBytes] = [0, 0, 0];
  for (const file of job.inputs.toSorted((a, b) => b.bytes - a.bytes)) {
    const { kind, name, bytes } = file;
    const group = kind + PACKED_ENDING.exec(name)?.[0];
    const density = densities.get(group) ?? (await densityOf(file, open));
    densities.set(group, density);
    textBytes += bytes * density.textBytes;
    keptBytes += bytes * density.textBytes * density.keptShare;
    if (kind === 'posts') postBytes += bytes * density.textBytes * density.keptShare;
    records[kind] = (records[kind] ?? 0) + bytes * density.records;
  }
  const { edges = 0, follows = 0, posts = 0, seeds = 0, profiles = 0 } = records;
  const ties = edges + follows;
  const users = Math.max(ties / GUESSES.tiesPerUser, posts / GUESSES.postsPerUser, seeds, profiles);
  const pieces = Math.ceil(textBytes / pieceBytesFor(job));
  const shards = job.options.shards ?? shardsFor(keptBytes);
  return { textBytes, keptBytes, postBytes, pieces, shards, ties, posts, users, homes: seeds };
}
