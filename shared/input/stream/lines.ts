export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The position of the first line feed from `start` on, or the length if there is none. */
export function lineEnd(bytes: Buffer, start: number): number {
  const end = bytes.indexOf(LF, start);
  return end < 0 ? bytes.length : end;
}

/** Skips a byte order mark, which joining files leaves at the start of any line. */
export function afterBom(bytes: Uint8Array, start: number): number {
  return bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf ? start + 3 : start;
}

const BLOCK_BYTES = 240;
const FEW_LINES = 16;

/** 1 in each of a word's bytes that is a line feed. */
function feedsIn(bytes: number): number {
  const word = bytes ^ 0x0a0a0a0a;
  return ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | 0 | word | 0x7f7f7f7f) >>> 7;
}

function countInBlock(view: DataView, first: number): number {
  let sums = 0;
  for (let at = first; at < first + BLOCK_BYTES; at += 8)
    sums = (sums + feedsIn(view.getInt32(at, true)) + feedsIn(view.getInt32(at + 4, true))) | 0;
  // The product adds the four sums up in the highest byte.
  return Math.imul(sums, 0x01010101) >>> 24;
}

/** Long lines are searched for. An edge list has too many for that, and its line feeds are counted four bytes at a time. */
export function countLines(bytes: Uint8Array): number {
  const [text, view] = [asBuffer(bytes), new DataView(bytes.buffer, bytes.byteOffset, bytes.length)];
  let [count, at] = [0, 0];
  for (; at < bytes.length && count <= at / BLOCK_BYTES + FEW_LINES; count++) at = lineEnd(text, at) + 1;
  if (at > bytes.length) return count - 1;
  for (; at + BLOCK_BYTES <= bytes.length; at += BLOCK_BYTES) count += countInBlock(view, at);
  for (; at < bytes.length; at++) if (bytes[at] === LF) count++;
  return count;
}
