// The lands that have names: every zone, then parts of zones, such as English counties and French departments.
import { sum } from 'd3';
import { sphereKm } from '../../shared/geo/distance.ts';
import type { Towns } from '../../shared/places/towns.ts';
import type { Zones } from '../../shared/places/zones.ts';
import type { Province } from './atlas.ts';
import { ABBREVIATIONS, CIRCLES, CONTINENTS } from './everyday-names.ts';
import { groupBy } from './group-by.ts';
import type { Land } from './lands.ts';
import { readJson, type Settlement } from './sources.ts';
import type { Spellings, Spelt } from './spellings.ts';
import { createRegionFinder, lineage, statedZone, type ZoneList } from './zone-list.ts';
import { codeOfUnit, spellProvince, spellZone, withoutGeneric } from './zone-names.ts';

export interface NamedLand extends Spelt {
  /** The zone that it is, or is a part of. */
  readonly zone: number;
  readonly towns: readonly Settlement[];
}

/** Natural Earth gives the county of each unitary authority and borough in these. */
const GROUPED_BY_COUNTY = new Set(['GB', 'IE']);

function namesOfParts({ province }: Land): string[] {
  const { name = '', region_sub: county = '', region = '', geonunit } = province.fields;
  if (!GROUPED_BY_COUNTY.has(province.countryCode)) return [name];
  const ofEngland = geonunit === 'England' ? region.replace(/^((North|South) )?(East|West)$/, '$& England') : '';
  return [...new Set([name, county, ofEngland])].filter((each) => each !== '');
}

/** A part that is named after its town, as most Italian provinces are, is seldom what the bare name means. */
function spellPart(name: string, [{ province }]: readonly Land[], towns: readonly Settlement[]): Spellings {
  const local = province.fields.name === name ? spellProvince(province).local : [name];
  const asCounty = GROUPED_BY_COUNTY.has(province.countryCode) ? [`County ${name}`, `Co ${name}`] : [];
  const isNamesake = (town: Settlement): boolean =>
    town.population > 5000 && [town.name, ...town.otherNames.split(',')].some((each) => local.includes(each));
  // Greater London is read as the city.
  if (name.startsWith('Greater ')) return {};
  // Italians write their province's letters after a town.
  const code = [province.countryCode === 'IT' ? codeOfUnit(province.isoCode) : '', ...(ABBREVIATIONS.get(name) ?? [])];
  return withoutGeneric({ [towns.some(isNamesake) ? 'other' : 'own']: local, everyday: asCounty, code });
}

/** Where people name their second-level district, which Natural Earth does not draw: the Blue Mountains, Ekurhuleni. */
const NAMED_BY_DISTRICT = new Set(['AU', 'CA', 'NZ', 'ZA']);
const DISTRICT_PEOPLE = 40_000;
const KIND_OF_DISTRICT =
  /^.*(Municipality|District|Count(y|ies)|City|Shire) of | ((District|Metropolitan) Municipality|District|County|Regional|Shire|City)$/g;

/** The names and the towns of each large district that is not called after one of them. */
function listDistricts(settlements: readonly Settlement[]): [string[], Settlement[]][] {
  const townsOf = groupBy(settlements, ({ countryCode, adminCodes: [first, second] }) =>
    NAMED_BY_DISTRICT.has(countryCode) ? [`${countryCode}.${first}.${second}`] : [],
  );
  const cities = new Set(settlements.filter(({ population }) => population > DISTRICT_PEOPLE).map(({ name }) => name));
  return readJson<{ code: string; name: string }[]>('districtNames').flatMap(({ code, name }) => {
    const [towns = [], bare] = [townsOf.get(code), name.replace(KIND_OF_DISTRICT, '')];
    const isNamesake = towns.some((town) => bare.endsWith(town.name) && town.population > 0);
    if (isNamesake || sum(towns, ({ population }) => population) < DISTRICT_PEOPLE) return [];
    return [[[cities.has(bare) ? '' : bare, `${bare} Region`, `${bare} County`], towns]];
  });
}

export function listNamedLands(
  list: ZoneList,
  { isoCodes }: Zones,
  provinces: readonly Province[],
  lands: readonly Land[],
  settlements: readonly Settlement[],
  { zones: townZones }: Towns,
): NamedLand[] {
  const residents = groupBy([...settlements.keys()], (town) => lineage(list, townZones[town]));
  const townsOf = (zone: number): Settlement[] => residents.get(zone)?.map((town) => settlements[town]) ?? [];
  const toLand = (zone: number, towns: readonly Settlement[], spellings: Spellings, isPart = true): NamedLand => ({
    zone,
    towns,
    spellings: towns.length === 0 ? {} : spellings,
    level: isPart || list.parents[zone] >= 0 ? 'region' : 'country',
    countryCode: list.zones[zone].countryCode,
    population: sum(towns, ({ population }) => population + 1),
  });

  const regionNamed = createRegionFinder(list);
  const landsOf = groupBy(lands, ({ zones }) => (list.parents[zones[0]] >= 0 ? [zones[0]] : []));
  const namesakes = groupBy(provinces, ({ countryCode, fields }) => [
    regionNamed(countryCode, [fields.name, fields.name_en]),
  ]);
  const provinceOf = (zone: number): Province | undefined => {
    const [land, ...others] = landsOf.get(zone) ?? [];
    return namesakes.get(zone)?.[0] ?? (others.length === 0 && land?.seated.length === 1 ? land.province : undefined);
  };
  const zones = list.zones.map((zone, at) =>
    toLand(at, townsOf(at), spellZone(zone, isoCodes[at], provinceOf(at)), false),
  );

  const divisions = [...landsOf].flatMap(([zone, own]) => {
    const others = own.filter(({ province }) => province !== provinceOf(zone));
    return Array.from(groupBy(others, namesOfParts), ([name, members]) => {
      const towns = members.flatMap((land) =>
        land.towns.flatMap((town) => (town.zone === zone && town.settlement) || []),
      );
      return toLand(zone, towns, spellPart(name, members, towns));
    });
  });
  const circles = CIRCLES.map(([names, code, lat, lon, km]) => {
    const zone = list.byCode.get(code) ?? -1;
    const towns = townsOf(zone).filter((town) => sphereKm(lat, lon, town.lat, town.lon) <= km);
    if (towns.length === 0) throw new Error(`${names} has no town in ${code}.`);
    return toLand(zone, towns, { own: names.split(', ') });
  });
  const districts = listDistricts(settlements).map(([names, towns]) =>
    toLand(statedZone(list, towns[0]), towns, withoutGeneric({ own: names })),
  );
  return [...zones, ...divisions.filter(({ towns }) => towns.length > 0), ...districts, ...circles];
}

/** The lexicon needs these too, or it would find the United States in "South America". */
export function spellContinents(): Spelt[] {
  return Array.from(CONTINENTS.values(), (own) => ({
    spellings: { own },
    level: 'country',
    countryCode: 'US',
    population: 1e7,
  }));
}
