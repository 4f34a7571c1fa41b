import { IntList } from '../bytes/growing.ts';
import { hashBytes } from '../bytes/hash.ts';
import { translate } from '../bytes/order.ts';
import { type StringTable, toStringTable } from '../bytes/string-table.ts';
import { FormCache, UNKNOWN } from './forms.ts';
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

/** A form's value is its one word, or the complement of where its words are kept. */
const NO_WORDS = ~0;

/**
 * Tokenises many texts. Nearly every whitespace-separated form has been met before, so each distinct one goes through
 * `tokenise` once.
 */
export function tokeniseTexts(texts: StringTable, nounsOf = rememberNouns()): TokenisedTexts {
  const { offsets } = texts;
  const bytes = Buffer.from(texts.bytes.buffer, texts.bytes.byteOffset, texts.bytes.length);
  const numbers = new Map<string, number>();
  /** For each form, how many words it has, then their numbers. */
  const formWords = new IntList();
  const cache = new FormCache(texts);

  const numberOf = (word: string): number => {
    return numbers.get(word) ?? numbers.set(word, numbers.size).size - 1;
  };

  const learnForm = (start: number, end: number): number => {
    const words = tokenise(bytes.toString('utf8', start, end), nounsOf);
    if (words.length === 1) return numberOf(words[0]);
    formWords.push(words.length);
    for (const word of words) formWords.push(numberOf(word));
    return ~(formWords.length - 1 - words.length);
  };

  const firstToken = new Uint32Array(offsets.length);
  const tokens = new IntList();
  const addBatch = (first: number): number => {
    const count = cache.read(first);
    const { ends, values } = cache;
    for (let text = 0, form = 0; text < count; text++) {
      for (; form < ends[text]; form++) {
        let kept = values[form];
        if (kept === UNKNOWN)
          kept = isBareLinkOrMention(bytes, cache.startOf(form), cache.endOf(form))
            ? NO_WORDS
            : cache.learn(form, learnForm);
        if (kept >= 0) tokens.push(kept);
        else for (let word = 1; word <= formWords.values[~kept]; word++) tokens.push(formWords.values[~kept + word]);
      }
      firstToken[first + text + 1] = tokens.length;
    }
    return count;
  };
  formWords.push(0);
  for (let text = 0; text < offsets.length - 1; ) text += addBatch(text);
  return { ...sortVocabulary(numbers, tokens.view()), firstToken };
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
  return { bytes, offsets, hashes, tokens: translate(tokens, renumbered) };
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
