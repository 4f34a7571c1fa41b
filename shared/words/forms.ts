import { Kernel } from '../bytes/kernel.ts';
import { bytesOf } from '../bytes/pack.ts';
import type { StringTable } from '../bytes/string-table.ts';

/** See kernels/words/forms.ts. Arrays go by their addresses. */
interface Loops {
  useFormSlots(table: number, bytes: number, oldBytes: number): void;
  slotOf(form: number): number;
  findForms(
    bytes: number,
    first: number,
    ends: number,
    count: number,
    forms: number,
    values: number,
    unknown: number,
  ): void;
}

const FORM = 4;
const [LENGTH, START, VALUE] = [2, 3, 3];
const [BATCH_BYTES, BATCH_TEXTS] = [8192, 512];
/** No value is this low. */
export const UNKNOWN = -(2 ** 30);

let kernel: Kernel | undefined;

/**
 * Keeps a number for each whitespace-separated form of some texts, and finds a form again by 64 bits of hash, without
 * making a string. A new cache ends the last, whose memory it takes.
 */
export class FormCache {
  /** For each text of the batch, where its forms end; and for each form, its value or `UNKNOWN`. */
  readonly ends: Int32Array;
  values: Int32Array = new Int32Array(0);
  private readonly kernel: Kernel;
  private readonly loops: Loops;
  private readonly texts: StringTable;
  private window: Int32Array = new Int32Array(0);
  private windowStart = 0;
  private forms: Int32Array = new Int32Array(0);
  private slots: Int32Array;
  private size = 0;

  constructor(texts: StringTable) {
    kernel ??= new Kernel();
    kernel.clear();
    this.kernel = kernel;
    this.loops = kernel.loops<Loops>();
    this.texts = texts;
    this.ends = kernel.ints(BATCH_TEXTS);
    this.slots = kernel.ints(1024 * FORM);
    this.loops.useFormSlots(this.slots.byteOffset, this.slots.byteLength, 0);
  }

  /** Looks up the forms of a batch of texts from `first` on, and counts those texts. */
  read(first: number): number {
    const { kernel, ends } = this;
    const { bytes, offsets } = this.texts;
    // V8 copies into shared memory a byte at a time, unless both sides are on eight-byte boundaries.
    const start = offsets[first] - (offsets[first] % 8);
    const most = Math.min(BATCH_TEXTS, offsets.length - 1 - first);
    let count = 0;
    do ends[count] = offsets[first + ++count] - start;
    while (count < most && ends[count - 1] < BATCH_BYTES);
    const length = ends[count - 1];
    this.window = kernel.withRoom(this.window, (length >> 2) + 8);
    this.values = kernel.withRoom(this.values, (length >> 1) + count + 1);
    this.forms = kernel.withRoom(this.forms, FORM * this.values.length);
    this.windowStart = start;
    const { window, forms, values } = this;
    bytesOf(window).set(bytes.subarray(start, start + length));
    this.loops.findForms(
      window.byteOffset,
      offsets[first] - start,
      ends.byteOffset,
      count,
      forms.byteOffset,
      values.byteOffset,
      UNKNOWN,
    );
    return count;
  }

  /** Where a form of the batch starts and ends in the texts' bytes. */
  startOf(form: number): number {
    return this.windowStart + this.forms[form * FORM + START];
  }

  endOf(form: number): number {
    return this.startOf(form) + this.forms[form * FORM + LENGTH];
  }

  /** The value of a form that was unknown when the batch was read. Unless it has been met since, `make` gives it. */
  learn(form: number, make: (start: number, end: number) => number): number {
    const { slots, forms, loops } = this;
    const slot = ((loops.slotOf(forms.byteOffset + 4 * FORM * form) >>> 0) - slots.byteOffset) / 4;
    if (slots[slot + LENGTH] !== 0) return slots[slot + VALUE];
    const value = make(this.startOf(form), this.endOf(form));
    for (let word = 0; word <= LENGTH; word++) slots[slot + word] = forms[form * FORM + word];
    slots[slot + VALUE] = value;
    if (++this.size * 2 * FORM > slots.length) {
      this.slots = this.kernel.ints(2 * slots.length);
      loops.useFormSlots(this.slots.byteOffset, this.slots.byteLength, slots.byteLength);
    }
    return value;
  }
}
