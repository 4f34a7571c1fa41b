import { percent } from '../shared/stored/wording.ts';

const NONE = '–';

export const count = (value: number): string => value.toLocaleString('en-US');

/** 1.2K, 35M: for axes. */
export const compact = (value: number): string => value.toLocaleString('en-US', { notation: 'compact' });

export const share = (value: number | null | undefined): string => (value == null ? NONE : percent(value, 1));

export const fixed = (value: number | null, decimals: number): string => value?.toFixed(decimals) ?? NONE;

/** A distance in km, without its unit. */
export function distance(km: number | null): string {
  return km?.toLocaleString('en-US', { maximumFractionDigits: km < 100 ? 1 : 0 }) ?? NONE;
}

export const anyOf = (names: readonly string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function shortened(text: string, most: number): string {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : text;
}

/** Letters that Unicode does not take apart, as they are typed without them. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  đ: 'd',
  ð: 'd',
  ı: 'i',
  ł: 'l',
  ø: 'o',
  æ: 'ae',
  œ: 'oe',
  ß: 'ss',
  þ: 'th',
  '’': "'",
};

/** Without case, width, accents or a hashtag's sign. */
export function folded(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f#]/g, '')
    .replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC')
    .trim();
}
