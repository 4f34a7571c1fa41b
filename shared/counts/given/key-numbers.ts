import { mixHashes } from '../../bytes/hash.ts';
import { detached } from '../../bytes/remembering.ts';

/** Two hashes of a key, and its number. */
const SLOT = 3;

/** A number for each of some keys, which are told apart by 64 bits of hash. A Map of a million strings misses the cache far more. */
export class KeyNumbers {
  private readonly all: string[] = [];
  private slots = new Int32Array(SLOT * 256).fill(-1);
  private first = 0;
  private second = 0;

  get size(): number {
    return this.all.length;
  }

  keys(): ArrayIterator<string> {
    return this.all.values();
  }

  /** -1 for a key that has none. */
  get(key: string): number {
    return this.slots[this.slotOf(key) + 2];
  }

  set(key: string, number: number): void {
    const slot = this.slotOf(key);
    // An id may be a slice of a far longer text, which a copy lets go.
    if (this.slots[slot + 2] < 0) this.all.push(detached(key));
    this.fill(slot, number);
    if (2 * SLOT * this.size > this.slots.length) this.widen();
  }

  private slotOf(key: string): number {
    let first = 0x811c9dc5 | 0;
    let second = key.length;
    for (let at = 0; at < key.length; at++) {
      first = Math.imul(first ^ key.charCodeAt(at), 0x01000193);
      second = Math.imul(second + key.charCodeAt(at), 0x9e3779b1) ^ (second >>> 15);
    }
    return this.find(first, second);
  }

  private find(first: number, second: number): number {
    const { slots } = this;
    let slot = SLOT * (mixHashes(first, second) & (slots.length / SLOT - 1));
    while (slots[slot + 2] >= 0 && (slots[slot] !== first || slots[slot + 1] !== second))
      slot = slot + SLOT === slots.length ? 0 : slot + SLOT;
    this.first = first;
    this.second = second;
    return slot;
  }

  private fill(slot: number, number: number): void {
    this.slots[slot] = this.first;
    this.slots[slot + 1] = this.second;
    this.slots[slot + 2] = number;
  }

  private widen(): void {
    const old = this.slots;
    this.slots = new Int32Array(4 * old.length).fill(-1);
    for (let at = 0; at < old.length; at += SLOT)
      if (old[at + 2] >= 0) this.fill(this.find(old[at], old[at + 1]), old[at + 2]);
  }
}
