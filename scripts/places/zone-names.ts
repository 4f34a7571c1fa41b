import type { Zone } from '../../shared/places/zones.ts';
import type { Province } from './atlas.ts';
import { bareName } from './bare-name.ts';
import { ZONE_NAMES } from './everyday-names.ts';
import { ISO_UNITS } from './iso-codes.ts';
import { type Spellings, splitByScript, tongueOf } from './spellings.ts';

/** Those of the cues, in which a foreign name is an everyday one, and then others. */
const MAIN_LANGUAGES = 'en es pt ja ko';
const OTHER_LANGUAGES =
  'fr de it nl sv da nb fi pl cs sk hu ro hr sr sr-Latn bg ru uk el tr ar fa he hi bn ur ta th vi id ms fil zh zh-Hant sw';

const translatorsOf = (languages: string): Intl.DisplayNames[] =>
  languages
    .split(' ')
    .flatMap((language) =>
      (['long', 'short'] as const).map((style) => new Intl.DisplayNames(language, { type: 'region', style })),
    );
const [MAIN, OTHER] = [MAIN_LANGUAGES, OTHER_LANGUAGES].map(translatorsOf);

/** The names of a country or a continent. Initials are left out: "É.-U." and "SAD" are the United States. */
export const translationsOf = (
  code: string,
  translators: readonly Intl.DisplayNames[] = [...MAIN, ...OTHER],
): string[] => translators.map((names) => names.of(code) ?? '').filter((name) => !/^([A-ZÉ]\P{L}*){1,3}$/u.test(name));

/** As in "Monterrey, N.L.". US states are written by their postal codes alone. */
function initialsOf(region: string, countryCode: string): string {
  const capitals = region.match(/\p{Lu}/gu) ?? [];
  return countryCode !== 'US' && capitals.length > 1 ? capitals.join('') : '';
}

const withBareNames = (names: readonly (string | undefined)[]): string[] =>
  names.flatMap((name) => (name ? [name, bareName(name)] : []));

/** A province's names in the language of its country, and in others. */
export function spellProvince({ fields, countryCode }: Province): { local: string[]; foreign: string[] } {
  const translations = Object.keys(fields).filter((field) => /^name_[a-z]{2}$/.test(field));
  const local = [
    fields.name,
    fields[`name_${tongueOf(countryCode).language}`],
    ...(fields.name_local?.split('|') ?? []),
  ];
  return {
    local: splitByScript(withBareNames(local), countryCode).flat(),
    foreign: splitByScript(withBareNames(translations.map((field) => fields[field])), '001').flat(),
  };
}

/** The ways in which people write a zone. `province` is the one that a region is drawn as, if there is just one. */
export function spellZone(
  { country, countryCode, region, regionCode, county }: Zone,
  isoCode: string,
  province?: Province,
): Spellings {
  if (county !== '') return { own: [`${county} County`, `${county} Parish`], other: [`${county} Co`] };
  if (region === '') {
    const local = translationsOf(countryCode, translatorsOf(tongueOf(countryCode).language));
    return {
      own: [country, ...local, ...(ZONE_NAMES.get(countryCode) ?? [])],
      everyday: translationsOf(countryCode, MAIN),
      other: translationsOf(countryCode, OTHER),
      code: [countryCode],
    };
  }
  const { local = [], foreign = [] } = province === undefined ? {} : spellProvince(province);
  const [native, romanised] = splitByScript(local, countryCode);
  // The standard writes "Madrid, Comunidad de".
  const official = ISO_UNITS.get(isoCode)?.name.split(',')[0];
  return {
    own: [...withBareNames([region]), ...native],
    everyday: [...romanised, ...withBareNames([official]), ...(ZONE_NAMES.get(`${countryCode}.${regionCode}`) ?? [])],
    other: [...foreign, ...(countryCode === 'US' ? [`${region} State`] : [])],
    code: [/^[A-Z]{2,3}$/.test(isoCode.slice(3)) ? isoCode.slice(3) : '', initialsOf(region, countryCode)],
  };
}
