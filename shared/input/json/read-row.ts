import { BadRecord } from '../bad-record.ts';
import type { Piece } from '../piece.ts';
import type { RecordSink } from '../records.ts';
import { Cells, TextRow } from '../table/cells.ts';
import { fieldsOf, nameColumns, WANTED } from '../table/names.ts';
import { collectorOf, layersOf } from '../table/naming.ts';
import type { PostSink } from '../table/read-post.ts';
import { postRowReader, rowReader } from '../table/read-row.ts';
import type { Field } from '../table/vocabulary.ts';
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
  const { kind, keys } = piece;
  if (!keys && kind === 'identities') {
    const cells = new Cells();
    return (row, line) => {
      cells.assign(Object.values(row).map((value) => cellOf(value, 'an id')));
      return rowReader(piece, { columns: {}, layers: layersOf(Object.keys(row)) }, sink, tally)(cells, line);
    };
  }
  const paths = [...new Set(Object.values(keys ?? {}))];
  const columns = Object.fromEntries(Object.entries(keys ?? {}).map(([field, path]) => [field, paths.indexOf(path)]));
  const columnByPath = new Map(paths.map((path, column) => [path, column]));
  const ruledOut = collectorOf(piece)?.fields ?? {};
  let read = reader();

  function reader(): (texts: string[], line: number, out: PostSink) => boolean {
    if (kind === 'posts' || kind === 'profiles') {
      const [row, readPost] = [new TextRow(), postRowReader(piece, { columns })];
      return (texts, line, out) => readPost(Object.assign(row, { texts }), line, out);
    }
    const [cells, readRow] = [new Cells(paths.length), rowReader(piece, { columns }, sink, tally)];
    return (texts, line) => {
      cells.assign(texts);
      return readRow(cells, line);
    };
  }

  /** Writers leave out empty values, so a key such as `lat` may first appear long after the rows that were sampled. */
  function columnOf(path: string): number {
    const known = Object.values(keys ?? {});
    const named = nameColumns([...known, path], kind).columns;
    const isOpen = (field: Field): boolean =>
      keys?.[field] === undefined && !(field in ruledOut) && field !== 'user_id';
    const field = fieldsOf(kind).find((field) => named[field] === known.length && isOpen(field));
    if (field && columns[field] === undefined) {
      columns[field] = paths.push(path) - 1;
      read = reader();
    }
    const column = field ? columns[field] : -1;
    if (columnByPath.size < MAX_REMEMBERED_KEYS) columnByPath.set(path, column);
    return column;
  }

  let texts: string[] = [];
  const take = (path: string, value: unknown): void => {
    const column = columnByPath.get(path) ?? columnOf(path);
    if (column >= 0) texts[column] ||= cellOfAny(value);
  };
  return (row, line, out) => {
    texts = paths.map(() => '');
    forEachValue(row, take);
    if (!keys || !texts.some(Boolean)) throw new BadRecord(`the line does not hold ${WANTED[kind]}`);
    return read(texts, line, out);
  };
}
