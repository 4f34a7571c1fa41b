import { describe, expect, test } from 'vitest';
import { COLLECTORS } from '../../shared/input/collectors.ts';
import { lines, read } from './read.ts';
import { V1_PLAIN } from './samples.ts';

// Each tool's layout holds the same two posts: Ann's to Bob from a point in Berlin, and Cy's repost of it.

const [LAT, LON, TIME_MS] = [52.52, 13.4, Date.UTC(2020, 2, 1, 12)];
const [ISO, TWITTER_TIME] = ['2020-03-01T12:00:00Z', 'Sun Mar 01 12:00:00 +0000 2020'];
const ANN = { userId: '1', postId: '10', screenName: 'ann', text: '@bob tea', timeMs: TIME_MS, lat: LAT, lon: LON };

const scraped = {
  ...{ id: 10, date: ISO, rawContent: '@bob tea', user: { id: 1, username: 'ann', location: 'Berlin' } },
  ...{ mentionedUsers: [{ id: 2, username: 'bob' }], coordinates: { longitude: LON, latitude: LAT }, place: null },
};
const web = (id: string, user: string[], legacy: object) => ({
  rest_id: id,
  core: {
    user_results: { result: { rest_id: user[0], core: { screen_name: user[1] }, location: { location: user[2] } } },
  },
  legacy: { user_id_str: user[0], created_at: TWITTER_TIME, full_text: '@bob tea', ...legacy },
});
const webAnn = web('10', ['1', 'ann', 'Berlin'], { coordinates: { coordinates: [LON, LAT] } });
const activity = (id: number, user: string[], more: object) => ({
  ...{ id: `tag:search.twitter.com,2005:${id}`, verb: 'post', postedTime: ISO, body: '@bob tea' },
  actor: { id: `id:twitter.com:${user[0]}`, preferredUsername: user[1], location: { displayName: user[2] } },
  ...more,
});
const annActivity = activity(10, ['1', 'ann', 'Berlin'], { geo: { type: 'Point', coordinates: [LAT, LON] } });

const FILES: Record<string, unknown[]> = {
  snscrape: [scraped, { id: 11, content: '', renderedContent: '', user: { id: 3 }, retweetedTweet: scraped }],
  "X's web client": [webAnn, web('11', ['3', 'cy'], { retweeted_status_result: { result: { tweet: webAnn } } })].map(
    (data) => ({ source_platform: 'twitter.com', user_agent: 'a browser', data }),
  ),
  'GNIP activity streams': [annActivity, activity(11, ['3', 'cy'], { verb: 'share', object: annActivity })],
  twint: [
    'id,conversation_id,created_at,timezone,user_id,username,place,tweet,near,geo,user_location',
    `10,10,2020-03-01 17:30:00 IST,+0530,1,ann,"{'type': 'Point', 'coordinates': [${LAT}, ${LON}]}",@bob tea,,"1,2,5km",Berlin`,
    '11,11,,+0530,3,cy,,RT @ann: @bob tea,,"1,2,5km",',
  ],
  rtweet: [
    'user_id,status_id,created_at,screen_name,text,is_retweet,mentions_user_id,mentions_screen_name,retweet_user_id,coords_coords,location,lat,lng',
    `1,10,2020-03-01 12:00:00,ann,@bob tea,FALSE,2,bob,NA,${LON} ${LAT},Berlin,51,10`,
    '3,11,NA,cy,@bob tea,TRUE,1 2,ann bob,1,NA NA,,NA,NA',
  ],
  'twarc 1': [
    'id,created_at,user_screen_name,text,tweet_type,coordinates,place,retweet_or_quote_user_id,user_id,user_location',
    `10,${TWITTER_TIME},ann,@bob tea,original,${LON} ${LAT},,,1,Berlin`,
    '11,,cy,@bob tea,retweet,,,1,3,',
  ],
  'DMI-TCAT': [
    'id,time,created_at,from_user_name,text,to_user_name,location,lat,lng,from_user_id',
    `10,1583064000,2020-03-01 12:00:00,ann,@bob tea,bob,Berlin,${LAT},${LON},1`,
    '11,,,cy,RT @ann: @bob tea,,,0,0,3',
  ],
  '4CAT': [
    'id,thread_id,timestamp,unix_timestamp,body,author,author_id,is_retweet,retweeted_user,long_lat,author_location',
    `10,10,2020-03-01 13:00:00,1583064000,@bob tea,ann,1,no,,"${LON}, ${LAT}",Berlin`,
    '11,11,,,RT @ann: @bob tea,cy,3,yes,ann,,',
  ],
  twitwi: [
    'id,timestamp_utc,local_time,user_screen_name,text,to_userid,user_location,lat,lng,user_id,user_name,retweeted_user_id,mentioned_names,mentioned_ids',
    `10,1583064000,2020-03-01T13:00:00,ann,@bob tea,2,Berlin,${LAT},${LON},1,Ann A.,,bob,2`,
    '11,,,cy,RT @ann: @bob tea,,,,,3,Cy,1,ann|bob,1|2',
  ],
  "Twitter's information operations": [
    'tweetid,userid,user_screen_name,user_reported_location,tweet_text,tweet_time,is_retweet,retweet_userid,latitude,longitude,user_mentions',
    `10,1,ann,Berlin,@bob tea,2020-03-01 12:00,false,,${LAT},${LON},[2]`,
    '11,3,cy,,RT @ann: @bob tea,,true,1,absent,absent,"[1, 2]"',
  ],
};

test.each(Object.entries(FILES))('%s is recognised and read', async (name, rows) => {
  const { posts, profiles, warnings, readAs } = await read('posts', lines(...rows));
  const named = (post) =>
    post.references.map(({ kind, id, handle }) => `${kind} ${{ 1: 'ann', 2: 'bob' }[id] ?? handle}`);
  expect(readAs).toContain(name);
  expect(warnings).toEqual([]);
  expect(posts[0]).toMatchObject(ANN);
  expect(posts[1]).toMatchObject({ kind: 'repost', userId: '3' });
  expect([named(posts[0]), named(posts[1])[0], posts[1].text]).toEqual([['mention bob'], 'repost ann', undefined]);
  expect(posts.slice(2).every((post) => post.isEmbedded && post.userId === '1')).toBe(true);
  expect(profiles[0]).toMatchObject({ userId: '1', location: 'Berlin', timeZone: undefined });
});

test('no collector is without a test', () => {
  const untested = COLLECTORS.map(({ name }) => name).filter((name) => !(name in FILES));
  expect(untested.filter((name) => !/^(Reddit|Meltwater)/.test(name))).toEqual([]);
});

test("beside a place, snscrape's point is no GPS", async () => {
  const { posts } = await read('posts', lines({ ...scraped, place: { fullName: 'Germany', type: 'country' } }));
  expect(posts).toMatchObject([{ lat: undefined, tag: { name: 'Germany', type: 'country', near: { lat: LAT } } }]);
  const cell = `"Coordinates(longitude=${LON}, latitude=${LAT})"`;
  expect(await read('posts', lines('username,text,coordinates', `ann,tea,${cell}`))).toMatchObject({
    posts: [{ lat: undefined }],
    warnings: [expect.stringContaining('corner')],
  });
});

describe('Reddit', () => {
  const shared = { author: 'ann', subreddit: 'Seattle', created_utc: TIME_MS / 1000, edited: false };
  const comment = { ...shared, id: 'c1', body: 'tea &amp; /u/bob-2 @work', parent_id: 't3_s1', link_id: 't3_s1' };
  const submission = { ...shared, id: 's1', title: 'Ferry', selftext: '[removed]' };
  const common = { userId: 'ann', timeMs: TIME_MS, community: 'Seattle', isAddressable: true };
  const expected = [
    {
      ...common,
      postId: 't1_c1',
      text: 'tea & /u/bob-2 @work',
      references: [{ postId: 't3_s1' }, { handle: 'bob-2' }],
    },
    { ...common, postId: 't3_s1', text: 'Ferry' },
  ];

  test('comments and submissions are read from dumps and from listings, and [deleted] is nobody', async () => {
    const all = [comment, submission, { ...comment, author: '[deleted]' }];
    const listing = { kind: 'Listing', data: { children: all.map((data) => ({ kind: 't1', data })) } };
    for (const rows of [all, [listing], [{ data: all }]]) {
      expect(await read('posts', lines(...rows))).toMatchObject({ posts: expected, warnings: [] });
    }
  });

  test('a table of comments gives the same', async () => {
    const { posts } = await read('posts', lines(Object.keys(comment).join(), Object.values(comment).join()));
    expect(posts).toMatchObject([expected[0]]);
  });
});

describe('Mastodon', () => {
  const ann = {
    ...{ id: '1', acct: 'ann', url: 'https://a.example/@ann', note: '<p>Nurse</p>' },
    fields: [
      { name: '📍 Location:', value: 'Ames, IA' },
      { name: 'Pets', value: 'a <b>dog</b>' },
    ],
  };
  const status = {
    ...{ id: '10', created_at: ISO, language: 'en', account: ann, in_reply_to_account_id: '2' },
    content: '<p><a href="https://b.example/@bob">@<span>bob</span></a> tea &amp; cake</p><p>now</p>',
    mentions: [{ id: '2', acct: 'bob@b.example' }],
  };

  test('a status gives plain text, its mentions, its server and a profile', async () => {
    const { posts, profiles } = await read('posts', lines(status));
    expect(posts).toMatchObject([
      {
        ...{ userId: '1', screenName: 'ann@a.example', text: '@bob tea & cake\nnow', language: 'en' },
        ...{ community: 'a.example', references: [{ kind: 'mention', id: '2', handle: 'bob@b.example' }] },
      },
    ]);
    expect(profiles).toMatchObject([{ location: 'Ames, IA', bio: 'Nurse\nPets: a dog' }]);
    expect((await read('profiles', JSON.stringify([ann]))).profiles).toEqual(profiles);
  });

  test("a boost is a repost, and a stream's deletion is passed on", async () => {
    const boost = { id: '11', content: '', account: { id: '3', acct: 'cy@c.example' }, reblog: status };
    const events = [
      { event: 'update', payload: JSON.stringify(boost) },
      { event: 'delete', payload: '10' },
    ];
    expect(await read('posts', lines(...events))).toMatchObject({
      posts: [
        { kind: 'repost', references: [{ id: '1' }] },
        { userId: '1', isEmbedded: true },
      ],
      deletions: [[undefined, '10']],
    });
  });

  test('a table of statuses has its markup removed', async () => {
    const { posts } = await read('posts', lines('id,content,account.id,account.acct', '10,<p>tea</p>,1,ann'));
    expect(posts).toMatchObject([{ userId: '1', text: 'tea' }]);
  });
});

describe("Bluesky's AppView and Jetstream's newer frames", () => {
  const actor = (name: string) => ({
    did: `did:plc:${name}`,
    handle: `${name}.example.com`,
    description: `I am ${name}`,
  });
  const record = { text: 'tea', createdAt: ISO, langs: ['pt'] };
  const view = (name: string) => ({ uri: `at://did:plc:${name}/app.bsky.feed.post/k`, author: actor(name), record });
  const post = { userId: 'did:plc:ann', postId: 'did:plc:ann/post/k', text: 'tea', timeMs: TIME_MS, language: 'pt' };
  const payload = { did: 'did:plc:ann', operation: 'create', collection: 'app.bsky.feed.post', rkey: 'k', record };

  test.each([
    { feed: [{ post: view('ann') }], cursor: 'x' },
    { posts: [view('ann')] },
    { thread: { post: view('ann'), replies: [] } },
    { records: [{ uri: view('ann').uri, value: record }] },
    { $type: 'message', payload },
  ])('each shape gives the one post', async (line) => {
    expect((await read('posts', lines(line))).posts).toMatchObject([post]);
  });

  test('what a feed reposts, quotes or replies to is embedded', async () => {
    const embed = { record: { ...view('cy'), record: undefined, value: record } };
    const item = { post: { ...view('ann'), embed }, reply: { parent: view('di') }, reason: { by: actor('bob') } };
    const { posts } = await read('posts', lines({ feed: [item] }));
    expect(posts.map(({ kind, userId, isEmbedded }) => `${kind} ${userId.slice(8)} ${isEmbedded}`)).toEqual([
      ...['repost bob undefined', 'post ann true', 'post cy true', 'post di true'],
    ]);
  });

  test('pages of follows and of followers give follows, with bios', async () => {
    const pages = [
      { subject: actor('ann'), follows: [actor('bob')] },
      { subject: actor('ann'), followers: [actor('cy')] },
    ];
    const { ties, profiles } = await read('follows', lines(...pages));
    expect(ties).toEqual([
      ['did:plc:ann', 'did:plc:bob', 1],
      ['did:plc:cy', 'did:plc:ann', 1],
    ]);
    expect(profiles[1]).toEqual({ userId: 'did:plc:bob', screenName: 'bob.example.com', bio: 'I am bob' });
  });

  test("a profile's record is a bio", async () => {
    const event = { ...payload, collection: 'app.bsky.actor.profile', record: { description: 'Nurse' } };
    expect((await read('posts', lines({ $type: 'message', payload: event }))).profiles).toMatchObject([
      { bio: 'Nurse' },
    ]);
  });
});

test("twarc's pages of following and of followers are follows", async () => {
  const page = (list: string) => ({
    data: [{ id: '2', username: 'bob' }],
    __twarc: { url: `https://x/2/users/1/${list}?a` },
  });
  expect((await read('follows', lines(page('following'), page('followers')))).ties).toEqual([
    ['1', '2', 1],
    ['2', '1', 1],
  ]);
});

test.each(
  Object.entries({
    Elasticsearch: lines({ _id: '1', _source: V1_PLAIN }),
    'a search of Elasticsearch': lines({ took: 1, hits: { hits: [{ _source: V1_PLAIN }] } }),
    CouchDB: `{"total_rows":1,"offset":0,"rows":[\n${JSON.stringify({ id: '1', doc: V1_PLAIN })}\n]}\n`,
    'a second encoding': lines(JSON.stringify(JSON.stringify(V1_PLAIN))),
    'no line breaks': `{"limit":{}}${JSON.stringify(V1_PLAIN)}`,
    MongoDB: lines({
      ...V1_PLAIN,
      id_str: undefined,
      id: { $numberLong: '10' },
      created_at: { $date: { $numberLong: '1539202764000' } },
    }),
    pandas: lines({ ...V1_PLAIN, created_at: 1539202764000 }),
  }),
)('a tweet is the same through %s', async (_, content) => {
  expect((await read('posts', content)).posts).toEqual((await read('posts', lines(V1_PLAIN))).posts);
});

test('JSON that merely has a user object is a table, with nothing dropped', async () => {
  const row = {
    id: 9,
    user: { id: 1, username: 'ann' },
    content: '@bob tea',
    date: ISO,
    location: { lat: LAT, lng: LON },
  };
  expect((await read('posts', lines({ ...row, id: 10, location: null }, { ...row, id: 10 }))).posts[1]).toMatchObject(
    ANN,
  );
  await expect(read('posts', lines({ user: { id: 1 }, words: 'tea' }))).rejects.toThrow('user.id, words');
});
