import { type Constant, Kernel } from '../../bytes/kernel.ts';

/** See kernels/json.ts. */
interface Loops {
  readonly MOST_KEYS: Constant;
  readonly KEY_BYTES: Constant;
  readonly KEY_TABLE_BYTES: Constant;
  readonly layout: Constant;
  useKeys(table: number): void;
  entryOfKey(start: number, length: number): number;
  skimLine(start: number, end: number, cells: number, text: number): number;
}

/** The values of the first kinds of cell; then the other kinds. */
const CONSTANTS = [undefined, null, false, true];
const [NUMBER, STRING, ARRAY] = [4, 6, 7];
const CELL = { kind: 0, start: 1, end: 2, next: 3, values: 4 } as const;

const LONGEST_LINE_BYTES = 2 ** 16;
/** The lines pass through the kernel's memory this much at a time, which stays in the processor's cache. */
const WINDOW_BYTES = 4 * LONGEST_LINE_BYTES;
/** The kernel reads and writes whole vectors, and so a little past what it needs. */
const SPARE_WORDS = 16;

/** Reads lines of JSON for a few keys, in a quarter of the time that parsing takes. A value is made when it is asked for. */
export class Skimmer {
  private readonly loops: Loops;
  private readonly memory: Buffer;
  private readonly words: Int32Array;
  private readonly layoutAt: number;
  private readonly windowAt: number;
  private readonly textAt: number;
  private readonly cellsAt: number;
  private readonly viewAt: (word: number) => object;
  /** What is in the window. */
  private held: Buffer | undefined;
  private heldStart = 0;
  private heldEnd = 0;
  private line = '';
  private text = '';

  /** Objects have only the `wanted` keys, at any depth. One that is missing is undefined, though it is `in` them. */
  constructor(wanted: readonly string[]) {
    const kernel = new Kernel();
    this.loops = kernel.loops<Loops>();
    const { MOST_KEYS, KEY_BYTES, KEY_TABLE_BYTES } = this.loops;
    if (wanted.length > MOST_KEYS.value)
      throw new Error(`Got ${wanted.length} keys, expected at most ${MOST_KEYS.value}.`);
    this.layoutAt = this.loops.layout.value / 4 + 1;
    this.loops.useKeys(kernel.ints(KEY_TABLE_BYTES.value / 4).byteOffset);
    this.windowAt = kernel.ints(WINDOW_BYTES / 4 + SPARE_WORDS).byteOffset;
    this.textAt = kernel.ints(LONGEST_LINE_BYTES / 2 + SPARE_WORDS).byteOffset;
    const { buffer, byteOffset } = kernel.ints(LONGEST_LINE_BYTES * (CELL.values + MOST_KEYS.value));
    [this.cellsAt, this.memory, this.words] = [byteOffset, Buffer.from(buffer), new Int32Array(buffer)];
    wanted.forEach((key, at) => {
      const entry = this.loops.entryOfKey(this.windowAt, this.memory.write(key, this.windowAt));
      this.memory.write(key, entry);
      this.memory[entry + KEY_BYTES.value - 1] = 1 + at;
    });

    class View {
      readonly at: number;
      constructor(at: number) {
        this.at = at;
      }
    }
    const valueAt = (word: number): unknown => this.valueIn(this.words[word] >> 2);
    wanted.forEach((key, at) => {
      Object.defineProperty(View.prototype, key, {
        get(this: View) {
          return valueAt(this.at + at);
        },
      });
    });
    this.viewAt = (word) => new View(word);
  }

  /** A hash of the last line's outermost keys, wanted or not. */
  get layout(): number {
    return this.words[this.layoutAt];
  }

  private valueIn(cell: number): unknown {
    const kind = this.words[cell + CELL.kind];
    if (kind < NUMBER) return CONSTANTS[kind];
    if (kind === ARRAY) return this.itemsOf(cell);
    if (kind > ARRAY) return this.viewAt(cell + CELL.values);
    const text = (kind === STRING ? this.text : this.line).slice(
      this.words[cell + CELL.start],
      this.words[cell + CELL.end],
    );
    return kind === NUMBER ? +text : text;
  }

  private itemsOf(cell: number): unknown[] {
    const items: unknown[] = [];
    for (let item = this.words[cell + CELL.start] >> 2; item > 0; item = this.words[item + CELL.next] >> 2)
      items.push(this.valueIn(item));
    return items;
  }

  /**
   * The value of a line of sound UTF-8, whose objects last until the next call. Nothing for a line that is not JSON, is
   * long or deep, has an escape in a key, or has one of MongoDB's keys, which begin with `$`.
   */
  skim(bytes: Buffer, start: number, end: number): unknown {
    if (end - start > LONGEST_LINE_BYTES) return undefined;
    if (bytes !== this.held || start < this.heldStart || end > this.heldEnd) {
      // V8 copies into shared memory a byte at a time, unless both sides are on eight-byte boundaries.
      this.heldStart = Math.max(0, start - ((bytes.byteOffset + start) & 7));
      this.heldEnd = Math.min(bytes.length, this.heldStart + WINDOW_BYTES);
      this.held = bytes;
      this.memory[this.windowAt + bytes.copy(this.memory, this.windowAt, this.heldStart, this.heldEnd)] = 0;
    }
    const shift = this.windowAt - this.heldStart;
    const units = this.loops.skimLine(start + shift, end + shift, this.cellsAt, this.textAt);
    if (units < 0) return undefined;
    this.line = bytes.toString('latin1', start, end);
    this.text = this.memory.toString('utf16le', this.textAt, this.textAt + 2 * units);
    return this.valueIn(this.cellsAt >> 2);
  }
}
