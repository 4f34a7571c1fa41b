import { type StringTable, stringReader } from '../bytes/string-table.ts';
import { lazyAsset } from './asset.ts';
import type { PolygonIndex } from './polygons.ts';

/** A US county, a first-level region such as a US state, or a whole country. What it does not have is empty. */
export interface Zone {
  readonly region: string;
  readonly country: string;
  /** ISO 3166-1 alpha-2. */
  readonly countryCode: string;
  /** The postal abbreviation of a US state; elsewhere GeoNames' first-level code, unique within the country. */
  readonly regionCode: string;
  readonly county: string;
  /** The five-digit FIPS code. */
  readonly countyCode: string;
}

/** The table's strings are zones as JSON. Counties come first. */
export interface Zones extends StringTable {
  readonly counties: number;
  /** The same number for zones of one US state, or of one other country. A town's name does not cross these. */
  readonly realms: Uint16Array;
  /** A county's state and a region's country; -1 for a country. A US territory is a country with one region. */
  readonly parents: Int32Array;
  readonly population: Float64Array;
  /** 1 where the population is a published figure; 0 where it is estimated from towns, and unfit for a rate. */
  readonly isCounted: Uint8Array;
  /** Four for each zone: south, west, north and east. Across the date line, west is the greater. */
  readonly boxes: Float32Array;
  /** A region's ISO 3166-2 code ("US-IA", "JP-13"); empty where it has none, and for counties and countries. */
  readonly isoCodes: readonly string[];
}

export const loadZones = lazyAsset<Zones>('zones.bin');

/** The outlines of US counties, of regions elsewhere, and of land in no region; their owners are zones. */
export const loadBorders = lazyAsset<PolygonIndex>('borders.bin');

export const NO_ZONE: Zone = { region: '', country: '', countryCode: '', regionCode: '', county: '', countyCode: '' };

const parsed = new Map<number, Zone>([[-1, NO_ZONE]]);

export function zoneOf(zone: number): Zone {
  let found = parsed.get(zone);
  if (found === undefined) {
    found = JSON.parse(stringReader(loadZones())(zone)) as Zone;
    parsed.set(zone, found);
  }
  return found;
}
