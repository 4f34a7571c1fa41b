import { sphereKm } from '../../geo/distance.ts';
import { loadNameIndex, lookUpName, NAMING } from '../names.ts';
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
}

/** The weight of each `NAMING`. */
const WEIGHTS = [1, 0.5, 0.1, 0.03];

/** People in these countries write their state's letters for where they live, even with no town before them. */
export const STATE_CODE_WEIGHTS: ReadonlyMap<string, number> = new Map(
  Object.entries({ US: 0.3, CA: 0.3, AU: 0.1, BR: 0.05 }),
);

export function weightOfName(naming: number, level: Reading['level'], countryCode: string): number {
  const isStateCode = naming === NAMING.code && level === 'region';
  return (isStateCode && STATE_CODE_WEIGHTS.get(countryCode)) || WEIGHTS[naming];
}

const LEAST_TOWN_RADIUS_KM = 3;

function townMeaning(town: number, naming: number): Meaning {
  const { lat, lon, radiusKm, population, zones } = loadTowns();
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
  };
}

/** A land is a zone or, past the zones' end, a part of one. */
export function landMeaning(land: number, naming: number): Meaning {
  const { landLat, landLon, landRadiusKm, landPopulation, landZones } = loadNameIndex();
  const zone = landZones[land];
  const isPart = zone !== land;
  const { region, countryCode } = zoneOf(zone);
  const level = region === '' && !isPart ? 'country' : 'region';
  return {
    entity: loadTowns().lat.length + zone,
    lat: landLat[land],
    lon: landLon[land],
    radiusKm: landRadiusKm[land],
    level,
    weight: weightOfName(naming, level, countryCode) * (isPart ? landPopulation[land] / landPopulation[zone] : 1),
    isPart,
    population: landPopulation[land],
    zone,
    naming,
  };
}

export const countryOf = ({ zone }: Meaning): string => zoneOf(zone).countryCode;

/** Other lands' codes mean something only after a town. */
export const standsAlone = (meaning: Meaning): boolean =>
  meaning.naming !== NAMING.code ||
  meaning.level === 'town' ||
  (meaning.level === 'region' && STATE_CODE_WEIGHTS.has(countryOf(meaning)));

/** A US city's limits leave out much of those who name it as their home. */
const US_WEIGHT = 1.5;

/** About how many people would write this name for this place. */
export function writersOf(meaning: Meaning): number {
  const { population, naming, level } = meaning;
  const country = countryOf(meaning);
  return (population + 100) * weightOfName(naming, level, country) * (country === 'US' ? US_WEIGHT : 1);
}

export const isContinent = (key: string): boolean => Object.hasOwn(loadNameIndex().continents, key);

/** All that a key from `nameKey` may mean, by `writersOf` from the most down. A continent means each of its countries. */
export function meaningsOf(key: string): Meaning[] {
  const towns = loadTowns().lat.length;
  const meanings = isContinent(key)
    ? loadNameIndex().continents[key].map((zone) => landMeaning(zone, NAMING.other))
    : lookUpName(key).map(({ entity, naming }) =>
        entity < towns ? townMeaning(entity, naming) : landMeaning(entity - towns, naming),
      );
  return meanings.sort((a, b) => writersOf(b) - writersOf(a));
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
  if (isTown(outer)) {
    if (!isTown(inner) || outer.naming === NAMING.code || outer.population <= inner.population) return false;
    return countryOf(inner) === countryOf(outer) && kmBetween(inner, outer) < OUTER_RADII * outer.radiusKm;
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
