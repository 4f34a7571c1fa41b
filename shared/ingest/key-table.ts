import type { Constant, Kernel } from '../bytes/kernel.ts';
import { accumulate } from '../bytes/order.ts';
import type { StringTable } from '../bytes/string-table.ts';

/** See kernels/keys/table.ts and order.ts. */
interface Loops {
  readonly BATCH_WORDS: Constant;
  readonly batch: Constant;
  readonly totals: Constant;
  useArena(entries: number): void;
  useSlots(slots: number, count: number): void;
  addKeys(first: number, end: number, stride: number, numbers: number, tags: number): number;
  countByTag(tags: number, count: number, counts: number): void;
  groupByTag(
    numbers: number,
    tags: number,
    count: number,
    table: number,
    next: number,
    values: number,
    rests: number,
  ): void;
  writeKeys(...addressesAndCounts: number[]): void;
  sortKeys(arena: number, count: number, room: number): void;
}

export interface TagGroup {
  readonly values: Int32Array;
  readonly rests: Int32Array;
}

const TOTAL = { size: 0, arenaEnd: 1, inBatch: 2 } as const;
/** An entry has two words besides its key, which can be this long. */
const MOST_ENTRY_WORDS = 2 + 0xff;

/** Numbers distinct keys in order of arrival. A Map would need a string for each of half a billion ids. */
export class KeyTable {
  private readonly kernel: Kernel;
  private readonly loops: Loops;
  private readonly batch: Int32Array;
  private readonly totals: Int32Array;
  /** For each key: its number, its length, then its words. */
  private arena: Int32Array = new Int32Array(0);
  private slots: Int32Array = new Int32Array(0);
  /** The number and tag of every key that was added, in turn. */
  private readonly numbers: Int32Array;
  private readonly tags: Int32Array;
  private added = 0;

  /** It takes streams of this many words in all. It ends any table that the kernel had before. */
  constructor(kernel: Kernel, words: number) {
    this.kernel = kernel;
    this.loops = kernel.loops<Loops>();
    this.batch = new Int32Array(kernel.ownBytes, this.loops.batch.value, this.loops.BATCH_WORDS.value);
    this.totals = new Int32Array(kernel.ownBytes, this.loops.totals.value, 3).fill(0);
    this.totals[TOTAL.arenaEnd] = 1;
    this.numbers = this.kernel.ints(Math.ceil(words / 2));
    this.tags = this.kernel.ints(this.numbers.length);
  }

  get size(): number {
    return this.totals[TOTAL.size];
  }

  /**
   * The number of each key in a stream from `KeyWords.appendTo`; or, given a `stride`, of the first two words of each
   * record of that many.
   */
  add(stream: Int32Array, stride = 0): Int32Array {
    const first = this.added;
    for (let at = 0; at < stream.length; this.added += this.totals[TOTAL.inBatch]) {
      // V8 copies into shared memory a byte at a time, unless both sides are on eight-byte boundaries.
      const from = at & ~1;
      const words = stream.subarray(from, from + this.batch.length);
      this.makeRoom();
      this.batch.set(words);
      const [numbers, tags] = [this.numbers.byteOffset + 4 * this.added, this.tags.byteOffset + 4 * this.added];
      at = from + this.loops.addKeys(at - from, words.length, stride, numbers, tags);
    }
    return this.numbers.subarray(first, this.added);
  }

  /**
   * Sorts the first `count` keys that were added into groups, by the low byte of their tags, keeping their order. A
   * group lists each key's value and, on request, the rest of its tag. `valueOfKey` is in the kernel's memory.
   */
  groupByTag(count: number, groups: number, valueOfKey: Int32Array, withRests: boolean): TagGroup[] {
    const { kernel, loops, numbers, tags } = this;
    const [next, values, rests] = [groups + 1, count, withRests ? count : 0].map((length) => kernel.ints(length));
    loops.countByTag(tags.byteOffset, count, next.byteOffset + 4);
    accumulate(next);
    const starts = next.slice();
    loops.groupByTag(
      numbers.byteOffset,
      tags.byteOffset,
      count,
      valueOfKey.byteOffset,
      next.byteOffset,
      values.byteOffset,
      withRests ? rests.byteOffset : 0,
    );
    return Array.from({ length: groups }, (_, group) => ({
      values: values.subarray(starts[group], next[group]),
      rests: rests.subarray(starts[group], next[group]),
    }));
  }

  /** Enough for a batch in which every key is new. */
  private makeRoom(): void {
    const arena = this.kernel.withRoom(
      this.arena,
      this.totals[TOTAL.arenaEnd] + 2 * this.batch.length + MOST_ENTRY_WORDS,
      this.arena.length,
    );
    if (arena !== this.arena) {
      this.arena = arena;
      this.loops.useArena(arena.byteOffset);
    }
    if (3 * (this.size + this.batch.length / 2) <= this.slots.length) return;
    this.slots = this.kernel.withRoom(this.slots, 2 * (this.slots.length || 4 * this.batch.length));
    this.loops.useSlots(this.slots.byteOffset, this.slots.length);
  }

  /** The keys' numbers, in the order of the keys' bytes. */
  sortedNumbers(): Int32Array {
    const room = this.kernel.ints(4 * this.size);
    this.loops.sortKeys(this.arena.byteOffset, this.size, room.byteOffset);
    return room.subarray(0, this.size);
  }

  /** The keys with these numbers, as bytes again. */
  toStrings(numbers: Int32Array): StringTable {
    const { kernel, size } = this;
    const [starts, own, ends] = [kernel.ints(size), kernel.copyOf(numbers), kernel.ints(numbers.length + 1)];
    const bytes = kernel.room(4 * (this.totals[TOTAL.arenaEnd] - 2 * size));
    const [arena, count] = [this.arena.byteOffset, numbers.length];
    this.loops.writeKeys(arena, size, starts.byteOffset, own.byteOffset, count, ends.byteOffset, bytes.byteOffset);
    const offsets = new Uint32Array(ends.buffer, ends.byteOffset, ends.length);
    return { bytes: bytes.subarray(0, offsets[count]), offsets };
  }
}
