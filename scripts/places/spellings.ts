import { NAMING } from '../../shared/places/names.ts';
import { DISTRICTS, NICKNAMES } from './everyday-names.ts';
import { isPlainEnglish, type Settlement } from './sources.ts';

/** The ways in which people write a place, by `NAMING`. */
export type Spellings = Readonly<Partial<Record<keyof typeof NAMING, readonly string[]>>>;

/** A town or a land, as the name index and the lexicon need it. */
export interface Spelt {
  readonly spellings: Spellings;
  readonly level: 'town' | 'region' | 'country';
  readonly countryCode: string;
  readonly population: number;
}

const NAMINGS = Object.entries(NAMING) as [keyof typeof NAMING, number][];

/** Visits a place's names, from the surest to the least. */
export function visitNames(spellings: Spellings, visit: (name: string, naming: number) => void): void {
  for (const [kind, naming] of NAMINGS) for (const name of spellings[kind] ?? []) if (name !== '') visit(name, naming);
}

/** A country's main language, and a test for its script where that is not the Latin one. */
interface Tongue {
  readonly language: string;
  readonly script?: RegExp;
}

const SCRIPTS: Readonly<Record<string, string>> = { Jpan: 'Han', Hans: 'Han', Hant: 'Han', Kore: 'Hangul' };
const tongues = new Map<string, Tongue>();

export function tongueOf(countryCode: string): Tongue {
  let tongue = tongues.get(countryCode);
  if (tongue === undefined) {
    const { language, script = 'Latn' } = new Intl.Locale(`und-${countryCode}`).maximize();
    tongue = {
      language,
      script: script === 'Latn' ? undefined : new RegExp(`\\p{Script=${SCRIPTS[script] ?? script}}`, 'u'),
    };
    tongues.set(countryCode, tongue);
  }
  return tongue;
}

/** As in 서울특별시, 수원시, 横浜市 and 神奈川県, which are mostly written without it. */
const KIND_OF_PLACE = /(?<=..)(특별자치[시도]|특별시|광역시|[시군市区區町都府県省]|-si|-shi|-gun)$/;

const withShortForms = (names: readonly string[]): string[] =>
  names.flatMap((name) => (KIND_OF_PLACE.test(name) ? [name, name.replace(KIND_OF_PLACE, '')] : name));

/** A name in the country's own script is the one that its people use, wherever the sources file it. */
export function splitByScript(names: readonly string[], countryCode: string): [native: string[], foreign: string[]] {
  const { script } = tongueOf(countryCode);
  const isNative = (name: string): boolean => script?.test(name) ?? false;
  return [withShortForms(names.filter(isNative)), withShortForms(names.filter((name) => !isNative(name)))];
}

const CODE = /^[A-Z]{2,4}$/;
/** GeoNames adds a machine's spelling of each name in another script ("mn" for Amman), in lower case. */
const TRANSLITERATED = /^[a-z]/;
/** Airports' codes stand for cities only. */
const CODED_POPULATION = 100_000;
const NICKNAMED_POPULATION = 300_000;

export function spellTown({ name, newerName, otherNames, countryCode, adminCodes, population }: Settlement): Spelt {
  const others = otherNames.split(',').filter((other) => other !== '' && other !== name);
  // Among towns' other names are "Cal", "Transit" and "White House". Plain words are known only as a large city's
  // English name ("Cologne") or an American one's nickname ("Motor City").
  const isKnown = (other: string): boolean =>
    population >= NICKNAMED_POPULATION && (countryCode === 'US' || !other.includes(' '));
  const isTelling = (other: string): boolean =>
    !/^[A-Za-z]{1,3}$/.test(other) && (isKnown(other) || !isPlainEnglish(other));
  const [native, foreign] = splitByScript(
    others.filter((other) => !CODE.test(other) && !TRANSLITERATED.test(other) && isTelling(other)),
    countryCode,
  );
  const place = `${countryCode}.${adminCodes[0]} ${name}`;
  const spellings = {
    own: [...withShortForms([name]), ...native],
    // Filipinos leave out the "City" that ends most of their cities' names.
    everyday: [...(NICKNAMES.get(place) ?? []), newerName, countryCode === 'PH' ? name.replace(/ City$/, '') : ''],
    other: [
      ...foreign,
      ...(DISTRICTS.get(place) ?? []).flatMap((district) =>
        /\p{sc=Han}{2}$/u.test(district) ? [district, `${district}区`] : district,
      ),
    ],
    code: population >= CODED_POPULATION ? others.filter((other) => CODE.test(other)) : [],
  };
  return { spellings, level: 'town', countryCode, population };
}
