import type { RunRecord } from './record.ts';

/** What the table of a run depends on, besides its rows. */
export interface ResultLayout {
  readonly decimals: number;
  /** Whether any input has a layer tag. */
  readonly layered: boolean;
  /** What `Rows.areas` points into; none without `--areas`. */
  readonly areaNames: readonly string[];
}

/** Every column in order, with its type in Parquet. */
export const COLUMN_TYPES = {
  user_id: 'VARCHAR',
  lat: 'DOUBLE',
  lon: 'DOUBLE',
  source: 'VARCHAR',
  radius_km: 'DOUBLE',
  support: 'BIGINT',
  place: 'VARCHAR',
  region: 'VARCHAR',
  country: 'VARCHAR',
  posts: 'BIGINT',
  author: 'INTEGER',
  feed: 'INTEGER',
  country_code: 'VARCHAR',
  region_code: 'VARCHAR',
  county: 'VARCHAR',
  county_code: 'VARCHAR',
  layer: 'VARCHAR',
  alias: 'INTEGER',
  area: 'VARCHAR',
} as const;

export type Column = keyof typeof COLUMN_TYPES;

export function columnsOf({ layered, areaNames }: ResultLayout): Column[] {
  const absent = [...(layered ? [] : ['layer', 'alias']), ...(areaNames.length > 0 ? [] : ['area'])];
  return (Object.keys(COLUMN_TYPES) as Column[]).filter((column) => !absent.includes(column));
}

export const hasAreas = ({ steps }: RunRecord): boolean => steps.some(({ counts }) => counts.areas > 0);
