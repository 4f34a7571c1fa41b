import { expect, test } from 'vitest';
import { USER } from '../../shared/run/shards.ts';
import { inferInMemory } from '../support/memory-driver.ts';
import { csv, jsonLines, prepareUsers } from '../support/prepared.ts';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const homeOf = async (contents, options) => (await prepareUsers(contents, options)).get('a')?.home;
const gps = (points) => ({
  posts: csv(
    'user_id,lat,lon',
    points.map((point) => ['a', ...point]),
  ),
});

test('a home is the median point, and needs five points within 15 km of it', async () => {
  const near = times(5, (i) => [50 + i / 100, 8]);
  expect(await homeOf(gps([...near, [10, 8], [80, 8]]))).toMatchObject({ lat: 50.02, lon: 8, kind: 'gps' });
  expect(await homeOf(gps([...near.slice(1), [10, 8], [80, 8]]))).toBeUndefined();
  expect(await homeOf(gps(near.slice(2)), { minGpsPosts: 3 })).toMatchObject({ lat: 50.03 });
});

test('the 15 km are measured on the ellipsoid', async () => {
  // At the equator a degree of latitude is 110.574 km, against 111.195 km on the sphere.
  const withFifthAt = (km) => gps([...times(4, () => [0, 30]), [km / 110.574, 30]]);
  expect(await homeOf(withFifthAt(14.98))).toBeDefined();
  expect(await homeOf(withFifthAt(15.02))).toBeUndefined();
});

test('a given home wins over GPS, and conflicting ones are settled whatever their order', async () => {
  const listed = ['a,10,10', 'a,11,10', 'a,30,10'];
  for (const rows of [listed, listed.toReversed()]) {
    expect(await homeOf({ ...gps(times(5, () => [50, 8])), seeds: csv('user_id,lat,lon', rows) })).toMatchObject({
      lat: 11,
      kind: 'given',
    });
  }
});

function tweets(count, fields) {
  const tweet = (i) => ({
    id_str: `${i + 1}`,
    text: 'hi',
    created_at: 'Mon Jan 01 10:00:00 +0000 2018',
    user: { id_str: 'a' },
    ...fields(i),
  });
  return { posts: jsonLines(times(count, tweet)) };
}
const place = (west, south, east, north) => ({
  place: {
    bounding_box: {
      type: 'Polygon',
      coordinates: [
        [
          [west, south],
          [west, north],
          [east, north],
          [east, south],
        ],
      ],
    },
  },
});
const point = (lat, lon) => ({ coordinates: { type: 'Point', coordinates: [lon, lat] } });

test("a city's box makes a home no surer than the box, and a state's makes none", async () => {
  const home = await homeOf(tweets(5, () => place(10, -0.1, 10.2, 0.1)));
  expect(home).toMatchObject({ lat: 0, lon: 10.1, kind: 'box' });
  expect(home.radiusKm).toBeCloseTo(11.12 * Math.SQRT2, 1);
  expect(await homeOf(tweets(5, () => place(-106, 26, -93, 36)))).toBeUndefined();
});

test('real points win over more numerous boxes', async () => {
  expect(await homeOf(tweets(20, (i) => (i < 5 ? point(40, -3) : place(10, 50, 10.2, 50.2))))).toMatchObject({
    lat: 40,
    kind: 'gps',
  });
});

const timed = (stamps) => ({
  posts: csv(
    'user_id,lat,lon,created_at',
    stamps.map((stamp) => `a,34,-118,${stamp}`),
  ),
});

test('one afternoon is one day, even across midnight in Greenwich', async () => {
  const afternoon = ['01T21', '01T22', '01T23', '02T00', '02T01'].map((hour) => `2020-03-${hour}:30:00Z`);
  expect(await homeOf(timed(afternoon))).toBeDefined();
  expect(await homeOf(timed(afternoon), { minHomeDays: 2 })).toBeUndefined();
  expect(await homeOf(timed([...afternoon, '2020-03-02T20:00:00Z']), { minHomeDays: 2 })).toBeDefined();
});

test('--since is inclusive and --until is not', async () => {
  const days = timed(times(9, (i) => `2020-03-0${i + 1}T00:00:00Z`));
  expect((await prepareUsers(days, { since: '2020-03-03', until: '2020-03-07' })).get('a').posts).toBe(4);
});

test('profiles make homes only on request, and only where they name a town', async () => {
  const profiles = csv('user_id,location', ['a,"Springfield, IL"', 'b,Texas']);
  expect(await homeOf({ profiles })).toBeUndefined();
  const users = await prepareUsers({ profiles }, { seedFrom: ['gps', 'profile'] });
  expect(users.get('a').home).toMatchObject({ kind: 'profile', lat: expect.closeTo(39.8, 0) });
  expect(users.get('b').home).toBeUndefined();
});

const WORDS = 'rain tea walk late bus film song work lunch park shop cold home game news train'.split(' ');
const chatter = (i) => times(5, (j) => WORDS[(i * 7 + j * (1 + (i % 3) * 2)) % 16]).join(' ');
const minute = (i) => `Mon Jan 01 10:${10 + i}:00 +0000 2018`;

test.each([
  ['a job board', true, 6, () => ({ source: '<a href="x">TweetMyJOBS</a>' })],
  ['a person with one post by a relay', false, 6, (i) => ({ source: i === 0 ? 'dlvr.it' : 'Twitter for iPhone' })],
  [
    'an account that hops continents by the minute',
    true,
    12,
    (i) => ({ created_at: minute(i), ...(i % 3 ? {} : point(-30, 140)) }),
  ],
  ['a person with one wild fix', false, 8, (i) => ({ created_at: minute(i), ...(i === 3 ? point(-30, 140) : {}) })],
  ['a weather station', true, 30, (i) => ({ text: `Wind ${i} mph. Barometer 10${i} mb. Rain today ${WORDS[i % 16]}` })],
  ['a person who posts a lot', false, 30, (i) => ({ text: chatter(i) })],
])('%s is a feed: %s', async (_, isFeed, count, fields) => {
  const user = (await prepareUsers(tweets(count, (i) => ({ ...point(40, -3), ...fields(i) })))).get('a');
  expect([(user.flags & USER.feed) !== 0, user.home === undefined, user.posts]).toEqual([isFeed, isFeed, count]);
});

test("a user's list of apps replaces the built-in one", async () => {
  const from = (source) => ({ ...tweets(5, () => ({ ...point(40, -3), source })), feedApps: '# ours\r\nMy*Bot\r\n' });
  expect(await homeOf(from('TweetMyJOBS'))).toBeDefined();
  expect(await homeOf(from('my little bot'))).toBeUndefined();
});

test('a run with no seeds says what it found and what would help', async () => {
  await expect(inferInMemory(gps(times(3, () => [50, 8])), { method: 'median' })).rejects.toThrow(
    /No seeds in posts-0.txt: 3 posts have a place.*--min-gps-posts/,
  );
});
