import { geoBounds, geoContains } from 'd3';
import fc from 'fast-check';
import { feature } from 'topojson-client';
import atlas from 'us-atlas/counties-10m.json';
import { expect, test } from 'vitest';
import { withCurrentRegions } from '../../scripts/places/regions.ts';
import { readJson, readSettlements } from '../../scripts/places/sources.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import { isUrban, localityAt, localityIdsAt, nearestTownKm } from '../../shared/places/locality.ts';
import { townsNamed } from '../../shared/places/names.ts';
import { loadTowns, placeName } from '../../shared/places/towns.ts';
import { loadZones } from '../../shared/places/zones.ts';

const settlements = readSettlements();

test.each([
  ['western Omaha, beside Boys Town', 41.26, -96.12, { place: 'Omaha', region: 'Nebraska', countyCode: '31055' }],
  ['Sioux City, near the Missouri', 42.48, -96.39, { place: 'Sioux City', regionCode: 'IA', county: 'Woodbury' }],
  ['the far bank', 42.47, -96.42, { place: 'South Sioux City', regionCode: 'NE' }],
  ["a neighbourhood that is listed with its whole city's people", 35.1, -90.03, { place: 'Memphis' }],
  ['a borough', 40.68, -73.95, { place: 'New York City', county: 'Kings' }],
  ['a district that GeoNames lists as a town', 51.536, -0.103, { place: 'London', countryCode: 'GB' }],
  ['a city within a metropolis', 34.02, -118.49, { place: 'Santa Monica' }],
  ['Gangnam', 37.5, 127.04, { place: 'Seoul', region: 'Seoul', country: 'South Korea', county: '' }],
  ['a French region, drawn as departments', 47.3, 0.9, { region: 'Centre-Val de Loire', regionCode: '24' }],
  ['a Kenyan county that is newer than the atlas', -0.3, 36.08, { place: 'Nakuru', region: 'Nakuru County' }],
  ['a desert with no town near', -22.5, 136.9, { place: '', region: 'Northern Territory' }],
  ['Crimea', 44.95, 34.1, { countryCode: 'UA' }],
  ['El Paso', 31.76, -106.48, { countryCode: 'US' }],
  ['Ciudad Juárez', 31.73, -106.48, { countryCode: 'MX', countyCode: '' }],
  ['Key West, which the atlas barely draws', 24.55, -81.8, { place: 'Key West', county: 'Monroe' }],
  ['Malé', 4.175, 73.51, { countryCode: 'MV' }],
  ['an overseas territory', -20.9, 55.45, { place: 'Saint-Denis', countryCode: 'RE' }],
  ['Puerto Rico', 18.4, -66.06, { countryCode: 'PR', countyCode: '72127' }],
  ['Taveuni, west of the date line', -16.85, 179.97, { countryCode: 'FJ' }],
  ['Taveuni, east of it', -16.8, -179.95, { countryCode: 'FJ' }],
  ['Attu, in the eastern hemisphere', 52.9, 172.9, { regionCode: 'AK', place: '' }],
  ['Antarctica', -80, 0, { countryCode: 'AQ', place: '' }],
  ['the open sea', 30, -40, { place: '', region: '', country: '' }],
  ['the North Pole', 90, 180, { country: '' }],
])('names %s', (_, lat, lon, expected) => {
  expect(localityAt(lat, lon)).toMatchObject(expected);
});

test("counties are those that d3's spherical test finds", () => {
  const counties = feature(atlas, atlas.objects.counties).features.map((county) => [county, geoBounds(county)]);
  const degrees = (min, max) => fc.noBias(fc.integer({ min: min * 1e4, max: max * 1e4 })).map((units) => units / 1e4);
  const points = fc.sample(fc.tuple(degrees(-115, -83), degrees(33, 41)), { seed: 1, numRuns: 1000 });
  const differing = points.filter(([lon, lat]) => {
    const [county] = counties.find(
      ([shape, [[west, south], [east, north]]]) =>
        lon >= west && lon <= east && lat >= south && lat <= north && geoContains(shape, [lon, lat]),
    );
    return localityAt(lat, lon).countyCode !== county.id;
  });
  // d3's edges are great circles, and a few towns' centres are mended.
  expect(differing.length).toBeLessThanOrEqual(2);
});

test('towns get the country that GeoNames gives them, and cities their own name', () => {
  const shareOf = (towns, isRight) =>
    towns.filter((town) => isRight(town, localityAt(town.lat, town.lon))).length / towns.length;
  expect(shareOf(settlements, (town, found) => found.countryCode === town.countryCode)).toBeGreaterThan(0.9995);
  const capitals = settlements.filter(({ featureCode, population }) => featureCode === 'PPLC' && population > 500_000);
  expect(shareOf(capitals, (town, found) => found.place === town.name)).toBeGreaterThan(0.97);
});

test("a town's point is in its own region, and a point's place is in the point's", () => {
  const [{ lat, lon, zones }, { counties, parents }] = [loadTowns(), loadZones()];
  const regionOf = (zone) => (zone < counties ? parents[zone] : zone);
  const moved = withCurrentRegions(settlements, readJson('newerSettlements')).filter(
    ({ lat, lon, countryCode, adminCodes }) => {
      const { regionCode } = localityAt(lat, lon);
      return (
        ['DE', 'JP', 'KE', 'KR', 'MX', 'SI'].includes(countryCode) &&
        adminCodes[0] > '00' &&
        regionCode !== adminCodes[0]
      );
    },
  );
  // GeoNames puts Vegesack on the very point of a town across the border.
  expect(moved.map(({ name }) => name)).toEqual(['Vegesack']);
  const astray = lat.filter((_, town) => {
    const { place, zone } = localityIdsAt(lat[town] + 0.04, lon[town] - 0.04);
    return place >= 0 && regionOf(zones[place]) !== regionOf(zone);
  });
  expect(astray).toHaveLength(0);
});

test('the nearest town is the nearest of all, across the date line too', () => {
  const { lat, lon } = loadTowns();
  for (const point of [
    [48.1, 11.2],
    [-16.5, -179.9],
    [66, -175],
    [37, -116],
    [-25, 128],
    [79, 15],
  ]) {
    const km = lat.reduce((least, _, town) => Math.min(least, sphereKm(...point, lat[town], lon[town])), 1e5);
    expect(nearestTownKm(...point) / km).toBeCloseTo(1, 1);
  }
  expect(nearestTownKm(-48, -123)).toBe(Number.POSITIVE_INFINITY);
});

test('a suburb is urban, and a village or a desert is not', () => {
  expect([isUrban(41.25, -96.15), isUrban(42.87, -100.55), isUrban(23, 10)]).toEqual([true, false, false]);
});

test('towns are found by name in any script or case, the largest first', () => {
  const names = ['부산', 'МОСКВА', 'sao paulo', 'saint louis', '横浜'].map((name) => placeName(townsNamed(name)[0]));
  expect(names).toEqual(['Busan', 'Moscow', 'São Paulo', 'St. Louis', 'Yokohama']);
  expect(townsNamed('Springfield').length).toBeGreaterThan(10);
  expect(townsNamed('xyzzyq')).toEqual([]);
});
