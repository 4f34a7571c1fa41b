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

/** However little of a file's first records is read, the rest may hold more. */
export const LEAST_KEPT_SHARE = 1 / 8;

const pieceBytesAmong = (bytes: number): number =>
  Math.min(MAX_PIECE_BYTES, Math.max(ONE_PART_BYTES, Math.ceil(bytes / (2 * FEW_PARTS))));

const bytesOf = (files: Job['inputs']): number => files.reduce((sum, file) => sum + file.bytes, 0);

/** How much text a piece holds. */
export const pieceBytesFor = (job: Job): number => pieceBytesAmong(bytesOf(job.inputs));

/** How many shards a run has, given how much of its inputs' text it keeps. */
export function shardsFor(keptBytes: number, job?: Job): number {
  const isText = job && 2 * bytesOf(job.inputs.filter(({ kind }) => kind === 'posts')) > bytesOf(job.inputs);
  // Each shard of text learns the vocabulary anew, so there are no more of them than keep the threads busy.
  // Smaller shards of ties suit the processor's cache, but on AWS their exchanges cost requests.
  const wanted = job?.threads === undefined ? FEW_PARTS : isText ? job.threads : 2 * FEW_PARTS;
  const forCores = Math.min(wanted, 2 * Math.floor(keptBytes / ONE_PART_BYTES));
  const forMemory = Math.ceil(keptBytes / SHARD_BYTES);
  // A last shard on its own would leave the other threads idle in every step.
  const turn = forMemory > forCores && forMemory > 1 ? (job?.threads ?? 1) : 1;
  return Math.min(MAX_SHARDS, Math.max(1, forCores, turn * Math.ceil(forMemory / turn)));
}

export interface RunSize {
  /** The inputs' size once decompressed, and the part of that which is not in fields that nothing reads. */
  readonly textBytes: number;
  readonly keptBytes: number;
  readonly shards: number;
  readonly users: number;
  readonly homes: number;
}

/** The most memory that one thread needs: its code, its own piece or shard, the seeds, and a value for each user. */
export function memoryBytesFor({ textBytes, keptBytes, shards, users, homes }: RunSize, method: Method): number {
  // Fusion's peak is in `tables`, whose counts by area come on top of what the rounds have left in the process.
  const [ownBytes, bytesPerUser] = method === 'fusion' ? [380 * MB, 28] : [250 * MB, 16];
  const ofShard = (10 * keptBytes) / shards + 100 * homes + bytesPerUser * users;
  return ownBytes + Math.max(ofShard, 10 * Math.min(textBytes, pieceBytesAmong(textBytes)));
}

/** Once a shard is indexed, its posts weigh this much against as many bytes of ties. */
const INDEXED_POST_WEIGHT = 0.3;

/** On AWS the functions that read and index a shard are not those that hold a value for each user. */
export function functionMemoryBytesFor(size: RunSize & { readonly postBytes: number }, method: Method): number {
  const keptBytes = size.keptBytes - (1 - INDEXED_POST_WEIGHT) * size.postBytes;
  return Math.max(
    memoryBytesFor({ ...size, users: 0, homes: 0 }, method),
    memoryBytesFor({ ...size, keptBytes }, method),
  );
}
