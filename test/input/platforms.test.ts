import { describe, expect, test } from 'vitest';
import { lines, read } from './read.ts';
import { commit, TWARC_CSV, uri, V1_PLAIN, V2_SHAPES, v1 } from './samples.ts';

const BOX = { west: -122.4, south: 47.4, east: -122.2, north: 47.7 };
const postsOf = async (...rows: unknown[]) => (await read('posts', lines(...rows))).posts;

describe('Twitter v1.1', () => {
  test('a tweet gives its post, point, box and profile together', async () => {
    const { posts, profiles, readAs } = await read('posts', lines(V1_PLAIN));
    expect(posts).toEqual([
      {
        kind: 'post',
        userId: '1',
        postId: '10',
        screenName: 'ann',
        text: 'tea & cake',
        timeMs: 1539202764000,
        lat: 47.5,
        lon: -122.25,
        box: BOX,
        app: 'Phone',
      },
    ]);
    expect(profiles).toMatchObject([{ userId: '1', location: 'Seattle', timeZone: 'Pacific Time (US & Canada)' }]);
    expect(readAs).toBe('Twitter v1.1');
  });

  test('geo has the latitude first; 0,0 and a null box are no location', async () => {
    const nowhere = v1({ coordinates: { coordinates: [0, 0] }, place: { bounding_box: null } });
    expect(await postsOf(v1({ coordinates: null, geo: { coordinates: [47.5, -122.25] } }), nowhere)).toMatchObject([
      { lat: 47.5, lon: -122.25 },
      { lat: undefined, box: undefined },
    ]);
  });

  test('a box across the date line stays small', async () => {
    const place = {
      bounding_box: {
        coordinates: [
          [
            [179.9, -17],
            [179.9, -16.8],
            [-179.9, -16.8],
            [-179.9, -17],
          ],
        ],
      },
    };
    expect((await postsOf(v1({ place })))[0].box).toMatchObject({ west: 179.9, east: -179.9 });
  });

  test('ids past 2^53 stay exact as numbers, and id_str wins', async () => {
    const posts = await postsOf(
      '{"id":1,"id_str":"9007199254740995","text":"a","user":{"id":9007199254740992,"id_str":"9007199254740993"}}',
      '{"id":9007199254740997,"text":"\\"id\\":9007199254740999 \\\\","user":{"id":9007199254740993}}',
    );
    expect(posts).toMatchObject([
      { postId: '9007199254740995', userId: '9007199254740993' },
      { postId: '9007199254740997', userId: '9007199254740993', text: '"id":9007199254740999 \\' },
    ]);
    await expect(postsOf('{"id":1,"text":"a","user":{"id":9.06e17}}')).rejects.toThrow('scientific notation');
  });

  test("a retweet is neither the retweeter's words nor place, and the original is its author's post", async () => {
    const [repost, original] = await postsOf(
      v1({ text: 'RT @ann: tea', place: V1_PLAIN.place, retweeted_status: V1_PLAIN }),
    );
    expect(repost).toEqual({
      kind: 'repost',
      userId: '2',
      postId: '20',
      screenName: 'bob',
      references: [{ kind: 'repost', id: '1', handle: 'ann' }],
    });
    expect(original).toMatchObject({ kind: 'post', userId: '1', postId: '10', lat: 47.5 });
  });

  test('a quote points at its author, who keeps the quoted text and place', async () => {
    expect(await postsOf(v1({ quoted_status: V1_PLAIN }))).toMatchObject([
      { userId: '2', text: 'hi', lat: undefined, references: [{ kind: 'quote', id: '1' }] },
      { userId: '1', text: 'tea & cake', lat: 47.5 },
    ]);
  });

  test('the whole text comes with its own entities, and a reply mentions its addressee once', async () => {
    const user_mentions = [
      { id_str: '3', screen_name: 'cy' },
      { id_str: '4', screen_name: 'di' },
    ];
    const extended_tweet = { full_text: '@cy all of it @di', entities: { user_mentions } };
    const long = v1({ entities: { user_mentions: [] }, extended_tweet, in_reply_to_user_id_str: '3' });
    expect(await postsOf(long, v1({ full_text: 'whole' }))).toMatchObject([
      { text: '@cy all of it @di', references: [{ id: '3' }, { id: '4' }] },
      { text: 'whole' },
    ]);
  });

  test('notices and keep-alive lines are counted, and a deletion is passed on', async () => {
    const deleted = { delete: { status: { id_str: '10', user_id_str: '1' } } };
    expect(await read('posts', lines({ limit: { track: 5 } }, '\r', deleted, V1_PLAIN))).toMatchObject({
      deletions: [['1', '10']],
      skipped: { 'blank lines': 1, 'delete notices': 1, 'limit notices': 1 },
      badLineCount: 0,
    });
  });

  test('a capture may begin and end in the middle of a line', async () => {
    const whole = JSON.stringify(V1_PLAIN);
    expect(await read('posts', lines(whole.slice(40), whole, whole, whole.slice(0, 40)))).toMatchObject({
      records: 2,
      badLines: [{ line: 1 }, { line: 4 }],
    });
  });

  test('a cut-off line among lines of arrays does not take the rest with it', async () => {
    const page = JSON.stringify([V1_PLAIN]);
    expect(await read('posts', lines(page, page.slice(0, 14), page, page.slice(0, 15), page))).toMatchObject({
      records: 3,
      badLines: [{ line: 2 }, { line: 4 }],
    });
  });

  test('arrays, indented JSON and search pages give the same posts as lines', async () => {
    const tweets = [V1_PLAIN, v1({ text: 'a ] } " [' })];
    const indented = tweets.map((tweet) => JSON.stringify(tweet, null, 2)).join('\n');
    for (const content of [
      JSON.stringify(tweets),
      `\ufeff${JSON.stringify(tweets, null, 2)}`,
      indented,
      lines(...tweets).replaceAll('\n', '\r'),
      lines({ statuses: tweets }),
    ]) {
      expect((await read('posts', content, { chunkBytes: 7 })).posts).toEqual(await postsOf(...tweets));
    }
  });
});

describe('Twitter v2', () => {
  test.each(Object.entries(V2_SHAPES))('a %s is joined with what it refers to', async (_, line) => {
    const { posts, profiles } = await read('posts', lines(line));
    expect(posts).toEqual([
      {
        kind: 'repost',
        userId: '2',
        postId: '20',
        screenName: 'bob',
        references: [{ kind: 'repost', id: '1', handle: 'ann' }],
      },
      { kind: 'post', userId: '1', postId: '10', screenName: 'ann', text: 'tea & cake', box: BOX, isEmbedded: true },
    ]);
    expect(profiles).toContainEqual({ userId: '1', screenName: 'ann', location: 'Seattle' });
  });

  test('missing expansions are tolerated', async () => {
    const quote = {
      id: '3',
      author_id: '2',
      text: 'so',
      geo: { place_id: 'x' },
      referenced_tweets: [{ type: 'quoted', id: '9' }],
    };
    expect(await postsOf({ data: [...V2_SHAPES.page.data, quote] })).toMatchObject([
      { kind: 'repost', references: [{ kind: 'repost', handle: 'ann' }] },
      { kind: 'post', box: undefined, references: undefined },
    ]);
  });

  test('a note gives the whole text and its own mentions; a point has the longitude first', async () => {
    const note_tweet = { text: 'all of it @cy', entities: { mentions: [{ id: '3', username: 'cy' }] } };
    const geo = { coordinates: { type: 'Point', coordinates: [-122.25, 47.5] } };
    expect(
      await postsOf({ data: { id: '1', author_id: '2', text: 'all…', entities: {}, note_tweet, geo } }),
    ).toMatchObject([{ text: 'all of it @cy', references: [{ id: '3' }], lat: 47.5, lon: -122.25 }]);
  });

  test('counts, users and tweets without authors are no posts, but users are profiles', async () => {
    const users = { data: [{ id: '1', username: 'ann', location: 'NYC' }] };
    await expect(postsOf({ data: [{ tweet_count: 3 }] })).rejects.toThrow(/tweet counts.*expected posts/);
    expect(await postsOf(users)).toEqual([]);
    await expect(postsOf({ id_str: '1', screen_name: 'ann', location: 'NYC' })).rejects.toThrow(
      'would suit --profiles',
    );
    await expect(postsOf({ data: [{ id: '1', text: 'hi' }] })).rejects.toThrow('expansions=author_id');
    await expect(read('edges', lines(V2_SHAPES.page))).rejects.toThrow('would suit --posts');
    expect((await read('profiles', lines(users))).profiles).toMatchObject([{ location: 'NYC' }]);
  });

  test('twarc-csv gives reposts, points, boxes, mentions and profiles', async () => {
    const { posts, profiles } = await read('posts', TWARC_CSV);
    expect(posts[0]).toEqual({
      kind: 'repost',
      userId: '2',
      postId: '20',
      screenName: 'bob',
      references: [{ kind: 'repost', id: '1' }],
    });
    expect(posts[1]).toMatchObject({ text: '@bob tea\ncake', lat: 47.5, box: BOX, references: [{ handle: 'bob' }] });
    expect(profiles).toContainEqual({ userId: '1', screenName: 'ann', location: 'Seattle' });
  });
});

describe('Bluesky Jetstream', () => {
  test('replies, mentions and quotes point at DIDs', async () => {
    const facets = [{ features: [{ $type: 'app.bsky.richtext.facet#mention', did: 'did:plc:cy' }] }];
    const record = {
      text: 'a &amp; b',
      reply: { parent: uri('bob'), root: uri('root') },
      facets,
      embed: { record: { record: uri('di') } },
    };
    expect((await postsOf(commit('feed.post', record)))[0]).toMatchObject({
      userId: 'did:plc:ann',
      text: 'a &amp; b',
      references: [
        { kind: 'mention', id: 'did:plc:bob' },
        { kind: 'mention', id: 'did:plc:cy' },
        { kind: 'quote', id: 'did:plc:di' },
      ],
    });
  });

  test('an unfollow deletes the follow, and not a repost with the same key', async () => {
    const events = [commit('graph.follow', { subject: 'did:plc:bob' }), commit('feed.repost', { subject: uri('cy') })];
    const { posts, deletions, skipped } = await read(
      'posts',
      lines(...events, commit('graph.follow'), commit('feed.like', {})),
    );
    expect(posts.map(({ references }) => references)).toEqual([
      [{ kind: 'follow', id: 'did:plc:bob' }],
      [{ kind: 'repost', id: 'did:plc:cy' }],
    ]);
    expect(deletions).toEqual([['did:plc:ann', posts[0].postId]]);
    expect(posts[1].postId).not.toBe(posts[0].postId);
    expect(skipped).toEqual({ 'delete notices': 1, likes: 1 });
  });
});

describe('JSON Lines as a table', () => {
  test('one file may mix platforms and plain rows', async () => {
    const posts = await postsOf(V1_PLAIN, V2_SHAPES.event, commit('feed.post', { text: 'hi' }), {
      user_id: 'z',
      text: 'hi',
    });
    expect(posts.map(({ userId }) => userId)).toEqual(['1', '2', '1', 'did:plc:ann', 'z']);
  });

  test('numbers as ids stay exact', async () => {
    const { ties } = await read(
      'edges',
      lines({ source: 1, target: '007' }, '{"source":9007199254740993,"target":2,"weight":3}'),
    );
    expect(ties).toEqual([
      ['1', '007', 1],
      ['9007199254740993', '2', 3],
    ]);
  });

  test("Python's NaN is an empty value, except in text", async () => {
    const posts = await postsOf('{"user_id":"a","text":"NaN","lat":NaN,"lon":NaN}');
    expect(posts).toEqual([{ kind: 'post', userId: 'a', text: 'NaN' }]);
  });

  test('a column of coordinate pairs is not ignored silently', async () => {
    const { warnings } = await read('posts', lines({ user_id: 'a', text: 'hi', coordinates: [1, 2] }));
    expect(warnings).toEqual([expect.stringContaining('could be lat,lon or lon,lat')]);
  });

  test('a key that first appears late is read', async () => {
    const posts = await postsOf(...Array(300).fill({ user_id: 'a', text: 'hi' }), {
      user_id: 'b',
      Latitude: 1.5,
      lng: 100,
    });
    expect(posts[300]).toMatchObject({ userId: 'b', lat: 1.5, lon: 100 });
  });

  test("a row that lacks its user does not take its post's id for one", async () => {
    expect(await read('posts', lines({ id: 1, user_id: 'a', text: 'x' }, { id: 2, text: 'y' }))).toMatchObject({
      posts: [{ userId: 'a' }],
      warnings: [expect.stringContaining('1 rows were skipped, as their author is empty')],
    });
  });
});
