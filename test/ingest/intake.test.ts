import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MOST_POSTS } from '../../shared/ingest/feeds.ts';
import { INTAKE } from '../../shared/ingest/steps/count.ts';
import { PREPARE } from '../../shared/pipeline/stages.ts';
import { USER } from '../../shared/run/shards.ts';
import { createMemoryDriver, inferInMemory } from '../support/memory-driver.ts';
import { csv, jsonLines, prepareUsers } from '../support/prepared.ts';

const SEATTLE = { coordinates: { coordinates: [-122.33, 47.61] } };
const tweet = (author_id, id, more = {}) => ({ data: { id, author_id, text: 'tea', geo: SEATTLE, ...more } });
const account = (name, id, day) => ({ data: { [name]: { user: { id }, event_at: `2022-01-0${day}T00:00:00Z` } } });
const summary = (users) => Object.fromEntries([...users].map(([key, { posts, home }]) => [key, [posts, home?.kind]]));

test("platforms' notices hold in any order, across files and shards", async () => {
  const lines = [
    ...[
      tweet('scrubs', '99'),
      tweet('scrubs', '100'),
      { data: { scrub_geo: { user: { id: 'scrubs' }, up_to_tweet_id: '100' } } },
    ],
    ...[tweet('moves on', '1000'), { scrub_geo: { user_id_str: 'moves on', up_to_status_id_str: '999' } }],
    ...[tweet('leaves', '20'), account('user_undelete', 'leaves', 1), account('user_delete', 'leaves', 2)],
    ...[tweet('returns', '30'), account('user_delete', 'returns', 1), account('user_undelete', 'returns', 2)],
    ...[tweet('locks', '35'), account('user_protect', 'locks', 1), account('user_unsuspend', 'locks', 2)],
    ...[tweet('edits', '40'), tweet('edits', '41', { geo: undefined, edit_history_tweet_ids: ['40', '41'] })],
    ...[
      tweet('unnamed', '50'),
      tweet('unnamed', '51', { geo: undefined }),
      { data: { tweet_edit: { edit_tweet_ids: ['50', '51'] } } },
    ],
    { did: 'did:a', time_us: 1e15, commit: { collection: 'app.bsky.feed.post', rkey: 'k', record: { text: 'hi' } } },
    { did: 'did:a', time_us: 1e15, account: { active: false, status: 'deleted' } },
    { data: { user_delete: { user: { id: 'never seen' } } } },
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(lines, { minLength: lines.length }),
      fc.integer({ min: 1, max: 4 }),
      async (order, shards) => {
        const posts = [order.slice(0, 7), order.slice(7)].map(jsonLines);
        expect(summary(await prepareUsers({ posts }, { shards, minGpsPosts: 1 }))).toEqual({
          ...{ scrubs: [2, undefined], 'moves on': [1, 'gps'], returns: [1, 'gps'] },
          ...{ edits: [1, undefined], unnamed: [1, undefined] },
        });
      },
    ),
    { seed: 1, numRuns: 10 },
  );
});

test('of two copies of a post, the one edited last is kept, though it is shorter', async () => {
  const status = (content, edited_at) => ({
    ...{ id: '1', content, edited_at, account: { id: 'ann', acct: 'ann' } },
    mentions: edited_at ? [] : [{ id: 'bob' }],
  });
  const users = await prepareUsers({ posts: jsonLines([status('hello there', null), status('hi', '2024-01-01')]) });
  expect(users.get('ann')).toMatchObject({ posts: 1 });
  expect(users.get('ann').ties).toEqual({});
});

describe('--exclude', () => {
  const posts = csv('user_id,screen_name,text', ['1,Alice,hi', '2,bob,@alice', '=3,cy,hi', 'Di,,hi', '5,77,hi']);
  async function leftAndWarnings(exclude, isErasure?) {
    const driver = await createMemoryDriver({ posts, exclude }, { method: 'median', shards: 3 });
    Object.assign(driver.job.inputs[1], { isErasure });
    await driver.walk(PREPARE);
    const { counts, warnings } = await INTAKE.load(driver.view());
    return [counts.excluded, ...warnings];
  }

  test.each([
    ['@alice', '1'],
    ['ALICE', '1'],
    ["'=3", '=3'],
    ['@di', 'Di'],
    ['user_id,handle\n,bob', '2'],
  ])('%j leaves out %s', async (entry, id) => {
    const users = await prepareUsers({ posts, exclude: `${entry}\n` }, { shards: 2 });
    expect([...users.keys()]).toEqual(['1', '2', '5', '=3', 'Di'].filter((other) => other !== id));
  });

  test('entries that match no one are counted; a number is no handle, and a bare id keeps its case', async () => {
    expect(await leftAndWarnings('@alice\n1\n77\ndi\n@nobody\n')).toEqual([
      1,
      expect.stringContaining('3 of 5 entries'),
    ]);
  });

  test('a handle holds though it is only on posts outside --since', async () => {
    const inputs = { posts, edges: '1,2\n', exclude: '@alice\n' };
    expect([...(await prepareUsers(inputs, { since: '2024-01-01' })).keys()]).toEqual(['2']);
  });

  test('an erasure is an exact id, however it looks, and need match no one', async () => {
    const erased = jsonLines(['alice', '@bob', '9.06E+17', '[1]', '5'].map((user_id) => ({ user_id })));
    expect(await leftAndWarnings(erased, true)).toEqual([1]);
  });

  test('a handle on one layer, or a closed account, leaves out all accounts of its person', async () => {
    const users = await prepareUsers(
      {
        posts: {
          x: jsonLines([
            { user_id: '1', screen_name: 'ann', text: 'hi' },
            tweet('2', '9'),
            account('user_delete', '2', 1),
          ]),
        },
        edges: { fs: 'a,b\nb,c\n' },
        identities: 'x,fs\n1,a\n2,b\n',
        exclude: '@ann\n',
      },
      { shards: 3 },
    );
    expect([...users.keys()]).toEqual(['c\0fs']);
  });
});

test("of an earlier run's table only the known homes are seeds, with their kind and radius", async () => {
  const rows = ['a,47.6,-122.3,gps,2.5,x', 'b,47.6,-122.3,box,15,x', 'c,47.6,-122.3,ties,300,x', 'd,1,100,given,1,y'];
  const users = await prepareUsers({ seeds: { x: csv('user_id,lat,lon,source,radius_km,layer', rows) } });
  expect([...users.values()].map(({ key, home }) => [key, home.kind, home.radiusKm])).toEqual([
    ['a\0x', 'gps', 2.5],
    ['b\0x', 'box', 15],
  ]);
});

test('a dot is part of a handle only where some user has one', async () => {
  const tiesOf = async (...rows) =>
    Object.keys((await prepareUsers({ posts: csv('user_id,text', rows) })).get('ann').ties);
  expect(await tiesOf('ann,@bob.thanks', 'bob,hi')).toEqual(['bob']);
  expect(await tiesOf('ann,@bob.ray @cy.lee', 'bob,hi', 'bob.ray,hi', 'cy,hi')).toEqual(['bob.ray']);
});

test("Reddit's replies, and academictwitteR's places and quotes, are joined across files", async () => {
  const comment = { author: 'bob', id: 'c', body: 'hi', parent_id: 't3_s', created_utc: 1.6e9 };
  const data = [
    { id: '7', author_id: '1', text: 'hi', geo: { place_id: 'p' }, referenced_tweets: [{ type: 'quoted', id: '6' }] },
  ];
  const includes = {
    users: [{ id: '1', username: 'cy' }],
    tweets: [{ id: '6', author_id: '2', text: 'hi' }],
    places: [{ id: 'p', geo: { bbox: [-122.4, 47.5, -122.2, 47.7] } }],
  };
  const files = [comment, { author: 'ann', id: 's', title: 'hi', selftext: '' }, data, includes];
  const users = await prepareUsers({ posts: files.map((file) => JSON.stringify(file)) }, { shards: 3, minGpsPosts: 1 });
  expect([users.get('bob'), users.get('1')].map(({ ties }) => Object.keys(ties))).toEqual([['ann'], ['2']]);
  expect(users.get('1').home).toMatchObject({ kind: 'box', lat: expect.closeTo(47.6, 1) });
});

test('a place that is only named makes a home if it is a town', async () => {
  const posts = csv('user_id,text,place_full_name', ['a,hi,"Ames, IA"', 'b,hi,"New York, USA"']);
  const users = await prepareUsers({ posts }, { minGpsPosts: 1 });
  expect(users.get('a').home).toMatchObject({ kind: 'box', lat: expect.closeTo(42.03, 1) });
  expect(users.get('b').home).toBeUndefined();
});

test('an account with more posts than a person writes is a feed, but copies do not count', async () => {
  const rows = Array.from({ length: MOST_POSTS + 1 }, (_, at) => `a,${at},x\nb,${at % 2},x`);
  const users = await prepareUsers({ posts: csv('user_id,post_id,text', rows) });
  expect([...users.values()].map(({ posts, flags }) => [posts, flags & USER.feed])).toEqual([
    [MOST_POSTS + 1, USER.feed],
    [2, 0],
  ]);
});

test('a table in which no author writes twice is doubted', async () => {
  const warningsWith = async (users) => {
    const driver = await createMemoryDriver({
      posts: csv(
        'user_id,text',
        Array.from({ length: 60 }, (_, at) => `${at % users},hi`),
      ),
    });
    await driver.walk(PREPARE);
    return (await INTAKE.load(driver.view())).warnings;
  };
  expect([await warningsWith(60), await warningsWith(59)]).toEqual([[expect.stringContaining('different author')], []]);
});

test("a repost joins an account's audience for fusion, but makes no tie for the papers' methods", async () => {
  const posts = csv('user_id,text', ['a,RT @star: hi', 'b,RT @star: hi']);
  const tiesWith = async (mentions) => Object.keys((await prepareUsers({ posts }, { mentions })).get('a').ties);
  expect([await tiesWith('reciprocal'), await tiesWith('shared')]).toEqual([['b'], []]);
});

test('small files share a part, and each keeps its own record', async () => {
  const posts = Array.from({ length: 300 }, (_, at) => csv('user_id,text', Array(1 + (at % 2)).fill(`u${at % 7},hi`)));
  const driver = await createMemoryDriver({ posts });
  await driver.walk(PREPARE);
  const { inputs } = await INTAKE.load(driver.view());
  expect(inputs.map(({ records, sha256 }) => [records, sha256])).toEqual(
    posts.map((text, at) => [1 + (at % 2), createHash('sha256').update(text).digest('hex')]),
  );
});

test('a failure for want of seeds shows the warnings that explain it', async () => {
  const posts = csv('user_id,lat,lon,text', ['ann,47.61,(122.33),tea', 'bob,,,cake']);
  await expect(inferInMemory({ posts }, { method: 'median' })).rejects.toThrow(/No seeds.*line 2: lon/s);
});
