import type { AreaRow, AreaTable } from '../../shared/counts/table/rows.ts';
import { percent } from '../../shared/stored/wording.ts';

/** A figure of the table that a map can show. Its interval is in the columns that end in `_low` and `_high`. */
export interface Measure {
  readonly column: 'mean' | 'per_100k' | 'authors';
  readonly title: string;
  show(value: number): string;
}

const plain = (value: number): string =>
  value.toLocaleString('en-US', Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

/** The likeliest to be wanted first. `match` is the pattern of a topic. */
export function measuresOf({ columns, rows }: AreaTable, match?: string): Measure[] {
  const measures: Measure[] = [
    match === undefined
      ? { column: 'mean', title: 'Mean value', show: plain }
      : { column: 'mean', title: 'Authors with a matching post', show: (share) => percent(share, 1) },
    { column: 'per_100k', title: 'Authors per 100,000 residents', show: plain },
    { column: 'authors', title: 'Authors', show: plain },
  ];
  return measures.filter(
    ({ column }) => column === 'authors' || (columns.includes(column) && rows.some((row) => row[column] !== null)),
  );
}

/** A plain count has no interval, and so is its own. */
export function figuresOf(row: AreaRow, { column }: Measure): [value: number, low: number, high: number] | undefined {
  const value = row[column];
  return value == null ? undefined : [value, row[`${column}_low`] ?? value, row[`${column}_high`] ?? value];
}

export function describeFigure(row: AreaRow, measure: Measure): string {
  const figures = figuresOf(row, measure);
  if (figures === undefined) return row.suppressed ? 'suppressed' : '–';
  const [value, low, high] = figures.map(measure.show);
  return low === high ? value : `${value} (${low} to ${high})`;
}

/** With the area around it, unless the whole table lies in that. */
export function nameOf({ by, within }: AreaTable, row: AreaRow): string {
  const around = by === 'region' ? row.country : by === 'country' ? null : (row.region ?? row.country);
  return [...new Set([row[by], around !== within && around])].filter(Boolean).join(', ');
}
