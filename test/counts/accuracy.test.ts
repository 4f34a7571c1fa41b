import { describe, expect, test } from 'vitest';
import { misplacedShare } from '../../shared/evaluate/metrics/misplaced.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { localityAt } from '../../shared/places/locality.ts';
import { mean } from '../../shared/stats/descriptive.ts';
import { countBy, draw, everyone, runOf, seedTable } from './support.ts';

// Planted truth in a synthetic world. bench/studies makes the same checks on real data.

const world = generateWorld({ users: 8000, country: 'US', posts: 0, ruralShare: 0.3, noiseShare: 0.4 });
const people = everyone(world);
const byRegion = (homes) => countBy(homes, ({ region }) => region);
const truth = byRegion(people);
const large = [...truth.keys()].filter((region) => truth.get(region) >= 100);
const column = (rows, name) => new Map(rows.map((row) => [row.region, row[name]]));
const total = (rows, name = 'authors') => rows.reduce((sum, row) => sum + row[name], 0);

async function study(shareOf, more = {}) {
  const seeds = people.filter((home) => draw(home.userId) < shareOf(home));
  const run = await runOf({ edges: world.files['edges.tsv'], seeds: seedTable(seeds), ...more });
  return { ...run, seeds, regions: await run.table({ by: 'region', minSize: 1 }) };
}

function heldShare(rows, name, truthOf) {
  const [low, high] = ['low', 'high'].map((end) => column(rows, `${name}_${end}`));
  return mean(large.map((region) => Number(low.get(region) <= truthOf(region) && truthOf(region) <= high.get(region))));
}

const widthOf = ({ rows }) =>
  mean(
    rows
      .filter(({ region }) => large.includes(region))
      .map((row) => (row.authors_high - row.authors_low) / truth.get(row.region)),
  );

const even = await study(() => 0.08);

describe('with random seeds', () => {
  test('the table is nearer the truth than best guesses, no worse than the seeds alone, and its intervals hold', () => {
    const { rows } = even.regions;
    const misplaced = misplacedShare(column(rows, 'authors'), truth);
    const guesses = [...even.rows.values()].filter(({ lat }) => lat).map(({ lat, lon }) => localityAt(+lat, +lon));
    expect(misplaced).toBeLessThan(0.8 * misplacedShare(byRegion(guesses), truth));
    expect(misplaced).toBeLessThan(1.05 * misplacedShare(byRegion(even.seeds), truth));
    expect(heldShare(rows, 'authors', (region) => truth.get(region))).toBeGreaterThan(0.85);
    expect(widthOf(even.regions)).toBeLessThan(1.5);
    expect(even.regions.notes.join()).not.toContain('lopsided');
  });

  test("a state's counties add up to it, and all states to the located authors", async () => {
    const { totals } = await even.table({ within: 'US-TX', minSize: 1 });
    expect(totals.shown + totals.suppressed).toBeCloseTo(column(even.regions.rows, 'authors').get('Texas'), -0.6);
    const located = [...even.rows.values()].filter(({ lat }) => lat).length;
    expect(total(even.regions.rows) + even.regions.totals.suppressed + even.regions.totals.outside).toBeCloseTo(
      located,
      -0.7,
    );
  });

  test('reading every user gives the figures of the stored tally', async () => {
    const { rows } = await even.table({ by: 'region', minSize: 1, maxRadius: 1e5 });
    expect(total(rows)).toBeCloseTo(total(even.regions.rows), -1);
    const sure = await even.table({ by: 'region', maxRadius: 50 });
    const wide = [...even.rows.values()].filter(({ radius_km }) => +radius_km > 50);
    expect(sure.totals.unsure).toBe(wide.length);
  });

  test('a planted rate keeps its differences, whatever its unit', async () => {
    const rateOf = (region) => 0.05 + 0.3 * draw(region);
    const values = people.map(({ userId, region }) => ({
      user_id: userId,
      value: draw(`v${userId}`) < rateOf(region),
    }));
    const { rows } = await even.table({ by: 'region', values });
    const means = column(rows, 'mean');
    const slope =
      mean(large.map((region) => (means.get(region) - 0.2) * (rateOf(region) - 0.2))) /
      mean(large.map((region) => (rateOf(region) - 0.2) ** 2));
    expect(slope).toBeGreaterThan(0.6);
    expect(slope).toBeLessThan(1.15);
    expect(heldShare(rows, 'mean', rateOf)).toBeGreaterThan(0.85);
    const scaled = await even.table({
      by: 'region',
      values: values.map((row) => ({ ...row, value: 1e9 + 1000 * row.value })),
    });
    for (const region of large)
      expect((column(scaled.rows, 'mean').get(region) - 1e9) / 1000).toBeCloseTo(means.get(region), 1);
  });

  test('a value that only seeds have is not spread to everyone', async () => {
    const seeds = new Set(even.seeds.map(({ userId }) => userId));
    const { rows } = await even.table({
      by: 'region',
      values: people.map(({ userId }) => ({ user_id: userId, value: seeds.has(userId) })),
    });
    expect(total(rows.map((row) => ({ authors: row.authors * row.mean }))) / seeds.size).toBeCloseTo(1, 0.8);
  });
});

test('lopsided seeds are found and reweighted, and widen the intervals', async () => {
  const { regions, seeds } = await study(({ region }) => (region === 'California' ? 0.2 : 0.05));
  expect(misplacedShare(column(regions.rows, 'authors'), truth)).toBeLessThan(
    0.6 * misplacedShare(byRegion(seeds), truth),
  );
  expect(regions.notes.join()).toMatch(/lopsided.* [3-6]\.\d times in California/);
  expect(widthOf(regions)).toBeGreaterThan(widthOf(even.regions));
}, 60_000);

test('a regional word counts once, whether or not it helped to place its authors', async () => {
  const rateOf = (region) => (region === 'Texas' ? 0.5 : 0.02);
  const writes = ({ userId, region }) => draw(`w${userId}`) < rateOf(region);
  const values = people.map((home) => ({ user_id: home.userId, value: writes(home) }));
  const posts = [
    'user_id,text',
    ...people.map((home) => `${home.userId},${writes(home) ? 'feverish' : 'hello there'}`),
  ].join('\n');
  for (const run of [even, await study(() => 0.08, { posts })]) {
    const { rows } = await run.table({ by: 'region', values });
    expect(Math.abs(column(rows, 'mean').get('Texas') - 0.5)).toBeLessThan(0.12);
  }
}, 60_000);

test('authors tagged only with a state are shared among its counties by population, and said to be', async () => {
  const tagged = generateWorld({
    users: 3000,
    country: 'US',
    posts: 0,
    ruralShare: 0.3,
    seedShare: 0.02,
    stateTagShare: 1,
  });
  const run = await runOf({ posts: tagged.files['tags.jsonl'], seeds: tagged.files['seeds.tsv'] });
  const { rows, totals } = await run.table({ within: 'California', minSize: 1 });
  const shown = rows.filter(({ authors }) => authors);
  const [authors, residents] = ['authors', 'population'].map(
    (name) => new Map(shown.map((row) => [row.county, row[name]])),
  );
  expect(misplacedShare(authors, residents)).toBeLessThan(0.2);
  expect(totals.coarser).toBeGreaterThan(0.9 * totals.shown);
}, 60_000);
