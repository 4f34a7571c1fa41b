import { logTie } from './partition';

// Nearly every row of an edge list is two ordinary ids and a separator. This logs such rows sixteen bytes at a time,
// and stops at any other, which the general reader then judges.

const LF: i32 = 10;
const CR: i32 = 13;
const QUOTE: i8 = 34;
const HASH: i32 = 35;
const COMMA: i32 = 44;
const DOT: i32 = 46;
const LETTER_E: i32 = 101;
const DELETE: i8 = 127;
const LONGEST_ID: i32 = 256;

/** After `logPlainRows`: where it stopped in the text and in the log, and the rows that it took. */
export const stop: usize = memory.data(12, 4);

/** The first byte that is a separator, a space, a quote, a control character or not ASCII. */
function endOfId(start: usize, separator: v128): usize {
  let at = start;
  for (; at <= start + LONGEST_ID; at += 16) {
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, separator), i8x16.eq(bytes, i8x16.splat(DELETE)));
    const found = i8x16.bitmask(v128.or(marks, i8x16.le_s(bytes, i8x16.splat(QUOTE))));
    if (found) return at + ctz(found);
  }
  return at;
}

/** An id whose second character is a decimal mark or an exponent's letter may be a number that a spreadsheet spoilt. */
function isOrdinary(start: usize, end: usize): bool {
  const second = i32(load<u8>(start, 1));
  return end - start - 1 < usize(LONGEST_ID) && second !== DOT && second !== COMMA && (second | 32) !== LETTER_E;
}

/** Writes an id as big-endian words padded with zeros, and counts them. */
function writeKey(start: usize, end: usize, words: usize): i32 {
  const bytes = i32(end - start);
  for (let at = 0; at < bytes; at += 16) {
    const text = v128.load(start + at);
    v128.store(words + at, i8x16.shuffle(text, text, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
  }
  const length = (bytes + 3) >> 2;
  const last = words + 4 * (length - 1);
  store<i32>(last, load<i32>(last) & (-1 << (-8 * bytes)));
  return length;
}

/**
 * The text must end in a zero byte. A row might be the header if it has that first byte and length. It also stops when
 * the log passes `logLimit`.
 */
export function logPlainRows(
  text: usize,
  separator: i32,
  headerByte: i32,
  headerLength: i32,
  log: usize,
  logLimit: usize,
  mark: i32,
  otherMark: i32,
): void {
  const separators = i8x16.splat(i8(separator));
  let row = text;
  let tie = log;
  let rows = 0;
  while (tie < logLimit) {
    const middle = endOfId(row, separators);
    if (i32(load<u8>(middle)) !== separator) break;
    const end = endOfId(middle + 1, separators);
    const lineEnd = end + i32(i32(load<u8>(end)) === CR);
    const first = i32(load<u8>(row));
    if (i32(load<u8>(lineEnd)) !== LF || first === HASH || (first === headerByte && i32(end - row) === headerLength))
      break;
    if (!isOrdinary(row, middle) || !isOrdinary(middle + 1, end)) break;
    const length = writeKey(row, middle, tie + 4);
    tie = logTie(tie, length, writeKey(middle + 1, end, tie + 8 + 4 * length), mark, otherMark);
    row = lineEnd + 1;
    rows++;
  }
  store<usize>(stop, row);
  store<usize>(stop, tie, 4);
  store<i32>(stop, rows, 8);
}
