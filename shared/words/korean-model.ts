import type { StringTable } from '../bytes/string-table.ts';

/** How many part-of-speech tags the Sejong corpus has. The next number stands for no morpheme. */
export const TAGS = 42;
export const NO_TAG = TAGS;
export const COMMON_NOUN = 0;
export const PROPER_NOUN = 1;

/** Nouns, stems, adverbs and the like, as against particles, endings and affixes. */
export const isContent = (tag: number): boolean => tag <= 13 || tag === 32;

/** Where a reading may stand, if not just after one tag. */
export const PLACE = { anywhere: NO_TAG + 1, afterContent: NO_TAG + 2, wholeRun: NO_TAG + 3 } as const;

/**
 * What `scripts/build-korean.ts` writes: every way to read a piece of Hangul as morphemes, sorted by the piece's
 * letters. The table's strings are each reading's nouns, joined by spaces.
 */
export interface KoreanModel extends StringTable {
  /** Reading `i` is of `letters[firstLetter[i] .. firstLetter[i + 1])`. */
  readonly letters: Uint16Array;
  readonly firstLetter: Int32Array;
  /** Those that begin with letter `l` are from `firstReading[l]` up to `firstReading[l + 1]`. */
  readonly firstReading: Int32Array;
  /** The tag that must stand before it, or one of `PLACE`. */
  readonly places: Uint8Array;
  /** All of a reading's cost that does not depend on what stands before it. */
  readonly costs: Float32Array;
  /** Four for each reading: the tags of its first two morphemes, and of its last two. */
  readonly tags: Uint8Array;
  /** The cost of a tag after two others: see `trigramAt`. */
  readonly transitions: Float32Array;
}

export const trigramAt = (first: number, second: number, third: number): number =>
  (first * (TAGS + 1) + second) * (TAGS + 1) + third;

const FIRST_SYLLABLE = 0xac00;
const FINALS = 28;
const BEFORE_FIRST_FINAL = 0x11a7;

/** Hangul with each final consonant set apart from its syllable, since an ending may begin there: 간다 is 가 + ㄴ다. */
export function lettersOf(hangul: string): number[] {
  const letters: number[] = [];
  for (let at = 0; at < hangul.length; at++) {
    const code = hangul.charCodeAt(at);
    const final = code < FIRST_SYLLABLE ? 0 : (code - FIRST_SYLLABLE) % FINALS;
    letters.push(code - final);
    if (final > 0) letters.push(BEFORE_FIRST_FINAL + final);
  }
  return letters;
}

export const isFinal = (letter: number): boolean => letter < FIRST_SYLLABLE;
