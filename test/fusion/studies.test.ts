import { expect, test } from 'vitest';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { geodesicKm } from '../../shared/geo/distance.ts';
import { localityAt } from '../../shared/places/locality.ts';
import { mean } from '../../shared/stats/descriptive.ts';
import { inferInMemory } from '../support/memory-driver.ts';

// Synthetic worlds with the faults of real studies. bench/studies makes the same checks on real data.

const COUNTRY = { users: 4000, country: 'US', posts: 0, ruralShare: 0.3 };
const shareOf = (items, holds) => items.filter(holds).length / items.length;
const isHeld = ({ errorKm, radiusKm }) => errorKm <= radiusKm;

/** The answers for the users who are no seeds, the smallest radius first. */
async function answersIn(request, inputs, options) {
  const { files, truth } = generateWorld({ ...COUNTRY, ...request });
  const { rows } = await inferInMemory(
    Object.fromEntries(Object.entries(inputs).map(([kind, name]) => [kind, files[name]])),
    options,
  );
  return truth
    .map((home) => ({ ...rows.get(home.userId), home }))
    .filter(({ radius_km }) => radius_km)
    .map(({ home, ...row }) => ({
      ...row,
      truth: localityAt(home.lat, home.lon),
      errorKm: geodesicKm(home.lat, home.lon, +row.lat, +row.lon),
      radiusKm: +row.radius_km,
    }))
    .sort((a, b) => a.radiusKm - b.radiusKm);
}

test('a named area holds the point, and is right about as often as its probability says', async () => {
  const answers = await answersIn({ seedShare: 0.25 }, { edges: 'edges.tsv', seeds: 'seeds.tsv' }, { decimals: 5 });
  for (const level of ['region', 'county']) {
    const named = answers.filter((answer) => answer[level]);
    expect(named.length).toBeGreaterThan(400);
    expect(
      named.filter((row) => row[`p_${level}`] <= 0.5 || localityAt(+row.lat, +row.lon)[level] !== row[level]),
    ).toEqual([]);
    const said = mean(named.map((row) => +row[`p_${level}`]));
    expect(Math.abs(shareOf(named, (row) => row[level] === row.truth[level]) - said)).toBeLessThan(0.06);
  }
});

test('a user who is tagged with a whole state is named in it, and seldom in a wrong county', async () => {
  const answers = await answersIn({ seedShare: 0.02, stateTagShare: 0.5 }, { posts: 'tags.jsonl', seeds: 'seeds.tsv' });
  expect(answers.length).toBeGreaterThan(1500);
  expect(shareOf(answers, ({ region, truth }) => region === truth.region)).toBeGreaterThan(0.95);
  expect(shareOf(answers, ({ county, truth }) => county && county !== truth.county)).toBeLessThan(0.08);
  expect(shareOf(answers, isHeld)).toBeGreaterThan(0.6);
  expect(shareOf(answers, isHeld)).toBeLessThan(0.92);
});

test.each(['fusion', 'median'])(
  'under %s, the friends of seeds known only to a box are no surer than that',
  async (method) => {
    const answers = await answersIn(
      { seedShare: 0.3, boxSeeds: true },
      { posts: 'tags.jsonl', edges: 'edges.tsv' },
      { method },
    );
    expect(answers[0].radiusKm).toBeGreaterThan(10);
    expect(shareOf(answers.slice(0, answers.length / 4), isHeld)).toBeGreaterThan(0.6);
  },
);

test('seeds from one state do not capture everyone else', async () => {
  const answers = await answersIn({ seedShare: 0.5, seedRegion: 'US-CA' }, { edges: 'edges.tsv', seeds: 'seeds.tsv' });
  const tight = answers.filter(({ radiusKm }) => radiusKm <= 100);
  expect(tight.length).toBeGreaterThan(50);
  expect(shareOf(tight, isHeld)).toBeGreaterThan(0.5);
  const others = answers.filter(({ truth }) => truth.region !== 'California');
  expect(shareOf(others, ({ region }) => region === 'California')).toBeLessThan(0.1);
});

test('with no seed at all, profiles place their owners and their friends, and the radius holds', async () => {
  const answers = await answersIn(
    { seedShare: 0, profileShare: 0.3 },
    { edges: 'edges.tsv', profiles: 'profiles.tsv' },
  );
  const friends = answers.filter(({ source }) => source === 'ties');
  expect(shareOf(friends, ({ errorKm }) => errorKm <= 161)).toBeGreaterThan(0.5);
  expect(shareOf(answers, isHeld)).toBeGreaterThan(0.6);
});
