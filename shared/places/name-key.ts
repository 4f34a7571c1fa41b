const PLAIN_LETTERS: Readonly<Record<string, string>> = { ß: 'ss', ø: 'o', ł: 'l', đ: 'd', ı: 'i', æ: 'ae', œ: 'oe' };

/** Each of these words is spelt out, so that "St. Louis" and "Saint Louis" meet. */
const SHORT_WORDS = new Map(
  Object.entries({ st: 'saint', ste: 'sainte', ft: 'fort', mt: 'mount', hts: 'heights', twp: 'township' }),
);

const ASCII = /^[ -~]*$/;

function foldLetters(text: string): string {
  if (ASCII.test(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').toLowerCase();
  return bare
    .replace(/[\u0300-\u036f]|[\ufe00-\ufe0f]|[ßøłđıæœ]/g, (letter) => PLAIN_LETTERS[letter] ?? '')
    .normalize('NFC');
}

/** A name's words, without case, accents or punctuation. */
export function nameWords(name: string): string[] {
  const words = foldLetters(name)
    .replace(/['’‘ʻʼ`]/g, '')
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return (words ?? []).map((word) => SHORT_WORDS.get(word) ?? word);
}

/** What two spellings of a name share. Spaces are left out too, so "DesMoines" and "La Crosse" need no luck. */
export const nameKey = (name: string): string => nameWords(name).join('');
