import { UserError } from '../../errors.ts';
import { errorAt } from '../bad-record.ts';
import { MAX_COLUMNS } from '../limits.ts';
import type { FileFormat } from '../piece.ts';
import { flattenedPlatform } from '../platforms/flattened.ts';
import { formatFor } from '../platforms/shapes.ts';
import type { InputKind } from '../records.ts';
import type { ReadOptions, Source } from '../source.ts';
import { describeColumns, describeFields, describeTable, listNames, suitedKind, unknownColumns } from './describe.ts';
import { matrixMarket, refuseAdjacencyList } from './graph-files.ts';
import { findFirstRow, findNamedHeader, type TableStart } from './header.ts';
import { isJoined, knownLayout } from './known-layouts.ts';
import type { Naming, Rows } from './layout.ts';
import { type Columns, isTies, nameColumns, WANTED } from './names.ts';
import { layersOf, nameTable } from './naming.ts';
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

function formatOf({ name, warnings, isFederated, ...layout }: Naming, form: string): FileFormat {
  return { readAs: `${name ? `${name}, ` : ''}${form}: ${describeFields(layout)}`, layout, warnings, isFederated };
}

/** The format of rows that are a platform's records, spread over columns. */
function asFlattened(names: readonly string[], rows: Rows, kind: InputKind, form: string): FileFormat | undefined {
  if (kind !== 'posts' && kind !== 'profiles') return undefined;
  const platform = flattenedPlatform(names, rows, nameColumns(names, 'posts').columns, kind);
  const layout = { columns: {}, names, isFlattened: true };
  return platform && { ...formatFor([platform]), readAs: `${platform.name}, flattened into ${form}`, layout };
}

/** Names the columns of JSON or Parquet, whose `form` that is. */
export function decideKeys(
  names: readonly string[],
  rows: Rows,
  file: Source,
  options: ReadOptions,
  form: string,
): FileFormat {
  const flattened = asFlattened(names, rows, file.kind, form);
  if (flattened) return flattened;
  const naming = nameTable(names, names.length, rows, file, options);
  if (file.kind === 'identities' && (!naming || naming.layers))
    return formatOf({ columns: {}, names, layers: layersOf(names) }, form);
  if (!naming) throw unknownColumns(file, `the columns ${listNames(names)}`, names);
  return formatOf({ ...naming, names }, form);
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
  const flattened = start.header && asFlattened(start.header.cells, rows, kind, describeTable(start));
  let naming: Naming | undefined = flattened?.layout ?? matrix?.naming;
  if (!start.header && !options.columns?.[kind]) naming ??= knownLayout(start, kind);
  naming ??= nameTable(start.header?.cells, start.width, rows, file, options) ?? knownLayout(start, kind);
  if (!naming && kind === 'identities') ({ start, naming } = nameLayers(start));
  if (!naming) throw unknownColumns(file, describeColumns(start), start.header?.cells, start.header?.line);

  const { separator, width, header, body } = start;
  const { columns } = naming;
  const warnings = [...(naming.warnings ?? []), ...doubts(start, columns)];
  const joinedPosts = mostly(rows, (cells) => isJoined(cells[columns.text ?? -1] ?? ''));
  const table = {
    separator,
    width,
    header: header?.text,
    textFirst: columns.text === 0 || columns.location === 0,
    isUnderHeader: header !== undefined && !header.comment,
  };
  const format =
    flattened ?? formatOf({ ...naming, names: header?.cells, joinedPosts, warnings }, describeTable(start));
  return { format: { ...format, table }, dataStart: header ? Math.min(head.length, header.end + 1) : body[0].start };
}
