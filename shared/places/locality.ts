import { ownerNear } from './shore.ts';
import { enclosingTown, type Handicap, nearestTown, visitTowns } from './town-search.ts';
import { loadTowns, placeName } from './towns.ts';
import { loadBorders, loadZones, type Zone, zoneOf } from './zones.ts';

export interface Locality extends Zone {
  readonly place: string;
}

/** For `placeName` and `zoneOf`; -1 for none. */
export interface LocalityIds {
  readonly place: number;
  readonly zone: number;
}

/** An island too small for the atlas goes by a town this near. */
const OFFSHORE_KM = 25;
const PLACE_KM = 100;
const OTHER_COUNTY_HANDICAP = 2;
const NO_HANDICAP: Handicap = () => 1;

/** The smallest zone that holds a point, and a town of the same first-level region. */
export function localityIdsAt(lat: number, lon: number): LocalityIds {
  const towns = loadTowns();
  const { counties, realms } = loadZones();
  const owner = ownerNear(loadBorders(), lat, lon);
  if (owner < 0) {
    const { town } = nearestTown(towns, lat, lon, OFFSHORE_KM, NO_HANDICAP);
    return town < 0 ? { place: -1, zone: -1 } : { place: towns.cities[town], zone: towns.zones[town] };
  }
  const handicap: Handicap = (town) => {
    const zone = towns.zones[town];
    if (zone === owner) return 1;
    return owner < counties && realms[zone] === realms[owner] ? OTHER_COUNTY_HANDICAP : Number.POSITIVE_INFINITY;
  };
  let town = enclosingTown(towns, lat, lon, handicap);
  if (town < 0) town = nearestTown(towns, lat, lon, PLACE_KM, handicap).town;
  return { place: town < 0 ? -1 : towns.cities[town], zone: owner };
}

/** The town that someone living at a point would name, as a position in `Towns`; -1 if none is near. */
export function placeIdAt(lat: number, lon: number): number {
  return localityIdsAt(lat, lon).place;
}

export function localityAt(lat: number, lon: number): Locality {
  const { place, zone } = localityIdsAt(lat, lon);
  const { region, country, countryCode, regionCode, county, countyCode } = zoneOf(zone);
  return { place: placeName(place), region, country, countryCode, regionCode, county, countyCode };
}

const URBAN_PEOPLE = 50_000;
const URBAN_KM = 10;

/** Whether a point is in the outskirts of a city of 50,000, or has towns of that many people in all within 10 km. */
export function isUrban(lat: number, lon: number): boolean {
  const towns = loadTowns();
  const citiesOnly: Handicap = (town) => (towns.population[town] >= URBAN_PEOPLE ? 1 : Number.POSITIVE_INFINITY);
  if (enclosingTown(towns, lat, lon, citiesOnly) >= 0) return true;
  let people = 0;
  visitTowns(towns, lat, lon, URBAN_KM, (town) => {
    people += towns.population[town];
  });
  return people >= URBAN_PEOPLE;
}

const FARTHEST_TOWN_KM = 500;

/** Infinity beyond 500 km. */
export function nearestTownKm(lat: number, lon: number): number {
  return nearestTown(loadTowns(), lat, lon, FARTHEST_TOWN_KM, NO_HANDICAP).km;
}
