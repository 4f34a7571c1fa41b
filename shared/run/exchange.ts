import { bytesOf, packChunks, unpack } from '../bytes/pack.ts';
import { scopedKey } from './objects.ts';
import { MAX_SHARDS } from './sizing.ts';
import type { Run, Scope } from './step.ts';
import { readParts } from './store.ts';

// Every regrouping of a run goes through here. A writer stores one object: the offsets of its buckets, then the
// buckets. A reader fetches its own range from each writer, so n writers and m readers cost n objects, not n × m.
// A process keeps the offsets for the other readers that it serves, which on AWS saves nearly half of the requests.

/** The offsets take the same room whatever the number of buckets, so that one read gets them all. */
const OFFSETS_BYTES = (MAX_SHARDS + 1) * Float64Array.BYTES_PER_ELEMENT;

type RoomFor = (bytes: number) => Uint8Array;

export interface Exchange<T> {
  /** Stores one writer's buckets: an object of typed arrays for each reader. */
  write(run: Run, writer: number, buckets: readonly T[]): Promise<void>;
  /** One writer's bucket for one reader. */
  readBucket(run: Run, writer: number, reader: number): Promise<T>;
  /** Every writer's bucket for one reader, in the writers' order. Each is put in the room that it is given, if any. */
  read(run: Run, writers: number, reader: number, roomFor?: RoomFor): Promise<T[]>;
}

export function exchange<T extends object>(scope: Scope, name: string): Exchange<T> {
  async function readBucket(run: Run, writer: number, reader: number, roomFor?: RoomFor): Promise<T> {
    const key = scopedKey(run, scope, name, writer);
    const version = `${scopedKey(run, scope)} ${run.round}`;
    const known = await run.remember(`${name} offsets`, version, async (): Promise<Float64Array[]> => []);
    known[writer] ??= new Float64Array(
      new Uint8Array(await run.store.get(key, { start: 0, end: OFFSETS_BYTES })).buffer,
    );
    const [start, end] = known[writer].subarray(reader);
    const room = roomFor?.(end - start);
    const bytes = await run.store.get(key, { start, end }, room);
    if (bytes.buffer !== room?.buffer) room?.set(bytes);
    return unpack<T>(room?.subarray(0, bytes.length) ?? bytes);
  }
  return {
    write(run, writer, buckets) {
      const packed = buckets.map(packChunks);
      const offsets = new Float64Array(MAX_SHARDS + 1).fill(OFFSETS_BYTES, 0, 1);
      packed.forEach((chunks, bucket) => {
        offsets[bucket + 1] = chunks.reduce((end, chunk) => end + chunk.length, offsets[bucket]);
      });
      return run.store.put(scopedKey(run, scope, name, writer), [bytesOf(offsets), ...packed.flat()]);
    },
    readBucket,
    read: (run, writers, reader, roomFor) => readParts(writers, (writer) => readBucket(run, writer, reader, roomFor)),
  };
}
