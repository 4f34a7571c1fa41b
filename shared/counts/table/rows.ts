import type { Geometry } from 'geojson';
import type { Rate } from '../model/rates.ts';
import { GROUPINGS, type Grouping } from '../settings.ts';
import type { Area } from './areas.ts';
import type { Cell } from './suppress.ts';

/** The columns after an area's names, in order. A table has only those that apply to it. */
export const FIGURES = {
  authors:
    'The people who live there: an estimate, which may be fractional, or a plain count. With a mean, those who have a value.',
  posts: "Those authors' posts in the run.",
  authors_low: 'The lower end of the 95% interval.',
  authors_high: 'Its upper end.',
  mean: "The mean of the authors' values, or the share of them with a matching post.",
  mean_low: 'The lower end of the 95% interval.',
  mean_high: 'Its upper end.',
  population: 'Residents, where a figure is known.',
  per_100k: 'Authors for each 100,000 residents.',
  per_100k_low: 'The lower end of the 95% interval.',
  per_100k_high: 'Its upper end.',
  suppressed: 'Where every area is listed: 1 if figures are left empty because they rest on too few authors.',
} as const;

type Figure = keyof typeof FIGURES;
type Name = (typeof GROUPINGS)[Grouping][number] | 'period';
export type AreaColumn = Name | Figure;

/** An empty cell is null. */
export type AreaRow = { readonly [Column in Name]?: string | null } & { readonly [Column in Figure]?: number | null };

/** Where a table's authors went. With periods, these are of all periods together. */
export interface Totals {
  /**
   * In the areas that are shown; in suppressed ones; and in none of the table's kind or outside `--within`. From
   * `suppressed` to `unseeded`, they are rounded down to a multiple of the least size.
   */
  readonly shown: number;
  readonly suppressed: number;
  readonly outside: number;
  /** Of those in the table's areas, how many are known only to a coarser level, or not surely to any. */
  readonly coarser: number;
  readonly unseeded: number;
  readonly unlocated: number;
  /** Left out by `--max-radius`. */
  readonly unsure: number;
  /** Those with no telling evidence: left out, or else counted. */
  readonly unplaced: number;
  readonly by_prior: number;
}

export interface AreaTable {
  readonly by: Grouping;
  /** The name of the area of `--within`. */
  readonly within?: string;
  readonly min_size: number;
  readonly max_radius?: number;
  /** `count` for a run without posteriors, whose users each count where their best guess lies. */
  readonly basis: 'estimate' | 'count';
  readonly columns: readonly AreaColumn[];
  /** The largest first, in each period. */
  readonly rows: readonly AreaRow[];
  readonly totals: Totals;
  /** What a reader should know of how the figures were made. */
  readonly notes: readonly string[];
}

/** A table, with a way to the shape of each of its rows. */
export interface MappedTable {
  readonly table: AreaTable;
  /** The same value for every row of one area. */
  shapes(): Promise<(Geometry | null)[]>;
}

export interface Layout {
  readonly by: Grouping;
  readonly isEstimate: boolean;
  readonly hasMeans: boolean;
  readonly hasPeriods: boolean;
  readonly hasPopulation: boolean;
  readonly listsAll: boolean;
}

export function columnsOf({ by, isEstimate, hasMeans, hasPeriods, hasPopulation, listsAll }: Layout): AreaColumn[] {
  const applies = (figure: string): boolean =>
    (figure !== 'posts' || !hasPeriods) &&
    (figure !== 'suppressed' || listsAll) &&
    (figure.startsWith('mean') ? hasMeans : isEstimate || !/_(low|high)$/.test(figure)) &&
    (hasPopulation || !/^(population|per_)/.test(figure));
  return [
    ...GROUPINGS[by],
    ...(hasPeriods ? ['period' as const] : []),
    ...(Object.keys(FIGURES) as Figure[]).filter(applies),
  ];
}

const tenths = (value: number, round = Math.round): number => round(Math.round(value * 1e4) / 1e3) / 10;

/** To four digits, or to as many more as show the width of its interval to three. */
function roundedRate({ mean, low, high }: Rate): number[] {
  const digits = Math.max(4, Math.min(12, 3 + Math.ceil(Math.log10(Math.abs(mean) / (high - low) || 1))));
  return [mean, low, high].map((value) => Number(Number(value.toFixed(12)).toPrecision(digits)));
}

function namesOf({ zone, name }: Area): Partial<Record<Name, string>> {
  const { country, countryCode, region, regionCode, county, countyCode } = zone;
  const codes = { country_code: countryCode, region_code: regionCode, county_code: countyCode };
  return { country, region, county, place: name, area: name, ...codes };
}

export interface Extras {
  readonly period?: string;
  readonly population?: number;
  readonly rate?: Rate;
}

export function toRow(columns: readonly AreaColumn[], cell: Cell, { period, population, rate }: Extras): AreaRow {
  const row: Partial<Record<AreaColumn, string | number>> = { ...namesOf(cell.area), period, population };
  row.suppressed = Number(cell.state === 'suppressed');
  if (cell.state !== 'suppressed') {
    const [authors, low, posts] = cell.state === 'zero' ? [0, 0, 0] : [cell.authors, cell.low, cell.posts];
    const figures = [tenths(authors), tenths(low, Math.floor), tenths(cell.high, Math.ceil)];
    [row.authors, row.authors_low, row.authors_high, row.posts] = [...figures, Math.round(posts)];
    if (population)
      [row.per_100k, row.per_100k_low, row.per_100k_high] = figures.map(
        (count) => +((1e5 * count) / population).toPrecision(4),
      );
    if (cell.state === 'shown' && rate) [row.mean, row.mean_low, row.mean_high] = roundedRate(rate);
  }
  return Object.fromEntries(columns.map((column) => [column, row[column] === '' ? null : (row[column] ?? null)]));
}
