import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellDegrees, cellOf, groupCells, MAX_GROUPS } from '../../shared/report/map-groups.ts';
import { spreadOfRadii } from '../../shared/report/radii.ts';
import { Counter } from '../../shared/report/tally.ts';
import { UserTallies } from '../../shared/report/user-tallies.ts';

function groupsOf(points, decimals = 2) {
  const cells = new Counter();
  for (const [lat, lon, users = 1] of points) cells.add(cellOf(lat, lon, 1 / cellDegrees(decimals)), users);
  return groupCells(cells.view(), cellDegrees(decimals));
}

test('a tally counts as a Map does', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.nat(20), fc.nat()), { maxLength: 600, size: 'max' }), (values) => {
      const [tally, expected] = [new Counter(), new Map()];
      for (const value of values) {
        tally.add(value, 2);
        expected.set(value, (expected.get(value) ?? 0) + 2);
      }
      const { keys, counts } = tally.view();
      expect(new Map(Array.from(keys, (key, at) => [key, counts[at]]))).toEqual(expected);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('every group has five users, who really live within its reach, and the order of users does not matter', () => {
  const near = (middle) => fc.integer({ min: -150, max: 150 }).map((step) => middle + step / 100);
  fc.assert(
    fc.property(fc.array(fc.tuple(near(-33), near(151)), { maxLength: 400, size: 'max' }), (points) => {
      const { groups } = groupsOf(points);
      for (const [lat, lon, users, side] of groups) {
        const within = points.filter(([y, x]) => Math.max(Math.abs(y - lat), Math.abs(x - lon)) <= side * 0.02 + 1e-9);
        expect(users).toBeGreaterThanOrEqual(5);
        expect(within.length).toBeGreaterThanOrEqual(users);
      }
      const shown = groups.reduce((sum, group) => sum + group[2], 0);
      expect(shown).toBeLessThanOrEqual(points.length);
      expect(shown).toBeGreaterThanOrEqual(points.length - 4 * 4);
      expect(groupsOf(points.toReversed()).groups).toEqual(groups);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('someone who lives apart changes nothing on the map', () => {
  const town = [[48.85, 2.35, 100]];
  expect(groupsOf([...town, [48.95, 2.45], [10, 10, 3]])).toEqual(groupsOf(town));
});

test('the poles and both sides of the date line stay on the globe', () => {
  const corners = [90, -90].flatMap((lat) => [180, -180].map((lon) => [lat, lon, 5]));
  const { groups } = groupsOf(corners);
  expect(groups.map(([lat, lon]) => [Math.round(lat), Math.round(lon), 5]).sort()).toEqual(corners.sort());
});

test('coarse rounding gives coarse cells', () => {
  expect(
    groupsOf(
      [
        [48, 2, 3],
        [49, 3, 2],
      ],
      0,
    ).groups,
  ).toEqual([[48.5, 2.5, 5, 1]]);
});

test('a crowded world gets larger groups, not more of them', () => {
  const points = Array.from({ length: 200_000 }, (_, at) => [(at % 400) / 10, Math.floor(at / 400) / 10, 6]);
  const { groups, leastUsers } = groupsOf(points);
  expect(groups.length).toBeLessThanOrEqual(MAX_GROUPS);
  expect(Math.min(...groups.map((group) => group[2]))).toBeGreaterThanOrEqual(leastUsers);
  expect(groups.reduce((sum, group) => sum + group[2], 0)).toBeGreaterThan(0.99 * 6 * points.length);
});

test('radii are those of estimated people, not of seeds, feeds or further accounts, and never of fewer than five', () => {
  const kinds = [
    [5, 0.1, 4, 1],
    [5, 30, 4, 1],
    [5, 30.5, 5, 1],
    [4, 900, 4, 1],
    [5, 7, 0, 1],
    [5, 7, 4, 3],
    [5, 7, 4, 5],
  ];
  const spreadOf = (some) => {
    const users = some.flatMap(([count, ...user]) => Array(count).fill(user));
    const [radii, sources, flags] = [0, 1, 2].map((field) => users.map((user) => user[field]));
    const [lat, places, rounds] = [1, -1, 0].map((value) => users.map(() => value));
    const tallies = new UserTallies();
    tallies.add({ lat, lon: lat, places, rounds, sources, flags, radiusKm: Float32Array.from(radii) }, 2);
    return spreadOfRadii(tallies.radii);
  };
  const { medianKm, bins } = spreadOf(kinds);
  expect(medianKm).toBe(30);
  expect(bins.map(({ source }) => source)).toEqual(['ties', 'ties', 'words']);
  bins.forEach(({ fromKm, toKm, users }, at) => {
    expect([fromKm <= kinds[at][1], kinds[at][1] < toKm, users]).toEqual([true, true, 5]);
  });
  expect(spreadOf(kinds.slice(3))).toBeNull();
});

test('someone known only to a region is counted, and not mapped at its middle', () => {
  const [lat, lon, sources, flags, rounds] = [42, -93, 4, 1, 0].map((value) => Array(4).fill(value));
  const tallies = new UserTallies();
  tallies.add({ lat, lon, sources, flags, rounds, places: [-1, -1, -1, 7], radiusKm: [150, 20, Number.NaN, 150] }, 2);
  expect([tallies.vague, ...tallies.cells.view().counts]).toEqual([1, 3]);
});
