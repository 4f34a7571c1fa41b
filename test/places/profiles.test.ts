import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkAbbreviations } from '../../bench/abbreviations.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import { localityAt } from '../../shared/places/locality.ts';
import { resolveProfile } from '../../shared/places/resolve-profile.ts';

test.each([
  [40.71, -74.01, ['NYC', 'New York, NY', 'new york city', 'Born and raised in NYC', 'Tulsa ✈️ NYC']],
  [37.57, 126.98, ['서울', '서울특별시 강남구', '대한민국 서울', 'Seoul, South Korea', 'ソウル']],
  [39.8, -89.64, ['Springfield, IL', 'springfield il', 'Springfield, Illinois, USA', 'Springfield, Ill. 62701']],
  [33.66, -95.56, ['Paris, TX', 'Paris, Texas, and proud of it']],
  [48.85, 2.35, ['Paris', 'Paris, France', 'Париж']],
  [42.98, -81.23, ['London, ON', 'London, Ontario', 'London, Ont.']],
  [51.51, -0.13, ['London', 'Greater London', 'Richmond, Surrey, UK', 'South East London', 'Shoreditch']],
  [38.63, -90.2, ['St.Louis', 'Saint Louis, MO', 'STL']],
  [34.05, -118.24, ['LA', 'L.A.', 'Los Angeles area']],
  [38.9, -77.04, ['Washington, D.C.', 'DC']],
  [35.44, 139.64, ['神奈川県横浜市', '横浜']],
  [55.75, 37.62, ['Москва', 'Россия, Москва']],
  [39.92, 32.85, ['Ankara, Türkiye']],
  [-23.55, -46.64, ['São Paulo - SP', 'sao paulo, brasil']],
  [25.68, -100.32, ['Monterrey, N.L.']],
  [45.52, -122.68, ['Portland', 'PDX']],
  [35.69, 139.69, ['Shinjuku', 'Harajuku, Tokyo', '東京都渋谷区', '東京在住', '東京都港区芝公園4-2-8']],
  [38.72, -9.13, ['Lisbon', 'Lisboa']],
  [47.37, 8.55, ['Zurich, Switzerland']],
  [51.28, 1.08, ['Canterbury, Kent']],
  [39.74, -104.98, ['From Chicago, living in Denver', 'denver is home']],
  [13.75, 100.5, ['BKK']],
  [34.23, -102.41, ['Earth, TX']],
  [38.9, -77.04, ['DC Metro Area, USA']],
  [33.52, -86.81, ['Birmingham, Ala.', 'birmingham al', 'Birmingham (AL)', 'Birmingham / Mobile, Alabama']],
  [40.63, -75.37, ['Bethlehem, PA']],
  [37.94, -122.35, ['Richmond, CA']],
  [43.7, -79.4, ['Toronto, CA', 'Toronto, Can', 'Parkdale, Toronto']],
  [44.94, -93.09, ['St. Paul, MN']],
  [42.52, -70.9, ['Salem MA']],
  [-26.2, 28.04, ['Johannesburg, SA', 'Sandton, South Africa', 'South Africa, Johannesburg', 'Joburg RSA']],
  [-33.87, 151.21, ['Sydney AUS', 'Australia Sydney', 'Kings Cross, Sydney', 'Sydney | Canada', 'Sydney via Ireland']],
  [53.55, -113.47, ['#YEG', 'Edmonton, Calgary, Vancouver', 'Edmonton, Albe']],
  [-37.78, 175.28, ['Hamilton & Auckland, NZ']],
  [-22.5, -43.18, ['Petrópolis - RJ', 'Petrópolis/RJ']],
  [54.6, -5.93, ['Belfast, Ireland', 'Belfast, N. Ireland']],
  [45.46, 9.19, ['Milano (MI)', 'm i l a n o']],
  [46.2, 6.15, ['Geneva']],
  [45.75, 4.85, ['Lyon 7e']],
])('the town at %d, %d is what these mean: %j', (lat, lon, texts) => {
  for (const text of texts) {
    const found = resolveProfile(text);
    expect(found?.level, text).toBe('town');
    expect(sphereKm(found.lat, found.lon, lat, lon), text).toBeLessThan(20);
  }
});

test.each([
  ['ÜT: 47.5,-122.2', 47.5, -122.2],
  ['iPhone: -33.865143, 151.209900', -33.865143, 151.2099],
  ['47°36′N 122°30′W', 47.6, -122.5],
  ['33.9S, 18.4E', -33.9, 18.4],
])('%s is a point', (text, lat, lon) => {
  expect(resolveProfile(text)).toMatchObject({
    level: 'point',
    lat: expect.closeTo(lat, 6),
    lon: expect.closeTo(lon, 6),
  });
});

test.each([
  ['Texas', 'region', { region: 'Texas' }],
  ['MN', 'region', { region: 'Minnesota' }],
  ['Washington', 'region', { region: 'Washington' }],
  ['Moscow, Iowa', 'region', { region: 'Iowa' }],
  ['Nowheresville, New York', 'region', { region: 'New York' }],
  ['Sarpy County, NE', 'region', { county: 'Sarpy' }],
  ['경기도', 'region', { region: 'Gyeonggi-do' }],
  ...['Yorkshire', 'Kent', 'Essex', 'Surrey', 'Devon', 'Cornwall', 'Hampshire', 'Suffolk', 'Lincolnshire'].map(
    (county) => [county, 'region', { region: 'England' }],
  ),
  ['Upstate New York', 'region', { region: 'New York' }],
  ['Oklahoma, USA', 'region', { region: 'Oklahoma' }],
  ['Bayern', 'region', { region: 'Bavaria' }],
  ['Jawa Barat', 'region', { region: 'West Java' }],
  ['岩手県', 'region', { region: 'Iwate' }],
  ['Свердловская область', 'region', { regionCode: '71' }],
  ['SC', 'region', { region: 'South Carolina' }],
  ['Salem, Ala.', 'region', { region: 'Alabama' }],
  ['Brighton, MA', 'region', { region: 'Massachusetts' }],
  ['Port Elgin, Ontario, Canada', 'region', { region: 'Ontario' }],
  ['Fort Vermilion, AB', 'region', { region: 'Alberta' }],
  ['Niagara Region', 'region', { region: 'Ontario' }],
  ['Salisbury Plain', 'region', { region: 'England' }],
  ['Yorkshire and The Humber, England', 'region', { region: 'England' }],
  ['Blue Mountains', 'region', { region: 'New South Wales' }],
  ['Holland Landing, ON Canada', 'region', { region: 'Ontario' }],
  ['Sunshine Coast BC', 'region', { region: 'British Columbia' }],
  ['KZN', 'region', { region: 'KwaZulu-Natal' }],
  ['DMV to Florida', 'region', { region: 'Florida' }],
  ['Nosuchtown, South Africa', 'country', { countryCode: 'ZA' }],
  ['Aus', 'country', { countryCode: 'AU' }],
  ['USA, Europe', 'country', { countryCode: 'US' }],
  ['USA', 'country', { countryCode: 'US' }],
  ['Mexico', 'country', { countryCode: 'MX' }],
  ['日本', 'country', { countryCode: 'JP' }],
  ['Hogwarts, UK', 'country', { countryCode: 'GB' }],
])('%s is only a %s', (text, level, where) => {
  const found = resolveProfile(text);
  expect(found.level).toBe(level);
  expect(localityAt(found.lat, found.lon)).toMatchObject(where);
});

test.each([
  ...['', 'Earth', 'Planet Earth 🌍', 'the moon', 'Paradise', 'Gotham City', 'she/her', 'in my bed', 'South America'],
  ...['Springfield', 'not in Kansas', '¯\\_(ツ)_/¯', '0.0, 0.0', '127.0.0.1', '12.25.2020', '10, 20', '95.1, 10.2'],
  ...['North America', 'Europe', 'EU', '12.05, 18.09', 'sc: ann_b'],
  ...[
    'Home/Gym/Hospital',
    'West Coast',
    'Capital of nowhere',
    'north pole',
    'Hamilton Island',
    'near me',
    'Over yonder',
    'Columbia',
    'Miss',
  ],
  ...['http://example.com/paris', '@london', 'Paris, '.repeat(25)],
])('%j is nowhere', (text) => {
  expect(resolveProfile(text)).toBeUndefined();
});

test("every town of 20,000 with its region's abbreviation is in that region", () => {
  const rows = checkAbbreviations();
  expect(rows.map(({ profiles }) => profiles > 30)).not.toContain(false);
  // These letters are also short for Nordrhein-Westfalen, which has the larger Löhne.
  expect(rows.flatMap(({ missed }) => missed)).toEqual(['Lohne, Nds.']);
  expect(rows[0].doubted).toEqual(['Ontario, CA']);
});

test('any text gives a sound place or nothing', () => {
  const part = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 6 }),
    fc.constantFrom('in', 'LA', ',', '/', '1.5', 'N', '°'),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), (parts) => {
      const found = resolveProfile(parts.join(' '));
      return found === undefined || (Math.abs(found.lat) <= 90 && Math.abs(found.lon) <= 180 && found.radiusKm > 0);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
