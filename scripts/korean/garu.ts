// Reads the statistics in garu-ko's model file, a list of numbered sections.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import { TAGS } from '../../shared/words/korean-model.ts';
import { listFst } from './fst.ts';

const SECTION = { words: 6, endings: 7, trigrams: 8, settings: 10, hints: 12, exceptions: 13 } as const;
const FORMAT = 3;

/** One way to read a piece of text: as these morphemes, each with a Sejong part-of-speech tag. */
export interface Reading {
  readonly text: string;
  readonly morphemes: readonly { readonly form: string; readonly tag: number }[];
  /** -ln of its frequency against the commonest of its kind. */
  readonly rarity: number;
}

/** What is added to the cost of a morpheme that follows a certain tag. */
export interface Hint {
  readonly form: string;
  readonly after: number;
  readonly tag: number;
  readonly cost: number;
}

export interface GaruModel {
  readonly hints: readonly Hint[];
  readonly words: readonly Reading[];
  readonly endings: readonly Reading[];
  /** Whole runs of Hangul that the rest of the model gets wrong. */
  readonly exceptions: readonly Reading[];
  /** -ln P(tag | those before), by the tags as digits in base `TAGS`; 0 where the corpus had no such tags. */
  readonly trigrams: Float32Array;
  readonly bigrams: Float32Array;
  readonly unseenCost: number;
  readonly morphemeCost: number;
  readonly syllableBonus: number;
  readonly shortWordCost: number;
}

function cursorOn(bytes: Buffer, at = 0) {
  const take = (length: number): Buffer => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  const whole = (length: number): number => take(length).readUIntLE(0, length);
  const list = <T>(length: number, read: () => T): T[] => Array.from({ length }, read);
  return { take, whole, list, float: () => take(4).readFloatLE(), isAtEnd: () => at >= bytes.length };
}

/** A section that begins with a table of the forms that its morphemes name by number. */
function cursorWithForms(section: Buffer) {
  const cursor = cursorOn(section, 5);
  const { take, whole, list } = cursor;
  const forms = take(whole(4));
  const offsets = list(whole(2) + 1, () => whole(2));
  const formAt = (index: number): string => forms.toString('utf8', offsets[index], offsets[index + 1]);
  const morphemes = (): Reading['morphemes'] => list(whole(1), () => ({ form: formAt(whole(2)), tag: whole(1) }));
  return { ...cursor, morphemes, text: () => take(whole(1)).toString() };
}

/** A word's value has three bytes for each of two readings: a tag, or 0xff for none, and a frequency. */
function readWords(section: Buffer): Reading[] {
  return listFst(section.subarray(12)).flatMap(([text, value]) =>
    [value % 2 ** 24, Math.floor(value / 2 ** 24)]
      .filter((bits) => (bits & 0xff) < TAGS)
      .map((bits) => ({ text, morphemes: [{ form: text, tag: bits & 0xff }], rarity: Math.log(0xffff / (bits >> 8)) })),
  );
}

/** A count is one byte, on a scale of logarithms up to the greatest count. */
function readEndings(section: Buffer): Reading[] {
  const { whole, list, text, morphemes } = cursorWithForms(section);
  const logMost = Math.log(whole(4));
  const readingsOf = (text: string): Reading[] =>
    list(whole(1), () => ({ text, rarity: logMost * (1 - whole(1) / 0xff), morphemes: morphemes() }));
  return list(whole(4), () => readingsOf(text())).flat();
}

function readExceptions(section: Buffer): Reading[] {
  const { whole, list, text, morphemes } = cursorWithForms(section);
  return list(whole(4), () => ({ text: text(), morphemes: morphemes(), rarity: 0 }));
}

/** A cost is a signed byte, in 25ths. The start of a run is the tag 0xff. */
function readHints(section: Buffer): Hint[] {
  const { take, whole, list } = cursorOn(section);
  return list(whole(4), () => ({
    form: take(whole(2)).toString(),
    after: Math.min(TAGS, whole(1)),
    tag: whole(1),
    cost: take(1).readInt8() / 25,
  }));
}

/** Each table is a bit for every cell, then a byte for each cell that was seen, on a scale from least to most. */
function readTransitions(section: Buffer): Pick<GaruModel, 'trigrams' | 'bigrams' | 'unseenCost'> {
  const { take, whole, list, float } = cursorOn(section, 4);
  const unseenCost = float();
  const [trigrams, bigrams] = list(2, () => list(2, float)).map(([least, most], table) => {
    const length = TAGS ** (3 - table);
    const seen = take(Math.ceil(length / 8));
    const cost = (cell: number): number =>
      seen[cell >> 3] & (1 << (cell & 7)) ? least + ((most - least) * whole(1)) / 0xff : 0;
    return Float32Array.from({ length }, (_, cell) => cost(cell));
  });
  return { trigrams, bigrams, unseenCost };
}

export function readGaruModel(): GaruModel {
  const file = cursorOn(
    gunzipSync(readFileSync(createRequire(import.meta.url).resolve('garu-ko/models/base.gmdl'))),
    4,
  );
  const format = file.whole(4);
  if (format !== FORMAT) throw new Error(`Got a model of format ${format}, expected ${FORMAT}.`);
  const sections: Buffer[] = [];
  while (!file.isAtEnd()) sections[file.whole(1)] = file.take(file.whole(4));
  const settings = cursorOn(sections[SECTION.settings]);
  const [morphemeCost, , syllableBonus, shortWordCost] = settings.list(4, settings.float);
  return {
    words: readWords(sections[SECTION.words]),
    endings: readEndings(sections[SECTION.endings]),
    exceptions: readExceptions(sections[SECTION.exceptions]),
    hints: readHints(sections[SECTION.hints]),
    ...readTransitions(sections[SECTION.trigrams]),
    morphemeCost,
    syllableBonus,
    shortWordCost,
  };
}
