import { withRoom } from '../bytes/growing.ts';

// Whole numbers are stored seven bits a byte, low bits first, so that small ones take one byte. Signed ones are
// folded first: 0, -1, 1, -2 become 0, 1, 2, 3.

export const MAX_NUMBER_BYTES = 5;

/** Writes a number up to 2^32 - 1 where there is room for it, and gives the position after it. */
export function putUnsigned(bytes: Uint8Array, start: number, value: number): number {
  let at = start;
  let rest = value | 0;
  for (; rest & ~127; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

/** Any 32-bit integer as one for `putUnsigned`. */
export const folded = (value: number): number => (value << 1) ^ (value >> 31);

export class ByteWriter {
  bytes: Uint8Array;
  length = 0;

  constructor(expectedBytes = 1024) {
    this.bytes = new Uint8Array(expectedBytes);
  }

  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.bytes = withRoom(this.bytes, this.length + count);
  }

  unsigned(value: number): void {
    this.reserve(MAX_NUMBER_BYTES);
    this.length = putUnsigned(this.bytes, this.length, value);
  }

  signed(value: number): void {
    this.unsigned(folded(value));
  }

  /** A loop beats `set` here: the ranges are a few bytes long, and `set` needs a new view for each. */
  copy(source: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    const { bytes } = this;
    let at = this.length;
    for (let from = start; from < end; from++) bytes[at++] = source[from];
    this.length = at;
  }

  /** UTF-8, after its length. */
  text(source: Uint8Array, start: number, end: number): void {
    this.unsigned(end - start);
    this.copy(source, start, end);
  }

  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}

export class ByteReader {
  readonly bytes: Uint8Array;
  at: number;

  constructor(bytes: Uint8Array, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  unsigned(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value |= (byte & 127) << shift;
      if (!(byte > 127)) return value >>> 0;
    }
  }

  signed(): number {
    const value = this.unsigned();
    return (value >>> 1) ^ -(value & 1);
  }

  text(): string {
    const length = this.unsigned();
    this.at += length;
    return Buffer.from(this.bytes.buffer, this.bytes.byteOffset + this.at - length, length).toString();
  }
}
