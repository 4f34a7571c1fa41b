import geographiclib from 'geographiclib-geodesic';
import { expect, test } from 'vitest';
import { loadRoundLabels } from '../../shared/graph/steps/labels.ts';
import { visitTriangles } from '../../shared/graph/steps/triangles.ts';
import { placeIdAt } from '../../shared/places/locality.ts';
import { loadSeeds, PREDICTIONS } from '../../shared/run/load.ts';
import { GRAPH_METHODS } from '../../shared/run/methods.ts';
import { geodesicSums, kmBetween, near, type Place } from '../geo/places.ts';
import { filesOf, locate, networkOf, randomNetwork } from './locate.ts';

const CITIES: Place[] = [
  [37.57, 126.98],
  [35.18, 129.08],
  [35.68, 139.69],
  [48.86, 2.35],
  [-18.14, 179.98],
];
const inSomeCity = (random: () => number) => near(CITIES[Math.floor(5 * random() ** 2)], 0.1, random);
const network = randomNetwork(300, 900, 0.15, inSomeCity);
const files = filesOf(network);
const SHARDS = 3;

type Check = (chosen: Place | undefined, around: Place[], close: Place[]) => void;

/** Checks each user in each round against what their neighbours held in the round before. */
async function checkRounds(options: object, check: Check) {
  const { run, answers } = await locate(files, { shards: SHARDS, ...options });
  const { lat, lon } = await loadSeeds(run);
  let before = network.friends.map((_, user) => network.homes.get(user));
  for (let round = 1; round <= 4; round++) {
    const labels = await Promise.all([0, 1, 2].map((shard) => loadRoundLabels(run, { round, shard })));
    const after = labels.flatMap((part) => [...part]).map((at) => (at < 0 ? undefined : ([lat[at], lon[at]] as Place)));
    network.friends.forEach((friends, user) => {
      const located = friends.filter((friend) => before[friend]);
      const close = located.filter((friend) => network.friends[friend].some((third) => friends.includes(third)));
      const placesOf = (users: number[]) => users.map((friend) => before[friend] as Place);
      if (network.homes.has(user)) expect(after[user]).toEqual(network.homes.get(user));
      else if (located.length === 0) expect(after[user]).toBeUndefined();
      else check(after[user], placesOf(located), placesOf(close));
      if (round === 4 && after[user] && !network.homes.has(user)) expect(answers[user].support).toBe(located.length);
    });
    before = after;
  }
  expect(answers.map(({ place }) => place)).toEqual(before);
}

function expectLeast(chosen: Place | undefined, places: Place[], scores: ArrayLike<number>, tolerance: number) {
  const score = scores[places.findIndex((place) => String(place) === String(chosen))];
  expect(score).toBeLessThanOrEqual(Math.min(...Array.from(scores)) * (1 + tolerance) + 1e-3);
}

const expectMedian = (chosen: Place | undefined, places: Place[]) =>
  expectLeast(chosen, places, geodesicSums(places), 1e-6);

test('`median` takes the geometric median of the round before', () => checkRounds({}, expectMedian));

test('`triangle` takes the median of the neighbours with a friend in common, or else of all', async () => {
  const kinds = new Set();
  await checkRounds({ method: 'triangle' }, (chosen, around, close) => {
    kinds.add(close.length === 0 ? 'none' : close.length < around.length ? 'some' : 'all');
    expectMedian(chosen, close.length > 0 ? close : around);
  });
  expect(kinds.size).toBe(3);
});

function areaKm2(corners: Place[]) {
  const polygon = geographiclib.Geodesic.WGS84.Polygon(false);
  for (const [lat, lon] of corners) polygon.AddPoint(lat, lon);
  return Math.abs(polygon.Compute(false, true).area) / 1e6;
}

test("`oja` takes the least sum of geographiclib's triangle areas, to half a percent across continents", () =>
  checkRounds({ method: 'oja' }, (chosen, around) => {
    if (around.length > 7) return;
    const areasAt = (x: Place) => around.flatMap((y, i) => around.slice(0, i).map((z) => areaKm2([x, y, z])));
    expectLeast(
      chosen,
      around,
      around.map((x) => areasAt(x).reduce((a, b) => a + b, 0)),
      0.005,
    );
  }));

test('`mode` takes the median of the neighbours in the commonest place', () =>
  checkRounds({ method: 'mode' }, (chosen, around) => {
    const nameOf = (place: Place) => (placeIdAt(...place) < 0 ? String(place) : placeIdAt(...place));
    const townsfolk = (of: Place) => around.filter((place) => nameOf(place) === nameOf(of));
    expect(townsfolk(chosen as Place).length).toBe(Math.max(...around.map((place) => townsfolk(place).length)));
    expectMedian(chosen, townsfolk(chosen as Place));
  }));

test('`random` takes each neighbour as often as another', async () => {
  const edges = Array.from({ length: 1200 }, (_, user) => [0, 1, 2, 3].map((seed) => [seed, user + 4])).flat();
  const homes = [CITIES[0], CITIES[0], CITIES[0], CITIES[1]].entries();
  const { answers } = await locate(filesOf(networkOf(edges, homes)), { method: 'random' });
  const shareIn = (city: Place) =>
    answers.filter(({ place }) => String(place) === String(city)).length / answers.length;
  expect(shareIn(CITIES[0])).toBeCloseTo(0.75, 1);
  expect(shareIn(CITIES[0]) + shareIn(CITIES[1])).toBeCloseTo(1, 9);
});

test("--max-dispersion gives no label where the neighbours' median distance from it is greater", async () => {
  let refused = 0;
  await checkRounds({ maxDispersion: 100 }, (chosen, around) => {
    const sums = geodesicSums(around);
    const label = chosen ?? around[sums.indexOf(Math.min(...sums))];
    const km = around.map((place) => kmBetween(label, place)).sort((a, b) => a - b);
    expect((km[(km.length - 1) >> 1] + km[km.length >> 1]) / 2 > 100).toBe(chosen === undefined);
    if (chosen) expectMedian(chosen, around);
    else refused++;
  });
  expect(refused).toBeGreaterThan(20);
});

test('a label travels one tie a round', async () => {
  const chain = networkOf(
    [
      [0, 1],
      [1, 2],
      [2, 3],
      [3, 4],
    ],
    [[0, CITIES[0]]],
  );
  const { answers } = await locate(filesOf(chain), { rounds: 3 });
  expect(answers.map(({ round }) => round)).toEqual([0, 1, 2, 3, 0]);
  expect(answers[4].place).toBeUndefined();
});

test.each(GRAPH_METHODS)('`%s` gives the same answers and radii from any number of shards', async (method) => {
  const { answers } = await locate(files, { method, shards: 1 });
  expect((await locate(files, { method, shards: 7 })).answers).toEqual(answers);
});

test.each([{ rounds: 1 }, { rounds: 4 }, { rounds: 6, maxDispersion: 500 }, { method: 'triangle' }])(
  'a tested lands where a whole run without its group of seeds puts it, with %o',
  async (options) => {
    const { run } = await locate(files, { ...options, shards: 1 });
    const [seeds, heldOut] = [await loadSeeds(run), await PREDICTIONS.load(run, 0)];
    const landed = new Map(Array.from(heldOut.users, (user, at) => [user, [heldOut.lat[at], heldOut.lon[at]]]));
    expect(landed.size).toBeGreaterThan(10);
    for (let group = 0; group < seeds.heldOutGroupCount; group++) {
      const hidden = seeds.users.filter((_, seed) => seeds.heldOutGroups[seed] === group);
      const homes = new Map([...network.homes].filter(([user]) => !hidden.includes(user)));
      const { answers } = await locate(filesOf({ ...network, homes }), options);
      for (const user of hidden) expect(landed.get(user)).toEqual(answers[user].place);
    }
  },
);

test('the join across shards finds each triangle once', async () => {
  const { friends } = network;
  const expected = friends.flatMap((row, a) =>
    row.flatMap((b) => friends[b].filter((c) => a < b && b < c && row.includes(c)).map((c) => String([a, b, c]))),
  );
  const { run } = await locate(files, { method: 'triangle', shards: SHARDS });
  const found: string[] = [];
  for (let shard = 0; shard < SHARDS; shard++) {
    await visitTriangles(run, shard, (...corners) => found.push(String(corners.sort((a, b) => a - b))));
  }
  expect(expected.length).toBeGreaterThan(20);
  expect(found.sort()).toEqual(expected.sort());
});

test('a hub with more ties than are fetched at once hears every one', async () => {
  const leaves = Array.from({ length: 9000 }, (_, leaf) => (leaf < 5 ? leaf : leaf + 1));
  const star = networkOf(
    leaves.map((leaf) => [5, leaf]),
    leaves.map((leaf) => [leaf, [10 + leaf / 1000, 20]]),
  );
  const { answers } = await locate(filesOf(star), {});
  expect(answers[5].support).toBe(9000);
  expect(answers[5].place?.[0]).toBeCloseTo(14.5, 1);
});
