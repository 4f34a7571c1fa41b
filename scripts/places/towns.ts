import { toStringTable } from '../../shared/bytes/string-table.ts';
import { cellOf, listBlocks, narrowingAt, squaredKm, visitCells } from '../../shared/places/cells.ts';
import type { PolygonIndex } from '../../shared/places/polygons.ts';
import { ownerNear } from '../../shared/places/shore.ts';
import { enclosingTown, REACH } from '../../shared/places/town-search.ts';
import type { Towns } from '../../shared/places/towns.ts';
import type { Settlement } from './sources.ts';
import { statedZone, type ZoneList } from './zone-list.ts';

const SPRAWLING = new Set(['US', 'CA', 'AU', 'NZ']);
const LEAST_POPULATION = 500;

/** Larger cities are denser, so the radius grows more slowly than the root: 11 km for Omaha, 21 km for London. */
export function radiusKmOf({ population, countryCode }: Settlement): number {
  return (SPRAWLING.has(countryCode) ? 0.058 : 0.035) * Math.max(population, LEAST_POPULATION) ** 0.4;
}

function listReach(
  settlements: readonly Settlement[],
): Pick<Towns, 'reachedCells' | 'reachedBlocks' | 'reachingTowns'> {
  const count = settlements.length;
  const pairs: number[] = [];
  settlements.forEach((settlement, town) => {
    visitCells(settlement.lat, settlement.lon, REACH * radiusKmOf(settlement), (first, last) => {
      for (let cell = first; cell <= last; cell++) pairs.push(cell * count + town);
    });
  });
  const sorted = new Float64Array(pairs).sort();
  const reachedCells = new Int32Array(sorted.map((pair) => Math.floor(pair / count)));
  return {
    reachedCells,
    reachedBlocks: listBlocks(reachedCells),
    reachingTowns: new Int32Array(sorted.map((pair) => pair % count)),
  };
}

/** GeoNames' codes for a section of a town, and for a former one. */
const SECTION_CODES = new Set(['PPLX', 'PPLH', 'PPLQ', 'PPLW']);
const NEW_YORK_BOROUGHS = new Set(['005', '047', '061', '081', '085']);
const METROPOLIS_POPULATION = 400_000;
/** A city that is a whole region has about half of its listed people, since its districts are listed too. */
const REGION_SHARE = 0.35;

/** GeoNames lists many districts (Islington, Koreatown) as towns. They lie deep in a metropolis, under its codes. */
function isDistrictOf(city: Settlement, town: Settlement, fillsItsRegion: boolean): boolean {
  if (city.countryCode !== town.countryCode || city.population <= town.population) return false;
  if (city.name === 'New York City') return town.adminCodes[0] === 'NY' && NEW_YORK_BOROUGHS.has(town.adminCodes[1]);
  if (SECTION_CODES.has(city.featureCode) || city.adminCodes[0] !== town.adminCodes[0]) return false;
  if (SECTION_CODES.has(town.featureCode)) return true;
  if (city.population < METROPOLIS_POPULATION) return false;
  if (city.adminCodes.some((code, level) => code !== '' && code !== town.adminCodes[level])) return false;
  // A US county or a large region holds many cities, so sharing its code says little.
  const codeIsCitys = city.countryCode !== 'US' && (fillsItsRegion || city.adminCodes[1] !== '');
  if (city.population < town.population * (codeIsCitys ? 5 : 12)) return false;
  const withinKm = radiusKmOf(city) * (codeIsCitys ? 1 : 0.4);
  return squaredKm(city.lat - town.lat, city.lon - town.lon, narrowingAt(town.lat)) < withinKm ** 2;
}

function findCities(towns: Towns, settlements: readonly Settlement[], { zones }: ZoneList): Int32Array {
  const regionOf = (town: number): string => zones[towns.zones[town]].regionCode;
  const largest = towns.population.reduce((most, people) => Math.max(most, people));
  const zonePeople = new Float64Array(2 ** 16);
  towns.population.forEach((people, town) => {
    zonePeople[towns.zones[town]] += people;
  });
  const fillsItsRegion = (city: number): boolean =>
    towns.population[city] > REGION_SHARE * zonePeople[towns.zones[city]];
  const parents = settlements.map((settlement, town) =>
    enclosingTown(towns, settlement.lat, settlement.lon, (city) =>
      // Between two cities, a district is more often the larger one's, whose limits are the less round.
      isDistrictOf(settlements[city], settlement, fillsItsRegion(city)) && regionOf(city) === regionOf(town)
        ? (largest / settlements[city].population) ** 0.2
        : Number.POSITIVE_INFINITY,
    ),
  );
  const cityOf = (town: number): number => (parents[town] < 0 ? town : cityOf(parents[town]));
  return Int32Array.from(settlements, (_, town) => cityOf(town));
}

/** True cities that are named for a neighbour of their own size. */
const TWINS = new Set(['Chino Hills', 'North Charleston']);
const [LEAST_ECHOED, ECHO_KM] = [40_000, 20];

/** GeoNames gives some American neighbourhoods their whole city's population: "New South Memphis" has more than Memphis. */
export function withoutEchoes(settlements: readonly Settlement[]): Settlement[] {
  const large = settlements.filter(({ countryCode, population }) => countryCode === 'US' && population >= LEAST_ECHOED);
  const echoes = (town: Settlement, city: Settlement): boolean =>
    town.name !== city.name &&
    town.name.includes(city.name) &&
    Math.abs(town.population / city.population - 1) < 0.2 &&
    squaredKm(city.lat - town.lat, city.lon - town.lon, narrowingAt(town.lat)) < ECHO_KM ** 2;
  const found = new Set(large.filter((town) => !TWINS.has(town.name) && large.some((city) => echoes(town, city))));
  return settlements.map((town) => (found.has(town) ? { ...town, featureCode: 'PPLX', population: 0 } : town));
}

export function sortByCell(settlements: readonly Settlement[]): Settlement[] {
  const keys = Float64Array.from(settlements, ({ lat, lon }, at) => cellOf(lat, lon) * settlements.length + at);
  return Array.from(keys.sort(), (key) => settlements[key % settlements.length]);
}

/** The settlements must be sorted by cell. */
export function buildTowns(settlements: readonly Settlement[], list: ZoneList, borders: PolygonIndex): Towns {
  const zoneOf = (settlement: Settlement): number => {
    const drawn = ownerNear(borders, settlement.lat, settlement.lon);
    return list.zones[drawn]?.countryCode === settlement.countryCode ? drawn : statedZone(list, settlement);
  };
  const cells = new Int32Array(settlements.map(({ lat, lon }) => cellOf(lat, lon)));
  const towns: Towns = {
    ...toStringTable(settlements.map(({ name }) => name)),
    ...listReach(settlements),
    lat: new Float32Array(settlements.map(({ lat }) => lat)),
    lon: new Float32Array(settlements.map(({ lon }) => lon)),
    population: new Uint32Array(settlements.map(({ population }) => population)),
    radiusKm: new Float32Array(settlements.map(radiusKmOf)),
    zones: new Uint16Array(settlements.map(zoneOf)),
    cells,
    blocks: listBlocks(cells),
    cities: new Int32Array(),
    isSection: new Uint8Array(),
  };
  const cities = findCities(towns, settlements, list);
  return { ...towns, cities, isSection: Uint8Array.from(cities, (city, town) => Number(city !== town)) };
}
