import { guardFormula, quoteCell } from '../../bytes/csv.ts';
import { UserError } from '../../errors.ts';
import { isPage } from '../../input/json/wrappers.ts';
import type { Piece } from '../../input/piece.ts';
import { CR } from '../../input/stream/lines.ts';
import type { Dialect } from '../../input/table/layout.ts';
import { RowScanner } from '../../input/table/row-scanner.ts';
import type { UserRow } from '../../stored/answers.ts';
import { addedName, addedValues, type Field } from './fields.ts';
import type { Batch, PostRecord } from './records.ts';

// A record's own bytes are kept and the new fields spliced in, so that no id, number or text is touched.

/** Names hold spaces, so a table that spaces separate comes out with tabs. */
const separatorOf = ({ separator }: Dialect): string => (separator === ' ' ? '\t' : separator);

/** What opens the annotated file: a table's header, if it had one. */
export function headerOf({ file, table }: Piece, fields: readonly Field[]): string {
  if (table?.header === undefined) return '';
  const scanner = new RowScanner(Buffer.from(table.header), table, 1);
  scanner.next();
  const names = Array.from({ length: table.width }, (_, column) => scanner.cells.text(column));
  const taken = fields.map(addedName).find((name) => names.includes(name));
  if (taken !== undefined) throw new UserError(`${file} already has a column ${taken}, expected posts without it.`);
  const separator = separatorOf(table);
  return `${[...names, ...fields.map(addedName)].map((name) => quoteCell(name, separator)).join(separator)}\n`;
}

function rowStart({ bytes, cells }: PostRecord, table: Dialect): Buffer {
  if (cells === undefined) return bytes.at(-1) === CR ? bytes.subarray(0, -1) : bytes;
  const separator = separatorOf(table);
  const fitted = Array.from({ length: table.width }, (_, column) => quoteCell(cells[column] ?? '', separator));
  return Buffer.from(fitted.join(separator));
}

/** An author's added cells, each after a separator, and the line's end. */
export function rowEnd(fields: readonly Field[], author: UserRow | undefined, separator: string): string {
  const cells = addedValues(fields, author).map((value) =>
    typeof value === 'string' ? quoteCell(guardFormula(value), separator) : (value ?? ''),
  );
  return `${separator}${cells.join(separator)}\n`;
}

function toObject(fields: readonly Field[], author: UserRow | undefined): object {
  return Object.fromEntries(addedValues(fields, author).map((value, at) => [addedName(fields[at]), value]));
}

export function annotateText({ piece: { table }, records, authors }: Batch, fields: readonly Field[]): Buffer {
  const endOf = (id: string): string =>
    table
      ? rowEnd(fields, authors.get(id), separatorOf(table))
      : `,${JSON.stringify(toObject(fields, authors.get(id))).slice(1)}\n`;
  const ends = new Map(['', ...authors.keys()].map((id) => [id, Buffer.from(endOf(id))]));
  const pageEnd = (ids: readonly string[]): Buffer => {
    const byId = Object.fromEntries(ids.map((id) => [id, toObject(fields, authors.get(id))]));
    return Buffer.from(`,"author_locations":${JSON.stringify(byId)}}\n`);
  };
  return Buffer.concat(
    records.flatMap((record) => {
      const { bytes, authorIds } = record;
      const end = ends.get(authorIds[0] ?? '') as Buffer;
      if (table) return [rowStart(record, table), end];
      const open = bytes.subarray(0, bytes.lastIndexOf('}'));
      if (authorIds.length === 0) return [open, Buffer.from('}\n')];
      return [open, isPage(bytes) ? pageEnd(authorIds) : end];
    }),
  );
}
