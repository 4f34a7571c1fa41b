import { nameWords } from '../name-key.ts';

/** What stands before a token, and how it is written. */
export const MARK = {
  /** A hyphen, a slash or a colon. */
  dash: 1,
  comma: 2,
  /** A full stop after one or two letters, as in "St. Louis". */
  dot: 4,
  /** Any other sign or symbol, a link or a handle. */
  apart: 8,
  /** The start of the text, of a line or of a sentence. */
  start: 16,
  question: 32,
  hashtag: 64,
  pin: 128,
  capital: 256,
  /** Two letters or more, all capitals. */
  upper: 512,
  /** One character of Chinese, Japanese or Korean. Their words are not set apart, or have particles attached. */
  syllable: 1024,
  /** A syllable straight after another of its script. */
  glued: 2048,
} as const;

/** The marks across which words do not belong together. */
export const BREAK: number = MARK.comma | MARK.apart | MARK.start | MARK.hashtag | MARK.pin;
export const PUNCTUATION: number = BREAK | MARK.dash | MARK.dot;

// The kinds of character. Letters come first and syllables last, so that one comparison finds each.
const LOWER = 1;
const UPPER = 2;
const SILENT = 3;
const SPACE = 4;
const DASH = 5;
const COMMA = 6;
const STOP = 7;
const SIGN = 8;
const HAN = 9;
const [HIRAGANA, KATAKANA, HANGUL] = [10, 11, 12];

const KINDS: readonly (readonly [RegExp, number])[] = [
  [/['’‘ʻʼ`]|[\u0300-\u036f]|[\ufe00-\ufe0f]/, SILENT],
  [/\p{Script=Han}|ヶ/u, HAN],
  [/\p{Script=Hiragana}/u, HIRAGANA],
  [/\p{Script=Katakana}|ー/u, KATAKANA],
  [/\p{Script=Hangul}/u, HANGUL],
  [/\p{Lu}/u, UPPER],
  [/[\p{L}\p{M}\p{N}]/u, LOWER],
  [/[.!?\n|•。！？]/, STOP],
  [/\s/, SPACE],
  [/[-–—/:_]/, DASH],
  [/[,、，]/, COMMA],
];

/** For each UTF-16 unit: its letter without case or accent, above four bits for its kind. Filled as units are met. */
const CHARACTERS = new Int32Array(2 ** 16);

function learn(unit: number): number {
  const character = String.fromCharCode(unit);
  const kind = KINDS.find(([pattern]) => pattern.test(character))?.[1] ?? SIGN;
  CHARACTERS[unit] = ((nameWords(character)[0]?.charCodeAt(0) ?? unit) << 4) | kind;
  return CHARACTERS[unit];
}

const kindOf = (unit: number): number => (CHARACTERS[unit] || learn(unit)) & 15;

/** 📍, 📌, 🏠 and 🏡. */
const PINS = new Set([0x1f4cd, 0x1f4cc, 0x1f3e0, 0x1f3e1]);
const isFlagPart = (point: number): boolean => (point >= 0x1f1e6 && point <= 0x1f1ff) || point === 0x1f3f4;
const [DOT, QUESTION, HASH, AT, COLON, SLASH, BLANK] = Array.from('.?#@:/ ', (sign) => sign.charCodeAt(0));
/** Blanks after the text spare the loops a test for its end. */
const PADDING = 3;

/** One step of FNV-1a, over a token's letters or a phrase's tokens. */
export const extendHash = (hash: number, next: number): number => Math.imul(hash ^ next, 0x01000193);
export const EMPTY_HASH: number = 0x811c9dc5 | 0;

/** A text's words as hashes, found in one pass that makes no strings. Each `read` overwrites the last. */
export class Tokens {
  count = 0;
  hashes: Int32Array = new Int32Array(0);
  /** Token `i` is the text from `starts[i]` up to `ends[i]`. */
  starts: Int32Array = new Int32Array(0);
  ends: Int32Array = new Int32Array(0);
  /** Of `MARK`. One more follows the last token, for what ends the text. */
  marks: Int32Array = new Int32Array(0);
  hasFlag = false;
  /** The text's UTF-16 units, which are far quicker to walk than a string. */
  private units = new Uint16Array(0);
  private bytes = Buffer.alloc(0);

  read(text: string): this {
    const { length } = text;
    if (length + PADDING > this.units.length) this.makeRoom(2 * length + PADDING);
    const { units } = this;
    this.bytes.write(text, 'utf16le');
    for (let at = length; at < length + PADDING; at++) units[at] = BLANK;
    this.count = 0;
    this.hasFlag = false;
    let mark: number = MARK.start;
    for (let at = 0; at < length; at++) {
      const unit = units[at];
      if (unit === BLANK) continue;
      const kind = kindOf(unit);
      if (kind <= UPPER || kind >= HAN) {
        at = kind <= UPPER ? this.readWord(at, mark) : this.readSyllable(at, mark);
        mark = 0;
      } else if (unit === AT || (unit === COLON && units[at + 1] === SLASH)) {
        while (units[at + 1] > BLANK && kindOf(units[at + 1]) < HAN && kindOf(units[at + 1]) !== COMMA) at++;
        mark |= MARK.apart;
      } else if (kind > SPACE) mark |= this.markOf(text, at, kind);
    }
    this.marks[this.count] = mark | MARK.start;
    return this;
  }

  /** The hash of the tokens from `first` up to `end`. */
  phraseHash(first = 0, end: number = this.count): number {
    let hash = EMPTY_HASH;
    for (let at = first; at < end; at++) hash = extendHash(hash, this.hashes[at]);
    return hash;
  }

  private makeRoom(size: number): void {
    [this.hashes, this.starts, this.ends, this.marks] = Array.from({ length: 4 }, () => new Int32Array(size));
    this.units = new Uint16Array(size);
    this.bytes = Buffer.from(this.units.buffer);
  }

  private markOf(text: string, at: number, kind: number): number {
    const { units, count } = this;
    if (kind === DASH) return MARK.dash;
    if (kind === COMMA) return MARK.comma;
    if (kind === STOP) {
      const endsWord = units[at] === DOT && count > 0 && this.ends[count - 1] === at;
      if (endsWord && (at - this.starts[count - 1] <= 2 || units[at - 2] === DOT)) return MARK.dot;
      return MARK.start | (units[at] === QUESTION ? MARK.question : 0);
    }
    if (units[at] === HASH) return MARK.hashtag;
    const point = text.codePointAt(at) ?? 0;
    if (point <= 0xffff) return MARK.apart;
    this.hasFlag ||= isFlagPart(point);
    return PINS.has(point) ? MARK.pin : MARK.apart;
  }

  /** Like `readSyllable`, it returns the token's last unit. */
  private readWord(start: number, mark: number): number {
    const { units } = this;
    let hash = EMPTY_HASH;
    let length = 0;
    let capitals = 0;
    let at = start;
    for (; ; at++) {
      const character = CHARACTERS[units[at]] || learn(units[at]);
      const kind = character & 15;
      if (kind <= UPPER) {
        hash = extendHash(hash, character >> 4);
        length++;
        capitals += kind - LOWER;
      } else if (kind !== SILENT) {
        // "D.C." is one word.
        const isInitial = units[at] === DOT && at - start === 2 * length - 1;
        if (!isInitial || kindOf(units[at + 1]) > UPPER || kindOf(units[at + 2]) <= SILENT) break;
      }
    }
    const capital = capitals > 0 && kindOf(units[start]) === UPPER ? MARK.capital : 0;
    this.push(hash, start, at, mark | capital | (capitals === length && length > 1 ? MARK.upper : 0));
    return at - 1;
  }

  private readSyllable(at: number, mark: number): number {
    const { units } = this;
    const glued = at > 0 && kindOf(units[at - 1]) === kindOf(units[at]) ? MARK.glued : 0;
    this.push(extendHash(EMPTY_HASH, CHARACTERS[units[at]] >> 4), at, at + 1, mark | MARK.syllable | glued);
    return at;
  }

  private push(hash: number, start: number, end: number, mark: number): void {
    // The shift keeps a phrase's hash from being that of its letters run together.
    this.hashes[this.count] = hash ^ (hash >>> 15);
    this.starts[this.count] = start;
    this.ends[this.count] = end;
    this.marks[this.count++] = mark;
  }
}
