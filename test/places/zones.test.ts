import { geoArea, polygonArea, polygonContains, sum } from 'd3';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../shared/errors.ts';
import { localityIdsAt } from '../../shared/places/locality.ts';
import { outlineOf } from '../../shared/places/outlines.ts';
import { loadTowns } from '../../shared/places/towns.ts';
import { codeOf, zoneCoded } from '../../shared/places/zone-codes.ts';
import { loadZones, zoneOf } from '../../shared/places/zones.ts';

const { parents, population, isCounted, boxes, isoCodes, counties } = loadZones();
const zones = [...parents.keys()];
const partsOf = (code) => {
  const whole = zoneCoded(code);
  return zones.filter((zone) => parents[zone] === whole);
};
const boxOf = (zone) => [...boxes.subarray(4 * zone, 4 * zone + 4)];

describe('codes', () => {
  test.each([
    [['US', 'us', ' USA ', 'United States'], { countryCode: 'US', region: '' }],
    [['US-IA', 'us-ia', 'Iowa', 'US.IA'], { region: 'Iowa', county: '' }],
    [['19153'], { county: 'Polk', regionCode: 'IA' }],
    [['KR-11', 'Seoul'], { region: 'Seoul' }],
    [['GB-ENG'], { region: 'England' }],
    [['UK', 'GB'], { countryCode: 'GB', region: '' }],
    [['JP-13', 'JP.40'], { region: 'Tokyo' }],
    [['FR-IDF', 'ile de france'], { regionCode: '11' }],
    [['RU-MOW'], { region: 'Moscow' }],
    [['IR-23'], { region: 'Tehran' }],
    [['CA'], { country: 'Canada', region: '' }],
    [['Mexico'], { countryCode: 'MX', region: '' }],
  ])('%j is %j', (codes, zone) => {
    for (const code of codes) expect(zoneOf(zoneCoded(code)), code).toMatchObject(zone);
  });

  test.each([
    ['IA', /"IA" is ambiguous.*US-IA \(Iowa, United States\)/],
    ['Georgia', /US-GA \(Georgia, United States\) or GE \(Georgia\)/],
    ['Polk County', /ambiguous.*19153/],
    ...['', 'XX', 'US-ZZ', '99999', 'Des Moines', 'GB-KEN'].map((code) => [code, /Found no area/]),
  ])('%j is refused', (code, message) => {
    expect(() => zoneCoded(code)).toThrow(UserError);
    expect(() => zoneCoded(code)).toThrow(message);
  });

  test('every zone has a code of its own, and an ISO code is of its country', () => {
    expect(new Set(zones.map(codeOf)).size).toBe(zones.length);
    expect(zones.filter((zone) => isoCodes[zone] && isoCodes[zone].slice(0, 2) !== zoneOf(zone).countryCode)).toEqual(
      [],
    );
  });
});

describe('zones', () => {
  test('a county lies in its state, and a region in its country', () => {
    for (const zone of zones) {
      const own = zoneOf(zone);
      const above = own.county ? { ...own, county: '', countyCode: '' } : { ...own, region: '', regionCode: '' };
      expect(zoneOf(parents[zone])).toEqual(own.region ? above : zoneOf(-1));
    }
  });

  // The Census Bureau's estimates for 2019, and round figures that any almanac gives.
  test.each([
    ['US-IA', 3_155_070, 0],
    ['US', 328_239_523, 0],
    ['FR-BRE', 3.3e6, 0.05],
    ['GB-SCT', 5.4e6, 0.05],
    ['JP-13', 14e6, 0.05],
    ['RU-MOW', 12.6e6, 0.05],
    ['NG', 220e6, 0.15],
  ])('%s has about %d people', (code, people, tolerance) => {
    const zone = zoneCoded(code);
    expect(isCounted[zone]).toBe(1);
    expect(Math.abs(population[zone] / people - 1)).toBeLessThanOrEqual(tolerance);
  });

  test('regions without a figure share out their country, and are marked', () => {
    const regions = partsOf('ZM');
    expect(regions.filter((zone) => isCounted[zone])).toEqual([]);
    expect(sum(regions, (zone) => population[zone]) / population[zoneCoded('ZM')]).toBeCloseTo(1, 3);
    expect(population.every((people) => people > 0)).toBe(true);
  });

  test('a box holds its towns, and may cross the date line', () => {
    const { lat, lon, zones: townZones } = loadTowns();
    const holds = ([south, west, north, east], town) =>
      lat[town] >= south && lat[town] <= north && (lon[town] >= west) + (lon[town] <= east) + (west > east) === 2;
    const inAll = (zone, town) => zone < 0 || (holds(boxOf(zone), town) && inAll(parents[zone], town));
    expect(townZones.filter((zone, town) => !inAll(zone, town))).toHaveLength(0);
    expect(boxOf(zoneCoded('US-CO')).map(Math.round)).toEqual([37, -109, 41, -102]);
    expect(boxOf(zoneCoded('US-AK')).map(Math.round)).toEqual([51, 172, 71, -130]);
  });
});

describe('outlines', () => {
  // d3's planar area is positive for a clockwise ring when y points north.
  const areaOf = (zone) => -sum(outlineOf(zone).coordinates.flat(), polygonArea);

  test('every zone has closed rings, anticlockwise around land and clockwise around holes', () => {
    const isSound = (ring, at) =>
      ring.length >= 4 && `${ring[0]}` === `${ring.at(-1)}` && polygonArea(ring) > 0 === at > 0;
    const faulty = zones.filter((zone) => {
      const { coordinates } = outlineOf(zone);
      return coordinates.length === 0 || !coordinates.every((rings) => rings.every(isSound));
    });
    expect(faulty.map(codeOf)).toEqual([]);
  });

  test.each(['US-IA', 'FR', 'KE', 'NP', 'DE'])('the parts of %s fill it, with no gap or overlap', (code) => {
    expect(sum(partsOf(code), areaOf) / areaOf(zoneCoded(code))).toBeCloseTo(1, 4);
  });

  test('borders inside a zone are dissolved, and an enclave is a hole', () => {
    const ringCounts = (code) => outlineOf(zoneCoded(code)).coordinates.map((rings) => rings.length);
    expect(['US-IA', 'FR-CVL', 'NP', 'DE-BB'].map(ringCounts)).toEqual([[1], [1], [1], [2]]);
  });

  test('Colorado has its 269,600 km², and the counties are light enough for a page', () => {
    const [[ring]] = outlineOf(zoneCoded('US-CO')).coordinates;
    expect((geoArea({ type: 'Polygon', coordinates: [ring.toReversed()] }) * 6371 ** 2) / 269_600).toBeCloseTo(1, 2);
    expect(JSON.stringify(zones.slice(0, counties).map(outlineOf)).length).toBeLessThan(2e6);
  });

  test('an outline holds the points that are named after it', () => {
    const points = Array.from({ length: 400 }, (_, at) => [35 + (at % 20) * 0.2, -1.5 + Math.floor(at / 20) * 0.2]);
    const inside = points.filter(([lon, lat]) =>
      outlineOf(localityIdsAt(lat, lon).zone).coordinates.some(([ring]) => polygonContains(ring, [lon, lat])),
    );
    expect(inside.length).toBeGreaterThan(390);
  });
});
