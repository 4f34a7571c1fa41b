import { BadRecord } from '../bad-record.ts';
import { COLLECTORS } from '../collectors.ts';
import type { Piece } from '../piece.ts';
import { flattenedRowReader } from '../platforms/flattened.ts';
import type { PostSink, RecordSink } from '../records.ts';
import { Cells, TextRow } from '../table/cells.ts';
import { fieldsOf, nameColumns, WANTED } from '../table/names.ts';
import { layersOf } from '../table/naming.ts';
import { postReader, profileReader } from '../table/read-post.ts';
import { rowReader } from '../table/read-row.ts';
import type { Tally } from '../tally.ts';
import { cellOf, cellOfAny, isMongoValue, isObject, type JsonObject } from './values.ts';

const MAX_REMEMBERED_KEYS = 10_000;
const MAX_PATH_KEYS = 4;

type JsonRowReader = (row: JsonObject, line: number, out: PostSink) => boolean;

/** A nested object's values are columns of their own, named like `user.id`. A GeoJSON shape is one value. */
export function forEachValue(
  row: JsonObject,
  visit: (path: string, value: unknown) => void,
  prefix = '',
  depth = 1,
): void {
  for (const key in row) {
    const value = row[key];
    const isBranch =
      isObject(value) && depth < MAX_PATH_KEYS && !isMongoValue(value) && !Array.isArray(value.coordinates);
    if (isBranch) forEachValue(value, visit, `${prefix}${key}.`, depth + 1);
    else visit(prefix + key, value);
  }
}

/** Reads objects as the rows of a plain table. */
export function jsonRowReader(piece: Piece, sink: RecordSink, tally: Tally): JsonRowReader {
  const { kind, file, layout = { columns: {} } } = piece;
  const [columns, names, row] = [{ ...layout.columns }, [...(layout.names ?? [])], new TextRow()];
  if (layout.layers) {
    const cells = new Cells();
    return (object, line) => {
      cells.assign(Object.values(object).map((value) => cellOf(value, 'an id')));
      return rowReader(piece, { columns, layers: layersOf(Object.keys(object)) }, sink, tally)(cells, line);
    };
  }
  const isRead = (column: number): boolean => layout.isFlattened || Object.values(columns).includes(column);
  const columnByPath = new Map(names.map((path, column) => [path, isRead(column) ? column : -1]));
  const ruledOut = COLLECTORS[layout.collector ?? -1]?.fields ?? {};
  let read = reader();

  function reader(): (row: TextRow, line: number, out: PostSink) => boolean {
    if (layout.isFlattened) return flattenedRowReader(piece, layout, sink, tally);
    if (kind === 'posts' || kind === 'profiles')
      return (kind === 'posts' ? postReader : profileReader)({ ...layout, columns }, file);
    const [cells, readRow] = [new Cells(names.length), rowReader(piece, { ...layout, columns }, sink, tally)];
    return ({ texts }, line) => {
      cells.assign(texts);
      return readRow(cells, line);
    };
  }

  /** Writers leave out empty values, so a key such as `lat` may first appear long after the rows that were sampled. */
  function columnOf(path: string): number {
    const named = nameColumns([...names, path], kind).columns;
    const field = fieldsOf(kind).find(
      (field) => named[field] === names.length && !(field in columns || field in ruledOut) && field !== 'user_id',
    );
    const column = field ? names.push(path) - 1 : -1;
    if (field) {
      columns[field] = column;
      read = reader();
    }
    if (columnByPath.size < MAX_REMEMBERED_KEYS) columnByPath.set(path, column);
    return column;
  }

  const take = (path: string, value: unknown): void => {
    const column = columnByPath.get(path) ?? columnOf(path);
    if (column >= 0) row.texts[column] ||= cellOfAny(value);
  };
  return (object, line, out) => {
    row.texts = names.map(() => '');
    if (piece.layout) forEachValue(object, take);
    if (!row.texts.some(Boolean)) throw new BadRecord(`the line does not hold ${WANTED[kind]}`);
    return read(row, line, out);
  };
}
