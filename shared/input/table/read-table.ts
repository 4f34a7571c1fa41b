import { isUtf8 } from 'node:buffer';
import { BadRecord, errorAt } from '../bad-record.ts';
import { LINE_TOO_LONG, MAX_LINE_BYTES } from '../limits.ts';
import type { OnRecord, Piece } from '../piece.ts';
import { flattenedRowReader } from '../platforms/flattened.ts';
import type { RecordSink } from '../records.ts';
import { SPACE } from '../stream/lines.ts';
import { HASHED_ROWS, NOT_UTF8, type Tally } from '../tally.ts';
import type { Cells } from './cells.ts';
import type { Dialect } from './layout.ts';
import type { Columns } from './names.ts';
import { rowReader } from './read-row.ts';
import { RowScanner } from './row-scanner.ts';

/** A row of another width has shifted or lost cells, unless all that differs is empty cells or a weight at its end. */
function fitWidth(cells: Cells, { width, separator }: Dialect, columns: Columns): void {
  if (cells.count > width && cells.filled() <= width) return;
  if (cells.count === width - 1 && columns.weight === width - 1) return;
  const endsInText = (columns.text ?? columns.location) === width - 1;
  if (cells.count >= width - 1 && separator === ' ' && endsInText) {
    cells.ends[width - 1] = cells.ends[cells.count - 1];
    return;
  }
  throw new BadRecord(`the row has ${cells.count} column${cells.count === 1 ? '' : 's'}, expected ${width}`);
}

export function readTable(
  piece: Piece,
  table: Dialect,
  bytes: Buffer,
  sink: RecordSink,
  tally: Tally,
  onRecord?: OnRecord,
): void {
  const { layout = { columns: {} } } = piece;
  const readRow = (layout.isFlattened ? flattenedRowReader : rowReader)(piece, layout, sink, tally);
  const rows = new RowScanner(bytes, table, piece.firstLine, piece.kind === 'posts');
  const { cells } = rows;
  const allUtf8 = isUtf8(bytes);
  const header = Buffer.from(table.header ?? '');
  // Among seeds and ties a bad row stops the run, which broken text in a column that is not read should not do.
  const readsAsUtf8 = ({ starts, ends, decoded }: Cells): boolean =>
    !(piece.kind === 'posts' || layout.layers || layout.isFlattened || decoded) &&
    Object.values(layout.columns).every((column) => isUtf8(bytes.subarray(starts[column], ends[column])));
  let emptyRows = 0;
  const { source, target } = layout.columns;
  const isEdgeList = table.width === 2 && source === 0 && target === 1 && !onRecord && !layout.listed;
  const plain = {
    directed: piece.kind === 'follows' && !layout.isSymmetric,
    bytes,
    separator: table.separator.charCodeAt(0),
    header,
  };
  const takePlain = isEdgeList ? sink.plainRowTaker?.(plain) : undefined;
  for (;;) {
    if (takePlain) tally.records += rows.offer(takePlain);
    if (!rows.next()) break;
    const { start, end, line } = rows;
    if (end - start > MAX_LINE_BYTES) throw errorAt(piece.file, line, LINE_TOO_LONG);
    if (cells.filled() === 0) emptyRows++;
    else if (rows.isComment())
      tally.skip(cells.count === table.width && bytes[start + 1] > SPACE ? HASHED_ROWS : 'comments');
    else if (
      bytes[start] === header[0] &&
      bytes[start + header.length - 1] === header[header.length - 1] &&
      rows.text() === table.header
    ) {
      tally.skip('repeated headers');
    } else {
      try {
        if (!allUtf8 && !isUtf8(bytes.subarray(start, end)) && !readsAsUtf8(cells)) throw new BadRecord(NOT_UTF8);
        if (rows.unclosed) throw new BadRecord('a quote is opened and never closed');
        if (cells.count !== table.width) fitWidth(cells, table, layout.columns);
        if (readRow(cells, line)) tally.records++;
        onRecord?.(start, end, line, cells);
      } catch (error) {
        tally.reject(line, error);
      }
    }
  }
  tally.skip('blank lines', rows.emptyLines + emptyRows);
}
