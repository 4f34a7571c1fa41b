import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { ByteRange } from '../shared/input/source.ts';

const MAX_READ_BYTES = 2 ** 30;
const CHUNK_BYTES = 2 ** 19;

/** A range of an open file, by default all of it, or as much as there is. It goes in `room`, if that is enough. */
export function readAt(file: number, range?: ByteRange, room?: Uint8Array): Uint8Array {
  const { start, end } = range ?? { start: 0, end: fstatSync(file).size };
  const bytes =
    room && room.length >= end - start ? room.subarray(0, end - start) : Buffer.allocUnsafeSlow(end - start);
  for (let at = 0; at < bytes.length; ) {
    const count = readSync(file, bytes, at, Math.min(MAX_READ_BYTES, bytes.length - at), start + at);
    if (count === 0) return bytes.subarray(0, at);
    at += count;
  }
  return bytes;
}

/** A range as one chunk; or the whole file, each chunk in the place of the last. */
export async function* readChunks(path: string, range?: ByteRange, room?: Uint8Array): AsyncIterable<Uint8Array> {
  const file = openSync(path, 'r');
  try {
    if (range) return yield readAt(file, range, room);
    const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
    // Signals are heard between chunks.
    for (let length = readSync(file, chunk); length > 0; length = readSync(file, chunk))
      yield await setImmediate(chunk.subarray(0, length));
  } finally {
    closeSync(file);
  }
}
