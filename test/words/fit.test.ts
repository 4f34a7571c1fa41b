import fc from 'fast-check';
import { describe, expect, it, test } from 'vitest';
import { stringReader } from '../../shared/bytes/string-table.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import { latLonOf } from '../../shared/geo/vectors.ts';
import { MAX_ALPHA } from '../../shared/words/likelihood.ts';
import { observedRings } from '../../shared/words/profile.ts';
import { selectLocalWords, significantGain, tabulateFits } from '../../shared/words/select.ts';
import { groupUsers } from '../../shared/words/user-groups.ts';
import { binKm, bruteForce, draws, fitPosts, scatter, type TestPost } from './support.ts';

const PLANTED = [
  { word: 'gentle', c: 0.2, alpha: 0.4 },
  { word: 'middling', c: 0.2, alpha: 0.9 },
  { word: 'steep', c: 0.1, alpha: 1.5 },
];

/** Posts all round one town, so that a planted word's centre of mass is the town. */
function town(lat: number, lon: number, count: number): TestPost[] {
  const draw = draws(7);
  return Array.from({ length: count }, (_, user) => {
    const place = scatter(draw, lat, lon, 0.1, 60);
    const km = binKm(sphereKm(lat, lon, place.lat, place.lon));
    const words = PLANTED.filter(({ c, alpha }) => draw() < c * km ** -alpha).map(({ word }) => word);
    return { user, ...place, text: ['post', ...words, ...(draw() < 0.3 ? ['the'] : [])].join(' ') };
  });
}

function localWords(posts: TestPost[], most = 1000) {
  const { fits } = fitPosts(posts);
  const table = selectLocalWords([tabulateFits([...fits.keys()], [...fits.values()])], most);
  return Array.from({ length: table.localCount }, (_, at) => stringReader(table)(at));
}

describe('the fit', () => {
  it.each([
    ['in Korea', 35.18, 129.07],
    ['across the date line', -16.8, 179.99],
  ])('gives planted words back with their centre, C and α %s', (_, lat, lon) => {
    const { fits } = fitPosts(town(lat, lon, 40_000));
    for (const { word, c, alpha } of PLANTED) {
      const fit = fits.get(word);
      const centre = latLonOf(...fit.centre);
      expect(sphereKm(lat, lon, centre.lat, centre.lon)).toBeLessThan(0.3);
      expect(Math.abs(fit.alpha - alpha)).toBeLessThan(0.05);
      expect(Math.abs(fit.c / c - 1)).toBeLessThan(0.06);
    }
    expect(fits.get('the').alpha).toBeLessThan(0.02);
    expect(fits.get('post').alpha).toBeLessThan(0.02);
  });

  it('is within 0.05 of α and 0.1 of log-likelihood of a brute-force search, on clustered posts', () => {
    const world = fc.record({
      seed: fc.nat(),
      spanKm: fc.constantFrom(30, 300, 3000),
      alpha: fc.integer({ min: 0, max: 15 }),
    });
    const agrees = ({ seed, spanKm, alpha }) => {
      const draw = draws(seed);
      const towns = Array.from({ length: 8 }, () => scatter(draw, 40, -90, spanKm / 10, spanKm));
      const posts = Array.from({ length: 2500 }, (_, user) => {
        const home = towns[Math.floor(draw() ** 2 * towns.length)];
        const place = scatter(draw, home.lat, home.lon, 0.3, 30);
        const km = 2 + sphereKm(place.lat, place.lon, towns[1].lat, towns[1].lon);
        return { user, ...place, text: draw() < 0.6 * km ** (-alpha / 10) ? 'a word' : 'a' };
      });
      const fit = fitPosts(posts).fits.get('word');
      const best = bruteForce(posts, 'word', latLonOf(...fit.centre));
      expect(Math.abs(fit.alpha - best.alpha)).toBeLessThan(0.05);
      expect(best.value - best.likelihood(Math.log(fit.c), fit.alpha)).toBeLessThan(0.1);
      expect(Math.abs((fit.gain * fit.posts) / (fit.posts - 1) - (best.value - best.flat))).toBeLessThan(
        1 + 0.03 * fit.gain,
      );
    };
    fc.assert(fc.property(world, agrees), { seed: 3, numRuns: 30 });
  });

  const spot = (count: number, firstUser: number, lat: number, lon: number, text: string) =>
    Array.from({ length: count }, (_, at) => ({ user: firstUser + at, lat, lon, text }));

  it('has the closed form when posts lie at two distances', () => {
    // Half of the posts at the pole hold the word, and a tenth of those 1° away on either side.
    const posts = [
      ...spot(20, 0, 90, 0, 'a word'),
      ...spot(20, 20, 90, 0, 'a'),
      ...[0, 180].flatMap((lon, side) => [
        ...spot(5, 40 + side * 50, 89, lon, 'a word'),
        ...spot(45, 45 + side * 50, 89, lon, 'a'),
      ]),
    ];
    const fit = fitPosts(posts).fits.get('word');
    const alpha = Math.log(0.5 / 0.1) / Math.log(111.25 / 0.25);
    expect(fit.alpha).toBeCloseTo(alpha, 4);
    expect(fit.c).toBeCloseTo(0.5 * 0.25 ** alpha, 3);
  });

  it('bounds α and keeps the probability below 1 for a word in every post at one spot', () => {
    const fit = fitPosts([...spot(30, 0, 10, 10, 'game'), ...spot(300, 30, 10.02, 10, 'other')]).fits.get('game');
    expect(fit.alpha).toBeCloseTo(MAX_ALPHA, 6);
    expect(fit.c * 0.25 ** -fit.alpha).toBeLessThan(1);
    expect(fit.c * 0.25 ** -fit.alpha).toBeGreaterThan(0.9);
  });

  it('finds no decay when all posts are at one place', () => {
    const fit = fitPosts([...spot(10, 0, 10, 10, 'a word'), ...spot(30, 10, 10, 10, 'a')]).fits.get('word');
    expect([fit.alpha, fit.gain]).toEqual([0, 0]);
    expect(fit.c).toBeCloseTo(0.25, 9);
  });

  it('counts a post once however often it repeats a word, and fits no word of fewer than 5 users', () => {
    const posts = [...spot(4, 0, 1, 1, 'rare five five'), ...spot(1, 4, 1, 1, 'five')].flatMap((post) => [post, post]);
    const { fits } = fitPosts(posts);
    expect([...fits.keys()]).toEqual(['five']);
    expect(fits.get('five')).toMatchObject({ users: 5, posts: 10 });
  });
});

describe("a word's centre", () => {
  const centreOf = (users) => {
    const posts = users.flatMap(([count, lat], user) => Array(count).fill({ user, lat, lon: 10, text: 'surname' }));
    return latLonOf(...fitPosts(posts).fits.get('surname').centre).lat;
  };

  it('weighs five users alike, however often one of them writes it', () => {
    expect(centreOf([[300, 1], ...Array(4).fill([1, 0])])).toBeCloseTo(0.2, 4);
  });

  it('gives a household of four no more than half of the weight', () => {
    expect(centreOf([...Array(4).fill([300, 1]), ...Array(20).fill([1, 0])])).toBeCloseTo(0.5, 4);
  });

  it("is the paper's centre of mass where no few users dominate", () => {
    expect(centreOf([[5, 1], ...Array(23).fill([1, 0])])).toBeCloseTo(5 / 28, 4);
  });

  it('moves at most a fifth of the way with any one user', () => {
    const counts = fc.array(fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 300 })), {
      minLength: 5,
    });
    fc.assert(
      fc.property(counts, (some) => centreOf(some.map((count, user) => [count, user === 0 ? 1 : 0])) < 0.2001),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe('local words', () => {
  const posts = town(45, 16, 6000);

  it('are the significant words by falling α, up to the number asked for', () => {
    expect(localWords(posts)).toEqual(['steep', 'middling', 'gentle']);
    expect(localWords(posts, 2)).toEqual(['steep', 'middling']);
  });

  it("leave out one account's flood, but not the same posts from many users", () => {
    const others = posts.map((post) => (post.user % 1000 === 0 ? { ...post, text: 'offer' } : post));
    const flood = (userOf: (at: number) => number) =>
      Array.from({ length: 300 }, (_, at) => ({ user: 6000 + userOf(at), lat: 45.4, lon: 16, text: 'offer' }));
    expect(localWords([...others, ...flood(() => 0)])).not.toContain('offer');
    expect(localWords([...others, ...flood((at) => at)])).toContain('offer');
  });

  it('include none of a thousand rare words that are scattered at random', () => {
    const draw = draws(5);
    expect(localWords(posts.map((post) => ({ ...post, text: `w${Math.floor(draw() * 1000)}` })))).toEqual([]);
  });

  it("need the gain that Benjamini and Hochberg's rule sets", () => {
    // Of these four p-values, the first three are under 0.05 × rank / 4.
    const gains = Float64Array.from([0.001, 0.03, 0.035, 0.2], (p) => -Math.log(p));
    expect(Math.exp(-significantGain(gains))).toBeCloseTo((0.05 * 3) / 4, 12);
  });

  it('have a profile that accounts for every post and shows no group under 5 users', () => {
    const { uses, tree, fits } = fitPosts(posts);
    for (const { word } of PLANTED) {
      const rings = observedRings(uses.get(word), tree, fits.get(word).alpha).map(
        ([fromKm, toKm, meanKm, posts, withWord]) => ({
          fromKm,
          toKm,
          meanKm,
          posts,
          withWord,
        }),
      );
      expect(rings.reduce((sum, ring) => sum + ring.withWord, 0)).toBe(fits.get(word).posts);
      expect(rings.reduce((sum, ring) => sum + ring.posts, 0)).toBe(posts.length);
      expect(rings.slice(1).map((ring) => ring.fromKm)).toEqual(rings.slice(0, -1).map((ring) => ring.toKm));
      expect(rings.filter((ring) => ring.withWord > 0 && ring.withWord < 5)).toEqual([]);
      expect(rings.filter(({ fromKm, toKm, meanKm }) => meanKm < fromKm || meanKm > toKm)).toEqual([]);
      const { c, alpha } = fits.get(word);
      const expected = rings.reduce((sum, ring) => sum + ring.posts * c * ring.meanKm ** -alpha, 0);
      expect(expected / fits.get(word).posts).toBeCloseTo(1, 1);
      const groups = groupUsers(uses.get(word), 2);
      expect(Math.min(...groups.map(([, , users]) => users))).toBeGreaterThanOrEqual(5);
      expect(groups.reduce((sum, [, , users]) => sum + users, 0)).toBeLessThanOrEqual(fits.get(word).users);
      expect(sphereKm(45, 16, groups[0][0], groups[0][1])).toBeLessThan(10);
    }
  });
});

test('five users of one town are grouped there wherever grid lines fall, and no group has fewer', () => {
  const offset = fc.double({ min: 0, max: 0.12, noNaN: true });
  const corner = fc.tuple(fc.integer({ min: -6000, max: 6000 }), fc.integer({ min: -17_000, max: 9000 }));
  fc.assert(
    fc.property(corner, fc.array(fc.tuple(offset, offset), { minLength: 5, maxLength: 9 }), ([south, west], town) => {
      const [lat, lon] = [south / 100, west / 100];
      const places = [
        ...town.map(([north, east]) => [lat + north, lon + east]),
        ...[1, 2, 3, 4].map(() => [lat, lon + 60]),
      ];
      const { uses } = fitPosts(places.map(([lat, lon], user) => ({ user, lat, lon, text: 'word' })));
      const [group, ...others] = groupUsers(uses.get('word'), 2);
      expect(others).toEqual([]);
      expect(sphereKm(lat + 0.06, lon + 0.06, group[0], group[1])).toBeLessThan(12);
      expect(group[2]).toBeGreaterThanOrEqual(5);
      expect(group[3]).toBeLessThanOrEqual(0.25);
    }),
    { seed: 1, numRuns: 100 },
  );
});
