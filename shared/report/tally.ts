/** Counts by key, each key once. */
export interface Counted {
  readonly keys: Int32Array;
  readonly counts: Int32Array;
}

/** Counts by a key from 0 to 2^31 - 1, in an open-addressed table: several times quicker than a `Map`. */
export class Counter {
  /** Pairs of a key and its count, side by side so that one read from memory gets both. At most half are taken. */
  private pairs = new Int32Array(2 * 64);
  private shift = 32 - 6;
  private size = 0;

  /** The count must be positive, since a count of 0 marks a free pair. */
  add(key: number, count: number): void {
    const { pairs } = this;
    let at = (Math.imul(key, 0x9e3779b1) >>> this.shift) << 1;
    while (pairs[at] !== key && pairs[at + 1] !== 0) at = (at + 2) & (pairs.length - 1);
    const isNew = pairs[at + 1] === 0;
    pairs[at] = key;
    pairs[at + 1] += count;
    if (isNew && ++this.size * 4 > pairs.length) this.grow();
  }

  private grow(): void {
    const { pairs } = this;
    [this.pairs, this.shift, this.size] = [new Int32Array(pairs.length * 2), this.shift - 1, 0];
    for (let at = 0; at < pairs.length; at += 2) if (pairs[at + 1] !== 0) this.add(pairs[at], pairs[at + 1]);
  }

  /** In no useful order. */
  view(): Counted {
    const { pairs, size } = this;
    const [keys, counts] = [new Int32Array(size), new Int32Array(size)];
    for (let at = 0, entry = 0; at < pairs.length; at += 2) {
      if (pairs[at + 1] === 0) continue;
      keys[entry] = pairs[at];
      counts[entry++] = pairs[at + 1];
    }
    return { keys, counts };
  }
}
