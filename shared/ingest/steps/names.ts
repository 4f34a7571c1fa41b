import { IntList } from '../../bytes/growing.ts';
import { TIE } from '../../graph/adjacency.ts';
import { exchange } from '../../run/exchange.ts';
import { conditionIn, kindIn } from '../own-post.ts';

/** By position in `REFERENCE_KINDS`. */
const TIE_OF_REFERENCE = [TIE.mentions, TIE.mentions, TIE.repost, TIE.follows];

export const CONDITION_SHIFT = 8;
export const NAME_WORDS = 4;
export const REFERENCE_WORDS = 4;
/** The row of a user who opted out. They keep their names, so that a mention of them is known for one and dropped. */
export const EXCLUDED = -1;
/** The high word of an account that is no user of the run has this bit; that of a user is 0. */
export const OUTSIDE = 1 << 19;

/** Names and the references to them, which meet in `match`. A name is a fingerprint, as two words. */
export interface Names {
  /** Name, name, row, `NAME_RANK`. */
  readonly names: Int32Array;
  /** Name, name, the author's row, a `TIE` bit and above it a `CONDITION`: one for each post that makes the reference. */
  readonly references: Int32Array;
}

export const NAMES = exchange<Names>('input', 'names');

/** Sorts a shard's names and references into buckets by name. */
export class NamePartitioner {
  references = 0;
  private readonly writers: { names: IntList; references: IntList }[];

  constructor(buckets: number) {
    this.writers = Array.from({ length: buckets }, () => ({ names: new IntList(), references: new IntList() }));
  }

  private add(isName: boolean, name: number, row: number, value: number): void {
    const low = name >>> 0;
    const writer = this.writers[(low & 0x7fffffff) % this.writers.length];
    const words = isName ? writer.names : writer.references;
    words.push(low);
    words.push((name - low) / 2 ** 32);
    words.push(row);
    words.push(value);
  }

  addName(name: number, row: number, rank: number): void {
    this.add(true, name, row, rank);
  }

  addReference(name: number, row: number, tie: number): void {
    this.add(false, name, row, tie);
    this.references++;
  }

  /** Takes one post's, as in `POST_FIELD`. */
  addReferences(row: number, list: Float64Array, start: number, end: number): void {
    // One post may both mention and quote an account.
    const seen = end - start > 2 ? new Set<number>() : undefined;
    for (let at = start; at < end; at += 2) {
      const name = list[at + 1];
      const tie = TIE_OF_REFERENCE[kindIn(list[at])] | (conditionIn(list[at]) << CONDITION_SHIFT);
      if (seen?.has(name + tie)) continue;
      seen?.add(name + tie);
      this.addReference(name, row, tie);
    }
  }

  buckets(): Names[] {
    return this.writers.map((writer) => ({ names: writer.names.view(), references: writer.references.view() }));
  }
}
