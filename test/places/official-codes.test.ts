import { iso31662 } from 'iso-3166';
import { expect, test } from 'vitest';
import { readRows, readSettlements } from '../../scripts/places/sources.ts';
import { lazyAsset } from '../../shared/places/asset.ts';
import { localityAt, placeIdAt } from '../../shared/places/locality.ts';
import { alpha3Code, geonamesId, isoCodeOfNuts, metroOf, regionIsoCode } from '../../shared/places/official-codes.ts';
import { loadTowns } from '../../shared/places/towns.ts';
import { loadZones, zoneOf } from '../../shared/places/zones.ts';

const { parents, population, counties, isoCodes } = loadZones();

test.each([
  [{ countryCode: 'JP', regionCode: '40', region: 'Tokyo' }, 'JP-13'],
  [{ countryCode: 'JP', regionCode: '13' }, 'JP-28'],
  [{ countryCode: 'DE', region: 'Bavaria' }, 'DE-BY'],
  [{ countryCode: 'DE', regionCode: '01', region: 'Bavaria' }, 'DE-BY'],
  [{ countryCode: 'DE', regionCode: '02', region: 'Freistaat' }, 'DE-BY'],
  [{ countryCode: 'US', regionCode: 'IA', region: 'Iowa' }, 'US-IA'],
  [{ countryCode: 'TW', regionCode: '04', region: 'Taiwan' }, ''],
  [{ countryCode: 'FR' }, ''],
])('the region %j is %j', (zone, code) => {
  expect(regionIsoCode(zone)).toBe(code);
});

test("97% of people live in a region with a code, and each code is one region's and the standard's", () => {
  const regions = [...parents.keys()].filter((zone) => zone >= counties && parents[zone] >= 0);
  const coded = regions.filter((zone) => regionIsoCode(zoneOf(zone)) !== '');
  const peopleOf = (zones) => zones.reduce((sum, zone) => sum + population[zone], 0);
  expect(peopleOf(coded) / peopleOf(regions)).toBeGreaterThan(0.965);
  const [codes, standard] = [
    coded.map((zone) => regionIsoCode(zoneOf(zone))),
    new Set(iso31662.map(({ code }) => code)),
  ];
  expect(new Set(codes).size).toBe(coded.length);
  expect(codes.filter((code) => !standard.has(code))).toEqual([]);
});

test("a town's name and a rounded point in it give the id of its row in GeoNames", () => {
  const { lat, lon } = loadTowns();
  const sample = readSettlements().filter((town, at) => at % 40 === 0 && town.population > 0);
  const named = sample.filter((town) => {
    const place = placeIdAt(town.lat, town.lon);
    return lat[place] === town.lat && lon[place] === town.lon;
  });
  const idOf = (town) => geonamesId(town.name, { lat: +town.lat.toFixed(2), lon: +town.lon.toFixed(2) });
  expect(named.length).toBeGreaterThan(3000);
  expect(named.filter((town) => idOf(town) !== `${town.id}`).map(({ name }) => name)).toEqual([]);
  const brooklyn = { lat: 40.65, lon: -73.95 };
  expect([geonamesId('New York City', brooklyn), geonamesId('Omaha', brooklyn), geonamesId('', brooklyn)]).toEqual([
    '5128581',
    '',
    '',
  ]);
});

test('a county has its metro area, and a rural one has none', () => {
  expect(metroOf('17031')).toEqual({ code: '16980', name: 'Chicago-Naperville-Elgin, IL-IN', kind: 'metropolitan' });
  expect(['19003', '', 'constructor'].map((county) => metroOf(county))).toEqual([undefined, undefined, undefined]);
});

test.each([
  ['Stamford', 41.05, -73.54, '14860'],
  ['Shelton, in the same old county', 41.32, -73.09, '47930'],
  ['Waterbury', 41.56, -73.05, '47930'],
  ['New Haven, in the same old county', 41.31, -72.93, '35300'],
  ['Hartford', 41.76, -72.69, '25540'],
  ['Willimantic', 41.71, -72.21, '35980'],
  ['Putnam', 41.92, -71.91, '39480'],
  ['Torrington', 41.8, -73.12, '45860'],
])('in Connecticut, %s goes by its planning region', (_, lat, lon, code) => {
  expect(metroOf(localityAt(lat, lon).countyCode, { lat, lon })?.code).toBe(code);
});

test("every one of the Census Bureau's areas can be reached, and each of Connecticut's counties has one", () => {
  const { zones, lat, lon } = loadTowns();
  const countyCodes = Array.from({ length: counties }, (_, zone) => zoneOf(zone).countyCode);
  const reached = countyCodes.map((county) => metroOf(county));
  expect(reached.filter((metro, at) => countyCodes[at].startsWith('09') && metro !== undefined)).toHaveLength(8);
  zones.forEach((zone, town) => {
    if (countyCodes[zone]?.startsWith('09'))
      reached.push(metroOf(countyCodes[zone], { lat: lat[town], lon: lon[town] }));
  });
  expect(new Set(reached.flatMap((metro) => metro?.code ?? []))).toEqual(
    new Set(readRows('metros').map(([, code]) => code)),
  );
});

test("the World Bank's and Eurostat's codes", () => {
  expect(['CN', 'GB', 'XK', 'ZZ'].map(alpha3Code)).toEqual(['CHN', 'GBR', 'XKX', '']);
  const geos = {
    EL: 'GR',
    UK: 'GB',
    FR: 'FR',
    DE3: 'DE-BE',
    DE30: 'DE-BE',
    DE300: 'DE-BE',
    ES51: 'ES-CT',
    FR10: 'FR-IDF',
  };
  expect(Object.keys(geos).map(isoCodeOfNuts)).toEqual(Object.values(geos));
  expect(['DE21', 'FR101', 'DK0', 'EU27_2020', 'EU'].map(isoCodeOfNuts)).toEqual(['', '', '', '', '']);
  const regions = Object.values(lazyAsset('codes.bin')().nuts).filter((code) => code.length > 2);
  expect(regions.filter((code) => !isoCodes.includes(code))).toEqual([]);
});
