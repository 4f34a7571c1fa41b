import { describe, expect, test } from 'vitest';
import { evaluateJob } from '../../shared/evaluate/evaluate-job.ts';
import { evaluationSchema } from '../../shared/evaluate/settings.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { geodesicKm } from '../../shared/geo/distance.ts';
import { createMemoryDriver, inferInMemory } from '../support/memory-driver.ts';

const evaluate = async (contents, settings, options) =>
  evaluateJob(await createMemoryDriver(contents, options), evaluationSchema.parse(settings));
const table = (header, rows) => `${header}\n${rows.map((row) => `${row.join()}\n`).join('')}`;
const homeTable = (homes) =>
  table(
    'user_id,lat,lon',
    homes.map(({ userId, lat, lon }) => [userId, lat, lon]),
  );
const km = (a, b) => geodesicKm(+a.lat, +a.lon, +b.lat, +b.lon);
const middle = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};
const range = (length) => [...Array(length).keys()];

const world = generateWorld({ users: 900, seedShare: 0.5, country: 'US', posts: 0 });
const network = { edges: world.files['edges.tsv'], seeds: world.files['seeds.tsv'] };
const neighbours = new Map([...world.seeds, ...world.truth].map(({ userId }) => [userId, []]));
for (const [a, b] of world.edges) {
  neighbours.get(a).push(b);
  neighbours.get(b).push(a);
}
const seedById = new Map(world.seeds.map((seed) => [seed.userId, seed]));
const seedsAround = ({ userId }) => neighbours.get(userId).flatMap((id) => seedById.get(id) ?? []);
const nearestKm = (homes) =>
  homes.map((home) => Math.min(...seedsAround(home).map((seed) => km(home, seed)))).filter(Number.isFinite);

describe('against a truth file', () => {
  const contents = { ...network, truth: world.files['truth.tsv'] };

  test("the figures are those of infer's table, at the end and after each round", async () => {
    const [score] = (await evaluate(contents, { methods: ['median'] }, { decimals: 7 })).methods;
    for (const [rounds, figures] of [
      [1, score.after_round[0]],
      [4, score],
    ]) {
      const { rows } = await inferInMemory(network, { method: 'median', decimals: 7, rounds });
      const located = world.truth.filter(({ userId }) => rows.get(userId).lat !== '');
      const errors = located.map((home) => km(home, rows.get(home.userId)));
      expect(figures.coverage).toBe(located.length / world.truth.length);
      expect(figures.median_km).toBeCloseTo(middle(errors), 4);
      expect(figures.within_km[25]).toBe(errors.filter((error) => error <= 25).length / world.truth.length);
    }
    expect(score.by.round[0]).toMatchObject({ group: '1', users: nearestKm(world.truth).length });
    const lonely = world.truth.filter(({ userId }) => neighbours.get(userId).length === 2);
    expect(score.by.neighbours.find(({ group }) => group === '2').users).toBe(lonely.length);
  });

  test('the oracle and the analyses agree with brute force', async () => {
    const { methods } = await evaluate(contents, { methods: ['nearest-neighbour', 'random-seed'] });
    expect(methods.map(({ kind }) => kind)).toEqual(['oracle', 'baseline']);
    expect(methods[0].located).toBe(nearestKm(world.truth).length);
    expect(methods[0].median_km).toBeCloseTo(middle(nearestKm(world.truth)), 1);
    const anySeedKm = middle(world.truth.flatMap((home) => world.seeds.slice(0, 60).map((seed) => km(home, seed))));
    expect(Math.abs(methods[1].median_km / anySeedKm - 1)).toBeLessThan(0.15);
    const { analyses } = await evaluate(network, { methods: ['nearest-neighbour'] });
    expect(analyses.nearest_neighbour.median_km).toBeCloseTo(middle(nearestKm(world.seeds)), 1);
    const inTriangle = world.seeds.filter((a) =>
      seedsAround(a).some((b) => seedsAround(b).some((c) => seedsAround(a).includes(c))),
    );
    expect(analyses.triangles.users).toBe(inTriangle.length);
  });
});

test('triangles that grow with the number of neighbours give a high correlation', async () => {
  const cliques = [3, 4, 5, 6].map((size) => range(size).map((member) => `c${size}m${member}`));
  const edges = table(
    'source,target',
    cliques.flatMap((ids) => ids.flatMap((a, at) => ids.slice(0, at).map((b) => [a, b]))),
  );
  // A clique's homes spread ten times wider with each member that it has.
  const homes = cliques.flatMap((ids) =>
    ids.map((userId, at) => ({ userId, lat: 1, lon: at * 10 ** (ids.length - 6) })),
  );
  const { triangles } = (await evaluate({ edges, seeds: homeTable(homes) }, { methods: ['median'] })).analyses;
  expect(triangles.users).toBe(18);
  expect(triangles.spearman).toBeGreaterThan(0.95);
});

test('the evaluation is the same for any number of shards, and reads the input once', async () => {
  const settings = { methods: ['median', 'nearest-neighbour', 'random-seed'], folds: 3 };
  const reads = async (shards, wanted) => {
    const driver = await createMemoryDriver(network, { shards });
    const { openInput } = driver.store;
    let count = 0;
    driver.store.openInput = (...args) => ++count && openInput(...args);
    const { options: _, ...evaluation } = await evaluateJob(driver, wanted);
    return { evaluation, count };
  };
  const [one, five] = [await reads(1, settings), await reads(5, settings)];
  expect(five.evaluation).toEqual(one.evaluation);
  expect(one.count).toBe((await reads(1, { methods: ['median'], folds: 2 })).count);
});

test('fewer seeds score the same users, less well', async () => {
  const [dense, sparse] = [
    await evaluate(network, { methods: ['median'] }),
    await evaluate(network, { methods: ['median'], seedShare: 0.1 }),
  ];
  expect(dense.counts).toMatchObject({ homes: 450, visible_seeds: 360, scored: 450 });
  expect(sparse.counts).toMatchObject({ homes: 450, visible_seeds: 45, scored: 450 });
  expect(sparse.methods[0].auc).toBeLessThan(dense.methods[0].auc - 0.05);
});

test('users with no evidence are counted and not scored, and homes from profiles are no truth', async () => {
  const loners = homeTable(range(7).map((at) => ({ userId: `loner${at}`, lat: 10, lon: at })));
  const profiles = table(
    'user_id,location',
    world.truth.slice(0, 30).map(({ userId }) => [userId, 'Chicago']),
  );
  const contents = { ...network, seeds: [network.seeds, loners], profiles };
  const { counts, design } = await evaluate(contents, { methods: ['median'] }, { seedFrom: ['gps', 'profile'] });
  expect(counts).toMatchObject({ homes: 457, hidden: 457, scored: 450, no_evidence: 7, profile_homes: 30 });
  expect(design.description).toContain('7 more have none');
});

test('an answer across a border is near, in the right country, and in the wrong state and district', async () => {
  const [omaha, councilBluffs] = [
    { lat: 41.26, lon: -95.98 },
    { lat: 41.26, lon: -95.85 },
  ];
  const truth = range(40).map((at) => ({ userId: `u${at}`, ...(at < 30 ? omaha : councilBluffs) }));
  const box = (name, west, east) => ({
    type: 'Feature',
    properties: { name },
    geometry: {
      type: 'Polygon',
      coordinates: [
        [
          [west, 41],
          [east, 41],
          [east, 42],
          [west, 42],
          [west, 41],
        ],
      ],
    },
  });
  const contents = {
    edges: table(
      'source,target',
      truth.map(({ userId }) => [userId, 'seed']),
    ),
    posts: table('user_id,text', [
      ['u0', 'one'],
      ['u0', 'two'],
      ['seed', 'three'],
      ['stranger', 'four'],
    ]),
    seeds: homeTable([{ userId: 'seed', ...omaha }]),
    truth: homeTable(truth),
    areas: JSON.stringify({ type: 'FeatureCollection', features: [box('West', -97, -95.9), box('East', -95.9, -95)] }),
  };
  const [score] = (await evaluate(contents, { methods: ['median'] })).methods;
  expect(score).toMatchObject({
    posts_located: 0.75,
    same_area: { country: 1, region: 0.75, county: 0.75, area: 0.75 },
  });
  expect(score.by.region).toMatchObject([
    { group: 'Nebraska, US', users: 30, same_area: 1, median_km: 0 },
    { group: 'Iowa, US', users: 10, same_area: 0, within_km: { 10: 0, 25: 1 } },
  ]);
  expect(score.by.area.map(({ group }) => group)).toEqual(['West', 'East']);
});

test("one layer's users are located through the people who join it to another", async () => {
  const [paris, tokyo] = [
    { lat: 48.86, lon: 2.35 },
    { lat: 35.68, lon: 139.76 },
  ];
  const homes = range(40).map((at) => (at < 30 ? paris : tokyo));
  const contents = {
    seeds: {
      birds: homeTable(homes.map((home, at) => ({ userId: `b${at}`, ...home }))),
      squares: homeTable(homes.map((home, at) => ({ userId: `friend${at}`, ...home }))),
    },
    edges: {
      squares: table(
        'source,target',
        homes.map((_, at) => [`s${at}`, `friend${at}`]),
      ),
    },
    identities: table(
      'birds,squares',
      homes.map((_, at) => [`b${at}`, `s${at}`]),
    ),
  };
  const { analyses, methods } = await evaluate(contents, { methods: ['median'] });
  expect(methods[0].by.layer.map(({ group, users }) => [group, users])).toEqual([
    ['birds+squares', 40],
    ['squares', 40],
  ]);
  expect(analyses.layers.find(({ layer }) => layer === 'squares')).toMatchObject({
    joining: 40,
    located: 40,
    accuracy: { users: 40, median_km: 0 },
    countries: [
      { country: 'France', joining: 0.75, located: 0.75 },
      { country: 'Japan', joining: 0.25, located: 0.25 },
    ],
  });
});

test.each([
  [network, { folds: 1 }, 'One fold would hide every home'],
  [network, { seedShare: 1 }, 'hides nobody'],
  [network, { seedShare: 0 }, 'No seeds are left'],
  [network, { methods: ['words'] }, 'words needs --posts with text'],
  [{ ...network, seeds: homeTable(world.seeds.slice(0, 3)) }, {}, 'Found 3 known homes, expected at least 5'],
  [{ ...network, truth: 'user_id,lat,lon\nnobody,1,2\n' }, {}, 'do the ids in your files match?'],
])('an evaluation that cannot work says why (%#)', async (contents, settings, message) => {
  await expect(evaluate(contents, settings)).rejects.toThrow(message);
});
