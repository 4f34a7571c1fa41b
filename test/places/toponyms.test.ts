import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toStringTable } from '../../shared/bytes/string-table.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import {
  readCommunity,
  readLanguage,
  readLocation,
  readProse,
  readProseAt,
  readTimeZone,
} from '../../shared/places/toponyms.ts';
import { loadTowns, placeName } from '../../shared/places/towns.ts';
import { codeOf } from '../../shared/places/zone-codes.ts';
import { zoneOf } from '../../shared/places/zones.ts';

const towns = loadTowns();

/** "Omaha NE" or "Busan KR" for a town, and a zone's code. */
function label({ entity }) {
  if (entity >= towns.lat.length) return codeOf(entity - towns.lat.length);
  const { countryCode, regionCode } = zoneOf(towns.zones[entity]);
  return `${placeName(entity)} ${countryCode === 'US' ? regionCode : countryCode}`;
}

/** Each toponym that is likelier than not, as its cue and its first reading. */
const likely = (toponyms) =>
  toponyms.filter(({ wordiness }) => wordiness < 0.5).map(({ cue, readings }) => `${cue} ${label(readings[0])}`);

describe('prose', () => {
  test.each([
    ['Baker in Fort Smith, AR. Cat person.', 'address Fort Smith AR'],
    ['📍 Duluth, Minnesota | they/them', 'home Duluth MN'],
    ['Tulsa 📍', 'home Tulsa OK'],
    ['I live in Little Rock, Arkansas', 'home Little Rock AR'],
    ['i live in omaha ne lol', 'home Omaha NE'],
    ['Nurse in Topeka, Kan.', 'address Topeka KS'],
    ['Teacher in Richmond, CA', 'address Richmond CA'],
    ['We live in Hope, AR', 'home Hope AR'],
    ['I live in Reading', 'home Reading GB'],
    ['Washington, D.C. based writer', 'home Washington DC'],
    ['living in sunny San Diego', 'home San Diego CA'],
    ['so hot here in St. Louis', 'here St. Louis MO'],
    ['born in Boise, living in Spokane', 'origin Boise ID', 'home Spokane WA'],
    ['#DesMoines', 'none Des Moines IA'],
    ['good food #desmoines', 'none Des Moines IA'],
    ['ATL tonight, philly tomorrow', 'none Atlanta GA', 'none Philadelphia PA'],
    ['traffic in LA is bad', 'none Los Angeles CA'],
    ['Portland or Seattle', 'none Portland OR', 'none Seattle WA'],
    ['tea and books 🇳🇿', 'none NZ'],
    ['🏴󠁧󠁢󠁳󠁣󠁴󠁿', 'none GB-SCT'],
    ['vivo en Guadalajara', 'home Guadalajara MX'],
    ['Soy de Medellín', 'origin Medellín CO'],
    ['moro em Campinas - SP', 'home Campinas BR'],
    ['aqui no Recife', 'here Recife BR'],
    ['수원에 살아요', 'home Suwon KR'],
    ['札幌在住のエンジニア', 'home Sapporo JP'],
    ['仙台出身、神奈川県横浜市に住んでいます', 'origin Sendai JP', 'home Yokohama JP'],
  ])('%s', (text, ...expected) => {
    expect(likely(readProse(text))).toEqual(expected);
  });

  test.each([
    ...[
      "I don't live in Texas",
      'wish I lived in Denver',
      'I used to live in Denver',
      'flying to Austin, TX',
      'flight from Denver',
    ],
    ...['do you live in Denver', 'live in Denver?', 'my parents live in Denver', 'I want to live in Denver'],
    ...['no vivo en Madrid', 'não moro em Recife', '수원에 살고 싶다', '札幌に住みたい', '札幌に住んでいた'],
  ])('%s names a place, but not as a home', (text) => {
    expect(likely(readProse(text))).toEqual([expect.stringMatching(/^none /)]);
  });

  test.each([
    ...[
      'a quote from Paris Hilton',
      'Editor at the Chicago Tribune',
      'Go Denver Broncos!',
      'Phoenix rising again',
      "Austin's dad",
    ],
    ...[
      'two Boston terriers',
      'University of Miami alum',
      'Michael Jordan is great',
      'reading on my mobile',
      'I live in fear',
    ],
    ...['Dad, Mentor, Liberal', 'West Coast girl', 'MT @ann: so true', 'works at the UN'],
    ...['so sad, oh boy', 'LOVE ME OR NOT', 'see https://example.com/denver @denver', '고양이가 좋아', ''],
  ])('%j is unlikely to name a place', (text) => {
    expect(likely(readProse(text))).toEqual([]);
  });

  test('namesakes are all kept, and an address keeps only its own', () => {
    const [{ readings }] = readProse('I live in Springfield');
    expect(readings).toHaveLength(12);
    expect(readings.map(label)).toEqual(expect.arrayContaining(['Springfield IL', 'Springfield MO', 'Springfield OR']));
    expect(readProse('I live in Springfield, Oregon')[0].readings.map(label)).toEqual(['Springfield OR']);
  });

  test('South America is not America', () => {
    const countries = readProse('I live in South America')[0].readings.map(label);
    expect([countries.includes('PE'), countries.includes('US')]).toEqual([true, false]);
  });
});

describe('locations', () => {
  test('an ambiguous name keeps its namesakes, whose weights leave out their size', () => {
    const [{ readings }] = readLocation('Portland');
    const weights = Object.fromEntries(readings.map((reading) => [label(reading), reading.weight]));
    expect(weights).toMatchObject({ 'Portland OR': 1, 'Portland ME': 1 });
    expect(readLocation('PDX')[0].readings[0].weight).toBeLessThan(1);
  });

  test.each([
    ['NYC / LA', 'none New York City NY', 'none Los Angeles CA'],
    ['Tulsa ✈ Denver', 'none Denver CO', 'origin Tulsa OK'],
    ['Ames, IA', 'address Ames IA'],
    ['Moscow, Iowa', 'none US-IA'],
  ])('%s', (text, ...expected) => {
    expect(likely(readLocation(text))).toEqual(expected);
  });

  test('a reading that the qualifier rules out is not offered', () => {
    const offered = (text) => readLocation(text).flatMap(({ readings }) => readings.map(label));
    expect(['Bethlehem, PA', 'Windsor, CA', 'Zion, IL', 'Salem, Ala.', 'she/her'].map(offered)).toEqual([
      ['Bethlehem PA'],
      ['Windsor CA'],
      ['Zion IL'],
      ['US-AL'],
      [],
    ]);
    expect(readLocation('Windsor, CA')[0].readings[0].lon).toBeCloseTo(-122.8, 0);
  });

  test('an English county is a part of England, weighed by its share of the people', () => {
    const [kent] = readLocation('Kent')[0].readings;
    expect([label(kent), kent.level, kent.isPart]).toEqual(['GB-ENG', 'region', true]);
    expect(sphereKm(kent.lat, kent.lon, 51.27, 0.52)).toBeLessThan(30);
    // Kent has about 1.8 of England's 56 million.
    expect(kent.weight).toBeCloseTo(0.03, 1.7);
  });

  test('the EU is its 27 members', () => {
    const members = readLocation('EU')[0].readings.map(label);
    expect([members.length, members.includes('MT'), members.includes('GB')]).toEqual([27, true, false]);
  });

  test('coordinates are a point', () => {
    expect(readLocation('ÜT: 47.5,-122.2')).toMatchObject([{ readings: [{ entity: -1, level: 'point', lat: 47.5 }] }]);
  });
});

test.each([
  ['r/Iowa', 'none US-IA'],
  ['desmoines', 'none Des Moines IA'],
  ['AskNYC', 'none New York City NY'],
  ['/r/chicagofood/', 'none Chicago IL'],
  ['Columbia_SC', 'address Columbia SC'],
  ['sfba.social', 'none San Francisco CA'],
  ['muenchen.social', 'none Munich DE'],
  ['norden.social', 'none DE'],
  ['mastodon.nz', 'none NZ'],
  ['mastodonapp.uk', 'none GB'],
  ['mastodon.scot', 'none GB-SCT'],
  ...[
    'gaming',
    'AskReddit',
    'news',
    'u_denver',
    'mastodon.social',
    'hachyderm.io',
    'mas.to',
    'example.tv',
    'constructor',
  ].map((name) => [name]),
])('the community %s', (name, ...expected) => {
  expect(likely(readCommunity(name))).toEqual(expected);
});

test.each([
  ['Central Time (US & Canada)', ['US', 'CA']],
  ['Quito', ['EC']],
  ['Asia/Calcutta', ['IN']],
  ['europe/amsterdam', ['NL']],
  ['UTC', []],
  ['constructor', []],
])('the time zone %s', (name, countries) => {
  expect(readTimeZone(name).map(label)).toEqual(countries);
});

test("a time zone's or a language's weight is its share of the country's people", () => {
  const weightIn = (readings, country) => readings.find((reading) => label(reading) === country)?.weight;
  expect(weightIn(readTimeZone('Tokyo'), 'JP')).toBe(1);
  expect(weightIn(readTimeZone('America/Los_Angeles'), 'US')).toBeCloseTo(0.18, 1);
  expect(weightIn(readLanguage('pt-BR'), 'PT')).toBeGreaterThan(0.9);
  expect(weightIn(readLanguage('es'), 'US')).toBeCloseTo(0.1, 1);
  expect(['in', 'tl', 'und', ''].map((code) => readLanguage(code).slice(0, 1).map(label))).toEqual([
    ['ID'],
    ['PH'],
    [],
    [],
  ]);
});

test('any text gives sound toponyms, whatever was read before it', () => {
  const words = [
    'I live in',
    'from',
    'LA',
    'Paris',
    'TX',
    ',',
    '.',
    '#',
    '@',
    '📍',
    '🇯🇵',
    '東京',
    '在住',
    '부산',
    'Kent',
    'Europe',
    '/',
  ];
  const part = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom(...words),
    fc.constantFrom(...words),
  );
  const text = fc
    .tuple(fc.array(part, { maxLength: 20 }), fc.constantFrom(' ', ''))
    .map(([parts, gap]) => parts.join(gap));
  const isChance = (value) => value >= 0 && value <= 1;
  const isSound = ({ readings, wordiness }) =>
    isChance(wordiness) &&
    readings.length > 0 &&
    readings.every(({ weight, lat }) => isChance(weight) && Math.abs(lat) <= 90);
  fc.assert(
    fc.property(text, text, fc.constantFrom(readProse, readLocation, readCommunity), (one, other, read) => {
      const first = read(one);
      read(other);
      expect(read(one)).toEqual(first);
      expect(first.every(isSound)).toBe(true);
      expect(readProseAt(toStringTable([other, one, other]), 1)).toEqual(readProse(one));
    }),
    { seed: 1, numRuns: 600 },
  );
});
