import { withRoom } from '../bytes/growing.ts';

const WORD_BYTES = 4;

/** Texts that are written again and again. Each is encoded when first needed, then copied four bytes at a time. */
export class Snippets {
  readonly #textOf: (id: number) => string;
  /** Where each id's length is in `#words`, with its bytes after it; 0 until it is encoded. */
  #starts: Int32Array = new Int32Array(64);
  #words: Int32Array = new Int32Array(1024);
  #used = 1;

  /** Ids start at -1. */
  constructor(textOf: (id: number) => string) {
    this.#textOf = textOf;
  }

  #encode(id: number): number {
    const bytes = Buffer.from(this.#textOf(id));
    const start = this.#used;
    this.#used += 1 + Math.ceil(bytes.length / WORD_BYTES);
    this.#words = withRoom(this.#words, this.#used);
    this.#words[start] = bytes.length;
    new Uint8Array(this.#words.buffer).set(bytes, (start + 1) * WORD_BYTES);
    this.#starts = withRoom(this.#starts, id + 2);
    this.#starts[id + 1] = start;
    return start;
  }

  /** Gives the position after the text. It may overwrite three bytes more. */
  write(out: DataView, start: number, id: number): number {
    let word = (id + 1 < this.#starts.length && this.#starts[id + 1]) || this.#encode(id);
    const words = this.#words;
    const end = start + words[word];
    for (let at = start; at < end; at += WORD_BYTES) out.setInt32(at, words[++word], true);
    return end;
  }
}
