import { type Constant, Kernel } from '../bytes/kernel.ts';
import { bytesOf } from '../bytes/pack.ts';
import type { PlainRows, PlainRowTaker } from '../input/records.ts';
import { KeyWords } from './key-words.ts';

/** See kernels/keys/partition.ts and plain-ties.ts. */
interface Loops {
  readonly MOST_KEY_WORDS: Constant;
  readonly sizes: Constant;
  readonly key: Constant;
  readonly stop: Constant;
  useBoundaries(table: number, count: number, stride: number): void;
  shardOf(words: number, length: number): number;
  logTie(tie: number, length: number, otherLength: number, mark: number, otherMark: number): number;
  partitionLog(log: number, logEnd: number, out: number): void;
  logPlainRows(
    text: number,
    separator: number,
    headerByte: number,
    headerLength: number,
    log: number,
    logLimit: number,
    mark: number,
    otherMark: number,
  ): void;
}

const STOP = { text: 0, log: 1, rows: 2 } as const;
/** The kernel reads and writes whole vectors, and so a little past what it needs. */
const SPARE_WORDS = 4;
const MOST_TIE_WORDS = 1024;

function copyKey({ words, length }: KeyWords, target: Int32Array, at: number): void {
  for (let word = 0; word < length; word++) target[at + word] = words[word];
}

/** Sorts the ends of ties by the shard of their keys, each tagged with a mark and the shard of its other end. */
export class TiePartitioner {
  private readonly kernel = new Kernel();
  private readonly loops = this.kernel.loops<Loops>();
  private readonly keyAt = this.loops.key.value;
  private readonly key = new Int32Array(this.kernel.ownBytes, this.keyAt, this.loops.MOST_KEY_WORDS.value);
  private readonly stop = new Uint32Array(this.kernel.ownBytes, this.loops.stop.value, 3);
  private readonly sizes: Int32Array;
  private text: Int32Array = new Int32Array(0);
  private log: Int32Array = new Int32Array(0);
  private logged = 0;
  private sent: Int32Array = new Int32Array(0);

  /** `boundaries` are the keys at which shards 1, 2 and on begin. */
  constructor(boundaries: readonly string[], shards: number) {
    const keys = boundaries.map((boundary) => new KeyWords().setText(boundary));
    const stride = Math.max(0, ...keys.map((key) => key.length));
    const table = this.kernel.ints(keys.length * (1 + stride));
    keys.forEach((key, i) => {
      table[i * (1 + stride)] = key.length;
      copyKey(key, table, i * (1 + stride) + 1);
    });
    this.loops.useBoundaries(table.byteOffset, keys.length, stride);
    this.sizes = new Int32Array(this.kernel.ownBytes, this.loops.sizes.value, shards);
  }

  /** Forgets its ties. Reusing one partitioner spares the cost of fresh memory. */
  clear(): void {
    this.logged = 0;
    this.sizes.fill(0);
  }

  shardOf(key: KeyWords): number {
    copyKey(key, this.key, 0);
    return this.loops.shardOf(this.keyAt, key.length);
  }

  add(from: KeyWords, to: KeyWords, mark: number, otherMark: number): void {
    this.makeRoom();
    const { log, logged } = this;
    copyKey(from, log, logged + 1);
    copyKey(to, log, logged + 2 + from.length);
    this.loops.logTie(log.byteOffset + 4 * logged, from.length, to.length, mark, otherMark);
    this.logged += 2 + from.length + to.length;
  }

  /** Takes in a text, whose plain rows can then be added in runs. */
  plainRowTaker({ bytes, separator, header }: PlainRows, mark: number, otherMark: number): PlainRowTaker {
    this.text = this.kernel.withRoom(this.text, (bytes.length >> 2) + 2 * SPARE_WORDS);
    const text = bytesOf(this.text);
    text.set(bytes);
    text[bytes.length] = 0;
    const { stop } = this;
    const taken = { end: 0, rows: 0 };
    return (start) => {
      this.makeRoom();
      const { byteOffset, length } = this.log;
      const [log, limit] = [byteOffset + 4 * this.logged, byteOffset + 4 * (length - MOST_TIE_WORDS)];
      this.loops.logPlainRows(
        text.byteOffset + start,
        separator,
        header[0] ?? 0,
        header.length,
        log,
        limit,
        mark,
        otherMark,
      );
      this.logged += (stop[STOP.log] - log) / 4;
      taken.end = stop[STOP.text] - text.byteOffset;
      taken.rows = stop[STOP.rows];
      return taken;
    };
  }

  /** Each shard's ends, as `KeyWords.appendTo` would list them. They last until the next call. */
  finish(): Int32Array[] {
    const { sizes, log } = this;
    this.sent = this.kernel.withRoom(this.sent, this.logged + SPARE_WORDS * sizes.length);
    let start = 0;
    const ends = Array.from(sizes, (size, shard) => {
      sizes[shard] = start;
      start += size + SPARE_WORDS;
      return this.sent.subarray(sizes[shard], sizes[shard] + size);
    });
    this.loops.partitionLog(log.byteOffset, log.byteOffset + 4 * this.logged, this.sent.byteOffset);
    return ends;
  }

  private makeRoom(): void {
    this.log = this.kernel.withRoom(this.log, this.logged + 2 * MOST_TIE_WORDS, this.logged);
  }
}
