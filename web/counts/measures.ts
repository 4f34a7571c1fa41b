import { max, median, min } from 'd3';
import type { AreaRow, AreaTable } from '../../shared/counts/table/rows.ts';
import { shortened } from '../format.ts';

/** A figure of the table that a map can show. Its interval is in the columns that end in `_low` and `_high`. */
export interface Measure {
  readonly column: 'mean' | 'per_100k' | 'authors' | 'change';
  readonly title: string;
  /** For the head of a column. */
  readonly short: string;
  /** A round number, as in a key, needs no trailing zeros. */
  show(value: number, isRound?: boolean): string;
}

export type Figures = [value: number, low: number, high: number];

const plain = (value: number): string =>
  value.toLocaleString('en-US', Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

/** A plain count has no interval, and so is its own. */
export function figuresOf(row: AreaRow, { column }: Pick<Measure, 'column'>): Figures | undefined {
  const value = row[column];
  return value == null ? undefined : [value, row[`${column}_low`] ?? value, row[`${column}_high`] ?? value];
}

/** With enough decimals for two digits of a usual interval's width, and one of the narrowest's. */
function showMeans(rows: readonly AreaRow[], isShare: boolean): Measure['show'] {
  const figures = rows.map((row) => figuresOf(row, { column: 'mean' })).filter((one) => one !== undefined);
  const widths = figures.map(([, low, high]) => high - low).filter((width) => width > 0);
  const unit = Math.min(
    (median(widths) ?? 1) / 10,
    min(widths) ?? (max(figures, ([mean]) => Math.abs(mean)) || 1) / 1000,
  );
  const decimals = Math.max(Number(isShare), Math.min(18, -Math.floor(Math.log10(isShare ? 100 * unit : unit))));
  return (value, isRound) =>
    value.toLocaleString('en-US', {
      style: isShare ? 'percent' : 'decimal',
      minimumFractionDigits: isRound ? 0 : decimals,
      maximumFractionDigits: decimals + (isRound ? 2 : 0),
      useGrouping: 'min2',
      signDisplay: 'negative',
    });
}

/** Whether so few authors wrote of the topic that its rates are no result. */
export const hasNoMatches = ({ totals, rows, min_size }: AreaTable): boolean =>
  totals.matched === undefined ? rows.every(({ mean }) => !mean) : totals.matched < min_size;

/** The likeliest to be wanted first. `match` is the pattern of a topic. */
export function measuresOf(table: AreaTable, match?: string): Measure[] {
  const [isShare, { rows }] = [match !== undefined, table];
  const measures: Measure[] = [
    {
      column: 'mean',
      title: isShare ? `Share of authors with a post matching “${shortened(match ?? '', 120)}”` : 'Mean value',
      short: isShare ? 'Share matching' : 'Mean',
      show: showMeans(rows, isShare),
    },
    { column: 'per_100k', title: 'Authors per 100,000 residents', short: 'Per 100,000', show: plain },
    { column: 'authors', title: 'Authors', short: 'Authors', show: plain },
  ];
  return measures
    .slice(Number(isShare && hasNoMatches(table)))
    .filter(({ column }) => column === 'authors' || rows.some((row) => row[column] != null));
}

export const fewerThan = ({ min_size }: AreaTable): string => `fewer than ${min_size} authors`;

/** Why a row has no figure. */
export function whyNone(table: AreaTable, row: AreaRow, { column }: Measure): string {
  if (row.suppressed) return fewerThan(table);
  if (row.authors === 0) return 'no authors';
  return column === 'per_100k' && row.authors != null ? 'population not known' : 'not known';
}

/** The value, and its interval if it has one. */
export function describeFigures(figures: Figures, { show }: Measure): [value: string, interval?: string] {
  const [value, low, high] = figures.map((figure) => show(figure));
  return figures[1] === figures[2] ? [value] : [value, `${low} to ${high}`];
}

/** 1 where the whole interval of a difference is above 0, and -1 where it is below. */
export const sureSign = (row: AreaRow, column: 'excess' | 'change'): number =>
  Number((row[`${column}_low`] ?? 0) > 0) - Number((row[`${column}_high`] ?? 0) < 0);

/** With the area around it, unless the whole table lies in that. */
export function nameOf({ by, within }: AreaTable, row: AreaRow): string {
  const around = by === 'region' ? row.country : by === 'country' ? null : (row.region ?? row.country);
  return [...new Set([row[by], around !== within && around])].filter(Boolean).join(', ');
}

/** A saved figure is read away from its page, so its title has the topic, the area and the period. */
export const titleOf = ({ by, within }: AreaTable, { title }: Measure, period?: string): string =>
  `${title}, by ${by}${within ? ` in ${within}` : ''}${period ? `, ${period}` : ''}`;
