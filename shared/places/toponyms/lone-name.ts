// What a name in a profile's location means with nothing beside it, and how likely it is only a word.
import { NAMING } from '../names.ts';
import { wordOdds } from './lexicon.ts';
import {
  isContinent,
  isStateCode,
  isTown,
  likeliest,
  type Meaning,
  NOTHING,
  only,
  standsAlone,
  withoutShadowed,
} from './meanings.ts';
import { ADDRESS_WORDINESS, chanceOf, type Toponym } from './reading.ts';

/** A name is a whole phrase, or is one but for words such as "near" and "area", or stands among other words. */
export type Setting = 'whole' | 'framed' | 'running';

/** A location field holds places this many times more often than running text does. */
const FIELD_FACTOR: Readonly<Record<Setting, number>> = { whole: 30, framed: 6, running: 0.4 };
/** A name that is this seldom a word needs no size to be believed. */
const DISTINCTIVE_ODDS = 3;
/** A city this large is meant even by a name that is also a word (Nice) or a person's (Sydney). */
const CITY_PEOPLE: Readonly<Record<Setting, number>> = { whole: 100_000, framed: 2e6, running: 2e6 };

/** The size at which a town's name is as likely a word: more if it is short, foreign or among other words. */
function evenPopulation(key: string, town: Meaning, setting: Setting, isDistinctive: boolean): number {
  const isLatin = /^[a-z]+$/.test(key);
  const isWhole = setting === 'whole';
  const isShort = key.length <= (isLatin ? 4 : 2);
  if (key.length === 1) return Number.MAX_SAFE_INTEGER;
  if (town.naming === NAMING.other) return setting === 'running' ? 2e6 : isShort || !isWhole ? 500_000 : 50_000;
  // GeoNames has no population for many Japanese and Korean cities.
  if (!isLatin) return ['JP', 'KR'].includes(town.countryCode) ? 0.5 : 5000;
  if (key.length <= 3 || (isShort && !isWhole) || setting === 'running') return 100_000;
  if (isShort) return 25_000;
  return (isDistinctive ? 1000 : 5000) * (isWhole ? 1 : 5);
}

function oddsOfWord(name: string, key: string, meaning: Meaning, setting: Setting): number {
  const inProse = wordOdds(name);
  const asWord = (inProse ?? (setting === 'running' ? 1 : 0)) / FIELD_FACTOR[setting];
  if (!isTown(meaning)) return Math.max(ADDRESS_WORDINESS, asWord);
  const even = evenPopulation(key, meaning, setting, inProse !== undefined && inProse < DISTINCTIVE_ODDS);
  const isCity = meaning.naming <= NAMING.everyday && meaning.population >= CITY_PEOPLE[setting];
  return Math.max(even / (meaning.population + 1), isCity && (setting === 'whole' || key.length > 3) ? 0 : asWord);
}

const METROPOLIS_PEOPLE = 1_000_000;
const CODE_ODDS = 0.25;
const COUNTRY_CODE_WORDINESS = 0.6;
const COMMON_WORD_ODDS = 3000;

/** North Americans write their airport's letters for where they live, as do the people of great cities elsewhere. */
function isEverydayCode(meaning: Meaning, key: string): boolean {
  if (meaning.naming !== NAMING.code) return false;
  // "Tenn" is the state, and "Miss" is not.
  if (!standsAlone(meaning, key))
    return isStateCode(meaning) && key.length > 3 && (wordOdds(key) ?? 0) < DISTINCTIVE_ODDS;
  if (['US', 'CA'].includes(meaning.countryCode)) return true;
  if ((wordOdds(key) ?? 0) > COMMON_WORD_ODDS) return false;
  return !isTown(meaning) || (meaning.population >= METROPOLIS_PEOPLE && key.length > 2);
}

/** `name` has its spaces, `key` has none, and `all` are the key's meanings. */
export function readAlone(
  name: string,
  key: string,
  all: readonly Meaning[],
  setting: Setting,
): Toponym<Meaning> | undefined {
  const found = (readings: readonly Meaning[], wordiness: number): Toponym<Meaning> => ({
    key,
    readings,
    cue: 'none',
    wordiness,
  });
  if (isContinent(key)) return found(all, ADDRESS_WORDINESS);
  const isWhole = setting === 'whole';
  const codes = isWhole ? only(all, (meaning) => isEverydayCode(meaning, key)) : NOTHING;
  const isInitials = key.length <= 2 && codes.length > 0;
  const named = only(withoutShadowed(all), ({ naming }) => naming <= (isInitials ? NAMING.everyday : NAMING.other));
  const best = likeliest(named);
  const odds = best === undefined ? Number.POSITIVE_INFINITY : oddsOfWord(name, key, best, setting);
  if (best !== undefined && odds <= 1)
    return found(
      isInitials ? only(all, (each) => named.includes(each) || codes.includes(each)) : named,
      chanceOf(odds),
    );
  // A US state's letters are the state. Any others may be a country's, as NL and SA are, or someone's initials.
  const isUs = codes.some((code) => code.countryCode === 'US');
  const isItsCountry = (each: Meaning): boolean => each.level === 'country' && each.countryCode === key.toUpperCase();
  const countries = isWhole && !isUs && key.length === 2 ? only(all, isItsCountry) : NOTHING;
  if (countries.length > 0)
    return found(
      only(all, (each) => countries.includes(each) || codes.includes(each)),
      COUNTRY_CODE_WORDINESS,
    );
  return codes.length > 0 ? found(codes, chanceOf(CODE_ODDS)) : best && found(named, chanceOf(odds));
}
