import { BadRecord } from '../bad-record.ts';
import { Cells, type Row } from '../table/cells.ts';

const MINUS = 45;
const DOT = 46;
const ZERO = 48;
/** Up to here the digits and the power of ten are both exact, so their quotient is the nearest double. */
const MAX_EXACT_DIGITS = 15;

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const HEMISPHERES: Record<string, RegExp> = { lat: /^([\d.]+)°? ?(?:N|(S))$/, lon: /^([\d.]+)°? ?(?:E|(W))$/ };

/** How R, pandas and databases write an empty cell; and how people do, which may also be a name or a post's text. */
const NULLS = new Set(String.raw`NA N/A n/a #N/A <NA> NaN nan NaT NULL null (null) None undefined \N`.split(' '));
const MISSING = new Set([
  ...NULLS,
  ...'na Null none nil - -- . ? [] {} list() character(0) missing Missing unknown Unknown'.split(' '),
]);
const LONGEST_MISSING = 12;

export function isMissing(text: string): boolean {
  return text === '' || (text.length <= LONGEST_MISSING && MISSING.has(text));
}

export const isNull = (text: string): boolean => text === '' || (text.length <= LONGEST_MISSING && NULLS.has(text));

export const isTrue = (flag: unknown): boolean =>
  flag === true || (typeof flag === 'string' && flag !== '' && /^(1(\.0)?|t|true|y|yes)$/i.test(flag));

/** A cell that need not be filled. */
export function optionalIn(row: Row, column: number | undefined): string | undefined {
  if (column === undefined) return undefined;
  const text = row.text(column);
  return isMissing(text) ? undefined : text;
}

function parseNumber(text: string, field: string): number | undefined {
  if (isMissing(text)) return undefined;
  const usual = text.length > 64 ? '' : text.trim().replace('−', '-').replace(',', '.').replace(/°$/, '');
  if (DECIMAL.test(usual) && Number.isFinite(+usual)) return +usual;
  const [, degrees = '', negative] = HEMISPHERES[field]?.exec(usual) ?? [];
  if (DECIMAL.test(degrees)) return negative ? -degrees : +degrees;
  throw new BadRecord(`${field} is not a decimal number`);
}

/** A cell's number, with a decimal point or comma; undefined if the cell is empty. */
export function numberIn(cells: Row, column: number | undefined, field: string): number | undefined {
  if (column === undefined) return undefined;
  if (!(cells instanceof Cells)) return parseNumber(cells.text(column), field);
  if (cells.isEmpty(column)) return undefined;
  const { bytes } = cells;
  const end = cells.ends[column];
  const negative = bytes[cells.starts[column]] === MINUS;
  let value = 0;
  let digits = 0;
  let scale = 0;
  for (let at = cells.starts[column] + (negative ? 1 : 0); at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9 && ++digits <= MAX_EXACT_DIGITS) {
      value = 10 * value + digit;
      scale *= 10;
    } else if (bytes[at] === DOT && scale === 0) scale = 1;
    else return parseNumber(cells.text(column), field);
  }
  if (digits === 0) return parseNumber(cells.text(column), field);
  return (negative ? -value : value) / (scale || 1);
}
