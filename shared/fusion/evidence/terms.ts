import { hashBytes, mixHashes } from '../../bytes/hash.ts';
import { distinctIn } from '../../bytes/order.ts';
import { lowerBound } from '../../bytes/search.ts';
import { stringReader } from '../../bytes/string-table.ts';
import { nameKey } from '../../places/name-key.ts';
import type { Tokens } from '../../words/tokens.ts';
import { DistinctTerms } from './distinct-terms.ts';
import { KeyIndex } from './key-index.ts';

// A term is anything in a user's text that may say where they live. It is known by a 52-bit key, the same in every
// shard, whose top two bits give its kind.

export const TERM = { word: 0, account: 1, pair: 2, piece: 3 } as const;
const KIND_UNIT = 2 ** 50;

export const kindOf = (key: number): number => Math.floor(key / KIND_UNIT);
const keyOf = (kind: number, first: number, second: number): number =>
  kind * KIND_UNIT + (second >>> 14) * 2 ** 32 + (first >>> 0);

/** Pieces of words carry dialect, and pairs of words names. They help short texts; long ones have words enough. */
const SHORT_TEXT_TOKENS = 40;
const PIECE_LENGTHS = [3, 4];
export const MOST_TOKENS = 6000;
const MOST_ACCOUNTS = 500;
export const MOST_TEXT_TERMS = MOST_TOKENS + MOST_ACCOUNTS;

/** The accounts that rows mention: `rows` ascends, and `accounts` has a 52-bit hash for each. */
export interface Mentions {
  readonly rows: Int32Array;
  readonly accounts: Float64Array;
}

export const NO_MENTIONS: Mentions = { rows: new Int32Array(0), accounts: new Float64Array(0) };

function visitPieces(word: string, visit: (key: number) => void): void {
  const padded = ` ${word} `;
  for (const length of PIECE_LENGTHS) {
    for (let start = 0; start + length <= padded.length && length < padded.length; start++) {
      let hash = length;
      for (let at = start; at < start + length; at++) hash = mixHashes(hash, padded.charCodeAt(at));
      visit(keyOf(TERM.piece, hash, mixHashes(hash, padded.charCodeAt(start))));
    }
  }
}

/** The second hash leaves out the first byte, so that it fails independently. */
export function wordKey({ bytes, offsets, hashes }: Tokens, word: number): number {
  return keyOf(
    TERM.word,
    hashes[word],
    mixHashes(hashBytes(bytes, offsets[word] + 1, offsets[word + 1]), bytes[offsets[word]]),
  );
}

export function tokensOf({ firstPost, firstToken, tokens }: Tokens, row: number): Int32Array {
  const first = firstToken[firstPost[row]];
  return tokens.subarray(first, Math.min(firstToken[firstPost[row + 1]], first + MOST_TOKENS));
}

const NO_TOKENS: Int32Array = new Int32Array(0);

/** Leaves out every word that is part of one of some place names. */
function withoutNames(tokens: Int32Array, wordAt: (word: number) => string, names: readonly string[]): Int32Array {
  return tokens.filter((word) => {
    const key = nameKey(wordAt(word));
    return !names.some(
      (name) =>
        name === key || (key.length > 2 && (name.startsWith(key) || name.endsWith(key) || key.startsWith(name))),
    );
  });
}

/** Gives a row's terms, each once, as positions in a vocabulary: words and accounts first. The array is reused by the next call. */
export type TermReader = (row: number) => Int32Array;

/** The terms that a model knows. */
export interface Vocabulary {
  /** A key's position among them, or -1. */
  find(key: number): number;
  readonly hasPieces: boolean;
  /** Whether a known word stands for its pieces and pairs too, as it does in an explanation. */
  readonly keepsWordsWhole?: boolean;
}

const vocabularies = new WeakMap<Float64Array, Vocabulary>();

/** That of a model, whose keys ascend. */
export function vocabularyOf(keys: Float64Array): Vocabulary {
  if (!vocabularies.has(keys)) {
    const numbers = new KeyIndex(keys);
    vocabularies.set(keys, { find: (key) => numbers.find(key), hasPieces: kindOf(keys[keys.length - 1]) >= TERM.pair });
  }
  return vocabularies.get(keys) as Vocabulary;
}

/** For each word of some texts, its position in a vocabulary, or -1. */
export function termsOfWords(texts: Tokens, { find }: Vocabulary): Int32Array {
  const terms = new Int32Array(texts.hashes.length);
  for (let word = 0; word < terms.length; word++) terms[word] = find(wordKey(texts, word));
  return terms;
}

export function termReader(
  texts: Tokens | undefined,
  mentions: Mentions,
  hiddenNames: ReadonlyMap<number, readonly string[]> | undefined,
  vocabulary: Vocabulary,
): TermReader {
  const { find, hasPieces, keepsWordsWhole = false } = vocabulary;
  const [wordAt, hashes] = texts ? [stringReader(texts), texts.hashes] : [String, NO_TOKENS];
  const termOfWord = texts ? termsOfWords(texts, vocabulary) : NO_TOKENS;
  /** The pieces of the words met so far, each word's ending in -1, and where each word's start; or 0. */
  const [pieces, firstPieces] = [[-1], new Int32Array(hasPieces ? hashes.length : 0)];
  const terms = new Int32Array(MOST_TEXT_TERMS);
  const distinctTerms = new DistinctTerms();

  const addPiece = (key: number): void => {
    const term = find(key);
    if (term >= 0) pieces.push(term);
  };

  const addPairsAndPieces = (tokens: Int32Array, filled: number): number => {
    let count = filled;
    for (let at = 0; at < tokens.length; at++) {
      const word = tokens[at];
      if (keepsWordsWhole && termOfWord[word] >= 0) continue;
      if (firstPieces[word] === 0) {
        firstPieces[word] = pieces.length;
        visitPieces(wordAt(word), addPiece);
        pieces.push(-1);
      }
      for (let piece = firstPieces[word]; pieces[piece] >= 0 && count < MOST_TOKENS; piece++)
        terms[count++] = pieces[piece];
      if (at === 0 || keepsWordsWhole) continue;
      const before = hashes[tokens[at - 1]];
      terms[count++] = find(keyOf(TERM.pair, mixHashes(before, hashes[word]), mixHashes(hashes[word], before)));
    }
    return Math.min(count, MOST_TOKENS);
  };

  return (row) => {
    const hidden = hiddenNames?.get(row);
    let tokens = texts ? tokensOf(texts, row) : NO_TOKENS;
    if (hidden) tokens = withoutNames(tokens, wordAt, hidden);
    // In a bare loop the cache misses overlap.
    for (let at = 0; at < tokens.length; at++) terms[at] = termOfWord[tokens[at]];
    let count = tokens.length;
    const first = lowerBound(mentions.rows, row);
    const end = Math.min(mentions.rows.length, first + MOST_ACCOUNTS);
    for (let at = first; at < end && mentions.rows[at] === row; at++) {
      const account = mentions.accounts[at];
      terms[count++] = find(TERM.account * KIND_UNIT + account - KIND_UNIT * kindOf(account));
    }
    if (hasPieces && tokens.length <= SHORT_TEXT_TOKENS) count = addPairsAndPieces(tokens, count);
    return terms.subarray(0, distinctTerms.keep(terms, count));
  };
}

/** Drops the repeats of an ascending array, in place. */
export function distinct(sorted: Float64Array): Float64Array {
  return sorted.subarray(0, distinctIn(sorted, 0, sorted.length));
}
