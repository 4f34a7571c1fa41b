import { sphereKm } from '../../geo/distance.ts';
import { fullWord } from '../name-key.ts';
import { findName, loadNameIndex, NAMING, namedAt } from '../names.ts';
import { loadTowns } from '../towns.ts';
import { loadZones, zoneOf } from '../zones.ts';
import type { Reading } from './reading.ts';

/** A reading, with what it takes to compare it with others. */
export interface Meaning extends Reading {
  /** Of the town, or of the towns in the land that is named. */
  readonly population: number;
  /** The zone that is named, or that holds what is. */
  readonly zone: number;
  readonly naming: number;
  readonly countryCode: string;
  /** About how many people would write this name for this place. */
  readonly writers: number;
}

/** The weight of each `NAMING`. */
const WEIGHTS = [1, 0.5, 0.1, 0.03];

/** People in these countries write their state's letters for where they live, even with no town before them. */
export const STATE_CODE_WEIGHTS: ReadonlyMap<string, number> = new Map(
  Object.entries({ US: 0.3, CA: 0.3, AU: 0.1, BR: 0.05 }),
);

export function weightOfName(naming: number, level: Reading['level'], countryCode: string): number {
  const isRegionCode = naming === NAMING.code && level === 'region';
  return (isRegionCode && STATE_CODE_WEIGHTS.get(countryCode)) || WEIGHTS[naming];
}

/** A US city's limits leave out much of those who name it as their home. */
const US_WEIGHT = 1.5;

const writersOf = (population: number, weight: number, countryCode: string): number =>
  (population + 100) * weight * (countryCode === 'US' ? US_WEIGHT : 1);

const LEAST_TOWN_RADIUS_KM = 3;

/** It is asked of the country, so that few zones are parsed. */
function countryCodeOf(zone: number): string {
  const parent = loadZones().parents[zone];
  return parent < 0 ? zoneOf(zone).countryCode : countryCodeOf(parent);
}

function townMeaning(town: number, naming: number): Meaning {
  const { lat, lon, radiusKm, population, zones } = loadTowns();
  const countryCode = countryCodeOf(zones[town]);
  return {
    entity: town,
    lat: lat[town],
    lon: lon[town],
    radiusKm: Math.max(LEAST_TOWN_RADIUS_KM, radiusKm[town]),
    level: 'town',
    weight: WEIGHTS[naming],
    isPart: false,
    population: population[town],
    zone: zones[town],
    naming,
    countryCode,
    writers: writersOf(population[town], WEIGHTS[naming], countryCode),
  };
}

/** A land is a zone or, past the zones' end, a part of one. */
export function landMeaning(land: number, naming: number): Meaning {
  const { landLat, landLon, landRadiusKm, landPopulation, landZones } = loadNameIndex();
  const zone = landZones[land];
  const isPart = zone !== land;
  const countryCode = countryCodeOf(zone);
  const level = loadZones().parents[zone] < 0 && !isPart ? 'country' : 'region';
  const weight = weightOfName(naming, level, countryCode);
  return {
    entity: loadTowns().lat.length + zone,
    lat: landLat[land],
    lon: landLon[land],
    radiusKm: landRadiusKm[land],
    level,
    weight: weight * (isPart ? landPopulation[land] / landPopulation[zone] : 1),
    isPart,
    population: landPopulation[land],
    zone,
    naming,
    countryCode,
    writers: writersOf(landPopulation[land], weight, countryCode),
  };
}

/** A spread would give the copy another shape in V8, which slows all that reads meanings. */
export function withWeight(meaning: Meaning, weight: number): Meaning {
  const { entity, lat, lon, radiusKm, level, isPart, population, zone, naming, countryCode, writers } = meaning;
  return { entity, lat, lon, radiusKm, level, weight, isPart, population, zone, naming, countryCode, writers };
}

export const isStateCode = (meaning: Meaning): boolean =>
  meaning.naming === NAMING.code && meaning.level === 'region' && STATE_CODE_WEIGHTS.has(meaning.countryCode);

/** Other lands' codes, and a newspaper's "Miss." or "Del.", mean something only after a town. */
export const standsAlone = (meaning: Meaning, key: string): boolean =>
  meaning.naming !== NAMING.code ||
  meaning.level === 'town' ||
  (isStateCode(meaning) && fullWord(loadZones().isoCodes[meaning.zone].slice(3).toLowerCase()) === key);

let continents: ReadonlyMap<string, readonly number[]> | undefined;

function countriesOf(key: string): readonly number[] | undefined {
  continents ??= new Map(Object.entries(loadNameIndex().continents));
  return continents.get(key);
}

export const isContinent = (key: string): boolean => countriesOf(key) !== undefined;

const MOST_REMEMBERED = 50_000;
const remembered = new Map<number, readonly Meaning[]>();

// V8 has several kinds of array, and compiles a function again for each that it meets. An empty literal, and what
// `filter` and `map` give, may each be of another kind; so lists of meanings are made by `push`, or are this one.
export const NOTHING: readonly Meaning[] = [{} as Meaning].slice(1);

/** Like `filter`. It gives the list itself if all are kept. */
export function only(meanings: readonly Meaning[], isKept: (meaning: Meaning) => boolean): readonly Meaning[] {
  const kept: Meaning[] = [];
  for (let at = 0; at < meanings.length; at++) if (isKept(meanings[at])) kept.push(meanings[at]);
  return kept.length === meanings.length ? meanings : kept.length === 0 ? NOTHING : kept;
}

function listMeanings(key: string, position: number): Meaning[] {
  const towns = loadTowns().lat.length;
  const countries = countriesOf(key);
  const meanings: Meaning[] = [];
  if (countries) for (const zone of countries) meanings.push(landMeaning(zone, NAMING.other));
  else
    for (const { entity, naming } of namedAt(position))
      meanings.push(entity < towns ? townMeaning(entity, naming) : landMeaning(entity - towns, naming));
  return meanings.length > 1 ? meanings.sort((a, b) => b.writers - a.writers) : meanings;
}

/** All that a key from `nameKey` may mean, from the most `writers` down. A continent means each of its countries. */
export function meaningsOf(key: string): readonly Meaning[] {
  const position = findName(key);
  if (position < 0) return NOTHING;
  let meanings = remembered.get(position);
  if (meanings === undefined) {
    meanings = listMeanings(key, position);
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    remembered.set(position, meanings);
  }
  return meanings;
}

const [FAMOUS_PEOPLE, CITY_PEOPLE] = [500_000, 100_000];

/**
 * A former or a foreign name gives way to a town that bears it today: Vermilion is no longer Lafayette. A country's
 * gives way only to a city: Columbia is Colombia in Romanian.
 */
export function withoutShadowed(meanings: readonly Meaning[]): readonly Meaning[] {
  if (meanings.length < 2) return meanings;
  const bearer = meanings.find((town) => isTown(town) && town.naming === NAMING.own);
  if (bearer === undefined) return meanings;
  const isShadowed = ({ level, population }: Meaning): boolean =>
    level === 'town' ? population < FAMOUS_PEOPLE : level === 'country' && bearer.population >= CITY_PEOPLE;
  return only(meanings, (each) => each.naming !== NAMING.other || !isShadowed(each));
}

const MOST_READINGS = 12;

/** As many of a name's meanings as a toponym carries. */
export const foremost = (key: string, meanings: readonly Meaning[]): readonly Meaning[] =>
  meanings.length <= MOST_READINGS || isContinent(key) ? meanings : meanings.slice(0, MOST_READINGS);

export const isTown = ({ level }: Meaning): boolean => level === 'town';

export const kmBetween = (a: Meaning, b: Meaning): number => sphereKm(a.lat, a.lon, b.lat, b.lon);

/** A city's districts, and the towns of a part of a zone, lie within this many of its radii. */
const OUTER_RADII = 3;

/** Whether "inner, outer" is an address: a town in a region, a region in a country, or a district of a city. */
export function liesIn(inner: Meaning, outer: Meaning): boolean {
  if (inner.countryCode !== outer.countryCode) return false;
  if (isTown(outer)) {
    if (!isTown(inner) || outer.naming === NAMING.code || outer.population <= inner.population) return false;
    return kmBetween(inner, outer) < OUTER_RADII * outer.radiusKm;
  }
  const { parents } = loadZones();
  let zone = isTown(inner) || (inner.isPart && !outer.isPart) ? inner.zone : parents[inner.zone];
  while (zone >= 0 && zone !== outer.zone) zone = parents[zone];
  return zone >= 0 && (!outer.isPart || kmBetween(inner, outer) < OUTER_RADII * outer.radiusKm);
}

/** Those of `inners` that lie in one of `outers`. */
export const within = (inners: readonly Meaning[], outers: readonly Meaning[]): Meaning[] =>
  inners.filter((inner) => outers.some((outer) => liesIn(inner, outer)));

/** The share of a land's people with which a town of the same name comes first. */
const TOWN_FIRST = { ofItsRegion: 0.12, usually: 0.25, overPart: 0.75 };

/**
 * The best guess with no prior, from meanings in their order. Regions and countries match before towns, but Lisbon is
 * a city first, and Portland is not the parish in Jamaica.
 */
export function likeliest(meanings: readonly Meaning[]): Meaning | undefined {
  const land = meanings.find((meaning) => !isTown(meaning));
  if (land === undefined) return meanings[0];
  const isRegion = land.level === 'region';
  const people = land.population * (isRegion && land.naming >= NAMING.other ? WEIGHTS[NAMING.other] : 1);
  const comesFirst = (town: Meaning): boolean => {
    const isOwnName = town.naming <= NAMING.everyday;
    const isEponym = isRegion && (isOwnName || land.naming !== NAMING.own);
    if (liesIn(town, land)) return town.population >= people * TOWN_FIRST[isEponym ? 'ofItsRegion' : 'usually'];
    return isRegion && isOwnName && town.population >= people * TOWN_FIRST[land.isPart ? 'overPart' : 'usually'];
  };
  return meanings.find((meaning) => isTown(meaning) && meaning.naming !== NAMING.code && comesFirst(meaning)) ?? land;
}
