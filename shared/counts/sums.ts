import { withRoom } from '../bytes/growing.ts';

/** `Sums` as arrays: the keys ascend, and each has its row of values. */
export interface PackedSums {
  readonly keys: Float64Array;
  readonly values: Float64Array;
}

/** A row of sums for each key. They are whole numbers, so their order does not matter and they can be taken back exactly. */
export class Sums {
  values: Float64Array = new Float64Array(256);
  /** Where each key's row starts. */
  readonly starts = new Map<number, number>();
  private readonly width: number;

  constructor(width: number) {
    this.width = width;
  }

  /** It may replace `values`. */
  rowOf(key: number): number {
    let start = this.starts.get(key);
    if (start === undefined) {
      start = this.starts.size * this.width;
      this.starts.set(key, start);
      this.values = withRoom(this.values, start + this.width);
    }
    return start;
  }

  get(key: number, column: number): number {
    const start = this.starts.get(key);
    return start === undefined ? 0 : this.values[start + column];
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
    const keys = Float64Array.from(this.starts.keys())
      .filter((key) => this.get(key, 0) !== 0)
      .sort();
    const values = new Float64Array(keys.length * width);
    keys.forEach((key, row) => {
      const start = this.rowOf(key);
      for (let column = 0; column < width; column++) values[row * width + column] = this.values[start + column];
    });
    return { keys, values };
  }
}
