import { withRoom } from '../../bytes/growing.ts';
import { mixHashes } from '../../bytes/hash.ts';

/** `Sums` as arrays: the keys ascend, and each has its row of values. */
export interface PackedSums {
  readonly keys: Float64Array;
  readonly values: Float64Array;
}

/** A row of sums for each key. Where they are whole numbers, their order does not matter and they can be taken back exactly. */
export class Sums {
  values: Float64Array = new Float64Array(256);
  /** By row. */
  private keys: Float64Array = new Float64Array(64);
  private rows = 0;
  /** A hash table of rows, counted from 1. A Map would box the large keys, and a run looks up several for each user. */
  private slots = new Int32Array(256);
  private readonly width: number;

  constructor(width: number) {
    this.width = width;
  }

  /** It may replace `values`. */
  rowOf(key: number): number {
    const slot = this.slotOf(key);
    if (this.slots[slot] > 0) return (this.slots[slot] - 1) * this.width;
    const row = this.rows++;
    this.keys = withRoom(this.keys, this.rows);
    this.values = withRoom(this.values, this.rows * this.width);
    this.keys[row] = key;
    this.slots[slot] = this.rows;
    if (2 * this.rows > this.slots.length) this.widen();
    return row * this.width;
  }

  get(key: number, column: number): number {
    const row = this.slots[this.slotOf(key)] - 1;
    return row < 0 ? 0 : this.values[row * this.width + column];
  }

  merge({ keys, values }: PackedSums, rename = (key: number): number => key): void {
    const { width } = this;
    for (let row = 0; row < keys.length; row++) {
      const start = this.rowOf(rename(keys[row]));
      for (let column = 0; column < width; column++) this.values[start + column] += values[row * width + column];
    }
  }

  /** Rows whose first sum has come back to 0 leave no trace. */
  pack(): PackedSums {
    const { width } = this;
    const keys = this.keys
      .subarray(0, this.rows)
      .filter((_, row) => this.values[row * width] !== 0)
      .sort();
    const values = new Float64Array(keys.length * width);
    keys.forEach((key, row) => {
      const start = this.rowOf(key);
      for (let column = 0; column < width; column++) values[row * width + column] = this.values[start + column];
    });
    return { keys, values };
  }

  private slotOf(key: number): number {
    const { slots, keys } = this;
    const mask = slots.length - 1;
    let slot = mixHashes(key | 0, (key / 2 ** 32) | 0) & mask;
    while (slots[slot] > 0 && keys[slots[slot] - 1] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  private widen(): void {
    this.slots = new Int32Array(4 * this.slots.length);
    for (let row = 0; row < this.rows; row++) this.slots[this.slotOf(this.keys[row])] = row + 1;
  }
}
