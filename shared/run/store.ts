import type { ByteRange } from '../input/source.ts';
import type { StoredFile } from './job.ts';

/** All that a step may touch: a folder on a laptop, a bucket on AWS. */
export interface Store {
  /** Writes a working object, whole or not at all. Working objects hold exact homes and are private. */
  put(key: string, chunks: readonly Uint8Array[]): Promise<void>;
  /** A store may put the bytes in `room`, which spares it fresh memory. */
  get(key: string, range?: ByteRange, room?: Uint8Array): Promise<Uint8Array>;
  has(key: string): Promise<boolean>;
  /** Reads one of the user's files, as `Source.open` does. */
  openInput(file: StoredFile, range?: ByteRange, room?: Uint8Array): AsyncIterable<Uint8Array>;
  /** Lends one of the user's files as a path on this machine. */
  withInputPath<T>(file: StoredFile, use: (path: string) => Promise<T>): Promise<T>;
  /** Lends an empty private folder, for libraries that work on files, and removes it afterwards. */
  withScratch<T>(use: (folder: string) => Promise<T>): Promise<T>;
  /** Writes a file of the run folder, whole or not at all. Coordinates in it must already be rounded. */
  putResult(name: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void>;
}

const READS_AT_ONCE = 16;

/** Calls `read` for each of `count` parts, a few at a time, and gives the results in order. */
export async function readParts<T>(count: number, read: (part: number) => Promise<T>): Promise<T[]> {
  const results = new Array<T>(count);
  let next = 0;
  const reader = async (): Promise<void> => {
    for (let part = next++; part < count; part = next++) results[part] = await read(part);
  };
  await Promise.all(Array.from({ length: READS_AT_ONCE }, reader));
  return results;
}
