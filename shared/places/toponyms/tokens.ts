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

/** The kinds of character. Letters come first and syllables last, so that one comparison finds each. */
export const KIND = {
  lower: 0,
  upper: 1,
  silent: 2,
  space: 3,
  dash: 4,
  comma: 5,
  stop: 6,
  sign: 7,
  han: 8,
  hiragana: 9,
  katakana: 10,
  hangul: 11,
} as const;
export const KIND_BITS = 4;
const KIND_MASK = 15;

/** 📍, 📌, 🏠 and 🏡. */
const PINS = new Set([0x1f4cd, 0x1f4cc, 0x1f3e0, 0x1f3e1]);
const isFlagPart = (point: number): boolean => (point >= 0x1f1e6 && point <= 0x1f1ff) || point === 0x1f3f4;
const [DOT, QUESTION, HASH, AT, COLON, SLASH, BLANK] = Array.from('.?#@:/ ', (sign) => sign.charCodeAt(0));
/** Blanks after the text spare the loops a test for its end. */
const PADDING = 3;
const LEAST_ROOM = 1024;
/** A code point past 16 bits is two units: its top bits plus `HIGH`, and its last ten plus `LOW`. */
const [HIGH, LOW] = [0xd7c0, 0xdc00];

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
  /** The text's UTF-16 units, which are far quicker to walk than a string, and the same memory as bytes. */
  private units = new Uint16Array(0);
  bytes: Buffer = Buffer.alloc(0);
  private length = 0;
  /** For each unit: its letter without case or accent, above `KIND_BITS` for its kind. */
  private readonly characters: Int32Array;

  constructor(characters: Int32Array) {
    this.characters = characters;
  }

  read(text: string): this {
    this.makeRoom(text.length);
    for (let at = 0; at < text.length; at++) this.units[at] = text.charCodeAt(at);
    return this.split(text.length);
  }

  /** The same for a range of valid UTF-8. */
  readUtf8(bytes: Uint8Array, start: number, end: number): this {
    this.makeRoom(end - start);
    const { units } = this;
    let length = 0;
    for (let at = start; at < end; ) {
      let point = bytes[at++];
      if (point > 0x7f) {
        const more = point < 0xe0 ? 1 : point < 0xf0 ? 2 : 3;
        point &= 0x3f >> more;
        for (const last = at + more; at < last; at++) point = (point << 6) | (bytes[at] & 0x3f);
      }
      if (point > 0xffff) units[length++] = HIGH + (point >> 10);
      units[length++] = point > 0xffff ? LOW + (point & 0x3ff) : point;
    }
    return this.split(length);
  }

  /** Some of the text's units, or all. */
  text(start = 0, end: number = this.length): string {
    return this.bytes.toString('utf16le', 2 * start, 2 * end);
  }

  /** The hash of the tokens from `first` up to `end`. */
  phraseHash(first = 0, end: number = this.count): number {
    let hash = EMPTY_HASH;
    for (let at = first; at < end; at++) hash = extendHash(hash, this.hashes[at]);
    return hash;
  }

  private makeRoom(length: number): void {
    if (length + PADDING <= this.units.length) return;
    const size = Math.max(LEAST_ROOM, 2 * length + PADDING);
    [this.hashes, this.starts, this.ends, this.marks] = Array.from({ length: 4 }, () => new Int32Array(size));
    this.units = new Uint16Array(size);
    this.bytes = Buffer.from(this.units.buffer);
  }

  private kindAt(at: number): number {
    return this.characters[this.units[at]] & KIND_MASK;
  }

  private split(length: number): this {
    const { units, characters } = this;
    for (let at = length; at < length + PADDING; at++) units[at] = BLANK;
    this.length = length;
    this.count = 0;
    this.hasFlag = false;
    let mark: number = MARK.start;
    for (let at = 0; at < length; at++) {
      const unit = units[at];
      if (unit === BLANK) continue;
      const kind = characters[unit] & KIND_MASK;
      if (kind <= KIND.upper || kind >= KIND.han) {
        at = kind <= KIND.upper ? this.readWord(at, mark | (kind * MARK.capital)) : this.readSyllable(at, mark);
        mark = 0;
      } else if (unit === AT || (unit === COLON && units[at + 1] === SLASH)) {
        while (units[at + 1] > BLANK && this.kindAt(at + 1) < KIND.han && this.kindAt(at + 1) !== KIND.comma) at++;
        mark |= MARK.apart;
      } else if (kind > KIND.space) mark |= this.markOf(at, kind);
    }
    this.marks[this.count] = mark | MARK.start;
    return this;
  }

  private markOf(at: number, kind: number): number {
    const { units, count } = this;
    if (kind === KIND.dash) return MARK.dash;
    if (kind === KIND.comma) return MARK.comma;
    if (kind === KIND.stop) {
      const endsWord = units[at] === DOT && count > 0 && this.ends[count - 1] === at;
      if (endsWord && (at - this.starts[count - 1] <= 2 || units[at - 2] === DOT)) return MARK.dot;
      return MARK.start | (units[at] === QUESTION ? MARK.question : 0);
    }
    if (units[at] === HASH) return MARK.hashtag;
    if (units[at + 1] >> 10 !== LOW >> 10) return MARK.apart;
    const point = ((units[at] - HIGH) << 10) + units[at + 1] - LOW;
    this.hasFlag ||= isFlagPart(point);
    return PINS.has(point) ? MARK.pin : MARK.apart;
  }

  /** Like `readSyllable`, it returns the token's last unit. */
  private readWord(start: number, mark: number): number {
    const { units, characters } = this;
    let hash = EMPTY_HASH;
    let length = 0;
    let capitals = 0;
    let at = start;
    for (; ; at++) {
      const character = characters[units[at]];
      const kind = character & KIND_MASK;
      if (kind <= KIND.upper) {
        hash = extendHash(hash, character >> KIND_BITS);
        length++;
        capitals += kind;
      } else if (kind !== KIND.silent) {
        // "D.C." is one word.
        const isInitial = units[at] === DOT && at - start === 2 * length - 1;
        if (!isInitial || this.kindAt(at + 1) > KIND.upper || this.kindAt(at + 2) <= KIND.silent) break;
      }
    }
    this.push(hash, start, at, mark | (capitals === length && length > 1 ? MARK.upper : 0));
    return at - 1;
  }

  private readSyllable(at: number, mark: number): number {
    const letter = this.characters[this.units[at]] >> KIND_BITS;
    const glued = at > 0 && this.kindAt(at - 1) === this.kindAt(at) ? MARK.glued : 0;
    this.push(extendHash(EMPTY_HASH, letter), at, at + 1, mark | MARK.syllable | glued);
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
