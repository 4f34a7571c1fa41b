import { bytesOf, packChunks, unpack } from '../bytes/pack.ts';
import { scopedKey } from './objects.ts';
import type { Run, Scope } from './step.ts';
import { readParts } from './store.ts';

// Every regrouping of a run goes through here. A writer stores one object: the offsets of its buckets, then the
// buckets. A reader fetches its own range from each writer, so n writers and m readers cost n objects, not n × m.

const OFFSET_BYTES = Float64Array.BYTES_PER_ELEMENT;

export interface Exchange<T> {
  /** Stores one writer's buckets: an object of typed arrays for each reader. */
  write(run: Run, writer: number, buckets: readonly T[]): Promise<void>;
  /** One writer's bucket for one reader. */
  readBucket(run: Run, writer: number, reader: number): Promise<T>;
  /** Every writer's bucket for one reader, in the writers' order. */
  read(run: Run, writers: number, reader: number): Promise<T[]>;
}

export function exchange<T extends object>(scope: Scope, name: string): Exchange<T> {
  async function readBucket(run: Run, writer: number, reader: number): Promise<T> {
    const key = scopedKey(run, scope, name, writer);
    const entry = await run.store.get(key, { start: reader * OFFSET_BYTES, end: (reader + 2) * OFFSET_BYTES });
    const [start, end] = new Float64Array(new Uint8Array(entry).buffer);
    return unpack<T>(await run.store.get(key, { start, end }));
  }
  return {
    write(run, writer, buckets) {
      const packed = buckets.map(packChunks);
      const offsets = new Float64Array(buckets.length + 1).fill((buckets.length + 1) * OFFSET_BYTES);
      packed.forEach((chunks, bucket) => {
        offsets[bucket + 1] = chunks.reduce((end, chunk) => end + chunk.length, offsets[bucket]);
      });
      return run.store.put(scopedKey(run, scope, name, writer), [bytesOf(offsets), ...packed.flat()]);
    },
    readBucket,
    read: (run, writers, reader) => readParts(writers, (writer) => readBucket(run, writer, reader)),
  };
}
