/** A slot has two hashes, and its text's number plus one. */
const SLOT = 3;
const FIRST_SLOT_BITS = 12;

/** A number for each of some texts, by 64 bits of hash. A Map would need a string for each text that is looked up. */
export class TextNumbers {
  size = 0;
  private shift = 32 - FIRST_SLOT_BITS;
  private slots = new Int32Array(SLOT << FIRST_SLOT_BITS);
  private hash = 0;
  private check = 0;

  /** That of the bytes from `start` up to `end`, or -1. Texts of different kinds are distinct. */
  find(kind: number, bytes: Uint8Array, start: number, end: number): number {
    let hash = kind + 1;
    let check = end - start;
    for (let at = start; at < end; at++) {
      hash = Math.imul((hash << 5) | (hash >>> 27), 0x01000193) ^ bytes[at];
      check = Math.imul(check ^ (check >>> 15) ^ bytes[at], 0x85ebca6b);
    }
    this.hash = hash;
    this.check = check;
    return this.slots[this.slotOf(hash, check) + 2] - 1;
  }

  /** Gives a number to the text that `find` has just missed. */
  add(number: number): number {
    this.put(this.hash, this.check, number + 1);
    if (2 * SLOT * ++this.size > this.slots.length) this.grow(this.slots);
    return number;
  }

  /** The slot that has a text, or the free one where it belongs. */
  private slotOf(hash: number, check: number): number {
    const { slots } = this;
    let slot = SLOT * (Math.imul(hash ^ check, 0x9e3779b1) >>> this.shift);
    while (slots[slot + 2] > 0 && (slots[slot] !== hash || slots[slot + 1] !== check))
      slot = (slot + SLOT) % slots.length;
    return slot;
  }

  private put(hash: number, check: number, value: number): void {
    const slot = this.slotOf(hash, check);
    this.slots[slot] = hash;
    this.slots[slot + 1] = check;
    this.slots[slot + 2] = value;
  }

  private grow(old: Int32Array): void {
    this.slots = new Int32Array(4 * old.length);
    this.shift -= 2;
    for (let at = 0; at < old.length; at += SLOT) if (old[at + 2] > 0) this.put(old[at], old[at + 1], old[at + 2]);
  }
}
