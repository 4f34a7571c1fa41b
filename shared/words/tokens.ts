import { IntList } from '../bytes/growing.ts';
import { hashBytes } from '../bytes/hash.ts';
import { type StringTable, toStringTable } from '../bytes/string-table.ts';
import { koreanNouns } from './korean.ts';
import { tokenise } from './tokenise.ts';

/**
 * Texts as word numbers. The table's strings are the vocabulary, in JavaScript's string order, so ascending numbers
 * mean the same order of words in every shard.
 */
export interface TokenisedTexts extends StringTable {
  /** Text `i` is `tokens[firstToken[i] .. firstToken[i + 1])`, as written, repeats included. */
  readonly firstToken: Uint32Array;
  readonly tokens: Int32Array;
  /** `hashText` of each word: the same in every shard. */
  readonly hashes: Int32Array;
}

/** One shard's `Posts`, tokenised. */
export interface Tokens extends TokenisedTexts {
  /** Row `i` wrote the posts from `firstPost[i]` up to `firstPost[i + 1]`. */
  readonly firstPost: Uint32Array;
}

const SPACE = 0x20;
/** A slot of the form cache holds two hashes of the form, its length, and its one word, or the complement of where its words are kept. */
const SLOT = 4;
const NO_WORDS = ~0;

/**
 * Tokenises many texts. Nearly every whitespace-separated form has been met before, so each distinct one goes through
 * `tokenise` once, and its repeats are found by 64 bits of hash without making a string.
 */
export function tokeniseTexts(texts: StringTable, nounsOf = rememberNouns()): TokenisedTexts {
  const { offsets } = texts;
  const bytes = Buffer.from(texts.bytes.buffer, texts.bytes.byteOffset, texts.bytes.length);
  const numbers = new Map<string, number>();
  /** For each form, how many words it has, then their numbers. */
  const formWords = new IntList();
  let slots: Int32Array = new Int32Array(1024 * SLOT);
  let forms = 0;

  const numberOf = (word: string): number => {
    if (!numbers.has(word)) numbers.set(word, numbers.size);
    return numbers.get(word) as number;
  };

  const learnForm = (start: number, end: number): number => {
    const words = tokenise(bytes.toString('utf8', start, end), nounsOf);
    if (words.length === 1) return numberOf(words[0]);
    formWords.push(words.length);
    for (const word of words) formWords.push(numberOf(word));
    return ~(formWords.length - 1 - words.length);
  };

  const findForm = (start: number, end: number, first: number, second: number): number => {
    const mask = slots.length - SLOT;
    let slot = Math.imul(first, SLOT) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + SLOT) & mask) {
      if (slots[slot] === first && slots[slot + 1] === end - start && slots[slot + 2] === second)
        return slots[slot + 3];
    }
    if (isBareLinkOrMention(bytes, start, end)) return NO_WORDS;
    const kept = learnForm(start, end);
    slots[slot] = first;
    slots[slot + 1] = end - start;
    slots[slot + 2] = second;
    slots[slot + 3] = kept;
    if (++forms * 2 * SLOT > slots.length) slots = widen(slots);
    return kept;
  };

  const firstToken = new Uint32Array(offsets.length);
  const tokens = new IntList();
  formWords.push(0);
  for (let text = 1; text < offsets.length; text++) {
    const textEnd = offsets[text];
    for (let start = offsets[text - 1], end = start; start < textEnd; start = ++end) {
      let first = 0;
      let second = 0;
      for (; end < textEnd && bytes[end] > SPACE; end++) {
        first = Math.imul(first ^ bytes[end], 0x9e3779b1);
        second = Math.imul(((second << 13) | (second >>> 19)) + bytes[end], 0x85ebca6b);
      }
      if (end === start) continue;
      const kept = findForm(start, end, first ^ (first >>> 15), second);
      if (kept >= 0) tokens.push(kept);
      else for (let word = 1; word <= formWords.values[~kept]; word++) tokens.push(formWords.values[~kept + word]);
    }
    firstToken[text] = tokens.length;
  }
  return { ...sortVocabulary(numbers, tokens.view()), firstToken };
}

function widen(slots: Int32Array): Int32Array {
  const wider = new Int32Array(slots.length * 2);
  const mask = wider.length - SLOT;
  for (let old = 0; old < slots.length; old += SLOT) {
    if (slots[old + 1] === 0) continue;
    let slot = Math.imul(slots[old], SLOT) & mask;
    while (wider[slot + 1] !== 0) slot = (slot + SLOT) & mask;
    for (let field = 0; field < SLOT; field++) wider[slot + field] = slots[old + field];
  }
  return wider;
}

const asciiSet = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
const HANDLE_BYTES = asciiSet(/\w/);
const LINK_BYTES = asciiSet(/[!-%'-~]/);
const LINK_START = Buffer.from('https://');
const AT_SIGN = 0x40;

/** Links and mentions seldom repeat and hold no word, so the plain ones are kept out of the cache. */
function isBareLinkOrMention(bytes: Uint8Array, start: number, end: number): boolean {
  let at = start;
  if (bytes[at] === AT_SIGN) for (at++; at < end && HANDLE_BYTES[bytes[at]]; ) at++;
  else {
    for (const byte of LINK_START) if (at === end || bytes[at++] !== byte) return false;
    while (at < end && LINK_BYTES[bytes[at]]) at++;
  }
  return at === end;
}

function sortVocabulary(numbers: ReadonlyMap<string, number>, tokens: Int32Array): Omit<TokenisedTexts, 'firstToken'> {
  const words = [...numbers.keys()].sort();
  const { bytes, offsets } = toStringTable(words);
  const renumbered = new Int32Array(words.length);
  const hashes = new Int32Array(words.length);
  words.forEach((word, position) => {
    renumbered[numbers.get(word) as number] = position;
    hashes[position] = hashBytes(bytes, offsets[position], offsets[position + 1]);
  });
  for (let at = 0; at < tokens.length; at++) tokens[at] = renumbered[tokens[at]];
  return { bytes, offsets, hashes, tokens };
}

const MAX_REMEMBERED_RUNS = 500_000;

/** `koreanNouns` with a bounded memory, which can be kept from one shard to the next. */
export function rememberNouns(): (hangul: string) => readonly string[] {
  const known = new Map<string, readonly string[]>();
  return (hangul) => {
    let nouns = known.get(hangul);
    if (nouns === undefined) {
      if (known.size === MAX_REMEMBERED_RUNS) known.clear();
      nouns = koreanNouns(hangul);
      known.set(hangul, nouns);
    }
    return nouns;
  };
}
