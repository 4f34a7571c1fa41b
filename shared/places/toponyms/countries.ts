import { lazyAsset } from '../asset.ts';
import { NAMING } from '../names.ts';
import { landMeaning, type Meaning, withWeight } from './meanings.ts';
import type { Reading, Toponym } from './reading.ts';

/** Countries' zones, each with a share of its people. */
export type Shares = readonly (readonly [zone: number, share: number])[];

/** Signs of a country that are not its name. */
export interface CountrySigns {
  /** By IANA or Rails name, in lower case. */
  readonly timeZones: Readonly<Record<string, Shares>>;
  /** By ISO 639 code. */
  readonly languages: Readonly<Record<string, Shares>>;
  /** By the letters that a flag emoji or a domain spells: "nz", "gbsct". */
  readonly codes: Readonly<Record<string, Shares>>;
}

const loadSigns = lazyAsset<CountrySigns>('signs.bin');

export function readSign(kind: keyof CountrySigns, key: string): Meaning[] {
  const signs = loadSigns()[kind];
  const shares = Object.hasOwn(signs, key) ? signs[key] : [];
  const meanings: Meaning[] = [];
  for (const share of shares) meanings.push(withWeight(landMeaning(share[0], NAMING.own), share[1]));
  return meanings;
}

/** The countries of an IANA time zone, or of a Rails one as Twitter gave. A weight is the share who live in it. */
export function readTimeZone(name: string): Reading[] {
  return readSign('timeZones', name.trim().toLowerCase().replace('&amp;', '&'));
}

/** Codes that platforms still use, and those that CLDR files under another. */
const SAME_LANGUAGE: Readonly<Record<string, string>> = {
  in: 'id',
  iw: 'he',
  ji: 'yi',
  tl: 'fil',
  no: 'nb',
  msa: 'ms',
};

/** The countries where a language ("pt", "pt-BR") is written. A weight is the share of their people who write it. */
export function readLanguage(code: string): Reading[] {
  // An interface's region is mostly its default, as in "en-US", so only the language counts.
  const [language] = code.trim().toLowerCase().split(/[-_]/);
  return readSign('languages', Object.hasOwn(SAME_LANGUAGE, language) ? SAME_LANGUAGE[language] : language);
}

/** Two regional indicators, or the black flag with tag letters, as Scotland's is. */
const FLAG = /(📍\s*)?(\p{Regional_Indicator}{2}|🏴[\u{e0061}-\u{e007a}]+)/gu;
const [INDICATOR_A, TAG_A] = [0x1f1e6, 0xe0061];
/** People also fly the flags of their forebears, their teams and their causes. */
const FLAG_WORDINESS = 0.3;

export function readFlags(text: string): Toponym<Meaning>[] {
  // Every flag starts with this unit.
  if (!text.includes('\ud83c')) return [];
  const flags = new Map<string, Toponym<Meaning>>();
  for (const [, pin, flag] of text.matchAll(FLAG)) {
    const points = Array.from(flag.replace('🏴', ''), (letter) => letter.codePointAt(0) ?? 0);
    const code = String.fromCharCode(
      ...points.slice(0, 5).map((point) => 97 + point - (point >= TAG_A ? TAG_A : INDICATOR_A)),
    );
    const readings = readSign('codes', code);
    if (readings.length > 0 && !flags.has(flag))
      flags.set(flag, { key: flag, readings, cue: pin ? 'home' : 'none', wordiness: FLAG_WORDINESS });
  }
  return [...flags.values()];
}
