import { MAX_COLUMNS, MAX_LINE_BYTES } from '../limits.ts';
import { afterBom, CR, HASH, LF, lineEnd, QUOTE, SPACE, TAB } from '../stream/lines.ts';
import type { Dialect } from './layout.ts';

/** Bounds how often a run of stray quotes makes the same bytes be scanned. */
const MAX_MULTILINE_CELLS = 32;

/** The bytes end inside a quoted cell. At the end of a file, that quote is a stray one. */
const UNCLOSED = -2;

/** Whether a line that begins with `#` can only be a comment, whatever its width. */
function isSurelyComment(bytes: Buffer, start: number, { textFirst, isUnderHeader }: Dialect): boolean {
  return bytes[start] === HASH && !textFirst && !(isUnderHeader && bytes[start + 1] > SPACE);
}

/**
 * Where the row at `start` ends (at its line feed), or less than 0 if its quotes are not CSV quoting: such a row is
 * one line. A row that is still open at the limit of a line ends past that limit, for which it is then refused.
 *
 * Splitting and reading both ask this, and the answer depends only on the row's own bytes, so a stray quote costs at
 * most its own line and never changes with where a piece begins.
 */
export function quotedRowEnd(bytes: Buffer, start: number, dialect: Dialect): number {
  const separator = dialect.separator.charCodeAt(0);
  const first = afterBom(bytes, start);
  if (isSurelyComment(bytes, first, dialect)) return -1;
  const limit = Math.min(bytes.length, first + MAX_LINE_BYTES + 1);
  let multilineCells = 0;
  let separators = 0;
  for (let at = first; at < limit; at++) {
    if (bytes[at] === LF) return at;
    if (bytes[at] === separator && ++separators > MAX_COLUMNS) return -1;
    if (bytes[at] !== QUOTE || (at > first && bytes[at - 1] !== separator)) continue;
    let tabs = 0;
    let multiline = false;
    for (at++; ; at++) {
      if (at >= limit) return limit < bytes.length ? lineEnd(bytes, limit) : UNCLOSED;
      const byte = bytes[at];
      if (byte > QUOTE) continue;
      if (byte === QUOTE && bytes[++at] !== QUOTE) break;
      if (byte === LF) multiline = true;
      else if (byte === TAB) tabs++;
      // Most TSV is written without quoting. Two stray quotes there would swallow the rows between them, tabs and all.
      if (multiline && separator === TAB && tabs >= dialect.width - 1) return -1;
    }
    while (bytes[at] === CR || (bytes[at] === SPACE && separator !== SPACE)) at++;
    if (at < bytes.length && bytes[at] !== separator && bytes[at] !== LF) return -1;
    if (multiline && ++multilineCells > MAX_MULTILINE_CELLS) return -1;
    at--;
  }
  return limit === bytes.length ? limit : lineEnd(bytes, limit);
}

/**
 * The start of the first row at or after `target`, in bytes that begin with a row. Unless they are `final`, a quote
 * that is open at their end gives their length, as more must be read.
 */
export function rowBoundary(bytes: Buffer, target: number, dialect: Dialect, final: boolean): number {
  const lines = bytes.subarray(0, lineEnd(bytes, target - 1) + 1);
  let start = 0;
  while (start < target) {
    const quote = lines.indexOf(QUOTE, start);
    if (quote < 0) return lines.length;
    start = bytes.lastIndexOf(LF, quote) + 1;
    const end = quotedRowEnd(bytes, start, dialect);
    if (end === UNCLOSED && !final) return bytes.length;
    start = (end < 0 ? lineEnd(bytes, quote) : end) + 1;
  }
  return Math.min(start, bytes.length);
}
