import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringReader } from '../../shared/bytes/string-table.ts';
import { attributeReader } from '../../shared/ingest/attributes.ts';
import { checkId } from '../../shared/input/values/ids.ts';
import { findWithdrawn } from '../../shared/input/withdrawn.ts';
import { PREPARE } from '../../shared/pipeline/stages.ts';
import { loadCensus, USER_ATTRIBUTES, USERS } from '../../shared/run/load.ts';
import { USER } from '../../shared/run/shards.ts';
import { read, sourceOf } from '../input/read.ts';
import { createMemoryDriver, inferInMemory } from '../support/memory-driver.ts';
import { csv, jsonLines, prepareUsers } from '../support/prepared.ts';

const day = (at) => `2024-03-0${at}T12:00:00Z`;
const toot = (id, account, more = {}) => ({
  ...{ id, created_at: day(1), visibility: 'public', content: '<p>I live in Omaha, NE</p>', ...more },
  account: { acct: account.id, url: 'https://a.example/@x', note: '', fields: [], ...account },
});
const event = (name, at, collection, record?, rkey = 'self') => ({
  ...{ did: `did:plc:${name}`, time_us: 1000 * Date.parse(day(at)) },
  commit: { operation: record ? 'create' : 'delete', collection: `app.bsky.${collection}`, rkey, record },
});
const tweet = (id_str, user, at = 1, more = {}) => ({ id_str, created_at: day(at), text: 'tea', user, ...more });
const comment = (id, author, more = {}) => ({ id, author, body: 'tea', subreddit: 'aww', created_utc: 1.7e9, ...more });
const result = (id, reason, action = 'delete') => ({ id, action, reason });
const HIDDEN = [{ val: '!no-unauthenticated' }];

const SIGNS = [
  toot('1', { id: 'direct' }, { visibility: 'direct' }),
  toot('2', { id: 'followers' }, { visibility: 'private' }),
  toot('3', { id: 'noindex', noindex: true }),
  toot('4', { id: 'unlisted', indexable: false, discoverable: false }, { visibility: 'unlisted' }),
  event('hidden', 1, 'feed.post', { text: 'tea' }, 'k'),
  event('hidden', 2, 'actor.profile', { labels: { values: HIDDEN } }),
  {
    uri: 'at://did:plc:shy/app.bsky.feed.post/k',
    author: { did: 'did:plc:shy', labels: HIDDEN },
    record: { text: 'tea' },
  },
  comment('c1', 'regrets'),
  comment('c1', 'regrets', { _meta: { was_deleted_later: true } }),
  comment('c2', 'regrets'),
  tweet('20', { id_str: 'locked', protected: true }),
  ...['30', '31'].map((id) => tweet(id, { id_str: 'suspended' })),
  ...['40', '41', '42'].map((id) => tweet(id, { id_str: 'tidies' })),
  ...[
    result('30', 'suspended'),
    result('40', 'deleted'),
    result('41', 'tweet_edited', 'rehydrate'),
    { id: 'x', error: 'invalid_id' },
  ],
];

const inAnyOrder = (lines, check) =>
  fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(lines, { minLength: lines.length }),
      fc.integer({ min: 1, max: 3 }),
      (order, shards) => check([order.slice(0, 9), order.slice(9)].map(jsonLines), shards),
    ),
    { seed: 1, numRuns: 6 },
  );

test('what is private, withdrawn or opted out places nobody, and is counted', async () => {
  await inAnyOrder(SIGNS, async (posts, shards) => {
    const { rows, text } = await inferInMemory({ posts }, { shards });
    const record = JSON.parse(text('run.json'));
    expect([[...rows.keys()], record.counts.posts]).toEqual([['regrets', 'tidies', 'unlisted'], 4]);
    expect(record.skipped).toMatchObject({
      'posts that are not public': 3,
      'posts that were deleted later': 1,
      'accounts that opted out': 3,
      'accounts that were closed': 1,
    });
    expect(record.skipped['unreadable lines']).toBeUndefined();
  });
});

test('commands that read posts without a run leave out the same, and versions that were edited', async () => {
  const versions = [toot('9', { id: 'edits' }), toot('9', { id: 'edits' }, { content: 'new', edited_at: day(2) })];
  const content = jsonLines([...SIGNS, ...versions]);
  const isWithdrawn = await findWithdrawn([sourceOf('posts', content)], { skipBadRows: false });
  const { posts } = await read('posts', content);
  expect(
    posts.filter((post) => !isWithdrawn(post)).map(({ postId, text }) => (postId === '9' ? text : postId)),
  ).toEqual(['4', 't1_c2', '41', '42', 'new']);
  expect(posts.some((post) => isWithdrawn(post, 'another layer'))).toBe(false);
});

test('the same signs hold as columns of a table', async () => {
  const rows = ['a,direct,,,', 'b,public,True,,', 'c,,,TRUE,', 'd,,,,!no-unauthenticated', 'e,unlisted,False,NA,1'];
  const posts = csv(
    'user_id,visibility,noindex,was_deleted_later,labels,text',
    rows.map((row) => `${row},tea`),
  );
  expect([...(await prepareUsers({ posts })).keys()]).toEqual(['e']);
});

test("a protected tweet closes all its person's accounts, even from outside --since", async () => {
  const posts = {
    x: jsonLines([tweet('30', { id_str: '1' }), tweet('31', { id_str: '1' }, 3), result('30', 'protected')]),
  };
  const inputs = { posts, edges: { fs: 'a,b\n' }, identities: 'x,fs\n1,a\n' };
  for (const since of [undefined, day(2)])
    expect([...(await prepareUsers(inputs, { since, shards: 3 })).keys()]).toEqual(['b\0fs']);
});

describe('the latest profile is the profile', () => {
  async function saidIn(posts, shards = 1) {
    const driver = await createMemoryDriver({ posts }, { method: 'median', shards });
    await driver.walk(PREPARE);
    const run = driver.view();
    const said: string[] = [];
    for (let shard = 0; shard < (await loadCensus(run)).shards; shard++) {
      const [users, of] = [await USERS.load(run, shard), attributeReader(await USER_ATTRIBUTES.load(run, shard))];
      for (const row of users.flags.keys())
        said.push(
          [
            stringReader(users)(row),
            ...of(row).flatMap(({ name, text }) => (/bio|location/.test(name) ? [text] : [])),
          ].join(' '),
        );
    }
    return said;
  }
  const bio = (name, at, description?) => event(name, at, 'actor.profile', { description });
  const field = (value) => ({ id: 'm', fields: value ? [{ name: 'Location', value }] : [] });
  const v2 = (at, user) => ({
    id: `5${at}`,
    author_id: '5',
    created_at: day(at),
    text: 'tea',
    author: { id: '5', description: '', ...user },
  });
  const VERSIONS = [
    ...[
      bio('cleared', 1, 'Omaha'),
      bio('cleared', 2),
      bio('deleted', 1, 'Tulsa'),
      event('deleted', 2, 'actor.profile'),
    ],
    ...[bio('moved', 1, 'Tampa'), bio('moved', 2, 'Boise'), bio('moved', 3, 'Tampa'), bio('stranger', 1)],
    tweet('10', { id_str: '1', location: 'Ames' }, 2),
    // An old tweet inside a new one shows its author as they are now.
    tweet('20', { id_str: '2' }, 3, { quoted_status: tweet('11', { id_str: '1', location: 'Reno' }, 1) }),
    ...[tweet('30', { id_str: '3', location: 'Ames' }, 1), tweet('31', { id_str: '3', location: null }, 2)],
    tweet('40', { id_str: '4', location: 'Ames', description: 'Nurse' }, 1),
    { data: { user_profile_modification: { user: { id: '4' }, event_at: day(2), profile_field: 'profile.location' } } },
    ...[v2(1, { location: 'Ames' }), v2(2, {})],
    ...[toot('60', field('Ames')), toot('61', field(''), { created_at: day(2) })],
    ...[
      ['Iowa', 'Ames', 1],
      ['Iowa', 'Polk', 2],
      ['aww', null, 3],
    ].map(([subreddit, author_flair_text, at]) =>
      comment(`c${at}`, 'r', { subreddit, author_flair_text, created_utc: 1.7e9 + +at }),
    ),
  ];

  test('on every platform, in any order', async () => {
    await inAnyOrder(VERSIONS, async (posts, shards) => {
      expect(await saidIn(posts, shards)).toEqual([
        '1 Reno',
        '2',
        '3',
        '4 Nurse',
        '5',
        'did:plc:cleared',
        'did:plc:deleted',
        'did:plc:moved Tampa',
        'm',
        'r Polk',
      ]);
      const { skipped } = JSON.parse((await inferInMemory({ posts }, { shards })).text('run.json'));
      expect(skipped['profiles that were since replaced']).toBe(9);
    });
  });

  test('in a table, where rows have times', async () => {
    const rows = [`a,Reno,${day(2)}`, `a,Ames,${day(1)}`, `b,Ames,${day(1)}`, `b,,${day(2)}`, 'c,Ames,', 'c,,'];
    expect(
      await saidIn(
        csv(
          'user_id,location,created_at,text',
          rows.map((row) => `${row},tea`),
        ),
      ),
    ).toEqual(['a Reno', 'b', 'c Ames']);
  });
});

describe("Mastodon's accounts", () => {
  const ann = (id, acct) => ({ id, acct, url: 'https://a.example/@ann' });
  const uri = 'https://a.example/users/ann/statuses/10';
  const [atHome, abroad] = [
    [toot('10', ann('1', 'ann'), { uri })],
    [toot('70', ann('7', 'ann@a.example'), { uri }), toot('71', ann('7', 'ann@a.example'))],
  ];
  const authorsOf = (users) =>
    [...users.values()].filter(({ flags }) => !(flags & USER.alias)).map(({ key, posts }) => [key, posts]);

  test('one that two servers show is one author, whose posts count once and are deleted once', async () => {
    expect(authorsOf(await prepareUsers({ posts: jsonLines([...atHome, ...abroad]), edges: '7,z\n' }))).toEqual([
      ['1', 2],
      ['z', 0],
    ]);
    const posts = { a: jsonLines(atHome), b: jsonLines([...abroad, { event: 'delete', payload: '70' }]) };
    expect(authorsOf(await prepareUsers({ posts }, { shards: 2 }))).toEqual([['1\0a', 1]]);
  });

  test('two that share an id go by their addresses, and that id still leaves both out', async () => {
    const posts = jsonLines([
      ...atHome,
      toot('20', { id: '1', acct: 'bob', url: 'https://b.example/@bob' }),
      toot('30', { id: '3' }),
    ]);
    expect([...(await prepareUsers({ posts })).keys()]).toEqual(['3', 'ann@a.example', 'bob@b.example']);
    expect([...(await prepareUsers({ posts, exclude: '1\n' })).keys()]).toEqual(['3']);
    const all = await prepareUsers({ posts: posts + jsonLines(abroad) });
    expect(authorsOf(all)).toEqual([
      ['3', 1],
      ['7', 2],
      ['bob@b.example', 1],
    ]);
    const table = csv('username,url,text', ['ann,https://a.example/@ann/1,tea', 'ann,https://b.example/@ann/2,tea']);
    expect([...(await prepareUsers({ posts: table })).keys()]).toEqual(['ann@a.example', 'ann@b.example']);
  });

  test.each(['@ann@a.example', '@ann'])("%s leaves out a server's own account among profiles", async (entry) => {
    const profiles = jsonLines(
      [ann('1', 'ann'), { id: '2', acct: 'ann@b.example' }].map((account) => ({ ...account, note: 'Nurse' })),
    );
    expect([...(await prepareUsers({ profiles, exclude: `${entry}\n` })).keys()]).toEqual(['2']);
  });

  test('one that says it is a bot is a feed', async () => {
    const users = await prepareUsers({
      posts: jsonLines([toot('1', { id: 'a', bot: true }), toot('2', { id: 'b', bot: false })]),
    });
    expect([...users.values()].map(({ flags }) => flags & USER.feed)).toEqual([USER.feed, 0]);
  });
});

test('an id that was saved as a float names its user, or is refused if it has lost digits', async () => {
  const leftBy = async (exclude) => [...(await prepareUsers({ edges: '101,7\n', exclude })).keys()];
  expect(await leftBy('101.0\n')).toEqual(['7']);
  await expect(leftBy('9007199254740992.0\n')).rejects.toThrow('rounded');
  expect(['101.0', '1.05', '007'].map((id) => checkId(id, 'id'))).toEqual(['101', '1.05', '007']);
});
