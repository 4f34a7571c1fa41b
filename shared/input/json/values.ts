import { BadRecord, type Skips } from '../bad-record.ts';
import { soundId, spareId } from '../values/ids.ts';
import { readTime } from '../values/time.ts';

export type JsonObject = { readonly [key: string]: unknown };

/** An id came as a number past 2^53, so its line must be parsed again with such numbers quoted. */
export class InexactId extends Error {}

const NOTHING: JsonObject = Object.freeze({});

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An empty object for anything else, so that paths through missing parts need no checks. */
export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : NOTHING);
export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

/** A field of a profile, which is empty if the key is there and holds nothing. */
export const statedIn = (user: JsonObject, key: string): string | undefined =>
  user[key] === undefined ? undefined : (textOf(user[key]) ?? '');

/** MongoDB writes times, long numbers and its own ids in an object that names their type. */
export const isMongoValue = (value: object): boolean => '$date' in value || '$numberLong' in value || '$oid' in value;

/** A value as a table's cell would hold it. */
export function cellOf(value: unknown, field: string): string {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null) return '';
  if (typeof value === 'object') {
    if (isMongoValue(value)) return cellOf(Object.values(value)[0], field);
    throw new BadRecord(`${field} is an object or a list, expected text or a number`);
  }
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new InexactId();
  return `${value}`;
}

/** The same, where a list or an object is shown as JSON, as a table that held one would show it. */
export function cellOfAny(value: unknown): string {
  if (typeof value !== 'object' || value === null || isMongoValue(value)) return cellOf(value, 'a value');
  return JSON.stringify(value, (_, inner) =>
    typeof inner === 'number' && Math.abs(inner) > 1e15 ? cellOf(inner, '') : inner,
  );
}

export function idOf(value: unknown, field: string): string | undefined {
  const id = cellOf(value, field);
  return id === '' ? undefined : soundId(id, field);
}

export const spareIdOf = (value: unknown, field: string, skips: Skips): string | undefined =>
  spareId(cellOf(value, field), field, skips);

/** A time as text, as a number or as MongoDB's. Any other value is counted as unreadable. */
export function timeOf(value: unknown, skips: Skips): number | undefined {
  return readTime(cellOfAny(value) || undefined, skips);
}

/** Numbers may come as text, from collectors that quote everything. */
export function numbersOf(value: unknown): number[] {
  const numbers: number[] = [];
  for (const item of listOf(value)) {
    const number = typeof item === 'number' ? item : Number(textOf(item));
    if (Number.isNaN(number)) throw new BadRecord('a coordinate is not a number');
    numbers.push(number);
  }
  return numbers;
}
