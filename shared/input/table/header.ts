import { columnsOf, type Sort, sortOf } from '../contents/sorts.ts';
import type { InputKind } from '../records.ts';
import { isMissing } from '../values/numbers.ts';
import { isTies, nameColumns, suffices } from './names.ts';
import { isNumber, mostly, type Sample, type SampleRow } from './sample.ts';

const MAX_TITLE_ROWS = 30;

/** Where a table begins, and how it is cut. */
export interface TableStart {
  readonly separator: string;
  readonly width: number;
  readonly header?: SampleRow;
  /** Rows above the table that are neither empty nor comments. */
  readonly titles: readonly SampleRow[];
  readonly body: readonly SampleRow[];
}

const beginsWithRowName = ({ text, cells }: SampleRow, at: number): boolean =>
  /^"\d+"/.test(text) || cells[0] === `${at + 1}`;

function startAt({ separator, data }: Sample, row: SampleRow, isHeader: boolean): TableStart {
  const body = data.filter(({ line }) => line >= row.line + (isHeader ? 1 : 0));
  // R's write.table gives the column of row names no place in the header.
  const hasRowNames =
    isHeader &&
    body.length > 0 &&
    body.every((below, at) => below.cells.length === row.cells.length + 1 && beginsWithRowName(below, at));
  const header = hasRowNames ? { ...row, cells: ['', ...row.cells], text: `""${separator}${row.text}` } : row;
  return {
    separator,
    width: header.cells.length,
    header: isHeader ? header : undefined,
    titles: data.filter(({ line }) => line < row.line),
    body,
  };
}

/** pandas numbers the columns that have no names. Only above words, or beside its index, are those numbers no ids. */
function numbersColumns({ cells }: SampleRow, below: readonly SampleRow[]): boolean {
  const names = cells[0] === '' ? cells.slice(1) : cells;
  const isAboveWords = below.length > 0 && !below.some((row) => isNumber(row.cells[0]) || isNumber(row.cells[1] ?? ''));
  return names.length > 1 && names.every((name, at) => name === `${at}`) && (names !== cells || isAboveWords);
}

/** `user1,user2` names two columns, but is a tie among rows such as `user2,user3`. */
function resemblesIds(row: SampleRow, { data }: Sample): boolean {
  const stem = (cell: string): string => cell.replace(/\d+$/, '#');
  const stems = row.cells.filter((cell) => /\D\d+$/.test(cell)).map(stem);
  return (
    stems.length > 0 &&
    data.some(({ text, cells }) => text !== row.text && cells.some((cell) => stems.includes(stem(cell))))
  );
}

/** Looks for a row that names all that a kind of input needs. It may follow titles, or be the last comment. */
export function findNamedHeader(samples: readonly Sample[], kind: InputKind): TableStart | undefined {
  for (const sample of samples) {
    const { rows, data, separator } = sample;
    const lastComment = rows[(data.length > 0 ? rows.indexOf(data[0]) : rows.length) - 1];
    for (const row of [...data.slice(0, MAX_TITLE_ROWS), ...(lastComment ? [lastComment] : [])]) {
      const cells = separator === ' ' && /^[#%]+$/.test(row.cells[0]) ? row.cells.slice(1) : row.cells;
      const { columns } = nameColumns(cells, kind);
      if (!suffices(columns, kind) || cells.some((cell, column) => column > 0 && /^-?\d+\.\d+$/.test(cell))) continue;
      if (isTies(kind) && resemblesIds(row, sample)) continue;
      // In a list of ids, all above a late header would be lost.
      if (cells.length === 1 && row !== data[0]) continue;
      const start = startAt(sample, { ...row, cells }, true);
      // Prose can hold "from" and "to" as well, so in a comment or between spaces the rows below must bear it out.
      const mayBeProse = row.comment || separator === ' ' || cells.length === 1;
      const borneOut =
        (sample === samples[0] || start.body.length === 0) &&
        (Object.keys(columns).length === cells.length ||
          mostly(start.body, (below) => below.cells.length === start.width));
      if (!mayBeProse || borneOut) return start;
    }
  }
  return undefined;
}

/** Whether words stand above numbers, times, addresses or the like, and nothing in their row is such a value itself. */
function isUnlike({ cells }: SampleRow, below: readonly SampleRow[]): boolean {
  const isWords = (sort?: Sort): boolean => sort === 'word' || sort === 'name' || sort === 'prose';
  const columns = columnsOf(
    cells,
    below.map((row) => row.cells),
  );
  return (
    columns.some(
      ({ sort = 'word', at }) =>
        !isWords(sort) && sort !== 'handle' && /\p{L}/u.test(cells[at]) && !isMissing(cells[at]),
    ) && cells.every((cell) => isMissing(cell) || isWords(sortOf(cell)))
  );
}

/** For a table whose columns have no known names: its first row of full width is a header, or data. */
export function findFirstRow(sample: Sample, kind: InputKind): TableStart {
  const { data, width } = sample;
  // A title fills one cell, or has words where the table has another width. A short row of numbers is a bad row.
  const isTitle = (row: SampleRow): boolean =>
    (row.cells.length !== width || (row.filled === 1 && width > 1)) && !row.cells.every(isNumber);
  const firstAt = Math.max(
    0,
    data.slice(0, MAX_TITLE_ROWS).findIndex((row) => !isTitle(row)),
  );
  // A row with gaps may name groups of columns, above the header itself.
  const [top, next, ...rest] = data.slice(firstAt);
  const isAboveHeader =
    next && top.cells.includes('') && !top.cells.some(isNumber) && !next.cells.includes('') && isUnlike(next, rest);
  const [first, ...below] = data.slice(firstAt + (isAboveHeader ? 1 : 0));
  const knownTo = (other: InputKind): number[] => Object.values(nameColumns(first.cells, other).columns);
  // A user may be called "to" or "friend", but would then turn up in other rows too.
  const isOnlyHere = (column: number): boolean => !below.some(({ cells }) => cells.includes(first.cells[column]));
  const holdsKnownNames =
    knownTo(kind).some((column) => first.cells[column].length > 1 && isOnlyHere(column)) ||
    (['posts', 'edges', 'profiles'] as const).some((other) => new Set(knownTo(other)).size > 1);
  const isHeader =
    (width > 1 && isUnlike(first, below)) ||
    numbersColumns(first, below) ||
    (holdsKnownNames && !first.cells.some(isNumber) && !resemblesIds(first, sample));
  return { ...startAt(sample, first, isHeader), width };
}
