// Turns the statistics of garu-ko into dist/assets/korean.bin.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pack } from '../shared/bytes/pack.ts';
import { toStringTable } from '../shared/bytes/string-table.ts';
import {
  COMMON_NOUN,
  isContent,
  type KoreanModel,
  lettersOf,
  NO_TAG,
  PLACE,
  PROPER_NOUN,
  TAGS,
  trigramAt,
} from '../shared/words/korean-model.ts';
import { type Reading, readGaruModel } from './korean/garu.ts';

const ASSETS = join(import.meta.dirname, '../dist/assets');
const CREDIT = `korean.bin is made from the model of garu-ko (https://github.com/ongjin/garu, MIT licence), which was trained on the
Morpheme-Tagged Corpus of the National Institute of Korean Language.
`;
const BACK_OFF_COST = 2;
/** The consonants that an ending can begin with, as letters of their own and as a syllable's last. */
const FINALS: Readonly<Record<string, string>> = { ㄴ: '\u11ab', ㄹ: '\u11af', ㅁ: '\u11b7', ㅂ: '\u11b8' };
const HANGUL = /^[ㄴㄹㅁㅂ]?[가-힣]*$/;

const garu = readGaruModel();

// A run's first tag is free, and so is the missing second tag of a reading with one morpheme.
const transitions = new Float32Array((TAGS + 1) ** 3);
for (let first = 0; first <= TAGS; first++) {
  for (let second = 0; second < TAGS; second++) {
    for (let third = 0; third < TAGS; third++) {
      const trigram = first === NO_TAG ? 0 : garu.trigrams[(first * TAGS + second) * TAGS + third];
      const bigram = garu.bigrams[second * TAGS + third] || garu.unseenCost;
      transitions[trigramAt(first, second, third)] = trigram || bigram + BACK_OFF_COST;
    }
  }
}

interface Entry extends Reading {
  readonly place: number;
  readonly cost: number;
}

const lengthBonus = ({ text }: Reading): number => garu.syllableBonus * (text.length - 1);

function wordEntry(word: Reading): Entry {
  const cost = word.rarity + (word.text.length === 1 ? garu.shortWordCost : -lengthBonus(word));
  return { ...word, place: PLACE.anywhere, cost };
}

function endingEntry(ending: Reading): Entry {
  const { text, morphemes, rarity } = ending;
  const isBound = text[0] in FINALS || morphemes.every(({ tag }) => isContent(tag));
  const cost = rarity + garu.morphemeCost * morphemes.length - lengthBonus(ending);
  return { ...ending, place: isBound ? PLACE.afterContent : PLACE.anywhere, cost };
}

/** The entry, and a cheaper copy for each tag that it is known to follow often. */
function withHints(entry: Entry): Entry[] {
  const [{ form, tag }] = entry.morphemes;
  const hints =
    entry.place === PLACE.anywhere ? garu.hints.filter((hint) => hint.tag === tag && hint.form === form) : [];
  return [entry, ...hints.map(({ after, cost }) => ({ ...entry, place: after, cost: entry.cost + cost }))];
}

const innerCost = (tags: readonly number[]): number =>
  tags.slice(2).reduce((sum, tag, at) => sum + transitions[trigramAt(tags[at], tags[at + 1], tag)], 0);

/** The corpus has a few scraps of endings tagged as nouns. */
const isNoun = ({ form, tag }: Reading['morphemes'][number]): boolean =>
  (tag === COMMON_NOUN || tag === PROPER_NOUN) && /^[가-힣]+$/.test(form);

const kinds = new Set<string>();
const entries = [
  ...garu.exceptions.map((run): Entry => ({ ...run, place: PLACE.wholeRun, cost: Number.NEGATIVE_INFINITY })),
  ...garu.words.filter(({ morphemes }) => isContent(morphemes[0].tag)).map(wordEntry),
  ...garu.endings.map(endingEntry),
]
  .filter(({ text }) => HANGUL.test(text))
  .flatMap(withHints)
  .map(({ text, morphemes, place, cost }) => ({
    key: String.fromCharCode(...lettersOf((FINALS[text[0]] ?? text[0]) + text.slice(1))),
    tags: [0, 1, -2, -1].map((at) => morphemes.at(at)?.tag ?? NO_TAG),
    nouns: morphemes.filter(isNoun).map(({ form }) => form),
    place,
    cost: cost + innerCost(morphemes.map(({ tag }) => tag)),
  }))
  .sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : a.cost - b.cost))
  // Of readings that look alike to their neighbours, only the cheapest can ever be chosen.
  .filter(({ key, place, tags }) => kinds.size < kinds.add(`${key} ${place} ${tags}`).size);

const firstLetter = new Int32Array(entries.length + 1);
const firstReading = new Int32Array(2 ** 16);
for (const [at, { key }] of entries.entries()) {
  firstLetter[at + 1] = firstLetter[at] + key.length;
  firstReading[key.charCodeAt(0) + 1]++;
}
for (let letter = 1; letter < firstReading.length; letter++) firstReading[letter] += firstReading[letter - 1];

const model: KoreanModel = {
  ...toStringTable(entries.map(({ nouns }) => nouns.join(' '))),
  letters: Uint16Array.from(entries.map(({ key }) => key).join(''), (letter) => letter.charCodeAt(0)),
  firstLetter,
  firstReading,
  places: Uint8Array.from(entries, ({ place }) => place),
  costs: Float32Array.from(entries, ({ cost }) => cost),
  tags: Uint8Array.from(entries.flatMap(({ tags }) => tags)),
  transitions,
};
mkdirSync(ASSETS, { recursive: true });
writeFileSync(join(ASSETS, 'korean.bin'), pack(model));
writeFileSync(join(ASSETS, 'korean.txt'), CREDIT);
