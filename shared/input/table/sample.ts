import { HASH } from '../stream/lines.ts';
import { RowScanner } from './row-scanner.ts';

export const SAMPLE_ROWS = 200;
/** A comma comes after the separators that leave room for decimal commas. */
const SEPARATORS = ['\t', ';', ',', '|', ' '];

export interface SampleRow {
  readonly cells: readonly string[];
  /** The cells up to the last that holds something. */
  readonly filled: number;
  readonly comment: boolean;
  readonly text: string;
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

/** The first rows of a table that are not empty, as one separator would cut them. */
export interface Sample {
  readonly separator: string;
  readonly rows: readonly SampleRow[];
  /** The rows that are no comment. */
  readonly data: readonly SampleRow[];
  /** The commonest number of cells. */
  readonly width: number;
  /** The share of rows with that width, or 0 if the separator cuts nothing. */
  readonly fit: number;
}

export const isNumber = (cell: string): boolean => /^[-+−]?\d+([.,]\d+)?(e[-+]?\d+)?$/i.test(cell);

export function mostly<T>(items: readonly T[], test: (item: T) => boolean): boolean {
  return items.filter(test).length > items.length / 2;
}

function sampleWith(bytes: Buffer, separator: string): Sample {
  const scanner = new RowScanner(bytes, { separator, width: 2 }, 1);
  const rows: SampleRow[] = [];
  const data: SampleRow[] = [];
  while (data.length < SAMPLE_ROWS && scanner.next()) {
    const { cells, line, start, end } = scanner;
    if (cells.filled() === 0) continue;
    // KONECT and Matrix Market files open with `%` comments.
    const comment = bytes[start] === HASH || (data.length === 0 && /^%[%\s]/.test(scanner.text()));
    if (comment && rows.length - data.length >= SAMPLE_ROWS)
      rows.splice(
        rows.findLastIndex((row) => row.comment),
        1,
      );
    const row = { cells: cells.texts(), filled: cells.filled(), comment, text: scanner.text(), line, start, end };
    rows.push(row);
    if (!comment) data.push(row);
  }
  const counts = new Map<number, number>();
  let width = 0;
  // Of equally common widths the last wins, since titles come first.
  for (const { cells } of data) {
    counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
    if ((counts.get(cells.length) ?? 0) >= (counts.get(width) ?? 0)) width = cells.length;
  }
  return { separator, rows, data, width, fit: width > 1 ? (counts.get(width) ?? 0) / data.length : 0 };
}

/** The start of a table as each separator would cut it, the likeliest first. */
export function sampleTable(bytes: Buffer): Sample[] {
  const samples = SEPARATORS.map((separator) => sampleWith(bytes, separator));
  const bestFit = Math.max(...samples.map((sample) => sample.fit));
  const likeliest = samples.find((sample) => sample.fit >= 0.5 * bestFit) ?? samples[0];
  return [likeliest, ...samples.filter((sample) => sample !== likeliest)];
}
