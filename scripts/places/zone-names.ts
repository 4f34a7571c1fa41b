import type { Zone } from '../../shared/places/zones.ts';
import type { Province } from './atlas.ts';
import { bareName } from './bare-name.ts';
import { ABBREVIATIONS, ZONE_NAMES } from './everyday-names.ts';
import { ALPHA_3, ISO_UNITS } from './iso-codes.ts';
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

/** The letters of an ISO 3166-2 code, if it has some: "MI" for the province of Milan. */
export const codeOfUnit = (isoCode: string): string => /-([A-Z]{2,3})$/.exec(isoCode)?.[1] ?? '';

const GENERIC =
  /^((north|south|east|west)(ern)?|nord|sud|norte|sur|est|ouest|central|centre|centro|capital|federal|national|upper|lower|far|coast|rivers|lakes|plateau|islands?|littoral|free|highlands|region|province|district|the|[ -])+$/i;

/** Every country has a "North West" or a "Capital". Like a code, such a name means its land only after a town. */
export function withoutGeneric({ own = [], everyday = [], other = [], code = [] }: Spellings): Spellings {
  const telling = (names: readonly string[]): string[] => names.filter((name) => !GENERIC.test(name));
  const generic = [...own, ...everyday].filter((name) => GENERIC.test(name));
  return {
    own: telling(own),
    everyday: telling(everyday),
    // Its translations are as generic.
    other: telling(own).length > 0 || own.length === 0 ? telling(other) : [],
    code: [...code, ...generic],
  };
}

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
      code: [countryCode, ALPHA_3[countryCode] ?? '', initialsOf(country, countryCode)],
    };
  }
  const { local = [], foreign = [] } = province === undefined ? {} : spellProvince(province);
  const [native, romanised] = splitByScript(local, countryCode);
  // The standard writes "Madrid, Comunidad de".
  const official = ISO_UNITS.get(isoCode)?.name.split(',')[0];
  const place = `${countryCode}.${regionCode}`;
  // Natural Earth has the newspapers' abbreviations for these countries. Elsewhere its own are made up.
  const newspapers = ['US', 'CA'].includes(countryCode) ? (province?.fields.abbrev ?? '') : '';
  return withoutGeneric({
    own: [...withBareNames([region]), ...native],
    everyday: [...romanised, ...withBareNames([official]), ...(ZONE_NAMES.get(place) ?? [])],
    other: [...foreign, ...(countryCode === 'US' ? [`${region} State`] : [])],
    code: [codeOfUnit(isoCode), initialsOf(region, countryCode), newspapers, ...(ABBREVIATIONS.get(place) ?? [])],
  });
}
