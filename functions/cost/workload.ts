import { buffer } from 'node:stream/consumers';
import { constants, gunzipSync } from 'node:zlib';
import type { InputKind } from '../../shared/input/records.ts';
import { countLines } from '../../shared/input/stream/lines.ts';
import type { InputFile, Job } from '../../shared/run/job.ts';
import { pieceBytesFor, shardsFor } from '../../shared/run/sizing.ts';
import type { Store } from '../../shared/run/store.ts';
import { GUESSES } from './model.ts';

/** How much a job holds, as far as that can be told without reading it. */
export interface Workload {
  readonly textBytes: number;
  /** The part of `textBytes` that is posts. */
  readonly postBytes: number;
  readonly pieces: number;
  readonly shards: number;
  readonly ties: number;
  readonly posts: number;
  readonly users: number;
  readonly homes: number;
}

const SAMPLE_BYTES = 64 * 1024;
const GZIP = '1f8b';
const ZSTD_OR_PARQUET = ['28b52ffd', '50415231'];

interface Density {
  /** Text and lines for each stored byte. */
  readonly textBytes: number;
  readonly lines: number;
}

async function sampleDensity(file: InputFile, open: Store['openInput']): Promise<Density> {
  const read = (start: number): Promise<Buffer> =>
    buffer(open(file, { start, end: Math.min(file.bytes, start + SAMPLE_BYTES) }));
  const densityOf = (text: Buffer, storedBytes: number): Density => ({
    textBytes: text.length / Math.max(1, storedBytes),
    lines: Math.max(1, countLines(text)) / Math.max(1, storedBytes),
  });
  const guessed = {
    textBytes: GUESSES.expansion,
    lines: GUESSES.expansion / (file.kind === 'posts' ? GUESSES.postBytes : GUESSES.rowBytes),
  };
  const head = await read(0);
  if (ZSTD_OR_PARQUET.includes(head.toString('hex', 0, 4))) return guessed;
  if (head.toString('hex', 0, 2) !== GZIP) {
    // A sorted file begins with its shortest ids, so its middle is more typical.
    const middle = file.bytes > 2 * SAMPLE_BYTES ? await read(Math.floor(file.bytes / 2)) : head;
    return densityOf(middle, middle.length);
  }
  try {
    return densityOf(gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }), head.length);
  } catch {
    // The run itself says what is wrong with the file, and where.
    return guessed;
  }
}

/** Samples the largest file of each kind, and takes the others of that kind to be like it. */
export async function sampleWorkload(job: Job, open: Store['openInput']): Promise<Workload> {
  const lines: Partial<Record<InputKind, number>> = {};
  let [textBytes, postBytes] = [0, 0];
  for (const kind of new Set(job.inputs.map((file) => file.kind))) {
    const files = job.inputs.filter((file) => file.kind === kind).sort((a, b) => b.bytes - a.bytes);
    const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
    const density = await sampleDensity(files[0], open);
    textBytes += bytes * density.textBytes;
    if (kind === 'posts') postBytes = bytes * density.textBytes;
    lines[kind] = bytes * density.lines;
  }
  const { edges = 0, follows = 0, posts = 0, seeds = 0, profiles = 0 } = lines;
  const ties = edges + follows;
  const users = Math.max(ties / GUESSES.tiesPerUser, posts / GUESSES.postsPerUser, seeds, profiles);
  const pieces = Math.ceil(textBytes / pieceBytesFor(job));
  const shards = job.options.shards ?? shardsFor(textBytes);
  return { textBytes, postBytes, pieces, shards, ties, posts, users, homes: seeds };
}
