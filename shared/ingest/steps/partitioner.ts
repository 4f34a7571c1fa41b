import { IntList, withRoom } from '../../bytes/growing.ts';
import type { PlainRows, PlainRowTaker } from '../../input/records.ts';
import type { KeyWords } from '../key-words.ts';
import type { TiePartitioner } from '../tie-partitioner.ts';
import type { Broadcast } from './broadcast.ts';
import { type Bucket, END, markOf, NAME_FIELD, NEW_KEY, PLAIN_MARK, RECORD_SHAPES } from './bucket.ts';

/** The records for one shard. */
export class RecordWriter {
  readonly keys = new IntList();
  readonly types = new IntList();
  private keySerial = 0;
  numbers: Float64Array = new Float64Array(16);
  numbersEnd = 0;
  texts: Buffer = Buffer.alloc(0);
  textsEnd = 0;

  /** Where the numbers of the latest record begin. */
  start = 0;

  /** Keeps the room if it was well used. A file in order of user fills one shard after another, and each would keep a whole piece's. */
  clear(): void {
    if (4 * this.textsEnd < this.texts.length) this.texts = Buffer.alloc(0);
    if (4 * this.numbersEnd < this.numbers.length) this.numbers = new Float64Array(16);
    for (const list of [this.keys, this.types])
      if (4 * list.length < list.values.length) list.values = new Int32Array(64);
    this.keys.length = this.types.length = this.keySerial = this.numbersEnd = this.textsEnd = 0;
  }

  begin(key: KeyWords, type: number): this {
    const isNew = key.serial !== this.keySerial;
    if (isNew) key.appendTo(this.keys);
    this.keySerial = key.serial;
    this.types.push(isNew ? type | NEW_KEY : type);
    this.start = this.numbersEnd;
    this.reserve(RECORD_SHAPES[type].size);
    return this;
  }

  set(field: number, value: number): this {
    this.numbers[this.start + field] = value;
    return this;
  }

  name(name: number, rank: number): this {
    return this.set(NAME_FIELD.name, name).set(NAME_FIELD.rank, rank);
  }

  /** Adds to the record's text, and sets the field to the length in bytes, or to -1. */
  text(field: number, text: string | undefined): this {
    if (text === undefined) return this.set(field, -1);
    const mostBytes = this.textsEnd + 3 * text.length;
    if (mostBytes > this.texts.length) {
      const larger = Buffer.allocUnsafeSlow(2 * mostBytes);
      this.texts.copy(larger, 0, 0, this.textsEnd);
      this.texts = larger;
    }
    const length = text === '' ? 0 : this.texts.write(text, this.textsEnd);
    this.textsEnd += length;
    return this.set(field, length);
  }

  /** Adds the record's list, and sets the field to its length. */
  list(field: number, values: readonly number[]): this {
    const first = this.numbersEnd;
    this.reserve(values.length);
    for (let at = 0; at < values.length; at++) this.numbers[first + at] = values[at];
    return this.set(field, values.length);
  }

  private reserve(count: number): void {
    this.numbersEnd += count;
    if (this.numbersEnd > this.numbers.length) this.numbers = withRoom(this.numbers, this.numbersEnd);
  }
}

const OTHER_END = [END.edge, END.followedBy, END.follows, END.personOf, END.aliasOf];

/** Sorts ties and records into a bucket for each shard. */
export class Partitioner {
  hasReferences = false;
  hasWideHandles = false;
  readonly broadcast: Record<keyof Broadcast, number[]> = {
    deletedPosts: [],
    closedPosts: [],
    entries: [],
    handles: [],
  };
  private hasMarks = false;
  private readonly ties: TiePartitioner;
  readonly writers: readonly RecordWriter[];

  /** It clears the writers and the ties' partitioner, whose memory a process reuses from part to part. */
  constructor(ties: TiePartitioner, writers: readonly RecordWriter[]) {
    for (const reused of [ties, ...writers]) reused.clear();
    this.ties = ties;
    this.writers = writers;
  }

  tie(from: KeyWords, to: KeyWords, kind: number, weight: number): void {
    const mark = markOf(kind, weight);
    if (mark !== PLAIN_MARK) this.hasMarks = true;
    this.ties.add(from, to, mark, markOf(OTHER_END[kind], weight));
  }

  plainRowTaker(rows: PlainRows, kind: number): PlainRowTaker {
    if (kind !== END.edge) this.hasMarks = true;
    return this.ties.plainRowTaker(rows, markOf(kind, 1), markOf(OTHER_END[kind], 1));
  }

  shardOf(key: KeyWords): number {
    return this.ties.shardOf(key);
  }

  /** Begins a record; its fields go to what this returns. */
  record(key: KeyWords, type: number, shard: number = this.shardOf(key)): RecordWriter {
    return this.writers[shard].begin(key, type);
  }

  /** Nothing if there is nothing to tell. */
  finishBroadcast(): Broadcast | undefined {
    const [deletedPosts, closedPosts, entries, handles] = Object.values(this.broadcast).map((list) =>
      Float64Array.from(list),
    );
    return deletedPosts.length + entries.length + handles.length > 0
      ? { deletedPosts, closedPosts, entries, handles }
      : undefined;
  }

  buckets(hasBroadcast: boolean): Bucket[] {
    const ends = this.ties.finish();
    return this.writers.map((writer, shard) => ({
      ends: ends[shard],
      types: new Uint8Array(writer.types.view()),
      keys: writer.keys.view(),
      numbers: writer.numbers.subarray(0, writer.numbersEnd),
      texts: writer.texts.subarray(0, writer.textsEnd),
      hasMarks: this.hasMarks,
      hasReferences: this.hasReferences,
      hasWideHandles: this.hasWideHandles,
      hasBroadcast,
    }));
  }
}
