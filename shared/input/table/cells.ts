import { MAX_COLUMNS } from '../limits.ts';

/** Making a string costs far more than slicing one, so ASCII is decoded this much at a time. A slice keeps it all alive. */
const WINDOW_BYTES = 2048;

/** A row's values by column. A column that the table does not have is empty. */
export interface Row {
  text(column: number | undefined): string;
}

/** A row whose values are strings already. */
export class TextRow implements Row {
  texts: string[] = [];

  text(column: number | undefined): string {
    return column === undefined ? '' : (this.texts[column] ?? '');
  }
}

/** One row's cells as ranges of a buffer. It is reused from row to row, so that reading a tie makes no object. */
export class Cells implements Row {
  bytes: Buffer = Buffer.alloc(0);
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  count = 0;
  /** No cell holds a quote or a control character, which spares ids most of their checks. */
  plain = false;
  ascii = false;
  #scratch: Buffer = Buffer.alloc(0);
  #window = '';
  #windowStart = 0;

  constructor(mostCells = MAX_COLUMNS + 1) {
    this.starts = new Int32Array(Math.min(mostCells, MAX_COLUMNS + 1));
    this.ends = new Int32Array(this.starts.length);
  }

  /** The cells came through a parser, so a quote in them is data. */
  get decoded(): boolean {
    return this.bytes === this.#scratch;
  }

  text(column: number | undefined): string {
    if (column === undefined || this.isEmpty(column)) return '';
    const start = this.starts[column];
    const end = this.ends[column];
    if (!this.ascii) return this.bytes.toString('utf8', start, end);
    if (start < this.#windowStart || end > this.#windowStart + this.#window.length) {
      this.#windowStart = start;
      this.#window = this.bytes.toString('latin1', start, Math.max(end, start + WINDOW_BYTES));
    }
    return this.#window.slice(start - this.#windowStart, end - this.#windowStart);
  }

  isEmpty(column: number | undefined): boolean {
    return column === undefined || column >= this.count || this.starts[column] === this.ends[column];
  }

  /** The number of cells up to the last that holds something. */
  filled(): number {
    let count = this.count;
    while (count > 0 && this.starts[count - 1] === this.ends[count - 1]) count--;
    return count;
  }

  texts(): string[] {
    return Array.from({ length: this.count }, (_, column) => this.text(column));
  }

  /** Takes cells that are strings already. */
  assign(texts: readonly string[]): void {
    this.count = Math.min(texts.length, this.starts.length);
    const joined = texts.join('');
    if (3 * joined.length > this.#scratch.length) this.#scratch = Buffer.alloc(4 * joined.length);
    this.bytes = this.#scratch;
    this.plain = this.ascii = false;
    const ascii = this.bytes.write(joined) === joined.length;
    for (let column = 0, at = 0; column < this.count; column++) {
      this.starts[column] = at;
      at += ascii ? texts[column].length : this.bytes.write(texts[column], at);
      this.ends[column] = at;
    }
  }
}
