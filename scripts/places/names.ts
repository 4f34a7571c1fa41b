import { IntList } from '../../shared/bytes/growing.ts';
import { narrowingAt, squaredKm } from '../../shared/geo/gazetteer/cells.ts';
import { nameKey } from '../../shared/geo/gazetteer/name-key.ts';
import { CHECK_SHIFT, ENTITY_BITS, hashKey, NAMING, type NameIndex } from '../../shared/geo/gazetteer/names.ts';
import type { Towns } from '../../shared/geo/gazetteer/towns.ts';
import type { Settlement } from './sources.ts';
import { lineage, type ZoneList } from './zone-list.ts';
import { createZoneSpeller, type Spellings } from './zone-names.ts';

/** What residents call their city, where GeoNames does not say so or lists it only as an airport's code. */
const NICKNAMES = new Map(
  Object.entries({
    'US.NY New York City': 'NYC, New York',
    'US.NY The Bronx': 'Bronx',
    'US.CA Los Angeles': 'LA',
    'US.CA San Francisco': 'SF, San Fran, Bay Area, SF Bay Area',
    'US.DC Washington': 'DC, Washington DC',
    'US.GA Atlanta': 'ATL',
    'US.IL Chicago': 'Chi, Chitown, Chicagoland',
    'US.LA New Orleans': 'NOLA',
    'US.MN Minneapolis': 'Mpls, Twin Cities',
    'US.MO Kansas City': 'KC, KCMO',
    'US.MO St. Louis': 'STL',
    'US.NV Las Vegas': 'Vegas',
    'US.OK Oklahoma City': 'OKC',
    'US.PA Philadelphia': 'Philly',
    'US.TX Austin': 'ATX',
    'US.TX Dallas': 'DFW',
    'US.TX Houston': 'HTX, Htown',
    'US.UT Salt Lake City': 'SLC',
    'US.VA Richmond': 'RVA',
    'GB.ENG London': 'LDN',
    'MX.09 Mexico City': 'CDMX',
    'AR.07 Buenos Aires': 'CABA',
  }),
);

/** As in 서울특별시, 수원시 and 横浜市, which are mostly written without it. */
const KIND_OF_TOWN = /(?<=..)(특별자치시|특별시|광역시|[시군市区區町都]|-si|-shi|-gun)$/;
const CODE = /^[A-Z]{2,4}$/;
/** GeoNames adds a machine's spelling of each name in another script ("mn" for Amman), in lower case. */
const TRANSLITERATED = /^[a-z]/;
/** Airports' codes stand for cities only. */
const CODED_POPULATION = 100_000;

function spellTown({ name, otherNames, countryCode, adminCodes, population }: Settlement): Spellings {
  const others = otherNames.split(',').filter((other) => other !== '' && other !== name);
  const names = others.filter((other) => !CODE.test(other) && !TRANSLITERATED.test(other));
  const nicknames = NICKNAMES.get(`${countryCode}.${adminCodes[0]} ${name}`)?.split(', ') ?? [];
  return {
    own: [name, name.replace(KIND_OF_TOWN, ''), ...nicknames],
    other: [
      ...names,
      ...names.filter((other) => KIND_OF_TOWN.test(other)).map((other) => other.replace(KIND_OF_TOWN, '')),
    ],
    codes: population >= CODED_POPULATION ? others.filter((other) => CODE.test(other)) : [],
  };
}

const SPREAD_SHARE = 0.68;
const LEAST_SPREAD_KM = 10;

/** The town nearest the people's centre of mass stands for a zone, so that the point is on its own land. */
function spreadOf(towns: readonly Settlement[]): { lat: number; lon: number; km: number; people: number } {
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
  return { lat, lon, km: Math.max(LEAST_SPREAD_KM, edge?.km ?? 0), people };
}

export function buildNames(settlements: readonly Settlement[], towns: Towns, list: ZoneList): NameIndex {
  const { zones } = list;
  if (settlements.length + zones.length > 2 ** ENTITY_BITS) throw new Error('Too many places for the name index.');
  const words = new IntList();
  const add = (entity: number, { own, other, codes }: Spellings): void => {
    const seen = new Set(['']);
    for (const [naming, names] of [
      [NAMING.own, own] as const,
      [NAMING.other, other] as const,
      [NAMING.code, codes] as const,
    ]) {
      for (const key of Array.from(new Set(names), nameKey)) {
        if (seen.has(key)) continue;
        seen.add(key);
        const { hash, check } = hashKey(key);
        words.push((check << CHECK_SHIFT) | (naming << ENTITY_BITS) | entity);
        words.push(hash);
      }
    }
  };

  const residents = zones.map((): Settlement[] => []);
  settlements.forEach((settlement, town) => {
    add(town, spellTown(settlement));
    for (const zone of lineage(list, towns.zones[town])) residents[zone].push(settlement);
  });
  const spellZone = createZoneSpeller();
  const spreads = residents.map((towns, zone) => {
    if (towns.length === 0) return { lat: 0, lon: 0, km: 0, people: 0 };
    add(settlements.length + zone, spellZone(zones[zone]));
    return spreadOf(towns);
  });

  // Each pair of words sorts as one 64-bit number, with the hash as its upper half.
  const pairs = new Uint32Array(new BigUint64Array(words.view().slice().buffer).sort().buffer);
  return {
    entries: pairs.filter((_, at) => at % 2 === 0),
    hashes: pairs.filter((_, at) => at % 2 === 1),
    zoneLat: Float32Array.from(spreads, ({ lat }) => lat),
    zoneLon: Float32Array.from(spreads, ({ lon }) => lon),
    zoneRadiusKm: Float32Array.from(spreads, ({ km }) => km),
    zonePopulation: Float64Array.from(spreads, ({ people }) => people),
  };
}
