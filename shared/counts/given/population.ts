import { UserError } from '../../errors.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { nameKey } from '../../places/name-key.ts';
import { codeOf } from '../../places/zone-codes.ts';
import { loadZones, zoneOf } from '../../places/zones.ts';
import { type Area, currentZone } from '../table/areas.ts';

/** A user's own figures, by an area's code or name. */
export type Populations = ReadonlyMap<string, number>;

/** A spreadsheet drops the zero that some FIPS codes begin with, and the Census Bureau may put "0500000US" before them. */
function keyOf(text: string): string {
  const [, code] = /^(?:\d{7}US)?(\d+)(?:\.0)?$/.exec(text.trim()) ?? [];
  return code ? String(Number(code)) : nameKey(text) || text;
}

type State = Record<'name' | 'fips', string>;
let states: Map<string, State> | undefined;

/** A US state, by its name, its postal code or its FIPS code. */
function stateOf(text: string): State | undefined {
  states ??= new Map(
    Array.from({ length: loadZones().counties }, (_, at) => zoneOf(at)).flatMap(
      ({ region, regionCode, countyCode }) => {
        const state = { name: region, fips: countyCode.slice(0, 2) };
        return [region, regionCode, state.fips].map((spelling) => [keyOf(spelling), state] as const);
      },
    ),
  );
  return states.get(keyOf(text));
}

/** Stands between a name and its state where they came from two columns. */
const JOINT = ',\u00a0';

/** One spelling for an area whose state is in another column. The Census Bureau gives a state's total as its county 0. */
export function withState(own: string, around: string, isCounty: boolean): string {
  const state = stateOf(around);
  if (own === '' || (isCounty && keyOf(own) === '0')) return state?.fips ?? around;
  if (isCounty && state && /^\d{1,3}$/.test(keyOf(own))) return state.fips + keyOf(own).padStart(3, '0');
  if (!isCounty && state && stateOf(own) === state) return `${state.name}, US`;
  return around === '' || /^[\d.]+$|,/.test(own) ? own : own + JOINT + (state?.name ?? around);
}

/** What the Census Bureau puts after names. */
const KINDS = {
  county: [
    'County',
    'Parish',
    'Borough',
    'Census Area',
    'City and Borough',
    'Municipality',
    'Municipio',
    'Planning Region',
  ],
  place: ['city', 'town', 'village', 'borough', 'CDP'],
};
/** Baltimore, St. Louis and some cities of Virginia are in no county, and may share a name with one. */
const INDEPENDENT_CITY = /^(24|29|32|51)[5-9]/;

/** The ways to mean an area, the least ambiguous first. */
function spellingsOf({ name, zone, level, district }: Area): string[] {
  if (district >= 0) return [name, /\(([^()]+)\)$/.exec(name)?.[1] ?? name];
  const { country, countryCode, region, regionCode, county, countyCode } = zone;
  const own = [country, region, county, name][level];
  const kinds = [[], [], INDEPENDENT_CITY.test(countyCode) ? ['city'] : KINDS.county, KINDS.place][level];
  const names = [...kinds.map((kind) => `${own} ${kind}`), own];
  const arounds = [
    ...(level > LEVEL.region ? [region, regionCode] : []),
    ...(level > LEVEL.country ? [country, countryCode] : []),
  ];
  const current = level === LEVEL.place ? -1 : currentZone(zone, level);
  const state = level === LEVEL.region && countryCode === 'US' ? stateOf(regionCode) : undefined;
  return [
    ...(current < 0 ? [] : [codeOf(current)]),
    ...arounds.flatMap((around) => names.map((spelling) => `${spelling}, ${around}`)),
    ...names,
    ...(state ? [regionCode, state.fips, `${state.fips}000`] : []),
  ];
}

/** The people of each area that has a figure: from `given`, or else the gazetteer's where that is a published one. */
export function populationsOf(areas: readonly Area[], given?: Populations): Map<Area, number> {
  const found = new Map<Area, number>();
  if (given === undefined) {
    const { population, isCounted } = loadZones();
    for (const area of areas) {
      const zone = area.district < 0 && area.level < LEVEL.place ? currentZone(area.zone, area.level) : -1;
      if (isCounted[zone] && population[zone] > 0) found.set(area, population[zone]);
    }
    return found;
  }
  // A district is in no state.
  const spell = (text: string): string => (areas[0]?.district >= 0 ? text.split(JOINT)[0] : text);
  const entries = new Map(
    Array.from(given, ([text, people]) => [keyOf(spell(text)), { text, people, isTaken: false }]),
  );
  for (const area of areas) {
    const entry = entries.get(
      spellingsOf(area)
        .map(keyOf)
        .find((key) => entries.has(key)) ?? '',
    );
    if (entry === undefined) continue;
    if (entry.isTaken)
      throw new UserError(
        `The population of "${entry.text}" fits several areas, expected a code, or a name with its region.`,
      );
    entry.isTaken = true;
    found.set(area, entry.people);
  }
  if (found.size === 0 && areas.length > 0) {
    const [code] = spellingsOf(areas[0]);
    throw new UserError(
      `None of the populations is of an area of this table, expected codes or names such as "${code}".`,
    );
  }
  return found;
}
