import { koreanNouns } from './korean.ts';

/** Longer runs of letters are keyboard noise or encoded data. */
const MAX_WORD_LENGTH = 40;

const ENTITY = /&(?:amp;){0,3}(?:#(\d{1,7})|#x([\da-f]{1,6})|([a-z]{2,8}));/gi;
const NAMED_ENTITIES: ReadonlyMap<string, string> = new Map([
  ['apos', "'"],
  ['rsquo', "'"],
]);

// Every repeat that can fail is bounded, so that no text takes more than linear time.
const LINK = /https?:\/\/[!-~]*|\bwww\.[!-~]+|\b[a-z\d][a-z\d.-]{0,62}\.[a-z]{2,6}\/[!-~]+/g;
const ADDRESS_OR_MENTION = /(?:\b[\w.+-]{1,64})?@[\p{sc=Latin}\d_]+(?:\.[\w-]+)*/gu;
const INVISIBLE = /[\u00ad\u200c-\u200f\u202a-\u202e\u2060-\u2069]|\p{Variation_Selector}/gu;
/** No script piles up so many marks, and normalising them would take quadratic time. */
const MARK_PILE = /[\p{M}\uff9e\uff9f]{30,}/gu;
/** ASCII and whole Hangul syllables have only one composition and width. */
const NEEDS_NORMALISING = /[^ -~가-힣]/;
/** Full-width Latin and half-width katakana. */
const OTHER_WIDTHS = /[\uff01-\uff9f]+/g;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[[\p{L}\p{Nd}]--[\p{sc=Hangul}${UNSPACED}]]`;
// The segmenter takes quadratic time in a run's length, and Korean runs are remembered, so both are cut.
const RUN = new RegExp(
  [
    '[가-힣]{1,24}',
    String.raw`[[${UNSPACED}]&&[\p{L}\p{M}\p{Nd}]]{1,128}`,
    String.raw`${LETTER}(?:'?${LETTER}|\p{M})*`,
    String.raw`\p{Regional_Indicator}{2}`,
  ].join('|'),
  'gv',
);
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'v');
/** Most forms are one word among such marks, and need no closer look. */
const PLAIN_WORD = /^[#"'(*[-]{0,3}(?!www\.)([a-z\d]{1,40}(?:'[a-z]{1,2})?)[.,!?:"')*\]…-]{0,9}$/i;

let segmenter: Intl.Segmenter | undefined;

function segmentedWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const words: string[] = [];
  for (const { segment, isWordLike } of segmenter.segment(run)) if (isWordLike) words.push(segment);
  return words;
}

function decodeEntity(_entity: string, decimal?: string, hex?: string, name = ''): string {
  const code = decimal ? Number(decimal) : Number.parseInt(hex ?? '', 16);
  return code <= 0x10ffff ? String.fromCodePoint(code) : (NAMED_ENTITIES.get(name) ?? ' ');
}

/** Gives one spelling to what differs only in case, width or composition. */
function fold(text: string): string {
  if (!NEEDS_NORMALISING.test(text)) return text.toLowerCase();
  const plain = text
    .replace(INVISIBLE, '')
    .replace(MARK_PILE, '')
    .replace(OTHER_WIDTHS, (run) => run.normalize('NFKC'));
  // Turkish İ would otherwise keep its dot as a mark of its own.
  return plain.normalize('NFC').replaceAll('İ', 'i').replaceAll('’', "'").toLowerCase().normalize('NFC');
}

/** A word as someone typed it, in the spelling under which it is stored. */
export function normaliseWord(word: string): string {
  return fold(word.trim()).replace(/^#/, '');
}

/** How many links a text holds. */
export function countLinks(text: string): number {
  return text.toLowerCase().match(LINK)?.length ?? 0;
}

/**
 * The words of a text, in order, in lower case and NFC. A hashtag counts as the word after its sign, and a country's
 * flag as a word. Links, @mentions, e-mail addresses and punctuation are none. Korean gives its nouns.
 */
export function tokenise(text: string, nounsOf: (hangul: string) => readonly string[] = koreanNouns): string[] {
  const plain = text.length <= MAX_WORD_LENGTH ? PLAIN_WORD.exec(text) : null;
  if (plain) return [plain[1].toLowerCase()];
  let prose = fold(text.replace(ENTITY, decodeEntity));
  if (/[./]/.test(prose)) prose = prose.replace(LINK, ' ');
  if (prose.includes('@')) prose = prose.replace(ADDRESS_OR_MENTION, ' ');
  const words: string[] = [];
  for (const run of prose.match(RUN) ?? []) {
    if (run[0] >= '가' && run[0] <= '힣') words.push(...nounsOf(run));
    else if (run[0] > 'z' && STARTS_UNSPACED.test(run)) words.push(...segmentedWords(run));
    else if (run.length <= MAX_WORD_LENGTH) words.push(run);
  }
  return words;
}
