import { describe, expect, it } from 'vitest';
import { stringReader } from '../../shared/bytes/string-table.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { sphereKm } from '../../shared/geo/distance.ts';
import { loadLocated } from '../../shared/output/steps/located.ts';
import { LOCATE, PREPARE } from '../../shared/pipeline/stages.ts';
import { ESTIMATES, loadSeeds, PREDICTIONS, USERS } from '../../shared/run/load.ts';
import { WORD_BASELINES, WORD_METHODS } from '../../shared/run/methods.ts';
import { hideUsers } from '../../shared/run/visible.ts';
import { loadWordTable } from '../../shared/words/steps/load.ts';
import { createMemoryDriver, inferInMemory } from '../support/memory-driver.ts';

const table = (header: string, rows: unknown[][]) => [header, ...rows.map((row) => row.join(','))].join('\n');
const many = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));

// Three towns at 60° north, where a mean of degrees and a centre of mass part ways. Each has a word of its own.
const TOWNS = { oslo: [59.91, 10.75], petersburg: [59.94, 30.31], anchorage: [61.22, -149.9] };
const SEEDS = Object.entries(TOWNS).flatMap(([word, home]) => many(20, (at) => ({ id: `${word}${at}`, word, home })));

function threeTowns(posts: unknown[][], follows: unknown[][] = []) {
  return {
    seeds: table(
      'user_id,lat,lon',
      SEEDS.map(({ id, home }) => [id, ...home]),
    ),
    posts: table('user_id,text', [...SEEDS.map(({ id, word }) => [id, `hello ${word}`]), ...posts]),
    follows: table('source,target', [['oslo0', 'oslo1'], ...follows]),
  };
}

/** The weighted centre of mass of some towns, by the textbook formula. */
function centre(weights: Record<string, number>) {
  const sum = (part: (lat: number, lon: number) => number) =>
    Object.entries(weights).reduce((total, [town, weight]) => {
      const [lat, lon] = TOWNS[town].map((degrees) => (degrees * Math.PI) / 180);
      return total + weight * part(lat, lon);
    }, 0);
  const x = sum((lat, lon) => Math.cos(lat) * Math.cos(lon));
  const y = sum((lat, lon) => Math.cos(lat) * Math.sin(lon));
  return [Math.atan2(sum(Math.sin), Math.hypot(x, y)), Math.atan2(y, x)].map((radians) => (radians * 180) / Math.PI);
}

async function locate(contents, method) {
  const driver = await createMemoryDriver(contents, { shards: 1 });
  await driver.walk([...PREPARE, ...LOCATE], { method });
  const run = driver.view({ method });
  const [users, located] = [await USERS.load(run, 0), await loadLocated(run, 0)];
  const ids = Array.from(users.hashes, (_, row) => stringReader(users)(row));
  const placeOf = (id: string) => [located.lat[ids.indexOf(id)], located.lon[ids.indexOf(id)]];
  return { run, ids, placeOf };
}

const near = ([lat, lon]: number[], digits = 3) => [expect.closeTo(lat, digits), expect.closeTo(lon, digits)];

describe('the word methods', () => {
  const posts = [
    ['writer', 'oslo oslo hello'],
    ['writer', 'anchorage #Oslo'],
    ['russian', 'petersburg'],
    ['quiet', 'hello'],
    ['fan', 'hello'],
  ];
  const mutual = (a: string, b: string) => [
    [a, b],
    [b, a],
  ];
  const input = threeTowns(posts, [...mutual('quiet', 'writer'), ...mutual('quiet', 'russian'), ['fan', 'writer']]);

  it('words: the centre of mass of local words, each as often as it was written', async () => {
    const { rows } = await inferInMemory(input, { method: 'words', decimals: 5 });
    expect([+rows.get('writer').lat, +rows.get('writer').lon]).toEqual(near(centre({ oslo: 3, anchorage: 1 })));
    expect(rows.get('writer')).toMatchObject({ source: 'words', support: '2' });
    expect(rows.get('quiet').lat).toBe('');
  });

  it('friend-words: only a user with no local word takes those of friends, and only of mutual ones', async () => {
    const { rows } = await inferInMemory(input, { method: 'friend-words', decimals: 5, shards: 3 });
    const placeOf = (id: string) => [+rows.get(id).lat, +rows.get(id).lon];
    expect(placeOf('quiet')).toEqual(near(centre({ oslo: 3, anchorage: 1, petersburg: 1 })));
    expect(rows.get('quiet').source).toBe('friend-words');
    expect(placeOf('russian')).toEqual(near(TOWNS.petersburg));
    expect(rows.get('fan').lat).toBe('');
  });

  it("friends-words-alone ignores a user's own words", async () => {
    const { placeOf } = await locate(threeTowns(posts, mutual('writer', 'russian')), 'friends-words-alone');
    expect(placeOf('writer')).toEqual(near(TOWNS.petersburg));
  });

  it('all-words counts a common word too', async () => {
    const { placeOf } = await locate(input, 'all-words');
    expect(placeOf('quiet')).toEqual(near(centre({ oslo: 1, anchorage: 1, petersburg: 1 })));
  });

  it('unprojected takes the plain mean of degrees', async () => {
    const { placeOf } = await locate(input, 'unprojected');
    expect(placeOf('writer')).toEqual(near([(3 * 59.91 + 61.22) / 4, (3 * 10.75 - 149.9) / 4]));
  });

  it('cheng answers with the likeliest city, never a place between', async () => {
    const { placeOf } = await locate(input, 'cheng');
    expect(placeOf('writer')).toEqual(near(TOWNS.oslo, 1));
  });

  it('say so when there is no text', async () => {
    await expect(inferInMemory({ ...input, posts: [] }, { method: 'words' })).rejects.toThrow(/needs posts with text/);
  });

  it("learn from a seed's GPS posts alone, where it has any", async () => {
    const travelled = many(6, (at) => [
      [`oslo${at}`, 'fjord', 61, 7],
      [`oslo${at}`, 'tram', '', ''],
    ]).flat();
    const { text } = await inferInMemory(
      { ...input, posts: [input.posts, table('user_id,text,lat,lon', travelled)] },
      { method: 'median' },
    );
    expect(text('words.csv')).toMatch(/^word,lat,lon,alpha,c,users,posts,local\n/);
    expect(text('words.csv')).toMatch(/^fjord,61.00,7.00,[\d.]+,[\d.e-]+,6,6,1$/m);
    expect(text('words.csv')).toMatch(/^oslo,59.91,10.75,[\d.]+,[\d.e-]+,14,14,1$/m);
    expect(text('words.csv')).not.toContain('tram');
  });

  it.each([...WORD_METHODS, ...WORD_BASELINES])('%s scores no tested by what the tested taught it', async (method) => {
    // Five seeds in Oslo share a word. Without any one of them it has too few users to be a word at all.
    const group = many(5, (at) => `clique${at}`);
    const clique = group.flatMap((a) => group.filter((b) => a !== b).map((b) => [a, b]));
    const contents = threeTowns(
      [...group, 'stranger'].map((id) => [id, 'secret']),
      [...clique, ...mutual('stranger', 'clique0')],
    );
    contents.seeds += group.map((id) => `\n${id},60.39,5.32`).join('');
    const { run, ids, placeOf } = await locate(contents, method);
    const seeds = await loadSeeds(run);
    expect([...seeds.heldOutGroups].every((heldOutGroup) => heldOutGroup >= 0)).toBe(true);
    expect(placeOf('stranger')).toEqual(near([60.39, 5.32], 1));
    expect([...(await PREDICTIONS.load(run, 0)).users].filter((user) => group.includes(ids[user]))).toEqual([]);
  });

  it('fit nothing in an evaluation of a graph method, and learn nothing from a hidden user', async () => {
    const driver = await createMemoryDriver(input, { shards: 1 });
    await driver.walk(PREPARE);
    const users = await USERS.load(driver.view(), 0);
    const hidden = Int32Array.from(users.hashes.keys()).filter((row) =>
      stringReader(users)(row).startsWith('anchorage'),
    );
    const [median, words] = [
      { method: 'median', fold: 'a' },
      { method: 'words', fold: 'a' },
    ];
    await hideUsers(driver.view(median), hidden);
    await driver.walk(LOCATE, median);
    expect(await loadWordTable(driver.view(median))).toBeUndefined();
    await driver.walk(LOCATE, words);
    const fitted = await loadWordTable(driver.view(words));
    expect(Array.from(fitted.alpha, (_, at) => stringReader(fitted)(at)).sort()).toEqual([
      'hello',
      'oslo',
      'petersburg',
    ]);
    expect((await ESTIMATES.load(driver.view(words), 0)).points[hidden[0]]).toBe(-1);
    expect(driver.store.results.has('words.csv')).toBe(false);
  });
});

describe('on a generated world', () => {
  const world = generateWorld({ users: 3000, seedShare: 0.5, country: 'KR', vocabulary: 300 });
  const contents = {
    posts: world.files['posts.tsv'],
    edges: world.files['edges.tsv'],
    seeds: world.files['seeds.tsv'],
  };
  const options = { method: 'friend-words', decimals: 7 };
  let once: ReturnType<typeof inferInMemory>;
  const infer = () => {
    once ??= inferInMemory(contents, { ...options, shards: 1 });
    return once;
  };

  it('the local words are the planted ones', async () => {
    const lines = (await infer()).text('words.csv').split('\n');
    const local = lines.filter((line) => line.endsWith(',1')).map((line) => line.split(',')[0]);
    const planted = new Set(world.words.map(({ word }) => word));
    expect(local.filter((word) => planted.has(word)).length).toBeGreaterThan(
      0.9 * Math.max(local.length, planted.size),
    );
  });

  it('the radius holds 68% ± 5 of unseen users', async () => {
    const { rows } = await infer();
    const located = world.truth.map((home) => ({ home, row: rows.get(home.userId) })).filter(({ row }) => row?.lat);
    const held = located.filter(({ home, row }) => sphereKm(home.lat, home.lon, +row.lat, +row.lon) <= +row.radius_km);
    expect(located.length).toBeGreaterThan(1200);
    expect(Math.abs(held.length / located.length - 0.68)).toBeLessThan(0.05);
  });

  it('shards and row order change no byte', async () => {
    const [header, ...lines] = contents.posts.trimEnd().split('\n');
    const posts = [header, ...lines.reverse()].join('\n');
    const [one, other] = [await infer(), await inferInMemory({ ...contents, posts }, { ...options, shards: 5 })];
    expect(other.text('words.csv')).toBe(one.text('words.csv'));
    expect(other.csv).toBe(one.csv);
  });
});
