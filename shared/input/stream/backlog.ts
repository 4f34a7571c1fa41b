/** A compressed stream broke off. What came before is sound. */
export class CutOff extends Error {}

/** A stream's unread bytes as one buffer, so that a reader can look ahead. It copies each chunk as it comes. */
export class Backlog {
  #room = Buffer.alloc(0);
  bytes: Buffer = this.#room;
  ended = false;
  cutOff: CutOff | undefined;
  readonly #chunks: AsyncIterator<Uint8Array>;

  constructor(stream: AsyncIterable<Uint8Array>) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  /** Reads until `bytes` has this length, or the stream ends. Says whether it has. */
  async fill(length: number): Promise<boolean> {
    try {
      while (this.bytes.length < length && !this.ended) {
        const { done, value } = await this.#chunks.next();
        if (done) this.ended = true;
        else this.#append(value);
      }
    } catch (error) {
      if (!(error instanceof CutOff)) throw error;
      this.cutOff = error;
      this.ended = true;
    }
    return this.bytes.length >= length;
  }

  #append(chunk: Uint8Array): void {
    const length = this.bytes.length + chunk.length;
    if (this.bytes.byteOffset + length > this.#room.length) {
      this.#room = Buffer.allocUnsafeSlow(2 * length);
      this.recycle();
    }
    const start = this.bytes.byteOffset;
    this.#room.set(chunk, start + this.bytes.length);
    this.bytes = this.#room.subarray(start, start + length);
  }

  /** Lets what was taken be overwritten. Fresh memory costs more than reading a file does. */
  recycle(): void {
    this.bytes = this.#room.subarray(0, this.bytes.copy(this.#room));
  }

  take(length: number): Buffer {
    const taken = this.bytes.subarray(0, length);
    this.bytes = this.bytes.subarray(length);
    return taken;
  }

  /** All that is unread, as a stream again. */
  async *rest(): AsyncGenerator<Uint8Array> {
    try {
      while (await this.fill(1)) yield this.take(this.bytes.length);
      if (this.cutOff) throw this.cutOff;
    } finally {
      await this.close();
    }
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
