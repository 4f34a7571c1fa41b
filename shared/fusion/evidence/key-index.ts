/** Numbers 52-bit keys from 0, in the order in which they come. */
export class KeyIndex {
  size = 0;
  /** Each key beside one more than its number, so that a search touches one line of the cache. */
  private slots: Float64Array;
  private mask: number;

  constructor(keys: Float64Array = new Float64Array(0)) {
    this.mask = 2 ** Math.ceil(Math.log2(2 * keys.length + 2)) - 1;
    this.slots = new Float64Array(2 * (this.mask + 1));
    for (let at = 0; at < keys.length; at++) this.add(keys[at]);
  }

  /** A key's number, or -1. */
  find(key: number): number {
    return (this.slots[this.slotOf(key) + 1] | 0) - 1;
  }

  findAll(keys: Float64Array): Int32Array {
    const numbers = new Int32Array(keys.length);
    for (let at = 0; at < keys.length; at++) numbers[at] = this.find(keys[at]);
    return numbers;
  }

  /** A key's number, which a new key is given. */
  add(key: number): number {
    const slot = this.slotOf(key);
    if (this.slots[slot + 1] > 0) return (this.slots[slot + 1] | 0) - 1;
    this.slots[slot] = key;
    this.slots[slot + 1] = ++this.size;
    if (2 * this.size > this.mask) this.grow();
    return this.size - 1;
  }

  keys(): Float64Array {
    const { slots } = this;
    const keys = new Float64Array(this.size);
    for (let slot = 0; slot < slots.length; slot += 2) if (slots[slot + 1] > 0) keys[slots[slot + 1] - 1] = slots[slot];
    return keys;
  }

  private slotOf(key: number): number {
    const { slots, mask } = this;
    let slot = Math.imul(key | 0, 0x9e3779b1) >>> Math.clz32(mask);
    while (slots[2 * slot + 1] > 0 && slots[2 * slot] !== key) slot = (slot + 1) & mask;
    return 2 * slot;
  }

  private grow(): void {
    const old = this.slots;
    this.mask = 4 * this.mask + 3;
    this.slots = new Float64Array(2 * (this.mask + 1));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const slot = this.slotOf(old[from]);
      this.slots[slot] = old[from];
      this.slots[slot + 1] = old[from + 1];
    }
  }
}
