import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeWorld } from '../../cli/write-world.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { shuffle } from '../../shared/generate/random.ts';
import { worldSchema } from '../../shared/generate/settings.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import { resolveProfile } from '../../shared/places/resolve-profile.ts';
import { median, pearson } from '../../shared/stats/descriptive.ts';

const km = (a, b) => sphereKm(a.lat, a.lon, b.lat, b.lon);
const homesOf = (world) => new Map([...world.seeds, ...world.truth].map((home) => [home.userId, home]));

function neighboursOf({ edges }) {
  const neighbours = new Map();
  for (const [a, b] of edges.flatMap(([a, b]) => [
    [a, b],
    [b, a],
  ])) {
    neighbours.set(a, (neighbours.get(a) ?? new Set()).add(b));
  }
  return neighbours;
}

describe('the default world', () => {
  const world = generateWorld({ users: 10_000, posts: 0 });
  const homes = homesOf(world);

  test("has Jurgens' proportions", () => {
    expect(homes.size).toBe(10_000);
    expect(world.seeds).toHaveLength(534);
    expect(world.edges.length / 10_000).toBeCloseTo(5.3, 1);
    expect(neighboursOf(world).size).toBe(10_000);
  });

  test('has ties that thin out with distance, and some that span the world', () => {
    const lengths = world.edges.map(([a, b]) => km(homes.get(a), homes.get(b)));
    const share = (from, to) => lengths.filter((length) => length >= from && length < to).length / lengths.length;
    expect(share(0, 10)).toBeGreaterThan(2 * share(10, 20));
    expect(share(0, 50)).toBeGreaterThan(0.35);
    expect(share(3000, 20_100)).toBeGreaterThan(0.1);
  });

  test('betrays no geography by id or by row', () => {
    const byId = world.truth.toSorted((a, b) => a.userId - b.userId);
    const byText = world.truth.toSorted((a, b) => (a.userId < b.userId ? -1 : 1));
    for (const list of [world.truth, byId, byText]) {
      const lons = list.map(({ lon }) => lon);
      expect(Math.abs(pearson(lons.slice(1), lons.slice(0, -1)))).toBeLessThan(0.04);
      expect(Math.abs(pearson(lons, [...lons.keys()]))).toBeLessThan(0.04);
    }
  });

  test('has more triangles than one that closes none', () => {
    const closed = (made) => {
      const neighbours = neighboursOf(made);
      return made.edges.filter(([a, b]) => [...neighbours.get(b)].some((c) => neighbours.get(a).has(c))).length;
    };
    expect(closed(world)).toBeGreaterThan(1.2 * closed(generateWorld({ users: 10_000, posts: 0, triangleShare: 0 })));
  });
});

test('any world names only its own users, and no tie twice or from a user to themselves', () => {
  const requests = fc.record({
    users: fc.integer({ min: 2, max: 300 }),
    ties: fc.constantFrom(0, 0.5, 5.3, 40),
    hubShare: fc.constantFrom(0, 0.3, 1),
    ids: fc.constantFrom('numeric', 'long'),
    posts: fc.constantFrom(0, 1),
    seed: fc.nat(),
  });
  const property = fc.property(requests, (request) => {
    const world = generateWorld(request);
    const homes = homesOf(world);
    expect(homes.size).toBe(request.users);
    expect(world.edges.filter(([a, b]) => a === b || !homes.has(a) || !homes.has(b))).toEqual([]);
    expect(new Set(world.edges.map((edge) => edge.toSorted().join())).size).toBe(world.edges.length);
    expect(world.posts.filter(({ userId }) => !homes.has(userId))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a shuffle of any size gives each number once', () => {
  const property = fc.property(fc.integer({ min: 1, max: 3000 }), fc.integer(), (count, key) => {
    const numbers = [...Array(count).keys()];
    expect(numbers.map(shuffle(count, key)).sort((a, b) => a - b)).toEqual(numbers);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('the seed decides the world', () => {
  const files = (seed) => generateWorld({ users: 200, seed }).files;
  expect(files(1)).toEqual(files(1));
  expect(files(1)['edges.tsv']).not.toBe(files(2)['edges.tsv']);
});

test('a planted word is used as often as its c and α say, near and far', () => {
  const { posts, words } = generateWorld({ users: 3000, seedShare: 1, country: 'US', posts: 12 });
  const rings = [1, 3, 10, 100, 20_100].map((outerKm) => ({ outerKm, expected: 0, seen: 0 }));
  for (const post of posts.filter(({ lat }) => lat !== undefined)) {
    const said = new Set(post.text.split(' '));
    for (const word of words) {
      const distance = Math.floor(km(post, word) * 2) / 2 + 0.25;
      const ring = rings.find(({ outerKm }) => distance < outerKm);
      ring.expected += word.c * distance ** -word.alpha;
      ring.seen += said.has(word.word);
    }
  }
  for (const { expected, seen } of rings) expect(Math.abs(seen - expected)).toBeLessThan(4 * Math.sqrt(expected));
});

test('posts hold both reciprocal and one-way mentions, and GPS near home', () => {
  const world = generateWorld({ users: 500, seedShare: 0.5 });
  const pairs = new Set(world.posts.map(({ screenName, text }) => `${screenName} ${/^@(\w+)/.exec(text)?.[1]}`));
  const mentions = [...pairs].filter((pair) => !pair.endsWith('undefined'));
  const answered = mentions.filter((pair) => pairs.has(pair.split(' ').reverse().join(' '))).length / mentions.length;
  expect(answered).toBeGreaterThan(0.4);
  expect(answered).toBeLessThan(0.9);
  const homes = homesOf(world);
  expect(median(world.posts.flatMap((post) => (post.lat ? km(post, homes.get(post.userId)) : [])))).toBeLessThan(1);
});

test('the flags give one dense Korean city with heavy hubs and long ids', () => {
  const world = generateWorld({
    users: 2000,
    country: 'kr',
    cities: 1,
    language: 'korean',
    hubShare: 0.3,
    ids: 'long',
  });
  expect(Math.max(...world.truth.map((home) => km(home, { lat: 37.566, lon: 126.978 })))).toBeLessThan(51);
  expect(Math.max(...[...neighboursOf(world).values()].map(({ size }) => size))).toBeGreaterThan(1000);
  expect(world.posts[0].text).toMatch(/[가-힣]/);
  expect(world.truth[0].userId).toHaveLength(32);
  expect(() => generateWorld({ country: 'QQ' })).toThrow('No town');
});

test("writing a world never replaces a file, and leaves a folder's other files alone", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'world-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const settings = worldSchema.parse({ users: 100 });
  writeFileSync(join(folder, 'seeds.tsv'), 'mine');
  await expect(writeWorld(settings, folder)).rejects.toThrow('seeds.tsv already exists');
  expect(readdirSync(folder)).toEqual(['seeds.tsv']);
  expect(readFileSync(join(folder, 'seeds.tsv'), 'utf8')).toBe('mine');
  await writeWorld(settings, join(folder, 'new'));
  const written = readdirSync(join(folder, 'new')).map((name) => [
    name,
    readFileSync(join(folder, 'new', name), 'utf8'),
  ]);
  expect(Object.fromEntries(written)).toEqual(generateWorld({ users: 100 }).files);
});

test('most profiles name the town where their user lives', () => {
  const world = generateWorld({ users: 2000, posts: 0, profileShare: 0.25, country: 'US' });
  const homes = homesOf(world);
  const rows = world.files['profiles.tsv']
    .split('\n')
    .slice(1, -1)
    .map((row) => row.split('\t'));
  const right = rows.filter(([id, location]) => km(homes.get(id), resolveProfile(location)) < 60);
  expect(rows.length / 2000).toBeCloseTo(0.25, 1);
  expect(right.length / rows.length).toBeCloseTo(0.86, 1);
});
