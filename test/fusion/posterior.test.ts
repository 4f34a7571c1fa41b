import { expect, test } from 'vitest';
import { AreaMasses } from '../../shared/fusion/apply/area-masses.ts';
import { Posterior } from '../../shared/fusion/posterior.ts';
import { toAreaCounts } from '../../shared/fusion/prior/area-prior.ts';
import { AreaShapes } from '../../shared/fusion/prior/area-shapes.ts';
import { SCALES_KM } from '../../shared/fusion/prior/scales.ts';
import { finestScaleOf, keyOfArea, siteOfKey, toSites } from '../../shared/fusion/prior/sites.ts';
import { plainPrior } from '../../shared/fusion/prior/spatial-prior.ts';
import { LEVEL } from '../../shared/places/area-levels.ts';
import { areaAt, liesWithin, loadAreaTree, SHAPE, SPREAD_OF, widenTo } from '../../shared/places/area-tree.ts';

const tree = loadAreaTree();
const [austin, houston, tulsa] = [areaAt(30.27, -97.74), areaAt(29.76, -95.37), areaAt(36.15, -95.99)];
const around = (node, level) => widenTo(tree, node, LEVEL[level]);
const AREAS = [austin, houston, tulsa, around(austin, 'county'), around(austin, 'region'), around(tulsa, 'region')];
const shapesOf = (...counts) => new AreaShapes(toAreaCounts(new Map(counts)));
const leaves = [...tree.ends.keys()].filter((node) => tree.ends[node] === node + 1);

test('the prior has mass wherever people live, and most where the seeds are', () => {
  const { shares } = shapesOf([austin, 30], [houston, 10], [tulsa, 20]).prior;
  expect(leaves.reduce((sum, leaf) => sum + shares[leaf], 0)).toBeCloseTo(1, 3);
  expect(leaves.filter((leaf) => tree.people[leaf] > 0 && !(shares[leaf] > 0))).toEqual([]);
  expect(shares[austin]).toBeGreaterThan(2 * shares[houston]);
  expect(shares[around(austin, 'region')] + shares[around(tulsa, 'region')]).toBeGreaterThan(0.9);
});

test.each([
  ['a state, then a town in it', [[[4, 8]], [[0, 3]]]],
  ['a town, then another state', [[[1, 5]], [[5, 2]]]],
  [
    'two namesakes, then a county',
    [
      [
        [0, 1],
        [2, 1],
      ],
      [[3, 4]],
      [[4, 0.5]],
    ],
  ],
])('%s: the product of likelihoods is the sum over every smallest area', (_, factors) => {
  const shapes = shapesOf([AREAS[4], 40], [AREAS[5], 20]);
  const posterior = new Posterior(plainPrior(toSites(AREAS.map((area) => siteOfKey(keyOfArea(area)))), shapes));
  posterior.clear();
  for (const factor of factors) {
    const first = posterior.size;
    for (const [site, odds] of factor) posterior.addSite(site, odds);
    posterior.multiply(first);
  }
  const found = new AreaMasses(posterior.scratch);
  found.sum(posterior);

  const { shares } = shapes.prior;
  const likelihood = (leaf, factor) =>
    factor.reduce(
      (sum, [site, odds]) => sum + (liesWithin(tree, leaf, AREAS[site]) ? odds / shares[AREAS[site]] : 0),
      1,
    );
  const masses = leaves.map((leaf) => factors.reduce((mass, factor) => mass * likelihood(leaf, factor), shares[leaf]));
  const massIn = (area) => masses.reduce((sum, mass, at) => sum + (liesWithin(tree, leaves[at], area) ? mass : 0), 0);
  for (const area of AREAS) expect(Math.abs(found.masses[area] - massIn(area) / massIn(0))).toBeLessThan(0.01);
});

test.each([2, 3, 4, 5])(
  'a kernel of scale %i shares itself among areas as a sum over every smallest one does',
  (scale) => {
    const shapes = shapesOf([austin, 30], [houston, 10], [tulsa, 20]);
    const posterior = new Posterior(plainPrior(toSites([siteOfKey(keyOfArea(houston))]), shapes));
    posterior.clear();
    posterior.remainder = 0;
    posterior.setBandwidths(
      posterior.add(0, 1),
      Float32Array.from(SCALES_KM, (_, at) => Number(at === scale)),
      0,
    );
    const found = new AreaMasses(posterior.scratch);
    found.sum(posterior);

    const used = Math.max(scale, finestScaleOf(posterior.prior.sites, 0));
    const [squaredScale, shape] = [SCALES_KM[used] ** 2, (node) => tree.shapes.subarray(node * SHAPE)];
    const [x, y, z, blur] = shape(houston);
    const masses = leaves.map((leaf) => {
      const own = shape(leaf);
      const width = squaredScale + blur + own[SPREAD_OF];
      const squared = (own[0] - x) ** 2 + (own[1] - y) ** 2 + (own[2] - z) ** 2;
      return (shapes.prior.shares[leaf] * squaredScale * width) / (width + squared) ** 2;
    });
    const massIn = (area) => masses.reduce((sum, mass, at) => sum + (liesWithin(tree, leaves[at], area) ? mass : 0), 0);
    // The widest kernel is summed from the middle of the state.
    const first = shapes.massesAround(houston);
    expect(Math.abs(Math.log(shapes.floats[first + used] / massIn(0)))).toBeLessThan(0.15);
    for (const area of AREAS) expect(Math.abs(found.masses[area] - massIn(area) / massIn(0))).toBeLessThan(0.1);
  },
);

test('a state and a kernel around a town in it give the same product in either order', () => {
  const shapes = shapesOf([austin, 30], [houston, 10], [tulsa, 20]);
  const posterior = new Posterior(plainPrior(toSites(AREAS.map((area) => siteOfKey(keyOfArea(area)))), shapes));
  const factors = [
    () => posterior.addSite(4, 5),
    () => posterior.setBandwidths(posterior.add(1, 2), Float32Array.of(0, 0, 3, 2, 1, 1), 0),
  ];
  const [one, other] = [factors, factors.toReversed()].map((order) => {
    posterior.clear();
    for (const add of order) {
      const first = posterior.size;
      add();
      posterior.multiply(first);
    }
    const weightAt = (site) => posterior.weights[posterior.sites.indexOf(site)];
    return [weightAt(1), weightAt(4), posterior.remainder];
  });
  one.forEach((weight, at) => {
    expect(weight).toBeCloseTo(other[at], 5);
  });
  // With no product at all, the town would have 2 parts in 8.
  expect(one[0]).toBeGreaterThan(0.5);
  expect(one[0] + one[1] + one[2]).toBeCloseTo(1, 5);
});
