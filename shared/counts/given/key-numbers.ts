import { IntList, withRoom } from '../../bytes/growing.ts';
import { mixHashes } from '../../bytes/hash.ts';

/** Two hashes of a key, and its number. */
const SLOT = 3;

/** A number for each of some keys, which are told apart by 64 bits of hash. A Map of a million strings misses the cache far more. */
export class KeyNumbers {
  /** The keys end to end, which the garbage collector need not visit, and where each ends. */
  private text: Uint16Array = new Uint16Array(256);
  private readonly ends = new IntList();
  private slots = new Int32Array(SLOT * 256).fill(-1);
  private first = 0;
  private second = 0;

  get size(): number {
    return this.ends.length;
  }

  keys(): string[] {
    const [text, ends] = [Buffer.from(this.text.buffer), this.ends.view()];
    return Array.from(ends, (end, at) => text.toString('utf16le', 2 * (ends[at - 1] ?? 0), 2 * end));
  }

  /** -1 for a key that has none. */
  get(key: string): number {
    return this.slots[this.slotOf(key) + 2];
  }

  /** Gives the key's number, which is `fresh` if it had none. */
  claim(key: string, fresh: number): number {
    const slot = this.slotOf(key);
    if (this.slots[slot + 2] >= 0) return this.slots[slot + 2];
    const start = this.size > 0 ? this.ends.values[this.size - 1] : 0;
    this.text = withRoom(this.text, start + key.length);
    for (let at = 0; at < key.length; at++) this.text[start + at] = key.charCodeAt(at);
    this.ends.push(start + key.length);
    this.fill(slot, fresh);
    if (2 * SLOT * this.size > this.slots.length) this.widen();
    return fresh;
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
    this.slots = new Int32Array(2 * old.length).fill(-1);
    for (let at = 0; at < old.length; at += SLOT)
      if (old[at + 2] >= 0) this.fill(this.find(old[at], old[at + 1]), old[at + 2]);
  }
}
