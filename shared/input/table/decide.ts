import { UserError } from '../../errors.ts';
import { errorAt } from '../bad-record.ts';
import { MAX_COLUMNS } from '../limits.ts';
import type { FileFormat } from '../piece.ts';
import { isTwarcTable } from '../platforms/twarc-csv.ts';
import type { ReadOptions, Source } from '../source.ts';
import { describeColumns, describeTable, suitedKind, unknownColumns } from './describe.ts';
import { matrixMarket, refuseAdjacencyList } from './graph-files.ts';
import { findFirstRow, findNamedHeader, type TableStart } from './header.ts';
import { isJoined, knownLayout } from './known-layouts.ts';
import type { TableLayout } from './layout.ts';
import { type Columns, isTies, WANTED } from './names.ts';
import { layersOf, type Naming, nameTable } from './naming.ts';
import { isNumber, mostly, sampleTable } from './sample.ts';

function nameLayers(start: TableStart): { start: TableStart; naming?: Naming } {
  const [header, ...body] = start.header ? [start.header, ...start.body] : start.body;
  const layers = layersOf(header.cells);
  const named = layers.filter((layer) => layer !== '');
  if (suitedKind(header.cells) || named.length < 2 || named.some(isNumber) || new Set(named).size < named.length)
    return { start };
  return { start: { ...start, header, body }, naming: { columns: {}, layers } };
}

function doubts({ header, titles, body }: TableStart, columns: Columns): string[] {
  const floats = (['user_id', 'source', 'target'] as const).filter((field) =>
    mostly(body, ({ cells }) => /^\d+\.0$/.test(cells[columns[field] ?? -1] ?? '')),
  );
  const untitled = header ? [] : titles.slice(0, 1);
  return [
    ...floats
      .slice(0, 1)
      .map((field) => `the ids in ${field} end in .0, as if saved as floats; ids are text, so 12.0 will not match 12`),
    ...untitled.map(({ line }) => `line ${line} does not fit the rows below, and was taken for a title`),
  ];
}

/** Decides a table's separator, header and columns from its first bytes. */
export function decideTable(
  head: Buffer,
  file: Source,
  options: ReadOptions,
): { format: FileFormat; dataStart: number } {
  const { name, kind } = file;
  const samples = sampleTable(head);
  if (samples[0].data.length === 0 && !findNamedHeader(samples, kind)) {
    throw new UserError(`${name} is empty; expected ${WANTED[kind]}.`);
  }
  const matrix = isTies(kind) ? matrixMarket(head, samples, name) : undefined;
  let start = matrix?.start ?? findNamedHeader(samples, kind) ?? findFirstRow(samples[0], kind);
  if (isTies(kind) && !matrix) refuseAdjacencyList(start, file);
  if (start.width > MAX_COLUMNS) throw new UserError(`${name} has more than the limit of ${MAX_COLUMNS} columns.`);
  const dataAbove = start.titles.filter(({ cells, filled }) => filled > 1 && cells.length === start.width);
  if (start.header && (dataAbove.length > 3 || dataAbove.some(({ cells }) => isNumber(cells[0])))) {
    throw errorAt(name, start.header.line, 'the header has rows of data above it; move it to the top');
  }
  const rows = start.body.map(({ cells }) => cells);
  let naming: Naming | undefined =
    matrix?.naming ?? nameTable(start.header?.cells, start.width, rows, file, options) ?? knownLayout(start, kind);
  if (!naming && kind === 'identities') ({ start, naming } = nameLayers(start));
  if (!naming) throw unknownColumns(file, describeColumns(start), start.header?.cells, start.header?.line);

  const { separator, width, header, body } = start;
  const { columns, layers, rules } = naming;
  const warnings = [...(naming.warnings ?? []), ...doubts(start, columns)];
  const twarc = kind === 'posts' && isTwarcTable(header?.cells ?? []);
  const table: TableLayout = {
    separator,
    width,
    columns,
    layers,
    header: header?.text,
    twarcNames: twarc ? header?.cells : undefined,
    textFirst: columns.text === 0 || columns.location === 0,
    joinedPosts: mostly(body, ({ cells }) => isJoined(cells[columns.text ?? -1] ?? '')),
    isUnderHeader: header !== undefined && !header.comment,
  };
  return {
    format: twarc
      ? { readAs: 'twarc-csv', table }
      : { readAs: describeTable(start, table, naming.name), table, rules, warnings },
    dataStart: header ? Math.min(head.length, header.end + 1) : body[0].start,
  };
}
