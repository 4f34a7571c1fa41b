const PLAIN_LETTERS: Readonly<Record<string, string>> = { ß: 'ss', ø: 'o', ł: 'l', đ: 'd', ı: 'i', æ: 'ae', œ: 'oe' };

/** Each of these words is spelt out, so that "St. Louis" and "Saint Louis" meet. */
const SHORT_WORDS = new Map(
  Object.entries({ st: 'saint', ste: 'sainte', ft: 'fort', mt: 'mount', hts: 'heights', twp: 'township' }),
);

/** Printable ASCII without an apostrophe, which has only its case to lose. */
const PLAIN = /^[ -&(-_a-~]*$/;

/** A text without case, accents or apostrophes. */
export function foldLetters(text: string): string {
  if (PLAIN.test(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').toLowerCase();
  return bare
    .replace(/[\u0300-\u036f]|[\ufe00-\ufe0f]|[ßøłđıæœ'’‘ʻʼ`]/g, (letter) => PLAIN_LETTERS[letter] ?? '')
    .normalize('NFC');
}

export const fullWord = (word: string): string => (word.length > 3 ? word : (SHORT_WORDS.get(word) ?? word));

/** A name's words, without case, accents or punctuation. */
export const nameWords = (name: string): string[] =>
  (foldLetters(name).match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).map(fullWord);

/** What two spellings of a name share. Spaces are left out too, so "DesMoines" and "La Crosse" need no luck. */
export const nameKey = (name: string): string => nameWords(name).join('');
