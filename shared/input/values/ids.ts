import { BadRecord, RefusedRecord, type Skips } from '../bad-record.ts';
import { MAX_ID_BYTES } from '../records.ts';
import { QUOTE } from '../stream/lines.ts';
import type { Cells } from '../table/cells.ts';

/** `9.06E+17` or `1e+05`. A bare `12e45` passes, as it may be hexadecimal. */
const SCIENTIFIC = /^\d([.,]\d+e\+?|e\+)\d+$/i;
/** How Python and R print a nested value. */
const NESTED = /^(\{\s*u?['"]|\[\s*[{['"\d].*\]$|(c|list)\(.*\)$)/s;
/** Nearly all are like this, and need no closer look. */
const PLAIN = /^[\w:@/-]{1,256}$/;
const EXPORT_AGAIN = 'export the file again from the original data, with ids as text';
const [OPEN_LIST, CLOSE_CALL] = Buffer.from('[)');
const DOT = 46;
const LETTER_E = 101;

/** Ids are opaque: this refuses those that cannot be one, and changes none. */
export function soundId(id: string, field: string): string {
  if (PLAIN.test(id)) return id;
  if (id === '') throw new BadRecord(`${field} is empty`);
  if (NESTED.test(id)) {
    throw new RefusedRecord(
      `${field} holds a Python dict or a list, expected an id; from pandas, save nested data with to_json(orient="records", lines=True)`,
    );
  }
  if (3 * id.length > MAX_ID_BYTES && Buffer.byteLength(id) > MAX_ID_BYTES) {
    throw new BadRecord(`${field} is ${Buffer.byteLength(id)} bytes long, more than the limit of ${MAX_ID_BYTES}`);
  }
  if (/[\p{Cc}\p{Cs}]/u.test(id)) throw new BadRecord(`${field} holds a control character`);
  if (SCIENTIFIC.test(id)) {
    throw new RefusedRecord(
      `${field} is ${id}: a spreadsheet or another program has rounded the id to scientific notation; ${EXPORT_AGAIN}`,
    );
  }
  return id;
}

export const ROUNDED_IDS = 'rounded ids of posts or of accounts referred to';

const isFloat = (id: string): boolean => id.endsWith('.0') && /^\d+\.0$/.test(id);

/**
 * An id that points at a user or a post. pandas and R make floats of a column of ids that has gaps, which is harmless
 * only while they are small: `101.0` is 101, but one past 2^53 is lost.
 */
export function checkId(id: string, field: string): string {
  if (!isFloat(id)) return soundId(id, field);
  if (Number.isSafeInteger(+id)) return id.slice(0, -2);
  throw new RefusedRecord(`${field} is ${id}: a program has rounded the id to a decimal number; ${EXPORT_AGAIN}`);
}

/** The same, for an id that a post can do without. */
export function spareId(id: string | undefined, field: string, skips: Skips): string | undefined {
  if (!id || PLAIN.test(id)) return id || undefined;
  if (!SCIENTIFIC.test(id) && !(isFloat(id) && !Number.isSafeInteger(+id))) return checkId(id, field);
  skips.skip(ROUNDED_IDS);
  return undefined;
}

/** The same check as `soundId`, without making a string of an id that is plainly sound. */
export function checkIdCell(cells: Cells, column: number, field: string): void {
  const { bytes } = cells;
  const start = cells.starts[column];
  const end = column < cells.count ? cells.ends[column] : start;
  // In scientific notation the second character is a decimal mark or the exponent's letter.
  const second = end - start > 3 ? bytes[start + 1] : DOT + 1;
  let sound = end > start && end - start <= MAX_ID_BYTES && second > DOT && (second | 32) !== LETTER_E;
  // Brackets and braces differ by one bit.
  sound &&= (bytes[start] & ~32) !== OPEN_LIST && bytes[end - 1] !== CLOSE_CALL;
  if (!cells.plain) {
    for (let at = start; sound && at < end; at++) sound = bytes[at] > QUOTE && bytes[at] !== 127;
    if (end > start && bytes[start] === QUOTE && !cells.decoded)
      throw new BadRecord(`${field} begins with a stray quote`);
  }
  if (!sound) soundId(cells.text(column), field);
}
