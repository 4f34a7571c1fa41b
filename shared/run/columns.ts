import { accountOf } from '../input/account-key.ts';
import type { AreaLevel } from '../places/area-levels.ts';
import { LEVEL } from '../places/area-levels.ts';
import type { Zone } from '../places/zones.ts';
import type { RunRecord } from './record.ts';
import { percentAt } from './rows.ts';
import { SOURCES, USER } from './shards.ts';

/** What the table of a run depends on, besides its rows. */
export interface ResultLayout {
  readonly decimals: number;
  /** Whether any input has a layer tag. */
  readonly layered: boolean;
  /** What `Rows.areas` points into; none without `--areas`. */
  readonly areaNames: readonly string[];
}

const name = {
  type: 'VARCHAR',
  about: 'Null where the user has none, or under fusion where none is likelier than not.',
} as const;
const probability = (area: string) =>
  ({ type: 'DOUBLE', about: `The probability of the ${area} named. Only fusion gives it.` }) as const;

/** The result row: every column in order, with its type in Parquet. Any may be empty that is not `required`. */
export const COLUMNS = {
  user_id: { type: 'VARCHAR', required: true },
  lat: { type: 'DOUBLE', about: 'Null for a user who is in the run but not located.' },
  lon: { type: 'DOUBLE' },
  source: { type: 'VARCHAR', about: `What placed the user: one of ${SOURCES.join(', ')}.` },
  radius_km: { type: 'DOUBLE', about: 'Holds the true home for 68% of such users. Null if not known.' },
  support: { type: 'BIGINT', about: 'The neighbours and words behind the answer.' },
  place: name,
  region: name,
  country: name,
  posts: { type: 'BIGINT', required: true },
  author: { type: 'INTEGER', required: true, about: '0 for an account that was only mentioned, quoted or reposted.' },
  feed: { type: 'INTEGER', required: true, about: '1 for a bot or feed.' },
  country_code: name,
  region_code: name,
  county: name,
  county_code: name,
  layer: { type: 'VARCHAR', only: 'layered', about: 'Only in runs whose inputs are tagged.' },
  alias: {
    type: 'INTEGER',
    only: 'layered',
    required: true,
    about: 'Likewise; 1 where the person counts under another of their accounts.',
  },
  area: { type: 'VARCHAR', only: 'areas', about: 'Only in runs with --areas.' },
  p_place: probability('place'),
  p_county: probability('county'),
  p_region: probability('region'),
  p_country: probability('country'),
} as const satisfies Record<string, ColumnSpec>;

export interface ColumnSpec {
  /** An `INTEGER` is a flag. */
  readonly type: 'VARCHAR' | 'DOUBLE' | 'BIGINT' | 'INTEGER';
  readonly required?: true;
  /** The runs that have the column, if not all do. */
  readonly only?: 'layered' | 'areas';
  readonly about?: string;
}

type Specs = typeof COLUMNS;
export type Column = keyof Specs;
type Optional = { [Name in Column]: Specs[Name] extends { only: string } ? Name : never }[Column];
type Cell<Name extends Column> =
  | { VARCHAR: string; DOUBLE: number; BIGINT: number; INTEGER: 0 | 1 }[Specs[Name]['type']]
  | (Specs[Name] extends { required: true } ? never : null);

/** A row as an object. An empty cell is null. */
export type ResultRow = { readonly [Name in Exclude<Column, Optional>]: Cell<Name> } & {
  readonly [Name in Optional]?: Cell<Name>;
};

export function columnsOf({ layered, areaNames }: ResultLayout): Column[] {
  const has = { layered, areas: areaNames.length > 0 };
  const specs: [string, ColumnSpec][] = Object.entries(COLUMNS);
  return specs.filter(([, { only }]) => only === undefined || has[only]).map(([column]) => column as Column);
}

/** Where a user is, as the steps and the lookup pages both hold it. See `Rows`. */
export interface Location {
  readonly lat: number;
  readonly lon: number;
  readonly source: number;
  readonly round: number;
  readonly radiusKm: number | null;
  readonly support: number;
  readonly place: number;
  readonly zone: number;
  readonly area: number;
  readonly percents: number;
}

/** What the numbers in a `Location` stand for. */
export interface RowNaming extends Omit<ResultLayout, 'decimals'> {
  placeName(place: number): string;
  zoneOf(zone: number): Zone;
}

export function toResultRow(
  naming: RowNaming,
  key: string,
  flags: number,
  posts: number,
  location?: Location,
): ResultRow {
  const account = naming.layered ? accountOf(key) : undefined;
  const zone = location && location.zone >= 0 ? naming.zoneOf(location.zone) : undefined;
  const row: Partial<Record<Column, unknown>> = {
    user_id: account?.userId ?? key,
    lat: location?.lat ?? null,
    lon: location?.lon ?? null,
    source: location ? SOURCES[location.source] : null,
    radius_km: location?.radiusKm ?? null,
    support: location?.support ?? null,
    place: location && location.place >= 0 ? naming.placeName(location.place) : null,
    region: zone?.region || null,
    country: zone?.country || null,
    posts,
    author: flags & USER.author ? 1 : 0,
    feed: flags & USER.feed ? 1 : 0,
    country_code: zone?.countryCode || null,
    region_code: zone?.regionCode || null,
    county: zone?.county || null,
    county_code: zone?.countyCode || null,
  };
  if (account) [row.layer, row.alias] = [account.layer || null, flags & USER.alias ? 1 : 0];
  if (naming.areaNames.length > 0) row.area = naming.areaNames[location?.area ?? -1] ?? null;
  return withProbabilities(row, location?.percents ?? 0) as ResultRow;
}

export type Probabilities = Pick<ResultRow, `p_${AreaLevel}`>;

/** Adds the `p_` columns to an object. */
export function withProbabilities<T extends object>(row: T, percents: number): T & Probabilities {
  const added = row as Record<keyof Probabilities, number | null>;
  added.p_place = percentAt(percents, LEVEL.place) / 100 || null;
  added.p_county = percentAt(percents, LEVEL.county) / 100 || null;
  added.p_region = percentAt(percents, LEVEL.region) / 100 || null;
  added.p_country = percentAt(percents, LEVEL.country) / 100 || null;
  return row as T & Probabilities;
}

export const hasAreas = ({ steps }: RunRecord): boolean => steps.some(({ counts }) => counts.areas > 0);
