import { beforeAll, describe, expect, test } from 'vitest';
import { packChunks } from '../../shared/bytes/pack.ts';
import { stringReader } from '../../shared/bytes/string-table.ts';
import { planDesign } from '../../shared/evaluate/design.ts';
import { evaluateJob } from '../../shared/evaluate/evaluate-job.ts';
import { loadKnownHomes } from '../../shared/evaluate/known-homes.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { loadLocated } from '../../shared/output/steps/located.ts';
import { PREPARE } from '../../shared/pipeline/stages.ts';
import { USERS } from '../../shared/run/load.ts';
import { METHODS, WORD_BASELINES } from '../../shared/run/methods.ts';
import { createMemoryDriver } from '../support/memory-driver.ts';

// If nothing of a hidden user's whereabouts reaches a method, moving them cannot change one of its answers.

const ALL = [...METHODS, ...WORD_BASELINES];
const ONE_OF_EACH_PAPER = ['median', 'words'];
const world = generateWorld({ users: 300, seedShare: 0.9, country: 'US', cities: 4, posts: 8, vocabulary: 100 });
const oneIn = (count, id) => Number(id) % count === 0;

/** Homes come from --seeds, GPS points and city boxes, and some profiles hold coordinates. `moves` says whose shift. */
function inputs(moves, { homesMove = true } = {}) {
  const at = ({ userId, lat, lon }, isMoved = moves(userId)) => (isMoved ? [lat + 2, lon - 3] : [lat, lon]);
  const home = (seed) => at(seed, homesMove && moves(seed.userId));
  const tweets = world.posts.map((post, index) => {
    const tweet = {
      id_str: `${index + 1}`,
      text: post.text,
      user: { id_str: post.userId, screen_name: post.screenName },
    };
    if (post.lat === undefined) return tweet;
    const [lat, lon] = at(post);
    if (!oneIn(3, post.userId)) return { ...tweet, coordinates: { type: 'Point', coordinates: [lon, lat] } };
    const corners = [
      [-1, -1],
      [-1, 1],
      [1, 1],
      [1, -1],
    ].map(([east, north]) => [lon + east / 50, lat + north / 50]);
    return { ...tweet, place: { place_type: 'city', bounding_box: { type: 'Polygon', coordinates: [corners] } } };
  });
  const given = world.seeds.filter(({ userId }) => !homesMove || oneIn(2, userId));
  const profiles = world.seeds.filter(({ userId }) => oneIn(5, userId));
  return {
    edges: world.files['edges.tsv'],
    posts: tweets.map((tweet) => `${JSON.stringify(tweet)}\n`).join(''),
    seeds: `user_id,lat,lon\n${given.map((seed) => `${seed.userId},${home(seed)}\n`).join('')}`,
    profiles: `user_id\tlocation\n${profiles.map((seed) => `${seed.userId}\tÜT: ${home(seed).map((degrees) => degrees.toFixed(5))}\n`).join('')}`,
  };
}

/** Every user's estimate and radius in the first fold, by method. With `leaks`, the store forgets who is hidden. */
async function answers(contents, settings, { leaks = false } = {}) {
  const driver = await createMemoryDriver(contents, { shards: 1 });
  await driver.walk(PREPARE);
  const [{ name: fold, hidden }] = (
    await planDesign(driver.view(), await loadKnownHomes(driver.view(), 'homes'), settings)
  ).folds;
  const hiddenIds = new Set(Array.from(hidden, stringReader(await USERS.load(driver.view(), 0))));
  if (leaks) {
    const { put } = driver.store;
    const nobody = packChunks({ users: new Int32Array(), groups: new Uint8Array() });
    driver.store.put = (key, chunks) => put(key, key.endsWith('/hidden') ? nobody : chunks);
  }
  const evaluation = await evaluateJob(driver, settings);
  const located = {};
  for (const method of settings.methods) {
    const { lat, lon, radiusKm } = await loadLocated(driver.view({ method, fold }), 0);
    // Hidden users' own rows are left out of a leaky run, so that it differs only if the leak reached other users.
    const isCompared = (_, row) => !leaks || !hidden.includes(row);
    located[method] = [lat, lon, radiusKm].map((column) => [...column].filter(isCompared));
  }
  return { located, hiddenIds, evaluation };
}

const nobodyMoves = () => false;
const split = { methods: ALL, folds: 1, seedShare: 0.7 };
const truth = `user_id,lat,lon\n${world.seeds
  .slice(0, 70)
  .map(({ userId, lat, lon }) => `${userId},${lat},${lon}\n`)
  .join('')}`;

describe.each([
  ['in a fold', split, {}],
  ['by --truth', { methods: ONE_OF_EACH_PAPER }, { truth }],
])('moving the users who are hidden %s', (_, settings, more) => {
  let before = {};
  let after = {};
  beforeAll(async () => {
    before = await answers({ ...inputs(nobodyMoves), ...more }, settings);
    after = await answers({ ...inputs((id) => before.hiddenIds.has(id)), ...more }, settings);
  });

  test('is tried on every kind of place', () => {
    const homes = before.evaluation.methods[0].by.home.map(({ group }) => group);
    expect(homes.sort()).toEqual(more.truth ? ['given'] : ['box', 'given', 'gps']);
    expect(after.hiddenIds).toEqual(before.hiddenIds);
  });

  test.each(settings.methods)('changes no estimate and no radius of %s', (method) => {
    expect(before.evaluation.methods.find((score) => score.method === method).radius.users).toBeGreaterThan(20);
    expect(after.located[method]).toEqual(before.located[method]);
  });
});

describe('the control, in which hiding is broken', () => {
  test("shows a leak of homes and places in every method's answers for other users", async () => {
    const before = await answers(inputs(nobodyMoves), split, { leaks: true });
    const after = await answers(
      inputs((id) => before.hiddenIds.has(id)),
      split,
      { leaks: true },
    );
    for (const method of ALL) expect(after.located[method], method).not.toEqual(before.located[method]);
  });

  test('shows a leak of GPS points alone in the word model', async () => {
    const settings = { ...split, methods: ONE_OF_EACH_PAPER };
    const before = await answers(inputs(nobodyMoves, { homesMove: false }), settings, { leaks: true });
    const after = await answers(
      inputs((id) => before.hiddenIds.has(id), { homesMove: false }),
      settings,
      { leaks: true },
    );
    expect(after.located.words).not.toEqual(before.located.words);
    expect(after.located.median).toEqual(before.located.median);
  });
});
