import { UserError } from '../../errors.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { nameKey } from '../../places/name-key.ts';
import { alpha3Code, isoCodeOfNuts } from '../../places/official-codes.ts';
import { loadZones, zoneOf } from '../../places/zones.ts';
import { type Area, officialCodeOf } from '../table/areas.ts';

/** A user's own figures. */
export interface Populations {
  /** People by an area's code or name, for each column that may hold those, the likeliest first. NaN for an area with two figures. */
  readonly candidates: readonly ReadonlyMap<string, number>[];
  /** Where in their file they were. */
  readonly origin?: string;
}

/** A spreadsheet drops the zero that some FIPS codes begin with, and the Census Bureau may put "0500000US" before them. */
function keyOf(text: string): string {
  const [, code] = /^(?:\d{3}\w{4}US)?(\d+)(?:\.0)?$/.exec(text.trim()) ?? [];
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
function spellingsOf(area: Area): string[] {
  const { kind, name, code, zone } = area;
  if (kind === 'area') return [code, name, /\(([^()]+)\)$/.exec(name)?.[1] ?? ''].filter(Boolean);
  if (kind === 'metro') return [code, name, `${name} Metro Area`, `${name} Micro Area`];
  const [{ country, countryCode, region, regionCode, county, countyCode }, level] = [zone, LEVEL[kind]];
  const own = [country, region, county, name][level];
  const kinds = [[], [], INDEPENDENT_CITY.test(countyCode) ? ['city'] : KINDS.county, KINDS.place][level];
  const names = [...kinds.map((kind) => `${own} ${kind}`), own];
  const arounds = [
    ...(level > LEVEL.region ? [region, regionCode] : []),
    ...(level > LEVEL.country ? [country, countryCode] : []),
  ];
  const state = kind === 'region' && countryCode === 'US' ? stateOf(regionCode) : undefined;
  return [
    officialCodeOf(area),
    kind === 'country' ? alpha3Code(countryCode) : '',
    ...arounds.flatMap((around) => names.map((spelling) => `${spelling}, ${around}`)),
    ...names,
    ...(state ? [regionCode, state.fips, `${state.fips}000`] : []),
  ].filter(Boolean);
}

/** Eurostat's AT1 is not ISO's AT-1, so its codes are translated. A district is in no state. */
function spelt(text: string, kind: Area['kind']): string {
  if (kind === 'area') return text.split(JOINT)[0];
  if (kind === 'country' && text.length === 2) return isoCodeOfNuts(text) || text;
  return kind === 'region' && /^[A-Z]{2}([A-Z]|[\dA-Z]?[\dA-Z]?\d)$/.test(text) ? isoCodeOfNuts(text) : text;
}

/** The given figure of each area that has one, by the column that fits most of them. The areas are of one kind. */
export function matchPopulations(areas: readonly Area[], { candidates }: Populations): Map<Area, number> {
  const spellings = areas.map((area) => spellingsOf(area).map(keyOf));
  const trials = candidates.map((given) => {
    const entries = new Map(
      Array.from(given, ([text, people]) => [keyOf(spelt(text, areas[0]?.kind)), { text, people }]),
    );
    return areas.flatMap((area, at) => {
      const entry = entries.get(spellings[at].find((key) => entries.has(key)) ?? ' ');
      return entry ? [{ area, ...entry }] : [];
    });
  });
  const found = trials.reduce((best, trial) => (trial.length > best.length ? trial : best));
  const taken = new Set<string>();
  for (const { text, people } of found) {
    const subject = `The population of ${JSON.stringify(text)}`;
    if (taken.has(text))
      throw new UserError(`${subject} fits several areas, expected a code, or a name with its region.`);
    if (Number.isNaN(people))
      throw new UserError(
        `${subject} is given twice: keep one year and one variable, and tell namesakes apart by their codes.`,
      );
    taken.add(text);
  }
  return new Map(found.map(({ area, people }) => [area, people]));
}

export const noPopulationFits = (area: Area): UserError =>
  new UserError(
    `None of the populations is of an area of this table, expected codes or names such as ${JSON.stringify(spellingsOf(area)[0])}.`,
  );

/** Since 2022 the Census Bureau divides Connecticut into these, which cut across its counties. */
export const hasPlanningRegions = ({ candidates }: Populations): boolean =>
  candidates.some((given) => [...given.keys()].some((text) => /^91[1-9]0$|planningregion/.test(keyOf(text))));
