import type { Job } from './job.ts';
import type { Method } from './methods.ts';

/** The kernel that sends ties to shards keeps a shard in a byte, and an exchange's requests grow with the square. */
export const MAX_SHARDS = 256;

const MB = 2 ** 20;
/** Below this, starting threads and warming each one up costs more than it saves. */
const ONE_PART_BYTES = 4 * MB;
/** Enough parts to keep a laptop's cores busy. */
const FEW_PARTS = 8;
/** A shard of this much input keeps its id table in the processor's cache. */
const SHARD_BYTES = 40 * MB;
const MAX_PIECE_BYTES = 32 * MB;

/** How much text a piece holds. */
export function pieceBytesFor(job: Job): number {
  const inputBytes = job.inputs.reduce((sum, file) => sum + file.bytes, 0);
  return Math.min(MAX_PIECE_BYTES, Math.max(ONE_PART_BYTES, Math.ceil(inputBytes / (2 * FEW_PARTS))));
}

/** How many shards a run has, given its inputs' size once decompressed. */
export function shardsFor(textBytes: number, job?: Job): number {
  const bytesOf = (files: Job['inputs']): number => files.reduce((sum, file) => sum + file.bytes, 0);
  const isText = job && 2 * bytesOf(job.inputs.filter(({ kind }) => kind === 'posts')) > bytesOf(job.inputs);
  // Each shard of text learns the vocabulary anew, so there are no more of them than keep the threads busy.
  const threads = (isText && job.threads) || FEW_PARTS;
  const forCores = Math.min(threads, 2 * Math.floor(textBytes / ONE_PART_BYTES));
  return Math.min(MAX_SHARDS, Math.max(1, forCores, Math.ceil(textBytes / SHARD_BYTES)));
}

export interface RunSize {
  readonly textBytes: number;
  readonly shards: number;
  readonly users: number;
  readonly homes: number;
}

/** The most memory that one thread needs: its code, its own part, the seeds, and a value for each user. */
export function memoryBytesFor({ textBytes, shards, users, homes }: RunSize, method: Method): number {
  const [ownBytes, bytesPerUser] = method === 'fusion' ? [310 * MB, 28] : [250 * MB, 16];
  return ownBytes + (10 * textBytes) / shards + 100 * homes + bytesPerUser * users;
}

/** Once a shard is indexed, its posts weigh this much against as many bytes of ties. */
const INDEXED_POST_WEIGHT = 0.3;

/** On AWS the functions that read and index a shard are not those that hold a value for each user. */
export function functionMemoryBytesFor(size: RunSize & { readonly postBytes: number }, method: Method): number {
  const textBytes = size.textBytes - (1 - INDEXED_POST_WEIGHT) * size.postBytes;
  return Math.max(
    memoryBytesFor({ ...size, users: 0, homes: 0 }, method),
    memoryBytesFor({ ...size, textBytes }, method),
  );
}
