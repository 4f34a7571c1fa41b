import { isUtf8 } from 'node:buffer';
import { UserError } from '../../errors.ts';
import { archiveIn } from '../../input/archives.ts';
import { BadRecord, errorAt } from '../../input/bad-record.ts';
import { isJson } from '../../input/json/documents.ts';
import { MAX_LINE_BYTES } from '../../input/limits.ts';
import { isParquet } from '../../input/parquet/open.ts';
import type { Source } from '../../input/source.ts';
import { Backlog } from '../../input/stream/backlog.ts';
import { countLines } from '../../input/stream/lines.ts';
import { decompressed, Expansion, HEAD_BYTES, openText } from '../../input/stream/open-text.ts';
import type { Cells } from '../../input/table/cells.ts';
import { TextRow } from '../../input/table/cells.ts';
import { simplify, WANTED } from '../../input/table/names.ts';
import { rowBoundary } from '../../input/table/quoting.ts';
import { RowScanner } from '../../input/table/row-scanner.ts';
import type { SampleRow } from '../../input/table/sample.ts';
import { type Sample, sampleTable } from '../../input/table/sample.ts';
import { isMissing, numberIn } from '../../input/values/numbers.ts';
import { MAX_VALUE } from './observations.ts';

/** A `BadRecord` from this stops the reading, with the file and the line. */
export type TakeRow = (cells: Cells) => void;

/** A table that gives a number for each of some users or areas. */
export interface NumberTable {
  /** What the file should hold, for messages. */
  readonly wanted: string;
  /** How to read the rows under a header, or nothing if it is not this table's. `below` has the first of them. */
  readerFor(names: readonly string[], below: readonly SampleRow[], separator: string): TakeRow | undefined;
  /** The names of the key and the number, which a table of two columns is taken to have where its own tell nothing. */
  readonly usualNames: readonly [key: string, number: string];
}

interface Layout {
  readonly take: TakeRow;
  readonly width: number;
  readonly separator: string;
  readonly header?: string;
  readonly dataStart: number;
}

export const isName = (cell: string): boolean =>
  /\p{L}/u.test(cell) && !isMissing(cell) && !/^(true|false|yes|no|[-+.\d]+e[-+]?\d+)$/i.test(cell);

function findLayout([likeliest, ...others]: readonly Sample[], table: NumberTable): Layout | undefined {
  for (const { rows, separator } of [likeliest, ...others]) {
    for (const [at, { cells, end, text }] of rows.entries()) {
      const take = table.readerFor(cells, rows.slice(at + 1), separator);
      if (take) return { take, width: cells.length, separator, header: text, dataStart: end + 1 };
    }
  }
  const { data, width, separator } = likeliest;
  const first = data.find(({ filled }) => filled === 2);
  if (width !== 2 || first === undefined) return undefined;
  const header = isName(first.cells[1]) ? first.text : undefined;
  const isTurned = header !== undefined && table.usualNames[1].startsWith(simplify(first.cells[0]) || '-');
  const take = table.readerFor(isTurned ? table.usualNames.toReversed() : table.usualNames, data, separator);
  return take && { take, width, separator, header, dataStart: header ? first.end + 1 : first.start };
}

/** A key must be text in the file's encoding. Another cell may be anything, since it is only passed over. */
export function keyIn(cells: Cells, column: number): string {
  if (!cells.ascii && !isUtf8(cells.bytes.subarray(cells.starts[column], cells.ends[column])))
    throw new BadRecord('it is not UTF-8; say which encoding it has with --encoding');
  return cells.text(column);
}

const row = new TextRow();

export function parseNumber(text: string, field: string): number {
  row.texts[0] = text;
  const number = numberIn(row, 0, field) as number;
  if (Math.abs(number) > MAX_VALUE) throw new BadRecord(`${field} is past the limit of ${MAX_VALUE.toExponential()}`);
  return number;
}

async function openTable(source: Source, table: NumberTable, encoding?: string): Promise<Backlog> {
  const bytes = await decompressed(new Backlog(source.open()), source.name, new Expansion(source));
  await bytes.fill(HEAD_BYTES);
  if (archiveIn(bytes.bytes))
    throw new UserError(
      `${source.name} is an archive or a workbook: unpack it, or save it as CSV, and give ${table.wanted}.`,
    );
  if (isParquet(bytes.bytes) || isJson(bytes.bytes.subarray(0, HEAD_BYTES)))
    throw new UserError(`${source.name} is no CSV or TSV file; expected ${table.wanted}.`);
  return openText(bytes, source, { encoding, skipBadRows: false }).catch((error) => {
    throw error instanceof UserError ? new UserError(error.message.replace(WANTED[source.kind], table.wanted)) : error;
  });
}

/** Streams a file's rows to the table. */
export async function readNumberTable(source: Source, table: NumberTable, encoding?: string): Promise<void> {
  const text = await openTable(source, table, encoding);
  try {
    await text.fill(HEAD_BYTES);
    const layout = findLayout(sampleTable(text.bytes.subarray(0, HEAD_BYTES)), table);
    if (layout === undefined)
      throw new UserError(`${source.name}: could not tell its columns; expected ${table.wanted}.`);
    const dialect = { ...layout, isUnderHeader: layout.header !== undefined };
    const headerBytes = Buffer.byteLength(layout.header ?? '');
    for (let line = 1 + countLines(text.take(layout.dataStart)); (await text.fill(1)) || text.cutOff; ) {
      await text.fill(HEAD_BYTES + 2 * MAX_LINE_BYTES);
      if (text.cutOff) throw new UserError(`${source.name}: ${text.cutOff.message}.`);
      const rows = text.take(
        HEAD_BYTES < text.bytes.length ? rowBoundary(text.bytes, HEAD_BYTES, dialect, true) : HEAD_BYTES,
      );
      const scanner = new RowScanner(rows, dialect, line);
      try {
        while (scanner.next()) {
          const { cells } = scanner;
          const filled = cells.filled();
          if (filled === 0 || scanner.isComment()) continue;
          // Joining files repeats their header.
          if (Math.abs(scanner.end - scanner.start - headerBytes) <= 1 && scanner.text() === layout.header) continue;
          if (filled > layout.width) throw new BadRecord(`found ${filled} cells, expected ${layout.width}`);
          layout.take(cells);
        }
      } catch (error) {
        throw error instanceof BadRecord ? errorAt(source.name, scanner.line, error.message) : error;
      }
      line += countLines(rows);
    }
  } finally {
    await text.close();
  }
}
