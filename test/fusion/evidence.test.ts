import { describe, expect, onTestFinished, test } from 'vitest';
import { openRun } from '../../local/open-run.ts';
import { hashFraction, hashText } from '../../shared/bytes/hash.ts';
import { pack } from '../../shared/bytes/pack.ts';
import { plainModel, unseenEstimator } from '../../shared/fusion/apply/unseen.ts';
import { kindOf, TERM } from '../../shared/fusion/evidence/terms.ts';
import { openModel } from '../../shared/fusion/open-model.ts';
import { MODEL_FILE } from '../../shared/fusion/published.ts';
import { loadModel } from '../../shared/fusion/steps/model.ts';
import { geodesicKm } from '../../shared/geo/distance.ts';
import { folderOf } from '../stored/support.ts';
import { inferInMemory } from '../support/memory-driver.ts';

const TOWNS = {
  chicago: { lat: 41.88, lon: -87.63, says: 'lakeshore', profile: 'Chicago, IL' },
  houston: { lat: 29.76, lon: -95.37, says: 'bayou', profile: 'Houston, TX' },
  seattle: { lat: 47.61, lon: -122.33, says: 'ferry', profile: 'Seattle, WA' },
};
const FILLER = ['the', 'day', 'was', 'long', 'and', 'good'];
const jitter = (name) => (hashFraction(hashText(name)) - 0.5) / 5;
const kmFrom = (town, { lat, lon }) => geodesicKm(TOWNS[town].lat, TOWNS[town].lon, +lat, +lon);

/** Sixty seeds in each of three towns, who know their neighbours, and one user for each kind of evidence. */
function threeTowns({ profilesLie = false } = {}) {
  const [seeds, edges, profiles, posts] = [['user_id,lat,lon'], ['source,target'], ['user_id,location'], []];
  const post = (user_id, text, place) => posts.push(JSON.stringify({ user_id, text, ...place }));
  Object.entries(TOWNS).forEach(([name, town], index) => {
    for (let i = 0; i < 60; i++) {
      const id = `${name}${i}`;
      seeds.push(`${id},${town.lat + jitter(id)},${town.lon + jitter(`${id}.`)}`);
      edges.push(`${id},${name}${(i + 1) % 60}`);
      if (i % 2 === 0) edges.push(`${id},${Object.keys(TOWNS)[(index + 1) % 3]}${(i + 3) % 60}`);
      profiles.push(`${id},"${Object.values(TOWNS)[(index + (profilesLie ? 1 + (i % 2) : 0)) % 3].profile}"`);
      const extras = [
        i % 2 ? town.says : '',
        name === 'houston' && i < 4 ? 'zanzibarella' : '',
        i % 3 ? '' : `@${name}_news`,
      ];
      post(id, [...FILLER, ...extras].join(' '));
    }
  });
  edges.push('friend,chicago1', 'friend,chicago8', 'friend,chicago20', 'friend,seattle5', 'lonely,lonelier');
  edges.push('torn,chicago2', 'torn,houston2', 'writers-friend,writer', 'visitors-friend,visitor', 'claimer,chicago4');
  edges.push('split,chicago30', 'split,chicago40', 'split,seattle30', 'claimer,houston4');
  post('torn', 'bayou');
  post('writer', 'the bayou zanzibarella');
  post('bland', 'the day was good');
  post('linker', 'https://example.org/a');
  post('reader', '@seattle_news');
  for (const lat of [44.97, 44.98, 44.99]) post('visitor', '', { lat, lon: -93.26 });
  profiles.push('profiled,"Denver, CO"', 'texan,Texas', 'claimer,"Seattle, WA"');
  return Object.fromEntries(
    Object.entries({ seeds, edges, profiles, posts }).map(([kind, lines]) => [kind, lines.join('\n')]),
  );
}

const run = await inferInMemory(threeTowns());

test.each([
  ['most of their friends', 'friend', 'chicago', 'ties'],
  ['a local word', 'writer', 'houston', 'words'],
  ["a friend's local word", 'writers-friend', 'houston', 'ties'],
  ['a local account that they mention', 'reader', 'seattle', undefined],
  ['a word, when friends disagree', 'torn', 'houston', undefined],
  ['the seeds of the state in their profile', 'texan', 'houston', 'own-profile'],
])('a user is placed by %s', (_, id, town, source) => {
  expect(kmFrom(town, run.rows.get(id))).toBeLessThan(25);
  if (source) expect(run.rows.get(id).source).toBe(source);
});

test('points and profiles place users, and their friends, far from every seed', () => {
  expect(run.rows.get('visitor')).toMatchObject({ lat: '44.98', lon: '-93.26', source: 'own-places', support: '3' });
  expect(+run.rows.get('visitor').radius_km).toBeLessThan(60);
  expect(run.rows.get('visitors-friend')).toMatchObject({ region: 'Minnesota', source: 'ties' });
  expect(run.rows.get('profiled')).toMatchObject({ region: 'Colorado', source: 'own-profile' });
});

test("a profile outweighs two friends who disagree only if the seeds' profiles are true", async () => {
  expect(kmFrom('seattle', run.rows.get('claimer'))).toBeLessThan(25);
  const { rows } = await inferInMemory(threeTowns({ profilesLie: true }));
  expect(Math.min(...['chicago', 'houston'].map((town) => kmFrom(town, rows.get('claimer'))))).toBeLessThan(25);
});

test('text with no telling word gets the prior, and no evidence gets nothing', () => {
  for (const id of ['bland', 'linker']) {
    expect(run.rows.get(id).source).toBe('prior');
    expect(+run.rows.get(id).radius_km).toBeGreaterThan(500);
  }
  expect(run.rows.get('lonely').lat).toBe('');
});

test('the reasons name the runner-up, and no word of under five users', async () => {
  const opened = await openRun(folderOf(run.driver.store.results));
  onTestFinished(opened.close);
  const rows = await opened.users(['friend', 'split', 'writer', 'lonely'], { explain: true });
  const [friend, split, writer, lonely] = rows.map(({ explanation }) => explanation);
  expect([friend.weights.ties, lonely]).toEqual([1, null]);
  expect(split.areas.map(({ region }) => region)).toEqual(expect.arrayContaining(['Illinois', 'Washington']));
  expect(writer.words.map(({ word }) => word)).toEqual(['bayou']);
});

test('an explanation gives the profile, point or name that placed a user, and the cause that left one unlocated', async () => {
  const world = threeTowns();
  const posts = [{ user_id: 'stater', text: 'the day was long and I live in Omaha, Nebraska' }];
  const { driver } = await inferInMemory({
    ...world,
    posts: [world.posts, ...posts.map((post) => JSON.stringify(post))].join('\n'),
    profiles: [world.profiles, 'user_id,time_zone\nzoned,Tokyo', 'user_id,location\nblank,somewhere nice'],
  });
  const opened = await openRun(folderOf(driver.store.results));
  onTestFinished(opened.close);
  const rowOf = (id) => opened.user(id, { explain: true });
  for (const [id, kind, area] of [
    ['profiled', 'location', 'Denver'],
    ['texan', 'location', 'Texas'],
    ['visitor', 'gps', 'Minneapolis'],
    ['stater', 'statement', 'Omaha'],
  ]) {
    expect((await rowOf(id)).explanation).toMatchObject({ self_reports: [{ kind, area }], words: [] });
  }
  const causes = await Promise.all(['lonely', 'zoned', 'blank'].map(async (id) => (await rowOf(id)).cause));
  expect(causes).toEqual(['no-located-ties', 'weak-evidence', 'no-evidence']);
});

test.each(['fusion', 'words'])('%s says whom --max-radius left unlocated', async (method) => {
  const opened = await openRun(
    folderOf((await inferInMemory(threeTowns(), { method, maxRadius: 1 })).driver.store.results),
  );
  onTestFinished(opened.close);
  const rows = await opened.users(['writer', 'lonely'], { explain: true });
  expect(rows.map(({ cause }) => cause)).toEqual(['radius', method === 'fusion' ? 'no-located-ties' : 'out-of-reach']);
});

test('shards change no byte of the table or the model', async () => {
  const sharded = await inferInMemory(threeTowns(), { shards: 3 });
  expect(sharded.csv).toBe(run.csv);
  expect(sharded.driver.store.results.get(MODEL_FILE).equals(run.driver.store.results.get(MODEL_FILE))).toBe(true);
});

test('a hub with more friends than it can hear goes with most of them', async () => {
  const friends = Array.from({ length: 900 }, (_, i) => ({ id: `f${i}`, town: TOWNS[i % 3 ? 'houston' : 'seattle'] }));
  const { rows } = await inferInMemory({
    edges: ['source,target', ...friends.map(({ id }) => `hub,${id}`)].join('\n'),
    seeds: ['user_id,lat,lon', ...friends.map(({ id, town }) => `${id},${town.lat + jitter(id)},${town.lon}`)].join(
      '\n',
    ),
  });
  expect(kmFrom('houston', rows.get('hub'))).toBeLessThan(15);
  expect(rows.get('hub').support).toBe('900');
});

describe('a user who was not in the run', () => {
  const model = () => openModel(run.driver.store.results.get(MODEL_FILE));
  const locateUnseen = (model, user) => unseenEstimator(model ?? plainModel())(user);
  const user = (text, ...towns) => ({
    text,
    attributes: [],
    friends: towns.map((town) => ({ ...TOWNS[town], radiusKm: 1, source: 'given', degree: 5 })),
  });

  test('is placed by text, by friends, or by both', () => {
    const byText = locateUnseen(model(), user('on the ferry'));
    expect(kmFrom('seattle', byText)).toBeLessThan(25);
    expect([byText.source, byText.grounds.words[0].word]).toEqual(['words', 'ferry']);
    expect(byText.radiusKm).toBeGreaterThan(0);
    expect(kmFrom('chicago', locateUnseen(model(), user('', 'chicago', 'houston', 'chicago')))).toBeLessThan(5);
    expect(kmFrom('houston', locateUnseen(model(), user('bayou', 'chicago', 'houston')))).toBeLessThan(25);
    expect(locateUnseen(model(), user(''))).toBeUndefined();
  });

  test('is placed by friends alone when the run has no model', () => {
    expect(locateUnseen(undefined, user('bayou', 'seattle'))).toMatchObject({
      lat: 47.61,
      lon: -122.33,
      source: 'ties',
    });
    expect(locateUnseen(undefined, user('bayou'))).toBeUndefined();
  });

  test('learns nothing from a word of four seeds, and no unrounded place', () => {
    expect(locateUnseen(model(), user('zanzibarella')).source).toBe('prior');
    expect(Math.min(...model().users)).toBeGreaterThanOrEqual(5);
    for (const degrees of [...model().lat, ...model().lon]) expect(+degrees.toFixed(2)).toBe(degrees);
  });

  test('learns nothing from a mentioned account, though many seeds mention it', async () => {
    const accountsOf = ({ keys }) => keys.filter((key) => kindOf(key) === TERM.account).length;
    expect(accountsOf((await loadModel(run.driver.view())).text.terms)).toBe(3);
    expect(accountsOf(model())).toBe(0);
  });

  test('is refused by a model of another format', () => {
    expect(() => openModel(pack({ format: 99 }))).toThrow('has format 99, expected');
  });
});
