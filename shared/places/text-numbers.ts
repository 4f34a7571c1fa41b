/** A slot has two hashes, and its text's number plus one. */
const SLOT = 3;

/** Numbers distinct texts as they come, by 64 bits of hash. A Map would need a string for each text that is looked up. */
export class TextNumbers {
  private size = 0;
  private shift = 20;
  private slots = new Int32Array(SLOT << (32 - this.shift));

  /** Of the bytes from `start` up to `end`. Texts of different kinds are distinct. */
  numberOf(kind: number, bytes: Uint8Array, start: number, end: number): number {
    let hash = kind + 1;
    let check = end - start;
    for (let at = start; at < end; at++) {
      hash = Math.imul((hash << 5) | (hash >>> 27), 0x01000193) ^ bytes[at];
      check = Math.imul(check ^ (check >>> 15) ^ bytes[at], 0x85ebca6b);
    }
    const slot = this.slotOf(hash, check);
    return this.slots[slot + 2] > 0 ? this.slots[slot + 2] - 1 : this.add(slot, hash, check);
  }

  /** The slot that has a text, or the free one where it belongs. */
  private slotOf(hash: number, check: number): number {
    const { slots } = this;
    let slot = SLOT * (Math.imul(hash ^ check, 0x9e3779b1) >>> this.shift);
    while (slots[slot + 2] > 0 && (slots[slot] !== hash || slots[slot + 1] !== check))
      slot = (slot + SLOT) % slots.length;
    return slot;
  }

  private add(slot: number, hash: number, check: number): number {
    const { slots } = this;
    slots[slot] = hash;
    slots[slot + 1] = check;
    slots[slot + 2] = ++this.size;
    if (2 * SLOT * this.size > slots.length) this.grow(slots);
    return this.size - 1;
  }

  private grow(old: Int32Array): void {
    this.slots = new Int32Array(4 * old.length);
    this.shift -= 2;
    for (let from = 0; from < old.length; from += SLOT) {
      const to = this.slotOf(old[from], old[from + 1]);
      for (let word = 0; word < SLOT && old[from + 2] > 0; word++) this.slots[to + word] = old[from + word];
    }
  }
}
