/** `Sums` as arrays: the keys ascend, and each has its row of values. */
export interface PackedSums {
  readonly keys: Float64Array;
  readonly values: Float64Array;
}

/** A row of sums for each key. Where they are whole numbers, their order does not matter and they can be taken back exactly. */
export class Sums {
  /** A hash table, with one more than each key before its row. A Map would box the large keys, and a run looks up many for each user. */
  values: Float64Array;
  private slots = 256;
  private rows = 0;
  private readonly width: number;

  constructor(width: number) {
    this.width = width;
    this.values = new Float64Array(this.slots * (width + 1));
  }

  /** Where a key's row starts, until the next call, which may replace `values`. */
  rowOf(key: number): number {
    const start = this.find(key);
    if (this.values[start - 1] !== 0) return start;
    this.values[start - 1] = key + 1;
    if (2 * ++this.rows <= this.slots) return start;
    this.widen();
    return this.find(key);
  }

  get(key: number, column: number): number {
    return this.values[this.find(key) + column];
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
    const kept: number[] = [];
    for (let start = 1; start < this.values.length; start += width + 1)
      if (this.values[start] !== 0) kept.push(this.values[start - 1] - 1);
    const keys = new Float64Array(kept).sort();
    const values = new Float64Array(keys.length * width);
    keys.forEach((key, row) => {
      const start = this.rowOf(key);
      for (let column = 0; column < width; column++) values[row * width + column] = this.values[start + column];
    });
    return { keys, values };
  }

  /** Where a key's row starts. For a key that has none, that is a row of zeros. */
  find(key: number): number {
    const { values, width } = this;
    const mask = this.slots - 1;
    let slot = Math.imul((key | 0) + Math.imul(key / 2 ** 32, 0x85ebca6b), 0x9e3779b1) >>> Math.clz32(mask);
    while (values[slot * (width + 1)] !== 0 && values[slot * (width + 1)] !== key + 1) slot = (slot + 1) & mask;
    return slot * (width + 1) + 1;
  }

  private widen(): void {
    const { values: old, width } = this;
    this.slots *= 2;
    this.values = new Float64Array(2 * old.length);
    for (let from = 0; from < old.length; from += width + 1) {
      if (old[from] === 0) continue;
      const to = this.find(old[from] - 1) - 1;
      for (let at = 0; at <= width; at++) this.values[to + at] = old[from + at];
    }
  }
}
