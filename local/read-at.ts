import { fstatSync, readSync } from 'node:fs';
import type { ByteRange } from '../shared/input/source.ts';

const MAX_READ_BYTES = 2 ** 30;

/** A range of an open file, by default all of it, or as much as there is. */
export function readAt(file: number, range?: ByteRange): Uint8Array {
  const { start, end } = range ?? { start: 0, end: fstatSync(file).size };
  const bytes = Buffer.allocUnsafeSlow(end - start);
  for (let at = 0; at < bytes.length; ) {
    const count = readSync(file, bytes, at, Math.min(MAX_READ_BYTES, bytes.length - at), start + at);
    if (count === 0) return bytes.subarray(0, at);
    at += count;
  }
  return bytes;
}
