import { NAMING } from '../names.ts';
import {
  type Clause,
  LEADING_FILLERS,
  NOT_PLACES,
  type Phrase,
  PREPOSITIONS,
  splitStops,
  TRAILING_FILLERS,
  type WrittenClause,
} from './clauses.ts';
import { findCoordinates } from './coordinates.ts';
import { readFlags } from './countries.ts';
import { wordOdds } from './lexicon.ts';
import {
  countryOf,
  foremost,
  isContinent,
  isTown,
  liesIn,
  likeliest,
  type Meaning,
  meaningsOf,
  standsAlone,
  within,
} from './meanings.ts';
import { readProse } from './prose.ts';
import { ADDRESS_WORDINESS, chanceOf, type Toponym } from './reading.ts';

type Found = Toponym<Meaning>;

/** Platforms allow 30 to 100 characters; anything much longer is not a location. */
const MAX_LENGTH = 160;
const MAX_NAME_WORDS = 5;

/** A name that is this seldom a word needs no size to be believed. */
const DISTINCTIVE_ODDS = 3;
/** A location field holds places this many times more often than running text does. */
const FIELD_FACTOR = 30;

/** The size at which a town's name is as likely a word: more if it is short, foreign or in a sentence. */
function evenPopulation(words: Phrase, meaning: Meaning, inSentence: boolean): number {
  const { naming } = meaning;
  const key = words.join('');
  if (key.length === 1) return Number.MAX_SAFE_INTEGER;
  // GeoNames has no population for many Japanese and Korean cities.
  if (!/^[a-z]+$/.test(key)) return naming === NAMING.own && ['JP', 'KR'].includes(countryOf(meaning)) ? 0.5 : 5000;
  const isShort = key.length <= 4;
  if (naming === NAMING.other) return isShort || inSentence ? 750_000 : 50_000;
  if (key.length <= 3 || (isShort && inSentence)) return 100_000;
  if (isShort || inSentence) return 25_000;
  return (wordOdds(words.join(' ')) ?? Number.POSITIVE_INFINITY) < DISTINCTIVE_ODDS ? 1000 : 5000;
}

function oddsOfWord(words: Phrase, meaning: Meaning, inSentence: boolean): number {
  if (isTown(meaning)) return evenPopulation(words, meaning, inSentence) / (meaning.population + 1);
  return Math.max(ADDRESS_WORDINESS, (wordOdds(words.join(' ')) ?? 0) / FIELD_FACTOR);
}

const METROPOLIS_PEOPLE = 1_000_000;
const CODE_ODDS = 0.25;
const COUNTRY_CODE_WORDINESS = 0.6;
const COMMON_WORD_ODDS = 3000;

/** North Americans write their airport's letters for where they live, as do the people of great cities elsewhere. */
function isEverydayCode(meaning: Meaning, key: string): boolean {
  if (meaning.naming !== NAMING.code || !standsAlone(meaning)) return false;
  if (['US', 'CA'].includes(countryOf(meaning))) return true;
  if ((wordOdds(key) ?? 0) > COMMON_WORD_ODDS) return false;
  return !isTown(meaning) || (meaning.population >= METROPOLIS_PEOPLE && key.length > 2);
}

/** A name with nothing beside it to tell which namesake is meant. */
function readAlone(words: Phrase, inSentence: boolean): Found | undefined {
  const key = words.join('');
  const all = meaningsOf(key);
  if (isContinent(key)) return { key, readings: all, cue: 'none', wordiness: ADDRESS_WORDINESS };
  const codes = inSentence ? [] : all.filter((meaning) => isEverydayCode(meaning, key));
  const isInitials = key.length <= 2 && codes.length > 0;
  const named = all.filter(({ naming }) => naming <= (isInitials ? NAMING.everyday : NAMING.other));
  const best = likeliest(named);
  const odds = best === undefined ? Number.POSITIVE_INFINITY : oddsOfWord(words, best, inSentence);
  if (odds > 1 && codes.length > 0) return { key, readings: codes, cue: 'none', wordiness: chanceOf(CODE_ODDS) };
  // Two letters that are nothing else may be a country's, but are as often someone's initials.
  const country = inSentence || odds <= 1 ? [] : all.filter(({ level }) => level === 'country');
  if (country.length > 0 && key.length === 2)
    return { key, readings: country, cue: 'none', wordiness: COUNTRY_CODE_WORDINESS };
  const readings = all.filter((meaning) => named.includes(meaning) || (isInitials && codes.includes(meaning)));
  return best && { key, readings, cue: 'none', wordiness: chanceOf(odds) };
}

/** Where a name may start in a phrase: at its first word, after fillers, or after a preposition. */
function nameStarts(words: Phrase): number[] {
  const starts = [0];
  words.slice(0, -1).forEach((word, at) => {
    if (PREPOSITIONS.has(word) || (LEADING_FILLERS.has(word) && starts.includes(at))) starts.push(at + 1);
  });
  return starts;
}

/** Where a name may end in a phrase: at its last word, or before fillers. */
function nameEnds(words: Phrase): number[] {
  const ends = [words.length];
  for (let end = words.length - 1; end > 0 && TRAILING_FILLERS.has(words[end]); end--) ends.push(end);
  return ends;
}

const isLikely = (found: Found | undefined): found is Found => found !== undefined && found.wordiness <= 0.5;

/** Keeps only the regions of a name that is also a far smaller city's, as New York is. */
function asRegion(found: Found): Found {
  const town = likeliest(found.readings);
  if (town === undefined || !isTown(town)) return found;
  const holdsTown = (land: Meaning): boolean =>
    land.level === 'region' && liesIn(town, land) && land.radiusKm > 1.5 * town.radiusKm;
  return found.readings.some(holdsTown) ? { ...found, readings: found.readings.filter(holdsTown) } : found;
}

/** These go with a region's name, and not with a city's. */
const RURAL = /^(upstate|rural|(north|south|east|west)ern|central)$/;

function readName(words: Phrase): Found | undefined {
  let unlikely: Found | undefined;
  for (const end of nameEnds(words)) {
    for (const start of nameStarts(words.slice(0, end))) {
      const name = words.slice(start, end);
      if (NOT_PLACES.has(name.join(''))) return undefined;
      const found = name.length <= MAX_NAME_WORDS ? readAlone(name, name.length < words.length) : undefined;
      if (isLikely(found)) return RURAL.test(words[start - 1] ?? '') ? asRegion(found) : found;
      unlikely ??= found;
    }
  }
  return unlikely;
}

interface Address {
  readonly readings: readonly Meaning[];
  /** The first word that it explains. */
  readonly start: number;
  readonly key: string;
}

function lastNameStarts(end: number): number[] {
  const starts: number[] = [];
  for (let start = end - 1; start >= Math.max(0, end - MAX_NAME_WORDS); start--) starts.push(start);
  return starts;
}

const longest = (addresses: readonly (Address | undefined)[]): Address | undefined =>
  addresses.reduce((best, next) => (next && next.start < (best?.start ?? MAX_LENGTH) ? next : best), undefined);

/** The places within `outer` that the words before it name, narrowed further by the words before those. */
function narrow(words: Phrase, outer: Address): Address | undefined {
  if (outer.readings.length === 0) return undefined;
  return longest(
    lastNameStarts(outer.start).map((start) => {
      const key = words.slice(start, outer.start).join('');
      const inner = { readings: within(meaningsOf(key), outer.readings), start, key: key + outer.key };
      return inner.readings.length === 0 ? undefined : (narrow(words, inner) ?? inner);
    }),
  );
}

/** Reads "Springfield IL USA" from its end: each name settles what the one before it means. */
function readAddress(words: Phrase): Address | undefined {
  return longest(
    nameEnds(words).flatMap((end) =>
      lastNameStarts(end).map((start) => {
        const key = words.slice(start, end).join('');
        const readings = meaningsOf(key);
        const lands = readings.filter((meaning) => !isTown(meaning));
        return narrow(words, { readings: lands, start, key }) ?? narrow(words, { readings, start, key });
      }),
    ),
  );
}

const asAddress = ({ key, readings }: Omit<Address, 'start'>): Found => ({
  key,
  readings,
  cue: 'address',
  wordiness: ADDRESS_WORDINESS,
});

function readClause(clause: Clause): Found[] {
  const [first, ...rest] = clause;
  const named = readName(first);
  if (rest.length === 0 && isLikely(named)) return [named];
  // An address may have a name within it that the gazetteer lacks ("Richmond, Narnia, UK"), or a remark after it.
  const full =
    readAddress(clause.flat()) ?? (rest.length > 1 ? readAddress([first, ...rest.slice(-1)].flat()) : undefined);
  const address = longest([full, ...rest.map((_, at) => readAddress(clause.slice(0, at + 1).flat()))]);
  if (address !== undefined) return [asAddress(address)];

  const later = rest.map(readName).filter(isLikely);
  if (later.length === 0) return named === undefined ? [] : [named];
  // "Россия, Москва" is in Moscow.
  let inside = isLikely(named) ? named : undefined;
  for (const { key, readings } of later) {
    const narrowed = within(readings, inside?.readings ?? []);
    if (narrowed.length > 0) inside = asAddress({ key: `${inside?.key}${key}`, readings: narrowed });
  }
  if (inside?.cue === 'address') return [inside];
  // "Moscow, Iowa" is not in Russia, and in "Nowhere, New York" the last name is the state's.
  const enclosing = asRegion(later[0]);
  const outer = likeliest(enclosing.readings) as Meaning;
  if (!isTown(outer) || !isLikely(named)) return [enclosing, ...later.slice(1)];
  return outer.population > named.readings[0].population ? [...later, named] : [named, ...later];
}

function readWithCues({ text, phrases }: WrittenClause): Found[] {
  const listed = readClause(phrases);
  if (isLikely(listed[0]) && listed[0].key === phrases.flat().join('') && !text.includes('📍')) return listed;
  // What is not just a name may be a sentence, or Japanese or Korean.
  const written = readProse(text);
  if (!listed.some(isLikely) && written.some(isLikely)) return written;
  return listed.map((toponym) => {
    const cue = written.find(({ key }) => key === toponym.key)?.cue;
    return cue === 'home' || cue === 'origin' ? { ...toponym, cue } : toponym;
  });
}

function readPoint(text: string): Found | undefined {
  const point = findCoordinates(text);
  if (point === undefined) return undefined;
  const reading = {
    ...point,
    entity: -1,
    level: 'point',
    weight: 1,
    isPart: false,
    population: 0,
    zone: -1,
    naming: NAMING.own,
  } as const;
  return { key: '', readings: [reading], cue: 'none', wordiness: 0 };
}

/** The places that a profile's location names, the likeliest home first. A stop before an arrow is an origin. */
export function readLocation(text: string): Found[] {
  if (text.length > MAX_LENGTH) return [];
  const plain = text.normalize('NFKC');
  const point = readPoint(plain);
  if (point !== undefined) return [point];
  const found = splitStops(plain).map((clauses) => clauses.flatMap(readWithCues));
  const latest = found.findIndex((stop) => stop.some(isLikely));
  const toponyms = found.flatMap((stop, at) =>
    latest >= 0 && at > latest ? stop.map((toponym): Found => ({ ...toponym, cue: 'origin' })) : stop,
  );
  const all = toponyms.length > 0 ? toponyms : readFlags(plain);
  return all
    .filter(({ key }, at) => all.findIndex((other) => other.key === key) === at)
    .map((toponym) => ({ ...toponym, readings: foremost(toponym.key, toponym.readings) }));
}
