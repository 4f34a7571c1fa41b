import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { openRun } from '../../local/open-run.ts';
import { groundsOfRow, posteriorOfRow } from '../../shared/fusion/reasons.ts';
import { REASONS } from '../../shared/fusion/steps/objects.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { geodesicKm } from '../../shared/geo/distance.ts';
import { rivalsAt } from '../../shared/stored/describe.ts';
import { whereabouts } from '../support/command.ts';
import { inferInMemory } from '../support/memory-driver.ts';
import { apiOf, folderOf } from './support.ts';

const world = generateWorld({ users: 800, seedShare: 0.5, country: 'US' });
const { files } = world;
const profiles = 'user_id\tlocation\nfarmer\tSussex County, Delaware\n';
const { driver, rows, text } = await inferInMemory(
  { edges: files['edges.tsv'], seeds: files['seeds.tsv'], posts: files['posts.tsv'], profiles },
  { decimals: 1, shards: 1 },
);
const { results } = driver.store;
const kmBetween = (a, b) => geodesicKm(a.lat, a.lon, b.lat, b.lon);

async function explainedRows() {
  const run = await openRun(folderOf(results));
  onTestFinished(run.close);
  return run.users([...rows.keys()], { explain: true });
}

test("each user's explanation is the one that fusion left", async () => {
  const [reasons, found] = [await REASONS.load(driver.view(), 0), await explainedRows()];
  const expected = found.map((_, row) => {
    const areas = posteriorOfRow(reasons, row).percents.map((percent) => ({ probability: percent / 100 }));
    return reasons.hasPosterior[row] ? { ...groundsOfRow(reasons, row), areas } : null;
  });
  expect(found.map(({ explanation }) => explanation)).toMatchObject(expected);
  expect(expected.some((one) => one?.words.length > 0 && one.areas.length > 3)).toBe(true);
});

test('the names, their probabilities and the runners-up come from one posterior', async () => {
  const estimated = (await explainedRows()).filter(({ explanation }) => explanation);
  expect(estimated.filter(({ region }) => region).length).toBeGreaterThan(100);
  for (const { explanation, ...row } of estimated) {
    for (const { probability } of explanation.runners_up)
      expect(probability).toBeLessThanOrEqual(explanation.probability);
    for (const level of ['county', 'region', 'country']) {
      const likely = explanation.areas.find((area) => area.level === level && area.probability > 0.5);
      // A country that is barely likelier than not may lose its name to a good point elsewhere.
      if (level === 'country' && row.country === null) continue;
      expect([row[level], row[`p_${level}`]]).toEqual(
        likely?.[level] ? [likely[level], likely.probability] : [null, null],
      );
    }
  }
});

test('lookup --explain prints the runners-up, the evidence and the words', async () => {
  const isFull = ({ explanation }) => explanation?.weights.words > 0 && explanation.runners_up.length > 0;
  const { user_id: id, explanation } = (await explainedRows()).find(isFull);
  const { stdout } = whereabouts(folderOf(results), 'lookup', '.', id, '--explain');
  const [[{ lat, lon }], [{ word }]] = [explanation.runners_up, explanation.words];
  expect(stdout).toMatch(new RegExp(`runner-up .*${lat}, ${lon}.*evidence .*words \\d+%.*words +${word} \\d+%`, 's'));
});

test('lookup names the county of a user whose town is unknown, and the area that its belief is of', async () => {
  const found = await explainedRows();
  const inCounty = found.find(({ place, county }) => county && !place);
  const vague = found.find(({ region, explanation }) => !region && explanation?.runners_up[0]?.level === 'place');
  const { stdout } = whereabouts(folderOf(results), 'lookup', '.', inCounty.user_id, vague.user_id, '--explain');
  expect(stdout).toContain(`km  ${inCounty.county} (county), `);
  const [town] = rivalsAt(vague.explanation.areas, 'place');
  expect(stdout).toContain(`belief     ${Math.round(100 * vague.explanation.probability)}%  ${town.place}, `);
});

test('a planted word places an unseen user at its centre, rounded, in the documented shape', async () => {
  const usersOf = ({ word }) => Number(text('words.csv').match(`\n${word},.*`)?.[0].split(',')[5] ?? 0);
  const [planted, ...others] = world.words.toSorted((a, b) => usersOf(b) - usersOf(a)).slice(0, 8);
  const call = await apiOf(folderOf(results));
  for (const other of others)
    expect(kmBetween((await call('POST', '/locate', { text: other.word })).json.estimate, other)).toBeLessThan(100);
  const { json } = await call('POST', '/locate', { text: `${planted.word}!\nmore ${planted.word}` });
  expect(kmBetween(json.estimate, planted)).toBeLessThan(100);
  expect(json.estimate.explanation.words[0].word).toBe(planted.word);
  expect(JSON.stringify(json)).not.toMatch(/"(lat|lon)":-?\d+\.\d\d/);
  const { responses } = (await call('GET', '/openapi.json')).json.paths['/locate'].post;
  expect(z.fromJSONSchema(responses[200].content['application/json'].schema).safeParse(json).error).toBeUndefined();
});

test('a friend places an unseen user, until that friend is erased', async () => {
  const call = await apiOf(folderOf(results));
  const [friend] = world.seeds;
  const locate = async () =>
    (await call('POST', '/locate', { friends: [friend.userId, friend.userId, 'nobody'] })).json;
  const before = await locate();
  expect([before.friends_located, kmBetween(before.estimate, friend) < 50]).toEqual([1, true]);
  await call('DELETE', `/users/${friend.userId}`);
  expect(await locate()).toEqual({ estimate: null, friends_located: 0 });
});
