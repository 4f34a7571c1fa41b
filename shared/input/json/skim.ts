import { type Constant, Kernel } from '../../bytes/kernel.ts';
import { LF } from '../stream/lines.ts';

/** See kernels/json.ts. */
interface Loops {
  readonly KEY_BYTES: Constant;
  readonly KEY_TABLE_BYTES: Constant;
  readonly LONGEST_LINE_BYTES: Constant;
  readonly skimEnds: Constant;
  useRoom(keys: number, cells: number, ascii: number, text: number): void;
  entryOfKey(start: number, length: number): number;
  skimLines(start: number): void;
}

/** The values of the first kinds of cell; then the other kinds. */
const CONSTANTS = [null, false, true];
const [NUMBER, LONG_NUMBER, STRING, ARRAY] = [3, 4, 6, 7];
const CELL = { kind: 0, slot: 1, start: 2, end: 3, words: 4 } as const;
/** The cell before each line's. */
const LINE = { end: 0, layout: 1 } as const;
const END = { cells: 0, ascii: 1, text: 2 } as const;

/** The lines pass through the kernel's memory this much at a time, which stays in the processor's cache. */
const WINDOW_BYTES = 2 ** 19;
/** The kernel reads and writes whole vectors, and so a little past what it needs. */
const SPARE_BYTES = 64;

/** Reads lines of JSON for a few keys, in a quarter of the time that parsing takes. */
export class Skimmer {
  /** Of the last line: where it ends, and a hash of its outermost keys, wanted or not. */
  end = 0;
  layout = 0;
  private readonly loops: Loops;
  private readonly memory: Buffer;
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;
  private readonly longestLine: number;
  private readonly endsAt: number;
  private readonly windowAt: number;
  private readonly asciiAt: number;
  private readonly textAt: number;
  private readonly cellsAt: number;
  private readonly keyCount: number;
  private readonly View: new (
    values: unknown[],
  ) => object;
  /** What is in the window. */
  private held: Buffer | undefined;
  private heldStart = 0;
  private heldEnd = 0;
  /** The next cell of the lines that were skimmed together, and their strings. */
  private cell = 0;
  private cellsEnd = 0;
  private ascii = '';
  private text = '';

  /** Objects have only the `wanted` keys, at any depth. One that is missing is undefined, though it is `in` them. */
  constructor(wanted: readonly string[]) {
    const kernel = new Kernel();
    this.loops = kernel.loops<Loops>();
    const { KEY_BYTES, KEY_TABLE_BYTES, LONGEST_LINE_BYTES, skimEnds } = this.loops;
    [this.longestLine, this.endsAt, this.keyCount] = [LONGEST_LINE_BYTES.value, skimEnds.value / 4, wanted.length];
    const keys = kernel.ints(KEY_TABLE_BYTES.value / 4).byteOffset;
    // A byte of a line gives at most a unit of text, or a cell.
    [this.windowAt, this.asciiAt, this.textAt, this.cellsAt] = [1, 1, 2, 4 * CELL.words].map(
      (each) => kernel.room(each * (WINDOW_BYTES + SPARE_BYTES)).byteOffset,
    );
    this.loops.useRoom(keys, this.cellsAt, this.asciiAt, this.textAt);
    const { buffer } = kernel.room(0);
    [this.memory, this.words, this.numbers] = [Buffer.from(buffer), new Int32Array(buffer), new Float64Array(buffer)];

    class View {
      declare readonly values: unknown[];
      constructor(values: unknown[]) {
        this.values = values;
      }
    }
    this.View = View;
    wanted.forEach((key, slot) => {
      const entry = this.loops.entryOfKey(this.windowAt, this.memory.write(key, this.windowAt));
      this.memory.write(key, entry);
      this.memory[entry + KEY_BYTES.value - 1] = 1 + slot;
      Object.defineProperty(View.prototype, key, {
        get(this: View) {
          return this.values[slot];
        },
      });
    });
  }

  /** Makes the values of so many cells, with those inside them, and puts each in its slot. */
  private take(count: number, slots: number): unknown[] {
    const { words } = this;
    const values: unknown[] = new Array(slots);
    for (let left = count; left > 0; left--) {
      const { cell } = this;
      this.cell = cell + CELL.words;
      const kind = words[cell + CELL.kind];
      const start = words[cell + CELL.start];
      let value: unknown;
      if (kind < NUMBER) value = CONSTANTS[kind];
      else if (kind === NUMBER) value = this.numbers[(cell + CELL.start) >> 1];
      else if (kind < ARRAY) {
        const text = (kind === STRING ? this.text : this.ascii).slice(start, words[cell + CELL.end]);
        value = kind === LONG_NUMBER ? +text : text;
      } else {
        const inner = this.take(start, kind === ARRAY ? start : this.keyCount);
        value = kind === ARRAY ? inner : new this.View(inner);
      }
      values[words[cell + CELL.slot]] = value;
    }
    return values;
  }

  private skimFrom(bytes: Buffer, start: number): void {
    const isHeld = bytes === this.held && start >= this.heldStart;
    if (!isHeld || this.heldEnd < Math.min(bytes.length, start + this.longestLine)) {
      // V8 copies into shared memory a byte at a time, unless both sides are on eight-byte boundaries.
      this.heldStart = Math.max(0, start - ((bytes.byteOffset + start) & 7));
      this.heldEnd = Math.min(bytes.length, this.heldStart + WINDOW_BYTES);
      this.held = bytes;
      const end = this.windowAt + bytes.copy(this.memory, this.windowAt, this.heldStart, this.heldEnd);
      this.memory.writeUInt16LE(this.heldEnd === bytes.length ? LF : 0, end);
    }
    this.loops.skimLines(this.windowAt + start - this.heldStart);
    this.cell = this.cellsAt >> 2;
    this.cellsEnd = this.words[this.endsAt + END.cells] >> 2;
    this.ascii = this.memory.toString('latin1', this.asciiAt, this.words[this.endsAt + END.ascii]);
    this.text = this.memory.toString('utf16le', this.textAt, this.words[this.endsAt + END.text]);
  }

  /**
   * The value of the line at `start`, if that is sound UTF-8. Nothing for a line that is not JSON, is long or deep, has an
   * escape in a key, or has one of MongoDB's keys, which begin with `$`.
   */
  skim(bytes: Buffer, start: number): unknown {
    if (this.cell === this.cellsEnd || start !== this.end + 1 || bytes !== this.held) this.skimFrom(bytes, start);
    if (this.cell === this.cellsEnd) return undefined;
    this.end = this.words[this.cell + LINE.end] - this.windowAt + this.heldStart;
    this.layout = this.words[this.cell + LINE.layout];
    this.cell += CELL.words;
    return this.take(1, 1)[0];
  }
}
