import Papa from 'papaparse';
import { MAX_COLUMNS, MAX_LINE_BYTES } from '../limits.ts';
import type { PlainRowTaker } from '../records.ts';
import { afterBom, CR, countLines, HASH, LF, QUOTE, SPACE, TAB } from '../stream/lines.ts';
import { Cells } from './cells.ts';
import type { Dialect } from './layout.ts';
import { quotedRowEnd } from './quoting.ts';

const DELETE = 127;
const isBlank = (byte: number): boolean => byte === SPACE || byte === CR || byte === TAB;

const MARK = { separator: 1, control: 2, beyondAscii: 3 } as const;

/** What each byte means to the scanner; 0 for most. A quote counts among the control characters. */
function marksFor(separator: number, holdsProse: boolean): Uint8Array {
  const marks = new Uint8Array(256)
    .fill(MARK.control, 0, holdsProse ? SPACE : SPACE + 1)
    .fill(MARK.beyondAscii, DELETE + 1);
  marks[QUOTE] = marks[DELETE] = MARK.control;
  marks[separator] = marks[separator === SPACE ? TAB : separator] = MARK.separator;
  return marks;
}

/** Walks a table's rows. A row without quoting is cut in place; one with quoting goes through Papa Parse. */
export class RowScanner {
  readonly cells: Cells;
  /** The current row's range and first line. */
  start = 0;
  end = -1;
  line = 0;
  /** The row has a quote that opens a cell and is never closed. */
  unclosed = false;
  /** The lines passed over so far because they hold nothing at all. */
  emptyLines = 0;
  #nextLine: number;
  readonly #bytes: Buffer;
  readonly #dialect: Dialect;
  readonly #separator: number;
  readonly #holdsProse: boolean;
  readonly #marks: Uint8Array;
  readonly #parser: Papa.Parser;

  /** Stopping at each space of prose costs more than trimming every row does. */
  constructor(bytes: Buffer, dialect: Dialect, firstLine: number, holdsProse = false) {
    this.#holdsProse = holdsProse;
    this.cells = new Cells(bytes.length + 1);
    this.#bytes = bytes;
    this.#dialect = dialect;
    this.#separator = dialect.separator.charCodeAt(0);
    this.#marks = marksFor(this.#separator, holdsProse);
    this.#nextLine = firstLine;
    this.#parser = new Papa.Parser({ delimiter: dialect.separator, newline: '\n' });
  }

  /** Passes over the rows that `take` wants, and counts them. */
  offer(take: PlainRowTaker): number {
    if (this.end + 1 >= this.#bytes.length) return 0;
    const { end, rows } = take(this.end + 1);
    this.end = end - 1;
    this.#nextLine += rows;
    return rows;
  }

  next(): boolean {
    const bytes = this.#bytes;
    const length = bytes.length;
    let rowStart = this.end + 1;
    while (rowStart < length && bytes[rowStart] === LF) rowStart++;
    this.emptyLines += rowStart - this.end - 1;
    this.#nextLine += rowStart - this.end - 1;
    if (rowStart >= length) return false;
    const { cells } = this;
    const { starts, ends } = cells;
    const separator = this.#separator;
    const marks = this.#marks;
    let at = afterBom(bytes, rowStart);
    let count = 0;
    let plain = true;
    let ascii = true;
    let quoted = false;
    let quotes = 0;
    this.start = starts[0] = at;
    for (; at < length; at++) {
      const byte = bytes[at];
      const mark = marks[byte];
      if (mark === 0) continue;
      if (mark === MARK.separator) {
        if (separator === SPACE && starts[count] === at) starts[count]++;
        else if (count < MAX_COLUMNS) {
          ends[count++] = at;
          starts[count] = at + 1;
        }
      } else if (mark === MARK.beyondAscii) ascii = false;
      else if (byte === LF) break;
      else {
        if (byte === QUOTE) {
          quotes++;
          quoted ||= starts[count] === at;
        }
        plain = false;
      }
    }
    ends[count] = this.end = at;
    cells.bytes = bytes;
    cells.count = count + 1;
    cells.plain = plain;
    cells.ascii = ascii;
    this.line = this.#nextLine++;
    this.unclosed = false;
    if (!plain || this.#holdsProse) this.#trim();
    if (separator === SPACE) cells.count = cells.filled();
    if (quotes > 0 && !this.#unwrap(quotes) && quoted) this.#unquote(rowStart, quotes);
    return true;
  }

  /** A name or a text may begin with `#` too. A comment has another width, or looks like prose: `# By Ann, 2024`. */
  isComment(): boolean {
    if (this.#bytes[this.start] !== HASH) return false;
    const { width, textFirst, isUnderHeader, separator } = this.#dialect;
    if (this.cells.count !== width) return this.line + 1 === this.#nextLine;
    const mayBeProse = this.#bytes[this.start + 1] <= SPACE && (width <= 2 || separator === ' ');
    return !textFirst && (!isUnderHeader || mayBeProse);
  }

  text(): string {
    return this.#bytes.toString('utf8', this.start, this.end).trim();
  }

  #trim(): void {
    const { bytes, starts, ends, count } = this.cells;
    for (let cell = 0; cell < count; cell++) {
      while (starts[cell] < ends[cell] && isBlank(bytes[starts[cell]])) starts[cell]++;
      while (starts[cell] < ends[cell] && isBlank(bytes[ends[cell] - 1])) ends[cell]--;
    }
  }

  /** R quotes every id. Where each quote merely wraps a cell, the cuts stand and only the quotes need go. */
  #unwrap(quotes: number): boolean {
    const { starts, ends, count } = this.cells;
    let wrapped = 0;
    for (let cell = 0; cell < count; cell++) if (this.#isWrapped(cell)) wrapped++;
    if (2 * wrapped !== quotes) return false;
    for (let cell = 0; cell < count; cell++) {
      if (!this.#isWrapped(cell)) continue;
      starts[cell]++;
      ends[cell]--;
    }
    this.#trim();
    return true;
  }

  #isWrapped(cell: number): boolean {
    const { bytes, starts, ends } = this.cells;
    return ends[cell] - starts[cell] > 1 && bytes[starts[cell]] === QUOTE && bytes[ends[cell] - 1] === QUOTE;
  }

  #unquote(rowStart: number, quotes: number): void {
    const { cells } = this;
    const end = quotedRowEnd(this.#bytes, rowStart, this.#dialect);
    if (end < 0) {
      this.unclosed = this.#separator !== TAB && quotes % 2 === 1;
      return;
    }
    const multiline = end > this.end;
    if (multiline) this.#nextLine += countLines(this.#bytes.subarray(this.end, end));
    this.end = end;
    if (end - this.start > MAX_LINE_BYTES) return;
    let last = end;
    while (this.#bytes[last - 1] === CR || this.#bytes[last - 1] === SPACE) last--;
    const row = this.#bytes.toString('utf8', this.start, last);
    let texts: string[] = this.#parser.parse(multiline ? row.replaceAll('\r\n', '\n') : row, 0, false).data[0];
    if (this.#separator === SPACE) texts = texts.filter((text) => text !== '');
    // Stray quotes in two cells of an unquoted line look like one quoted cell that holds a tab.
    const { width } = this.#dialect;
    if (this.#separator === TAB && !multiline && cells.count === width && texts.length < width) return;
    cells.assign(texts);
    this.#trim();
  }
}
