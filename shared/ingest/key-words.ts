import type { IntList } from '../bytes/growing.ts';
import { withRoom } from '../bytes/growing.ts';

// Account keys are handled four bytes at a time: big-endian words, the last padded with zeros. No key ends in a zero
// byte, so two keys are equal when their words are, and unsigned words order as the bytes do.

let keysMade = 0;

/** A key being assembled; reused from one id to the next. */
export class KeyWords {
  words: Int32Array = new Int32Array(16);
  length = 0;
  /** Differs each time that any key is set. */
  serial = 0;

  setBytes(bytes: Uint8Array, start: number, end: number): this {
    const length = (end - start + 3) >> 2;
    if (length > this.words.length) this.words = withRoom(this.words, length);
    const { words } = this;
    for (let word = 0, at = start; word < length; word++, at += 4) {
      words[word] = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
    }
    // The last word was read whole, whatever follows the key.
    words[length - 1] &= -1 << (8 * (start - end));
    this.length = length;
    this.serial = ++keysMade;
    return this;
  }

  setText(key: string): this {
    const length = (key.length + 3) >> 2;
    if (length > this.words.length) this.words = withRoom(this.words, length);
    let units = 0;
    for (let at = 0, word = 0; at < 4 * length; at++) {
      const unit = at < key.length ? key.charCodeAt(at) : 0;
      units |= unit;
      word = (word << 8) | unit;
      this.words[at >> 2] = word;
    }
    this.length = length;
    this.serial = ++keysMade;
    // Most keys are ASCII, whose code units are its bytes.
    if (units < 128) return this;
    const bytes = Buffer.from(key);
    return this.setBytes(bytes, 0, bytes.length);
  }

  /** Appends a header and the key's words. The header's low byte is the key's length, and only an end of a tie uses the rest. */
  appendTo(list: IntList): void {
    const { words, length } = this;
    const at = list.length + 1;
    if (at + length > list.values.length) list.values = withRoom(list.values, at + length);
    const { values } = list;
    values[at - 1] = length;
    for (let word = 0; word < length; word++) values[at + word] = words[word];
    list.length = at + length;
  }
}
