import { pick } from '../bytes/columns.ts';
import { countingNumbers } from '../bytes/order.ts';
import { type StringTable, stringReader, toStringTable } from '../bytes/string-table.ts';
import { USER } from './shards.ts';

/** What a run says of each user of a shard, ready to leave the product. The table's strings are account keys. */
export interface Rows extends StringTable {
  /** Rounded to `decimals`; NaN for a user who is not located. */
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  /** `SOURCE` codes. Like `support` and `rounds`, they mean nothing where the user is not located. */
  readonly sources: Uint8Array;
  /** The nearest float to a whole number of tenths; NaN where it is not known. */
  readonly radiusKm: Float32Array;
  readonly support: Uint32Array;
  readonly rounds: Uint8Array;
  readonly posts: Uint32Array;
  /** `USER` bits. */
  readonly flags: Uint8Array;
  /** For `placeName`; -1 for none. This and the next two mean the same in every shard. */
  readonly places: Int32Array;
  /** For `zoneOf`, which gives the region, country and county; -1 for none. */
  readonly zones: Int32Array;
  /** A position in the names of `--areas`; -1 for none. */
  readonly areas: Int32Array;
  /** The `p_` columns: see `percentAt`. */
  readonly percents: Int32Array;
}

/** The rows that are the input's own. */
export function shownRows({ flags }: Pick<Rows, 'flags'>): Int32Array {
  const rows = countingNumbers(flags.length);
  return flags.includes(USER.borrowed) ? rows.filter((row) => flags[row] !== USER.borrowed) : rows;
}

export function pickRows(rows: Rows, shown: Int32Array): Rows {
  if (shown.length === rows.flags.length) return rows;
  const { bytes: _bytes, offsets: _offsets, ...columns } = rows;
  const picked = Object.entries(columns).map(([name, column]) => [name, pick(column, shown)]);
  return { ...Object.fromEntries(picked), ...toStringTable(Array.from(shown, stringReader(rows))) };
}

/** A row's probabilities are a byte for each of `AREA_LEVELS`, in percent, with 0 for none. */
export const percentAt = (percents: number, level: number): number => (percents >>> (8 * level)) & 255;

/** A radius in tenths of a kilometre. No estimate is exact, so none is written as 0. */
export function roundRadiusKm(radiusKm: number): number {
  return Math.max(1, Math.round(radiusKm * 10)) / 10;
}
