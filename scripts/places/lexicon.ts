// A name is as likely to be a plain word as its letters are commoner than its places can explain:
//   odds = max(0, frequency of the word / frequency expected of the places − 1), with a floor.
import { NAMING } from '../../shared/places/names.ts';
import { compileCues } from '../../shared/places/toponyms/cues.ts';
import { type Lexicon, SLOT_BITS, slotOf, TRAIT, toSlot } from '../../shared/places/toponyms/lexicon.ts';
import { STATE_CODE_WEIGHTS, weightOfName } from '../../shared/places/toponyms/meanings.ts';
import { MARK, Tokens } from '../../shared/places/toponyms/tokens.ts';
import { NOT_PLACES, wordSet } from '../../shared/places/toponyms/words.ts';
import { CHARACTERS } from './characters.ts';
import { NICKNAMES } from './everyday-names.ts';
import { isPlainEnglish, readJson } from './sources.ts';
import { type Spelt, tongueOf, visitNames } from './spellings.ts';

const tokens = new Tokens(CHARACTERS);
const hashOf = (word: string): number => tokens.read(word).hashes[0];
const hashesOf = (words: Iterable<string>): Set<number> =>
  new Set(Array.from(words, (word) => tokens.read(word).phraseHash()));

/** How much each language's word list counts. */
const LANGUAGES = { en: 1, es: 0.3, pt: 0.3 } as const;
/** Per million words, by Zipf's law with the steeper tail that word lists show. */
const frequencyAt = (rank: number): number => 120_000 / (rank + 1) / (1 + rank / 2500);

function readFrequencies(): Map<number, number> {
  const frequencies = new Map<number, number>();
  for (const [language, weight] of Object.entries(LANGUAGES) as [keyof typeof LANGUAGES, number][]) {
    readJson<string[]>(`${language}Words`).forEach((word, rank) => {
      const hash = hashOf(word);
      if (tokens.count === 1) frequencies.set(hash, (frequencies.get(hash) ?? 0) + weight * frequencyAt(rank));
    });
  }
  return frequencies;
}

/** Slang, slips and other languages' words, by the number of letters; and words of one, two or more syllables. */
const UNLISTED = { letters: [1e4, 1e4, 30, 3, 0.5, 0.15, 0.04], syllables: [1e4, 1e4, 3, 0.3] };
/** Katakana take more characters for a word than kanji do. */
const SHORT_LOANWORD = /^[\p{sc=Katakana}ー]{2,4}$/u;
/** Words go together this much more often than by chance. */
const COLLOCATION = 20;

/** How often a name, whose tokens were the last to be read, occurs, per million words. */
function frequencyOfTokens(name: string, frequencies: ReadonlyMap<number, number>): number {
  const { count, hashes, marks, starts, ends } = tokens;
  const atMost = (table: readonly number[], size: number): number => table[Math.min(size, table.length - 1)];
  if (marks[0] & MARK.syllable) return atMost(UNLISTED.syllables, SHORT_LOANWORD.test(name) ? 2 : count);
  let frequency = 1e6 / COLLOCATION;
  for (let at = 0; at < count; at++) {
    frequency *=
      (COLLOCATION * (atMost(UNLISTED.letters, ends[at] - starts[at]) + (frequencies.get(hashes[at]) ?? 0))) / 1e6;
  }
  return frequency + UNLISTED.letters[6] / 10;
}

/** Per million words, for each million people, in the place's own language. */
const MENTIONS = 30;
/** The countries that the English word list mostly comes from. */
const ENGLISH_SPEAKING = wordSet('US GB CA AU IE NZ');
const FOREIGN_SHARE = 0.15;
/** Fame grows more slowly than population beyond this. */
const FAMOUS_PEOPLE = 3e6;

function expectedFrequency({ population, countryCode }: Spelt, isSyllabic: boolean): number {
  const { language } = tongueOf(countryCode);
  const isAtHome = isSyllabic ? language === 'ja' || language === 'ko' : ENGLISH_SPEAKING.has(countryCode);
  const share = isAtHome
    ? 1
    : FOREIGN_SHARE + (!isSyllabic && (language === 'es' || language === 'pt') ? LANGUAGES[language] : 0);
  const people = Math.max(500, Math.min(population, Math.sqrt(population * FAMOUS_PEOPLE)));
  return (MENTIONS * share * people) / 1e6;
}

/** Words whose places are large enough to pass for the cause of their frequency. */
const PLAIN_WORDS = wordSet(`
  aurora mesa kobe toyota latina indie batman buckeye imo カイロ 지난 나라 에도 동부
  고양 경기 공주 진주 화성 구미 상주 양산 부여 예산 음성 장수 진도 정선 영광 강화 이천 고성 인제 성주 보은 장성 무안 광명 오산 구리 경주 전주 제천
  大分 中央 日光 大和 国立 中間 西方 山口 福島 石川 中野 川崎 松本 太田 上田 小山 高山 藤井 本部`);

const LEAST_ODDS = { any: 0.05, personal: 0.5, plain: 1.5, notPlace: 200 };
/** An English word is as likely meant as a place of this many people, and at most so many times likelier. */
const ENGLISH_WORD = { people: 500_000, mostOdds: 10 };
/** A name may stand alone with odds below these, and with at least so many people. */
const BARE = { odds: 12, people: 10_000 };
const COMMON_SURNAMES = 1500;
/** Initials that are also written in capitals for stress, or stand for something else. */
const SHOUTED = wordSet(
  'in or me ok hi oh on so to am as go no us id de el se es ma pa mi ms md al ap ba ac act sa ce rs sc bc co rn pr mt rt',
);
/** Only a city this large is found by its foreign names, and only a town this large by its words run together. */
const [TRANSLATED_PEOPLE, HASHTAG_PEOPLE] = [300_000, 2000];

/** Where none of the cues' languages is spoken, a village is far likelier to be met as some other word. */
const VILLAGE_PEOPLE = 5000;
const CUED_LANGUAGES = wordSet('en es pt ja ko');

const SHORT_FORMS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/\b(Saint|St\.?) /, ['Saint ', 'St ']],
  [/^Fort /, ['Fort ', 'Ft ']],
  [/^Mount /, ['Mount ', 'Mt ']],
];

function formsOf(name: string, { population }: Spelt): readonly string[] {
  if (!/[ -]/.test(name)) return [name];
  const [pattern, words] = SHORT_FORMS.find(([each]) => each.test(name)) ?? [];
  const spaced = pattern && words ? words.map((word) => name.replace(pattern, word)) : [name];
  return population < HASHTAG_PEOPLE ? spaced : spaced.flatMap((form) => [form, form.replace(/[ .-]/g, '')]);
}

interface Entry {
  readonly frequency: number;
  expected: number;
  readonly isEnglish: boolean;
  traits: number;
}

/** Words of hiragana alone are mostly grammar. */
const UNFINDABLE = /^\p{sc=Hiragana}+$|[(),/]|\d/u;

/** Elsewhere than in North America, only a city this large is found by its airport's code. */
const CODED_PEOPLE = 2_000_000;

function isFindable(name: string, naming: number, { level, countryCode, population }: Spelt): boolean {
  if (level === 'town') {
    if (naming === NAMING.other && population < TRANSLATED_PEOPLE) return false;
    if (naming === NAMING.code && population < CODED_PEOPLE && countryCode !== 'US' && countryCode !== 'CA')
      return false;
    if (population < VILLAGE_PEOPLE && !CUED_LANGUAGES.has(tongueOf(countryCode).language)) return false;
  }
  return !UNFINDABLE.test(name) && !(naming === NAMING.other && /^[A-Z]\w{0,2}$/.test(name));
}

function listEntries(places: readonly Spelt[], prefixes: Set<number>): Map<number, Entry> {
  const frequencies = readFrequencies();
  const entries = new Map<number, Entry>();
  for (const place of places) {
    const { level, countryCode, population } = place;
    const isLand = level !== 'town';
    const seen: number[] = [];
    visitNames(place.spellings, (name, naming) => {
      // A village is listed too if its name is a word, so that a profile's "Hospital" is known for one.
      if (!isFindable(name, naming, place) && !(naming === NAMING.own && isPlainEnglish(name))) return;
      // Most states' codes are known only after a town, and an airport's only with a cue or as a hashtag.
      const standsAlone =
        naming !== NAMING.code ||
        (level === 'region' &&
          name === name.toUpperCase() &&
          STATE_CODE_WEIGHTS.has(countryCode) &&
          countryCode !== 'BR');
      for (const form of formsOf(name, place)) {
        const hash = tokens.read(form).phraseHash();
        if (tokens.count === 0 || seen.includes(hash)) continue;
        seen.push(hash);
        const entry = entries.get(hash) ?? {
          frequency: frequencyOfTokens(form, frequencies),
          isEnglish: tokens.count === 1 && isPlainEnglish(form),
          expected: 0,
          traits: 0,
        };
        const [isSyllabic, isCode] = [
          tokens.marks[0] & MARK.syllable,
          tokens.count === 1 && tokens.marks[0] & MARK.upper,
        ];
        const weight =
          isCode && level === 'town' && countryCode === 'US' ? 0.5 : weightOfName(naming, level, countryCode);
        entry.expected += weight * expectedFrequency(place, isSyllabic > 0);
        const isLarge = population * weight >= BARE.people;
        if (isLand) entry.traits |= TRAIT.land;
        if (isLarge && standsAlone) entry.traits |= TRAIT.bare;
        if (isCode) entry.traits |= TRAIT.code;
        entries.set(hash, entry);
        for (let end = 1; end < tokens.count; end++) prefixes.add(tokens.phraseHash(0, end));
      }
    });
  }
  return entries;
}

const MOST_LOAD = 0.85;

export function buildLexicon(places: readonly Spelt[]): Lexicon {
  const prefixes = new Set<number>();
  const entries = listEntries(places, prefixes);
  const personal = hashesOf([
    ...readJson<string[]>('firstNames'),
    ...readJson<string[]>('surnames').slice(0, COMMON_SURNAMES),
  ]);
  for (const nickname of hashesOf([...NICKNAMES.values()].flat())) personal.delete(nickname);
  const [plain, notPlaces, shouted] = [PLAIN_WORDS, NOT_PLACES, SHOUTED].map(hashesOf);
  const slots = new Int32Array(2 ** SLOT_BITS);
  if (entries.size + prefixes.size > MOST_LOAD * slots.length) throw new Error('Too many names for the lexicon.');
  for (const [hash, { frequency, isEnglish, expected, traits }] of entries) {
    const least = notPlaces.has(hash)
      ? 'notPlace'
      : plain.has(hash) || shouted.has(hash)
        ? 'plain'
        : personal.has(hash) && !(traits & TRAIT.code)
          ? 'personal'
          : 'any';
    const isCode = (traits & TRAIT.code) > 0;
    const asEnglish = Math.min(ENGLISH_WORD.mostOdds, 1 + (MENTIONS * ENGLISH_WORD.people) / 1e6 / expected);
    const odds = Math.max(frequency / expected - 1, LEAST_ODDS[least], isEnglish && !isCode ? asEnglish : 0);
    const isCaseless = least === 'notPlace' || (isCode ? shouted.has(hash) : personal.has(hash));
    const kept = odds > BARE.odds && !isCode ? traits & ~TRAIT.bare : traits;
    slots[slotOf(slots, hash)] ||= toSlot(hash, kept | (isCaseless ? TRAIT.caseless : 0), odds);
  }
  for (const hash of prefixes) slots[slotOf(slots, hash)] |= toSlot(hash, TRAIT.continues);
  return { slots, characters: CHARACTERS, cues: compileCues(tokens) };
}
