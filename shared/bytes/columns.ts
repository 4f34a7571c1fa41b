import { lowerBound } from './search.ts';

type Column = Int8Array | Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** The values at some positions, in an array of the same type. */
export function pick<T extends Column>(column: T, positions: Int32Array): T {
  const picked = new (column.constructor as new (length: number) => T)(positions.length);
  for (let at = 0; at < positions.length; at++) picked[at] = column[positions[at]];
  return picked;
}

/** Where a value stands in an ascending array, or -1. */
export function positionOf(sorted: ArrayLike<number>, value: number): number {
  const position = lowerBound(sorted, value);
  return sorted[position] === value ? position : -1;
}

/** At least one array of one type, end to end. */
export function concatenate<T extends Column>(parts: readonly T[]): T {
  const whole = new (parts[0].constructor as new (length: number) => T)(
    parts.reduce((sum, part) => sum + part.length, 0),
  );
  for (let part = 0, filled = 0; part < parts.length; filled += parts[part++].length) whole.set(parts[part], filled);
  return whole;
}
