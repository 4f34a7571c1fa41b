// What time zones, languages and two-letter codes say of the country.
import { getAllTimezones } from 'countries-and-timezones';
import { rollup, sum } from 'd3';
import railsZones from 'rails-timezone';
import type { CountrySigns, Shares } from '../../shared/places/toponyms/countries.ts';
import { groupBy } from './group-by.ts';
import { readTerritories, type Settlement } from './sources.ts';
import type { ZoneList } from './zone-list.ts';

type Share = readonly [countryCode: string, share: number];

/** Rails gives each of these one zone of the US, and its users in Canada choose it too. */
const RAILS_ZONES: Readonly<Record<string, string>> = {
  'Atlantic Time (Canada)': 'America/Halifax America/Moncton America/Puerto_Rico',
  'Eastern Time (US & Canada)': 'America/New_York America/Detroit America/Toronto',
  'Central Time (US & Canada)': 'America/Chicago America/Winnipeg',
  'Mountain Time (US & Canada)': 'America/Denver America/Boise America/Edmonton',
  'Pacific Time (US & Canada)': 'America/Los_Angeles America/Vancouver',
};

const CITY_PEOPLE = 100_000;

function listTimeZones(settlements: readonly Settlement[]): [string, Share[]][] {
  const peopleOf = (towns: readonly Settlement[]): Map<string, number> =>
    rollup(
      towns,
      (each) => sum(each, ({ population }) => population + 1),
      ({ countryCode }) => countryCode,
    );
  const totals = peopleOf(settlements);
  const towns = groupBy(settlements, ({ timeZone }) => [timeZone]);
  const links = getAllTimezones({ deprecated: true }) as Record<string, { aliasOf: string | null } | undefined>;
  const townsOf = (name: string): Settlement[] => towns.get(name) ?? towns.get(links[name]?.aliasOf ?? '') ?? [];
  const sharesOf = (names: string): Share[] =>
    Array.from(peopleOf(names.split(' ').flatMap(townsOf)), ([country, people]) => [
      country,
      people / (totals.get(country) ?? people),
    ]);

  const cities = settlements
    .filter(({ population }) => population > CITY_PEOPLE)
    .sort((a, b) => a.population - b.population);
  const zoneOfCity = new Map(cities.map(({ name, timeZone }) => [name, timeZone]));
  // Rails files some cities under a neighbour's zone: Quito under Lima's.
  const railsZoneOf = (name: string): string => {
    const [filed, own] = [railsZones.from(name), zoneOfCity.get(name)];
    return RAILS_ZONES[name] ?? (own?.split('/')[0] === filed.split('/')[0] ? own : filed);
  };
  return [
    ...[...new Set([...Object.keys(links), ...towns.keys()])].map((name): [string, Share[]] => [name, sharesOf(name)]),
    ...railsZones.list().map((name): [string, Share[]] => [name, sharesOf(railsZoneOf(name))]),
  ];
}

function listLanguages(): [string, Share[]][] {
  const shares = Object.entries(readTerritories()).flatMap(([country, territory]) =>
    Object.entries(territory?.languagePopulation ?? {}).map(([tag, { _populationPercent, _writingPercent = 100 }]) => ({
      language: tag.split('_')[0],
      country,
      share: (Number(_populationPercent) * Number(_writingPercent)) / 1e4,
    })),
  );
  // A language may be listed once for each of its scripts.
  const byCountry = rollup(
    shares,
    (each) =>
      Math.min(
        1,
        sum(each, ({ share }) => share),
      ),
    ({ language }) => language,
    ({ country }) => country,
  );
  byCountry.delete('und');
  return Array.from(byCountry, ([language, countries]) => [language, [...countries]]);
}

/** Less than this is a border town's quirk, or a handful of speakers. */
const LEAST_SHARE = 1e-4;

export function buildSigns(
  { byCode }: ZoneList,
  population: Float64Array,
  settlements: readonly Settlement[],
): CountrySigns {
  const toZones = (shares: readonly Share[]): Shares =>
    shares
      .flatMap(([code, share]) =>
        byCode.has(code) && share >= LEAST_SHARE
          ? [[byCode.get(code) as number, Number(share.toPrecision(3))] as const]
          : [],
      )
      .sort((a, b) => population[b[0]] * b[1] - population[a[0]] * a[1]);
  const toTable = (rows: readonly [string, Share[]][]): Record<string, Shares> =>
    Object.fromEntries(rows.map(([name, shares]) => [name.toLowerCase(), toZones(shares)]));
  // England, Scotland and Wales have flags of their own.
  const codes = [...byCode.keys()].filter((code) => code.length === 2 || code.startsWith('GB.'));
  return {
    timeZones: toTable(listTimeZones(settlements)),
    languages: toTable(listLanguages()),
    codes: toTable(codes.map((code) => [code.replace('.', ''), [[code, 1]]])),
  };
}
