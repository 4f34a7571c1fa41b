import { NO_ZONE, type Zone } from '../../shared/places/zones.ts';
import { type CensusArea, type Province, readCensusAreas } from './atlas.ts';
import { bareKey } from './bare-name.ts';
import { groupBy } from './group-by.ts';
import { readJson, type Settlement } from './sources.ts';

export interface ZoneList {
  readonly zones: readonly Zone[];
  readonly counties: number;
  /** By country ("FR"), region ("FR.11") or county ("US.IA.193"). */
  readonly byCode: ReadonlyMap<string, number>;
  readonly parents: Int32Array;
}

/** The US territories by FIPS code. They have counties, and ISO country codes of their own. */
const TERRITORIES: Readonly<Record<string, string>> = { 60: 'AS', 66: 'GU', 69: 'MP', 72: 'PR', 78: 'VI' };

const WITH_COUNTIES = new Set(['US', ...Object.values(TERRITORIES)]);

export const hasCounties = (countryCode: string): boolean => WITH_COUNTIES.has(countryCode);

const COUNTRY_NAMES = new Intl.DisplayNames('en', { type: 'region' });
const SHORT_COUNTRY_NAMES = new Intl.DisplayNames('en', { type: 'region', style: 'short' });

function countryZone(countryCode: string): Zone {
  const names = ['HK', 'MO', 'PS'].includes(countryCode) ? SHORT_COUNTRY_NAMES : COUNTRY_NAMES;
  return { ...NO_ZONE, countryCode, country: names.of(countryCode) ?? countryCode };
}

export function listZones(
  settlements: readonly Settlement[],
  counties: readonly CensusArea[],
  provinces: readonly Province[],
): ZoneList {
  const regions = readJson<{ code: string; name: string }[]>('regionNames');
  const stateNames = new Map(readCensusAreas('states').map(({ fips, name }) => [fips, name]));
  const postalCodes = new Map(
    regions.filter(({ code }) => code.startsWith('US.')).map(({ code, name }) => [name, code.slice(3)]),
  );

  const zones = new Map<string, Zone>();
  for (const { fips: id, name } of counties) {
    const region = stateNames.get(id.slice(0, 2)) ?? '';
    const territory: string | undefined = TERRITORIES[id.slice(0, 2)];
    const regionCode = territory ?? postalCodes.get(region);
    if (regionCode === undefined) throw new Error(`The state "${region}" has no postal code.`);
    const zone = { ...countryZone(territory ?? 'US'), region, regionCode, county: name, countyCode: id };
    zones.set(`${zone.countryCode}.${regionCode}.${id.slice(2)}`, zone);
  }
  for (const county of [...zones.values()]) {
    zones.set(`${county.countryCode}.${county.regionCode}`, { ...county, county: '', countyCode: '' });
  }
  for (const code of new Set([...provinces, ...settlements].map(({ countryCode }) => countryCode))) {
    zones.set(code, countryZone(code));
  }
  // Nobody could be placed in a region that has neither a town nor a province.
  const inhabited = new Set(settlements.map((town) => `${town.countryCode}.${town.adminCodes[0]}`));
  const drawn = new Set(provinces.map(({ countryCode, fields }) => `${countryCode} ${bareKey(fields.name ?? '')}`));
  for (const { code, name } of regions) {
    const [countryCode, regionCode] = code.split('.');
    if (hasCounties(countryCode) || !(inhabited.has(code) || drawn.has(`${countryCode} ${bareKey(name)}`))) continue;
    zones.set(code, { ...countryZone(countryCode), region: name, regionCode });
  }
  const codes = [...zones.keys()];
  const byCode = new Map(codes.map((code, zone) => [code, zone]));
  const parents = Int32Array.from(codes, (code) => byCode.get(code.split('.').slice(0, -1).join('.')) ?? -1);
  return { zones: [...zones.values()], counties: counties.length, byCode, parents };
}

/** The smallest zone that GeoNames' own codes put a settlement in. */
export function statedZone({ byCode }: ZoneList, { countryCode, adminCodes }: Settlement): number {
  // A US territory is one region, and GeoNames' first level there is the county.
  const [first, second] = countryCode !== 'US' && hasCounties(countryCode) ? [countryCode, adminCodes[0]] : adminCodes;
  const region = `${countryCode}.${first}`;
  return byCode.get(`${region}.${second}`) ?? byCode.get(region) ?? byCode.get(countryCode) ?? -1;
}

/** A zone, then each that holds it; nothing for -1. */
export function lineage({ parents }: ZoneList, zone: number): number[] {
  const line: number[] = [];
  for (let at = zone; at >= 0; at = parents[at]) line.push(at);
  return line;
}

/** Makes a function that finds a country's only region with the first of some names that has one; else -1. */
export function createRegionFinder({
  zones,
}: ZoneList): (countryCode: string, names: readonly (string | undefined)[]) => number {
  const named = groupBy([...zones.keys()], (zone) => {
    const { countryCode, region, county } = zones[zone];
    return region === '' || county !== '' ? [] : [`${countryCode} ${bareKey(region)}`];
  });
  return (countryCode, names) =>
    names.map((name) => named.get(`${countryCode} ${bareKey(name ?? '')}`)).find((found) => found?.length === 1)?.[0] ??
    -1;
}
