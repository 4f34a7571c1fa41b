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
import { isRowNumber, simplify, WANTED } from '../../input/table/names.ts';
import { rowBoundary } from '../../input/table/quoting.ts';
import { RowScanner } from '../../input/table/row-scanner.ts';
import { type Sample, sampleTable } from '../../input/table/sample.ts';
import { isMissing } from '../../input/values/numbers.ts';

/** A key's column. One that needs a second, as a county needs its state, is joined with it. */
export interface Key {
  readonly column: number;
  readonly around?: { readonly column: number; join(own: string, around: string): string };
}

/** A table that gives a number for each of some users or areas. */
export interface NumberTable {
  /** What the file should hold, for messages. */
  readonly wanted: string;
  /** The columns of the key among a header's names, where their names tell. */
  keyColumns(names: readonly string[]): Key | undefined;
  /** The names that the number's column may have, the best first. Of several years, the latest is read. */
  readonly numberNames: readonly RegExp[];
  /** A `BadRecord` from this stops the reading, with the file and the line. `layer` is '' without such a column. */
  take(key: string, number: string, layer: string, separator: string): void;
}

interface Layout {
  readonly key: Key;
  readonly number: number;
  readonly layer?: number;
  readonly width: number;
  readonly separator: string;
  readonly header?: string;
  readonly dataStart: number;
  /** The name of the number's column, if it was chosen among several years. */
  readonly latest?: string;
}

const NINE = 57;

const isName = (cell: string): boolean =>
  /\p{L}/u.test(cell) && !isMissing(cell) && !/^(true|false|yes|no|[-+.\d]+e[-+]?\d+)$/i.test(cell);

const YEAR = /(19|20)\d\d$/;

/** By the columns' names; or else, in a table of two, the key and then the number. */
function findLayout([likeliest, ...others]: readonly Sample[], table: NumberTable, file: string): Layout | undefined {
  let rivals: string[] = [];
  for (const { rows, separator } of [likeliest, ...others]) {
    for (const { cells, end, text } of rows) {
      const [key, simple] = [table.keyColumns(cells), cells.map(simplify)];
      const layer = simple.includes('layer') ? simple.indexOf('layer') : undefined;
      if (key === undefined) continue;
      const taken = [key.column, key.around?.column, layer];
      const rest = [...cells.keys()].filter((at) => !taken.includes(at) && !isRowNumber(cells[at]));
      const best = table.numberNames.find((pattern) => rest.some((at) => pattern.test(simple[at])));
      const numbers = rest.filter((at) => (best ? best.test(simple[at]) : isName(cells[at])));
      if (separator === ' ' && !best) continue;
      const [number, second] = numbers.toSorted((a, b) => (simple[a] < simple[b] ? 1 : -1));
      const areYears =
        best &&
        second !== undefined &&
        simple[number] !== simple[second] &&
        new Set(numbers.map((at) => simple[at].replace(YEAR, '#'))).size === 1;
      const latest = areYears ? cells[number] : undefined;
      if (numbers.length === 1 || areYears)
        return { key, number, layer, width: cells.length, separator, header: text, dataStart: end + 1, latest };
      if (best) rivals = numbers.map((at) => JSON.stringify(cells[at].slice(0, 40)));
    }
  }
  if (rivals.length > 0)
    throw new UserError(`${file}: ${rivals.slice(0, 4).join(' or ')} could be the number; keep one such column.`);
  const { data, width, separator } = likeliest;
  const first = data.find(({ filled }) => filled === 2);
  if (width !== 2 || first === undefined) return undefined;
  const header = isName(first.cells[1]) ? first.text : undefined;
  const number = header && table.numberNames.some((pattern) => pattern.test(simplify(first.cells[0]))) ? 0 : 1;
  return {
    key: { column: 1 - number },
    number,
    width,
    separator,
    header,
    dataStart: header ? first.end + 1 : first.start,
  };
}

function readRow(
  cells: Cells,
  { key: { column: key, around }, number, layer, width, separator }: Layout,
  table: NumberTable,
): void {
  if (cells.filled() > width) throw new BadRecord(`found ${cells.filled()} cells, expected ${width}`);
  if (cells.count <= Math.max(key, number)) throw new BadRecord(`found ${cells.count} cells, expected ${width}`);
  if (!cells.ascii && !isUtf8(cells.bytes.subarray(cells.starts[key], cells.ends[key])))
    throw new BadRecord('it is not UTF-8; say which encoding it has with --encoding');
  const text = cells.text(number);
  if (isMissing(text)) return;
  const own = cells.text(key);
  table.take(around ? around.join(own, cells.text(around.column)) : own, text, cells.text(layer), separator);
}

async function openTable(source: Source, table: NumberTable, encoding?: string): Promise<Backlog> {
  const bytes = await decompressed(new Backlog(source.open()), source.name, new Expansion(source));
  await bytes.fill(HEAD_BYTES);
  if (archiveIn(bytes.bytes) || isParquet(bytes.bytes) || isJson(bytes.bytes.subarray(0, HEAD_BYTES)))
    throw new UserError(`${source.name} is no CSV or TSV file; expected ${table.wanted}.`);
  return openText(bytes, source, { encoding, skipBadRows: false }).catch((error) => {
    throw error instanceof UserError ? new UserError(error.message.replace(WANTED[source.kind], table.wanted)) : error;
  });
}

/** Streams a file's rows to the table. One whose number is empty is passed over. Gives the latest year's column, if there were several. */
export async function readNumberTable(
  source: Source,
  table: NumberTable,
  encoding?: string,
): Promise<string | undefined> {
  const text = await openTable(source, table, encoding);
  try {
    await text.fill(HEAD_BYTES);
    const layout = findLayout(sampleTable(text.bytes.subarray(0, HEAD_BYTES)), table, source.name);
    if (layout === undefined)
      throw new UserError(`${source.name}: could not tell its columns; expected ${table.wanted}.`);
    const dialect = { ...layout, isUnderHeader: layout.header !== undefined };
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
          // Joining files repeats their header.
          const isHeader = cells.bytes[cells.starts[layout.number]] > NINE && scanner.text() === layout.header;
          if (cells.filled() > 0 && !scanner.isComment() && !isHeader) readRow(cells, layout, table);
        }
      } catch (error) {
        throw error instanceof BadRecord ? errorAt(source.name, scanner.line, error.message) : error;
      }
      line += countLines(rows);
    }
    return layout.latest;
  } finally {
    await text.close();
  }
}
