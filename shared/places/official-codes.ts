// The codes by which official tables know an area. Each is found from what a stored run keeps: names, codes and points,
// and never the gazetteer's own numbers. A code is text, and empty where there is none.
import { sphereKm } from '../geo/distance.ts';
import type { LatLon } from '../geo/vectors.ts';
import { lazyAsset } from './asset.ts';
import { nameKey } from './name-key.ts';
import { townsNamed } from './names.ts';
import { loadTowns, placeName } from './towns.ts';
import { loadZones, type Zone, zoneOf } from './zones.ts';

/** A US core-based statistical area, as the Census Bureau delineated it in 2023. */
export interface Metro {
  /** Five digits. */
  readonly code: string;
  readonly name: string;
  readonly kind: 'metropolitan' | 'micropolitan';
}

export interface OfficialCodes {
  /** For each of `Towns`. */
  readonly geonamesIds: Int32Array;
  readonly metros: readonly Metro[];
  /** A position in `metros`, by FIPS code. */
  readonly countyMetros: Readonly<Record<string, number>>;
  /** The towns of Connecticut, each with the position of its metro area. */
  readonly connecticut: readonly (LatLon & { readonly metro: number })[];
  /** ISO 3166-1 alpha-3, by alpha-2. */
  readonly alpha3: Readonly<Record<string, string>>;
  /** ISO 3166 codes, by Eurostat's code without its final zeros. */
  readonly nuts: Readonly<Record<string, string>>;
}

const loadCodes = lazyAsset<OfficialCodes>('codes.bin');

const entryOf = <T>(table: Readonly<Record<string, T>>, key: string): T | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;

let isoCodesOfRegions: Map<string, string> | undefined;

function listIsoCodes(): Map<string, string> {
  const { isoCodes, counties } = loadZones();
  const codes = new Map<string, string>();
  for (let zone = counties; zone < isoCodes.length; zone++) {
    const { countryCode, regionCode, region } = zoneOf(zone);
    if (region === '') continue;
    const name = `${countryCode} ${nameKey(region)}`;
    // A name that two regions share leaves it to their codes.
    codes.set(name, codes.has(name) ? '' : isoCodes[zone]).set(`${countryCode}.${regionCode}`, isoCodes[zone]);
    codes.set(`${name}.${regionCode}`, isoCodes[zone]);
  }
  return codes;
}

/** A region's ISO 3166-2 code, as "JP-13". Where its name and its code disagree, as after a renumbering, the name counts. */
export function regionIsoCode(zone: Pick<Zone, 'countryCode'> & Partial<Pick<Zone, 'regionCode' | 'region'>>): string {
  const { countryCode, regionCode = '', region = '' } = zone;
  isoCodesOfRegions ??= listIsoCodes();
  const [codes, name] = [isoCodesOfRegions, `${countryCode} ${nameKey(region)}`];
  return codes.get(`${name}.${regionCode}`) ?? (codes.get(name) || codes.get(`${countryCode}.${regionCode}`)) ?? '';
}

/** A point is named for a town up to 100 km off, and may since have been rounded. */
const NAMED_KM = 150;

/** The GeoNames id of the town that a run has named at a point. */
export function geonamesId(name: string, { lat, lon }: LatLon): string {
  const towns = loadTowns();
  const kmTo = (town: number): number => sphereKm(lat, lon, towns.lat[town], towns.lon[town]);
  // A run names a city and not its district, and by its own name. Among such towns, the point lies deepest in its own.
  const rank = (town: number): number => (placeName(town) === name ? 0 : 2) + towns.isSection[town];
  const [town] = townsNamed(name)
    .filter((each) => kmTo(each) <= NAMED_KM)
    .sort((a, b) => rank(a) - rank(b) || kmTo(a) / towns.radiusKm[a] - kmTo(b) / towns.radiusKm[b]);
  return town === undefined ? '' : `${loadCodes().geonamesIds[town]}`;
}

const CONNECTICUT = '09';

export const isSplitAmongMetros = (countyCode: string): boolean => countyCode.startsWith(CONNECTICUT);

/**
 * The metro area of a county, by its FIPS code; nothing for a rural one. Connecticut's are made of planning regions,
 * which cut across its counties, so there a point goes by the nearest town. Without one, the county goes to the area
 * that has most of its people.
 */
export function metroOf(countyCode: string, point?: LatLon): Metro | undefined {
  const { metros, countyMetros, connecticut } = loadCodes();
  if (point === undefined || !isSplitAmongMetros(countyCode)) return metros[entryOf(countyMetros, countyCode) ?? -1];
  const kmTo = ({ lat, lon }: LatLon): number => sphereKm(lat, lon, point.lat, point.lon);
  return metros[connecticut.reduce((nearest, town) => (kmTo(town) < kmTo(nearest) ? town : nearest)).metro];
}

/** A country's three-letter ISO code, by which the World Bank lists it. Kosovo has the Bank's XKX. */
export const alpha3Code = (countryCode: string): string => entryOf(loadCodes().alpha3, countryCode) ?? '';

/**
 * The ISO code of what Eurostat calls `geo`: "GR" for EL, "DE-BE" for DE3, DE30 and DE300. It is empty for a NUTS
 * region that is not exactly one of the gazetteer's regions, and for a group of countries.
 */
export function isoCodeOfNuts(geo: string): string {
  // An area that is not divided at the next level keeps its code there, with a zero after it.
  const code = geo.replace(/(?<=^...+?)0+$/, '');
  return entryOf(loadCodes().nuts, code) ?? (alpha3Code(code) === '' ? '' : code);
}
