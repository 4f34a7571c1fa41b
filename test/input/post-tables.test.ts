import { describe, expect, test } from 'vitest';
import { mentionsIn } from '../../shared/input/values/mentions.ts';
import { lines, read } from './read.ts';

const textsOf = async (content: string) => (await read('posts', content)).posts.map(({ text }) => text);

test('every column of a post is read', async () => {
  const table = lines(
    'id,author_id,username,created_at,Text,Latitude,LNG,source,user_location,description,lang,subreddit',
    '9,007,@Ann,2024-03-01 12:00:00+01:00,@bob tea &amp; cake,47.5,-122.25,Phone,NYC,Nurse,en,Seattle',
  );
  expect(await read('posts', table)).toMatchObject({
    posts: [
      {
        kind: 'post',
        userId: '007',
        postId: '9',
        screenName: 'Ann',
        timeMs: Date.UTC(2024, 2, 1, 11),
        text: '@bob tea & cake',
        language: 'en',
        community: 'Seattle',
        lat: 47.5,
        lon: -122.25,
        app: 'Phone',
        references: [{ kind: 'mention', handle: 'bob' }],
      },
    ],
    profiles: [{ userId: '007', location: 'NYC', bio: 'Nurse' }],
  });
});

test.each([
  ['@Ann, (@bob) .@cy', 'Ann bob cy', 'Ann bob cy'],
  ['write to ann@example.com or a.b+c@example.org', '', ''],
  ['RT@ann: see medium.com/@bob @ noon', 'ann', 'ann'],
  ['안녕@ann님 ＠bob', 'ann bob', 'ann님 ann bob'],
  ['@ann.bsky.social. @bob.See you', 'ann.bsky.social bob', 'ann.bsky.social bob.See'],
  ['@ann.lee_2, @bob-hi', 'ann bob', 'ann.lee_2 bob-hi'],
  ['@ann@mastodon.social.', 'ann@mastodon.social', 'ann@mastodon.social'],
  ['@小红 @josé', '', '小红 josé'],
])('%j mentions %j among plain handles, and %j among wide ones', (text, plain, wide) => {
  const but = (unmet: string) => mentionsIn(text).flatMap(({ handle, onlyIf }) => (onlyIf === unmet ? [] : [handle]));
  expect([but('wide handles').join(' '), but('plain handles').join(' ')]).toEqual([plain, wide]);
});

test.each([
  [
    'user_id,text,lat,lon',
    '1,RT @bob: tea @cy,47.5,-122.25',
    [
      { kind: 'repost', handle: 'bob' },
      { kind: 'repost', handle: 'cy' },
    ],
  ],
  ['user_id,text,isRetweet', '1,tea @cy,TRUE', undefined],
  ['user_id,text,retweet_user_id', '1,tea @cy,7.0', [{ kind: 'repost', id: '7' }]],
])("a repost under %s is not its sender's words, place or mention", async (header, row, references) => {
  expect((await read('posts', lines(header, row))).posts).toEqual([{ kind: 'repost', userId: '1', references }]);
});

test('a pasted repost with a comment after an arrow is a quote, but French quotation marks are no arrow', async () => {
  expect(
    (await read('posts', lines('user_id,text', 'a,RT @bob: tea <-- yes', 'a,RT @bob: RT @cy: « thé »'))).posts,
  ).toMatchObject([
    { kind: 'post', text: 'yes', references: [{ kind: 'quote', handle: 'bob' }] },
    { kind: 'repost', references: [{ handle: 'bob' }, { handle: 'cy' }] },
  ]);
});

describe('a point in one cell', () => {
  const pointsOf = async (name: string, ...cells: string[]) => {
    const { posts, warnings } = await read(
      'posts',
      lines(`user_id\ttext\t${name}`, ...cells.map((cell) => `a\thi\t${cell}`)),
    );
    return [...posts.map(({ lat, lon }) => (lat === undefined ? 'none' : `${lat} ${lon}`)), ...warnings];
  };

  test.each([
    ['lat_lon', '52.52, 13.4'],
    ['long_lat', 'c(13.4, 52.52)'],
    ['coordinates', '[13.4, 52.52]'],
    ['coordinates', '(52.52, 13.4)'],
    ['geo', "{'type': 'Point', 'coordinates': [52.52, 13.4]}"],
    ['gps', '{"lng": 13.4, "lat": 52.52}'],
    ['point', 'POINT(13.4 52.52)'],
  ])('%s as %s is Berlin', async (name, cell) => {
    expect(await pointsOf(name, cell, 'NA NA', '')).toEqual(['52.52 13.4', 'none', 'none']);
  });

  test('is counted if it cannot be read, or if both orders are towns', async () => {
    expect(await pointsOf('coordinates', 'Berlin')).toEqual(['none', expect.stringContaining('1 cells')]);
    expect(await pointsOf('coordinates', '30.04,31.24')).toEqual([
      'none',
      expect.stringContaining('lat_lon or lon_lat'),
    ]);
  });
});

test.each([
  '-122.4,47.4,-122.2,47.7',
  '-122.4 -122.2 -122.2 -122.4 47.4 47.4 47.7 47.7',
  '[[[-122.4, 47.4], [-122.4, 47.7], [-122.2, 47.7], [-122.2, 47.4]]]',
])('the box %s keeps its name and type', async (cell) => {
  const { posts } = await read(
    'posts',
    lines('user_id\ttext\tbbox\tplace_full_name\tplace_type', `a\thi\t${cell}\tSeattle, WA\tcity`),
  );
  expect(posts[0].box).toEqual({
    west: -122.4,
    south: 47.4,
    east: -122.2,
    north: 47.7,
    name: 'Seattle, WA',
    type: 'city',
  });
});

test('rounded ids of posts and replies are done without, and counted', async () => {
  const table = lines('user_id,tweet_id,in_reply_to_user_id,text', '1,1.3e+18,9e+17,@bob hi', '1,12.0,101.0,hi');
  expect(await read('posts', table)).toMatchObject({
    posts: [
      { postId: undefined, references: [{ handle: 'bob' }] },
      { postId: '12', references: [{ id: '101' }] },
    ],
    warnings: [expect.stringContaining('2 ids')],
  });
});

test("a handle is preferred to a key that is each post's own", async () => {
  const { posts } = await read('posts', lines('uid,username,text', '1,ann,a', '2,ann,b', '3,bob,c'));
  expect(posts.map(({ userId, postId }) => userId + postId)).toEqual(['ann1', 'ann2', 'bob3']);
});

test('under a header, a full row may begin with #, and a comment is still one', async () => {
  const table = lines('user_name,location,text', '#Tea,Omaha,"one', 'two"', '# by Ann', '#1 fan,NYC,cake');
  expect((await read('posts', table, { pieceBytes: 1 })).posts.map(({ userId }) => userId)).toEqual(['#Tea', '#1 fan']);
});

test('a bare id is taken for the user, with a warning', async () => {
  expect(await read('posts', 'id,text\n1,hi\n')).toMatchObject({
    posts: [{ userId: '1' }],
    warnings: [expect.stringContaining('no user_id')],
  });
});

test('posts with neither text nor place get a warning, and a table of users is no table of posts', async () => {
  expect(await read('posts', 'user_id,post_id\na,1\n')).toMatchObject({
    records: 1,
    warnings: [expect.stringContaining('any text')],
  });
  await expect(read('posts', 'user_id,screen_name,followers\n1,ann,5\n')).rejects.toThrow('expected posts');
});

describe('times', () => {
  const timeOf = (time: string) => read('posts', `user_id\ttext\tcreated_at\na\thi\t${time}\n`);

  test.each([
    '2018-10-10T20:19:24Z',
    '2018-10-10 20:19:24',
    '2018-10-10 22:19:24+02',
    '2018/10/10 8:19:24 PM',
    '10.10.2018 20:19:24',
    'Wed Oct 10 20:19:24 +0000 2018',
    '10 October 2018 20:19:24',
    '1539202764',
    '1.539202764e+12',
    '43383.8468055556',
    '1539202764000',
    '1539202764000000000',
  ])('%s is one instant', async (time) => {
    expect((await timeOf(time)).posts[0].timeMs).toBe(1539202764000);
  });

  test.each(['01/02/2024', '2024-02-30', 'soon'])('%s is not guessed at, and its post is kept', async (time) => {
    expect(await timeOf(time)).toMatchObject({
      posts: [{ timeMs: undefined }],
      warnings: [expect.stringContaining('time')],
    });
  });
});

describe('quotes', () => {
  test('quoted text keeps its commas, quotes and line breaks, and later lines keep their numbers', async () => {
    const { posts, badLines } = await read('posts', 'user_id,text\r\na,"one, ""two""\r\n# three"\r\nb\r\n', {
      pieceBytes: 1,
    });
    expect(posts.map(({ text }) => text)).toEqual(['one, "two"\n# three']);
    expect(badLines).toMatchObject([{ line: 4 }]);
  });

  test('stray quotes in TSV swallow no row', async () => {
    const texts = ['"never closed', 'plain', 'twelve inches"', '"Quoted" at first', '"'];
    expect(await textsOf(lines('user_id\ttext', ...texts.map((text) => `a\t${text}`)))).toEqual(texts);
  });

  test('TSV may be properly quoted too', async () => {
    expect(await textsOf('user_id\ttext\na\t"two\nlines"\nb\t"a\ttab"\n')).toEqual(['two\nlines', 'a\ttab']);
  });

  test('a quoted post of megabytes is one post, and past the limit of a line is refused', async () => {
    const withLines = (count: number) => `user_id,text\na,"${`x,${'y'.repeat(1000)}\n`.repeat(count)}"\nb,last\n`;
    const { posts } = await read('posts', withLines(3000), { pieceBytes: 1000 });
    expect(posts.map(({ userId }) => userId)).toEqual(['a', 'b']);
    await expect(read('posts', withLines(17_000), { chunkBytes: 2 ** 20 })).rejects.toThrow(
      'line 2: the line is longer',
    );
  });

  test('a row cut off inside its quotes costs one line', async () => {
    const { posts, badLines } = await read('posts', 'user_id,text\na,"cut o\nb,"whole, too"\nc,last\n');
    expect(posts.map(({ userId }) => userId)).toEqual(['b', 'c']);
    expect(badLines).toMatchObject([{ line: 2 }]);
  });
});

describe("the field's benchmark layouts", () => {
  test('SNAP check-ins', async () => {
    const { posts, readAs } = await read('posts', '0\t2010-10-17T01:48:53Z\t39.75\t-104.99\t88c46bf2\n');
    expect(posts).toEqual([
      { kind: 'post', userId: '0', timeMs: Date.parse('2010-10-17T01:48:53Z'), lat: 39.75, lon: -104.99 },
    ]);
    expect(readAs).toContain('SNAP');
  });

  test('GeoText with a post a row', async () => {
    const { posts } = await read('posts', 'USER_1\t2010-03-05T04:48:05\tÜT: 1,2\t47.5\t-122.25\thello there\n');
    expect(posts).toMatchObject([{ userId: 'USER_1', lat: 47.5, lon: -122.25, text: 'hello there' }]);
  });

  test('GeoText with a user a row gives a post for each tweet, or a seed', async () => {
    const row = 'USER_1\t40.8\t-73.9\tone ||| @USER_2 two\n';
    expect((await read('posts', row)).posts).toMatchObject([
      { text: 'one', lat: 40.8 },
      { text: '@USER_2 two', references: [{ handle: 'USER_2' }] },
    ]);
    expect((await read('truth', Buffer.from(row.replace('two', 'caf\xe9'), 'latin1'))).seeds).toEqual([
      ['USER_1', 40.8, -73.9],
    ]);
  });

  test('without a user column each row is a user, but only on request', async () => {
    const rows = '44.8\t20.2\tjedan\n42.4\t19.2\tdva\n';
    await expect(read('posts', rows)).rejects.toThrow(/--columns posts=.*each row is a user/);
    const columns = { posts: ['lat', 'lon', 'text'], seeds: ['lat', 'lon', '-'] };
    expect((await read('posts', rows, { columns, pieceBytes: 1 })).posts).toMatchObject([
      { userId: 'file:1' },
      { userId: 'file:2' },
    ]);
    expect((await read('seeds', rows, { columns })).seeds[1]).toEqual(['file:2', 42.4, 19.2]);
  });
});

describe('unreadable lines among posts', () => {
  const withBad = (good: number, bad: number) =>
    read('posts', Buffer.from(`user_id,text\n${'a,fine\n'.repeat(good)}${'b,secret caf\xe9\n'.repeat(bad)}`, 'latin1'));

  test('are listed and summed up without their text', async () => {
    const { posts, badLines, warnings } = await withBad(2, 1);
    expect(posts).toHaveLength(2);
    expect(badLines).toEqual([{ line: 4, reason: expect.stringContaining('--encoding') }]);
    expect(warnings.join()).toMatch(/1 of 3 lines/);
    expect(warnings.join()).not.toContain('secret');
  });

  test('fail the run only when over 5% and over 10', async () => {
    expect((await withBad(1, 10)).badLineCount).toBe(10);
    expect((await withBad(209, 11)).badLineCount).toBe(11);
    await expect(withBad(208, 11)).rejects.toThrow(/11 of 219 lines.*--encoding/);
  });
});
