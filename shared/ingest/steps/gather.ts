import type { Constant, Kernel } from '../../bytes/kernel.ts';
import { accumulate } from '../../bytes/order.ts';
import type { StringTable } from '../../bytes/string-table.ts';
import { sumOf } from '../../stats/sums.ts';
import { KeyTable } from '../key-table.ts';
import { type Bucket, RECORD, RECORD_SHAPES } from './bucket.ts';

/** See kernels/keys/records.ts, own-posts.ts and versions.ts. All take addresses and counts. */
type Loops = Record<
  'listRecords' | 'countEntries' | 'copyTexts' | 'enterPosts' | 'sortPosts' | 'enterVersions' | 'settleVersions',
  (...values: number[]) => number
> & { readonly replacedRows: Constant };

const LISTED = { key: 0, numbers: 1, text: 2, earlier: 3, words: 4 } as const;
export const ENTRY = { text: 0, textBytes: 1, words: 8 } as const;

/** Some records' entries, by row. */
export interface Entries {
  readonly words: Uint32Array;
  /** Where each row's end, until the kernel has made them; then where they start. */
  readonly starts: Int32Array;
}

/** A shard's records, with each key replaced by its number in order of arrival. A record is a position in `words`. */
export class Gathered {
  readonly kernel: Kernel;
  readonly loops: Loops;
  readonly keys: KeyTable;
  /** How many ends of ties there are. They are the first keys that were added. */
  readonly endCount: number;
  /** Keys with a number below this are the ends of ties. */
  readonly keysWithTies: number;
  /** A bit for each type of record that a key has. */
  readonly typesOfKey: Int32Array;
  /** By type, the address of the last record, or 0. */
  readonly latest: Int32Array;
  /** The kernel's memory, as far as it holds records. */
  readonly bytes: Buffer;
  readonly numbers: Float64Array;
  private readonly words: Uint32Array;

  /** The parts are in the kernel's memory. */
  constructor(parts: readonly Bucket[], kernel: Kernel) {
    const keys = new KeyTable(
      kernel,
      sumOf(parts, ({ ends, keys }) => ends.length + keys.length),
    );
    [this.kernel, this.loops, this.keys] = [kernel, kernel.loops<Loops>(), keys];
    this.endCount = sumOf(parts, ({ ends }) => keys.add(ends).length);
    this.keysWithTies = keys.size;
    const keysByPart = parts.map((part) => keys.add(part.keys));
    const shapes = kernel.copyOf(
      RECORD_SHAPES.flatMap(({ size, textBytes, listLength }) => [size, textBytes, listLength]),
    );
    this.latest = kernel.ints(RECORD_SHAPES.length);
    this.typesOfKey = kernel.ints(keys.size);
    parts.forEach(({ types, numbers, texts }, part) => {
      const list = kernel.room(4 * LISTED.words * types.length);
      const arrays = [keysByPart[part], numbers, texts, shapes, list, this.latest, this.typesOfKey];
      this.loops.listRecords(types.byteOffset, types.length, ...arrays.map((array) => array.byteOffset));
    });
    const { buffer } = kernel.room(0);
    [this.bytes, this.numbers, this.words] = [Buffer.from(buffer), new Float64Array(buffer), new Uint32Array(buffer)];
  }

  /** Visits the records of one type, the last first. */
  forEach(type: number, visit: (record: number, key: number) => void): void {
    const { words } = this;
    for (let record = this.latest[type] >>> 2; record > 0; record = words[record + LISTED.earlier] >>> 2)
      visit(record, this.keyOf(record));
  }

  keyOf(record: number): number {
    return this.words[record + LISTED.key] | 0;
  }

  /** Where a record's fields begin among `numbers`. */
  fieldsOf(record: number): number {
    return this.words[record + LISTED.numbers] >>> 3;
  }

  /** One of a record's fields. */
  number(record: number, field: number): number {
    return this.numbers[this.fieldsOf(record) + field];
  }

  /** Room for so many entries for each record of some types. `rowOfKey` is in the kernel's memory. */
  roomForEntries(types: Partial<typeof RECORD>, rowOfKey: Int32Array, rowCount: number): Entries {
    const starts = this.kernel.ints(rowCount + 1);
    for (const [type, each] of Object.entries(types))
      this.loops.countEntries(
        this.latest[RECORD[type as keyof typeof RECORD]],
        rowOfKey.byteOffset,
        each,
        starts.byteOffset,
      );
    accumulate(starts);
    const { buffer, byteOffset, length } = this.kernel.room(4 * ENTRY.words * starts[rowCount]);
    return { words: new Uint32Array(buffer, byteOffset, length / 4), starts };
  }

  /** The texts of some entries. `chosen` is in the kernel's memory. */
  textsOf({ words }: Entries, chosen: Int32Array): StringTable {
    const textBytes = chosen.reduce((sum, entry) => sum + words[ENTRY.words * entry + ENTRY.textBytes], 0);
    const { buffer, byteOffset, length } = this.kernel.ints(chosen.length + 1);
    const [offsets, bytes] = [new Uint32Array(buffer, byteOffset, length), this.kernel.room(textBytes + 16)];
    this.loops.copyTexts(words.byteOffset, chosen.byteOffset, chosen.length, byteOffset, bytes.byteOffset);
    return { offsets, bytes: bytes.subarray(0, textBytes) };
  }
}
