import type { StringTable } from '../bytes/string-table.ts';

/** A rarer word can be a person's name at their home, so it is neither fitted nor shown. */
export const MIN_WORD_USERS = 5;

/** Words, which are the table's strings, with what the fit found for each. */
export interface FittedWords extends StringTable {
  /** The centre. Not yet rounded. */
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  /** A post `d` km from the centre holds the word with probability `c * d ** -alpha`. */
  readonly alpha: Float64Array;
  readonly c: Float64Array;
  /** The log-likelihood gained over α = 0, counted by distinct users. */
  readonly gain: Float64Array;
  /** Distinct seeds who used the word, and their posts that hold it. */
  readonly users: Uint32Array;
  readonly posts: Uint32Array;
}

/** What it took to be a local word. */
export interface LocalRule {
  readonly leastAlpha: number;
  readonly leastGain: number;
}

/** All fitted words: the local ones first, by falling α, then the others likewise. */
export interface WordTable extends FittedWords, LocalRule {
  /** How many of the first words are local. */
  readonly localCount: number;
}

/**
 * Posts made at that distance from a word's centre, and how many hold the word. `meanKm` is (mean of d^−α)^(−1/α) over
 * the posts: the curve there is the share that the fit expects of the whole ring, however wide the ring is.
 */
export type Ring = readonly [fromKm: number, toKm: number, meanKm: number, posts: number, withWord: number];

/** Users who are all within so many degrees of a position, in latitude and in longitude. */
export type UserGroup = readonly [lat: number, lon: number, users: number, degrees: number];

/** What was observed of a word, rounded for publication. It tells of no group under `MIN_WORD_USERS`. */
export interface WordProfile {
  /** Where its users wrote it, the largest group first. A user is in one group at most. */
  readonly groups: readonly UserGroup[];
  /** Outward from the centre. Only a local word has any. */
  readonly rings: readonly Ring[];
}
