import { IntList } from '../../shared/bytes/growing.ts';
import { accumulate } from '../../shared/bytes/order.ts';
import { lowerBound } from '../../shared/bytes/search.ts';
import { narrowingAt, squaredKm } from '../../shared/places/cells.ts';
import { nameKey } from '../../shared/places/name-key.ts';
import { BUCKET_SHIFT, CHECK_SHIFT, ENTITY_BITS, hashKey, NAMING, type NameIndex } from '../../shared/places/names.ts';
import { CONTINENTS } from './everyday-names.ts';
import type { NamedLand } from './named-lands.ts';
import { readJson, type Settlement } from './sources.ts';
import { type Spelt, visitNames } from './spellings.ts';
import type { ZoneList } from './zone-list.ts';
import { translationsOf } from './zone-names.ts';

const SPREAD_SHARE = 0.68;
const LEAST_SPREAD_KM = 10;

/** The town nearest the people's centre of mass stands for a zone, so that the point is on its own land. */
function spreadOf(towns: readonly Settlement[]): { lat: number; lon: number; km: number } {
  if (towns.length === 0) return { lat: 0, lon: 0, km: 0 };
  const weightOf = (town: Settlement): number => town.population + 1;
  const people = towns.reduce((sum, town) => sum + weightOf(town), 0);
  const mean = (of: (town: Settlement) => number): number =>
    towns.reduce((sum, town) => sum + of(town) * weightOf(town), 0) / people;
  const byDistanceFrom = (lat: number, lon: number): { town: Settlement; km: number }[] =>
    towns
      .map((town) => ({ town, km: Math.sqrt(squaredKm(town.lat - lat, town.lon - lon, narrowingAt(lat))) }))
      .sort((a, b) => a.km - b.km);
  const origin = towns[0].lon;
  const meanLon = origin + mean(({ lon }) => ((lon - origin + 540) % 360) - 180);
  const { lat, lon } = byDistanceFrom(
    mean((town) => town.lat),
    meanLon,
  )[0].town;
  let within = 0;
  const edge = byDistanceFrom(lat, lon).find(({ town }) => {
    within += weightOf(town);
    return within >= SPREAD_SHARE * people;
  });
  return { lat, lon, km: Math.max(LEAST_SPREAD_KM, edge?.km ?? 0) };
}

function listContinents({ byCode }: ZoneList): NameIndex['continents'] {
  type Cldr = { supplemental: { territoryContainment: Record<string, { _contains: string[] } | undefined> } };
  const { territoryContainment } = readJson<Cldr>('continents').supplemental;
  const countriesOf = (code: string): number[] =>
    territoryContainment[code]?._contains.flatMap(countriesOf) ?? [byCode.get(code) ?? []].flat();
  return Object.fromEntries(
    [...CONTINENTS].flatMap(([code, names]) =>
      [...names, ...translationsOf(code)].map((name) => [nameKey(name), countriesOf(code)]),
    ),
  );
}

function listLandKeys(
  { zones, counties }: ZoneList,
  lands: readonly NamedLand[],
): Pick<NameIndex, 'landKeys' | 'keyLands' | 'firstLandKey'> {
  const keys = lands.flatMap(({ zone, spellings: { own = [], everyday = [] }, level }, land) => {
    const distinct = new Set((level === 'country' ? own : [...own, ...everyday]).map(nameKey));
    return [...distinct].flatMap((key) => (zone >= counties && /^[a-z]+$/.test(key) ? { key, land, zone } : []));
  });
  const keyZones = keys.sort((a, b) => a.zone - b.zone).map(({ zone }) => zone);
  return {
    landKeys: keys.map(({ key }) => key),
    keyLands: Uint16Array.from(keys, ({ land }) => land),
    firstLandKey: new Int32Array(zones.length + 1).map((_, zone) => lowerBound(keyZones, zone)),
  };
}

export function buildNames(list: ZoneList, towns: readonly Spelt[], lands: readonly NamedLand[]): NameIndex {
  if (towns.length + lands.length > 2 ** ENTITY_BITS) throw new Error('Too many places for the name index.');
  const words = new IntList();
  const add = (key: string, naming: number, entity: number): void => {
    const { hash, check } = hashKey(key);
    words.push((check << CHECK_SHIFT) | (naming << ENTITY_BITS) | entity);
    words.push(hash);
  };
  [...towns, ...lands].forEach(({ spellings }, entity) => {
    const seen = new Set(['']);
    visitNames(spellings, (name, naming) => {
      const key = nameKey(name);
      if (seen.has(key)) return;
      seen.add(key);
      add(key, naming, entity);
    });
  });
  // A continent is listed so that its name is found; `continents` says what it means.
  const continents = listContinents(list);
  for (const key of Object.keys(continents)) add(key, NAMING.code, towns.length + continents[key][0]);
  const spreads = lands.map((land) => spreadOf(land.towns));

  // Each pair of words sorts as one 64-bit number, with the hash as its upper half.
  const entries = new Int32Array(new BigUint64Array(words.view().slice().buffer).sort().buffer);
  const buckets = new Int32Array(2 ** (32 - BUCKET_SHIFT) + 1);
  for (let at = 0; at < entries.length; at += 2) buckets[(entries[at + 1] >>> BUCKET_SHIFT) + 1] += 2;
  accumulate(buckets);
  return {
    entries,
    buckets,
    landLat: Float32Array.from(spreads, ({ lat }) => lat),
    landLon: Float32Array.from(spreads, ({ lon }) => lon),
    landRadiusKm: Float32Array.from(spreads, ({ km }) => km),
    landPopulation: Float64Array.from(lands, ({ population }) => population),
    landZones: Uint16Array.from(lands, ({ zone }) => zone),
    ...listLandKeys(list, lands),
    continents,
  };
}
