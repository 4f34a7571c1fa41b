import type { Geometry } from 'geojson';
import { GROUPINGS, type Grouping, LAST_COLUMNS } from '../groupings.ts';

const bounds = <Name extends string>(name: Name) =>
  ({ [`${name}_low`]: 'The lower end of the 95% interval.', [`${name}_high`]: 'Its upper end.' }) as Record<
    `${Name}_${'low' | 'high'}`,
    string
  >;

/** The columns after an area's names, in order. A table has only those that apply to it. */
export const FIGURES = {
  authors: 'The people who live there, rounded to a multiple of the least size. With a mean, those who have a value.',
  posts: "Those authors' posts in the run.",
  ...bounds('authors'),
  mean: "The mean of the authors' values, or the share of them with a matching post, pooled with the area around.",
  ...bounds('mean'),
  direct: 'The plain mean, with each author weighted by their probability of living there.',
  excess: '`mean` less that of all other authors in the table.',
  ...bounds('excess'),
  change: '`mean` less that of the period before.',
  ...bounds('change'),
  population: 'Residents, where a figure is known.',
  per_100k: 'Authors for each 100,000 residents.',
  ...bounds('per_100k'),
  suppressed: 'Where every area is listed: 1 if it has fewer authors than the least size, or none.',
} as const;

type Figure = keyof typeof FIGURES;
type Name = (typeof GROUPINGS)[Grouping][number] | (typeof LAST_COLUMNS)[keyof typeof LAST_COLUMNS] | 'period';
export type AreaColumn = Name | Figure;

/** An empty cell is null. */
export type AreaRow = { readonly [Column in Name]?: string | null } & { readonly [Column in Figure]?: number | null };

/** Where a table's authors went. With periods, these are of all periods together. */
export interface Totals {
  /**
   * In the areas that are shown; in suppressed ones; and in none of the table's kind or outside `--within`. From
   * `shown` to `unseeded`, they are rounded as the rows are, and are 0 under the least size.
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
  /** Where every value is 0 or 1, the authors with a 1, rounded likewise. */
  readonly matched?: number;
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
  /** With periods, a row for each, of all the table's areas together. */
  readonly overall?: readonly AreaRow[];
  readonly totals: Totals;
  /** What a reader should know of how the figures were made. */
  readonly notes: readonly string[];
}

/** A table, with a way to the shape of each of its rows. */
export interface MappedTable {
  readonly table: AreaTable;
  /** The same value for every row of one area. */
  shapes(): Promise<(Geometry | null)[]>;
  /** What the file of districts says of a row's area. */
  propertiesOf(row: number): Readonly<Record<string, unknown>> | undefined;
}

export interface Layout extends Record<`has${'Means' | 'Periods' | 'Population' | 'PerCapita'}`, boolean> {
  readonly by: Grouping;
  readonly isEstimate: boolean;
  readonly listsAll: boolean;
}

export function columnsOf(layout: Layout): AreaColumn[] {
  const { by, isEstimate, hasMeans, hasPeriods, hasPopulation, hasPerCapita, listsAll } = layout;
  const applies: Record<string, boolean> = {
    ...{ authors: true, posts: !hasPeriods, population: hasPopulation, per_100k: hasPerCapita, suppressed: listsAll },
    ...{ mean: hasMeans, direct: hasMeans, excess: hasMeans, change: hasPeriods },
  };
  const figures = (Object.keys(FIGURES) as Figure[]).filter(
    (figure) => applies[figure.replace(/_(low|high)$/, '')] && (isEstimate || !/^(authors|per_100k)_/.test(figure)),
  );
  const last = by in LAST_COLUMNS ? [LAST_COLUMNS[by as keyof typeof LAST_COLUMNS]] : [];
  return [...GROUPINGS[by], ...(hasPeriods ? ['period' as const] : []), ...figures, ...last];
}
