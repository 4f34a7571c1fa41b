import { describe, expect, test } from 'vitest';
import { TIE } from '../../shared/graph/adjacency.ts';
import { guessKind } from '../../shared/inspect/guess-kind.ts';
import { inferInMemory } from '../support/memory-driver.ts';
import { prepareUsers } from '../support/prepared.ts';
import { lines, read, sourceOf } from './read.ts';

// Each layout holds one conversation: Ann asks, Bob answers her, Ann thanks him, and Cy answers Bob.

const TALK = [
  { who: 'ann', key: 'k1aaaaa', text: 'Is the ferry running today' },
  { who: 'bob', key: 'k1aaaab', text: 'It has run since noon', to: 0, place: '1_1' },
  { who: 'ann', key: 'k1aaaac', text: 'Thank you very much', to: 1, place: '1_1_1' },
  { who: 'cy', key: 'k1aaaad', text: 'Not from the north pier', to: 1, place: '1_1_2' },
];
const did = (post) => `did:plc:${post.who}`;
const handle = (post) => `${post.who}.example.com`;
const uri = (post) => `at://${did(post)}/app.bsky.feed.post/${post.key}`;
const link = (post) => `https://bsky.app/profile/${handle(post)}/post/${post.key}`;
const who = (post) => post.who;
const text = (post) => post.text;
const key = (post) => post.key;
const number = (post) => Number.parseInt(post.key, 36);
const parent = (of) => (post) => (post.to === undefined ? '' : of(TALK[post.to]));
const same = (value) => () => value;
const THREAD = same('https://www.reddit.com/r/Seattle/comments/s9z/ferry/');

const tableOf = (layout) =>
  lines(
    Object.keys(layout).join(),
    ...TALK.map((post) =>
      Object.values(layout)
        .map((of: (post) => unknown) => of(post))
        .join(),
    ),
  );
const jsonOf = (layout) =>
  lines(
    ...TALK.map((post) =>
      Object.fromEntries(
        Object.entries(layout).map(([name, of]: [string, (post) => unknown]) => [name, of(post) || null]),
      ),
    ),
  );

/** Each user's posts, and whom they reply to. */
async function talkIn(posts) {
  const users = await prepareUsers({ posts }, { shards: 2 });
  const repliedTo = (ties) => Object.keys(ties).filter((other) => ties[other][0] & TIE.mentions);
  return Object.fromEntries([...users].map(([id, { posts, ties }]) => [id, [posts, ...repliedTo(ties)]]));
}

const LAYOUTS: Record<string, [(post) => string, object]> = {
  'an address, and a handle that is not valid': [
    did,
    { uri, author: same('handle.invalid'), text, reply_to: parent(uri) },
  ],
  'only addresses': [did, { link: uri, words: text, answers: parent(uri) }],
  "a DID beside a `did` that is the post's": [
    did,
    { did: key, user_did: did, user_handle: handle, text, parent_did: parent(did) },
  ],
  'a handle beside an id': [did, { author: handle, author_id: did, body: text, replied_to_user: parent(handle) }],
  "a parent's bare key": [did, { uri, text, parent_id: parent(key) }],
  "a parent's hash": [
    did,
    { uri, cid: (post) => `bafy${post.key}`, text, parent: parent((post) => `bafy${post.key}`) },
  ],
  'links with handles': [handle, { url: link, content: text, in_reply_to: parent(link) }],
  'handles, and parents with DIDs': [handle, { author: handle, url: link, text, reply_parent_uri: parent(uri) }],
  'a name and a handle': [
    handle,
    { author: (post) => `${post.who} Lee`, author_handle: handle, text, reply_to: parent(handle) },
  ],
  'headings in another language': [
    handle,
    { Quem: handle, Chave: key, id: key, Mensagem: text, Resposta: parent(key) },
  ],
  'bare parents': [who, { id: key, author: who, body: text, created_utc: same(1.7e9), parent_id: parent(key) }],
  'parents in base 10': [
    who,
    { id: key, author: who, body: text, created_utc: same(1.7e9), parent_id: parent(number) },
  ],
  'marked parents and authors': [
    who,
    { id: key, author: (post) => `u/${post.who}`, text, parent: parent((post) => `t1_${post.key}`) },
  ],
  'submissions among comments': [
    who,
    {
      id: key,
      author: who,
      body: text,
      created_utc: same(1.7e9),
      parent_id: parent((post) => `${post.to === undefined ? 't3' : 't1'}_${post.key}`),
    },
  ],
  "a thread's id before the comment's": [
    who,
    { post_id: same('s9z'), comment_id: key, author: who, comment: text, parent_id: parent(key) },
  ],
  'comments beside their submission': [
    who,
    {
      ...{ id: same('s9z'), title: same('Ferry'), author: same('di'), selftext: same('I live in Omaha') },
      ...{ comment_id: key, comment_author: who, comment_body: text, comment_parent_id: parent(key) },
    },
  ],
  'an outline': [who, { url: THREAD, author: who, comment: text, comment_id: (post) => post.place ?? '1' }],
  'numeric accounts among handles': [
    who,
    {
      id: number,
      username: who,
      content: text,
      in_reply_to_id: parent(number),
      in_reply_to_account_id: parent(same(77)),
    },
  ],
};

describe.each([
  ['CSV', tableOf],
  ['CSV from R', (layout) => tableOf(layout).replace(/,(?=,|\n)/g, ',NA')],
  ['JSON', jsonOf],
])('in %s, the conversation is whole with', (form, write) => {
  // As JSON, these two are the records of Reddit's dumps, which are read by their keys alone.
  const layouts = Object.entries(LAYOUTS).filter(([name]) => form !== 'JSON' || !/ submission|^submissions/.test(name));
  test.each(layouts)('%s', async (_, [idOf, layout]) => {
    const [ann, bob, , cy] = TALK.map(idOf);
    expect(await talkIn(write(layout))).toEqual({ [ann]: [2, bob], [bob]: [1, ann], [cy]: [1, bob] });
  });
});

test('a comment and a submission with one id have each their own replies', async () => {
  const shared = { subreddit: 'x', created_utc: 1.7e9 };
  const posts = lines(
    { ...shared, id: 'a1', author: 'ann', title: 'tea', selftext: '' },
    { ...shared, id: 'a1', author: 'bob', body: 'cake' },
    { ...shared, id: 'b1', author: 'cy', body: 'yes', parent_id: 't3_a1' },
    { ...shared, id: 'b2', author: 'di', body: 'no', parent_id: 't1_a1' },
  );
  expect(await talkIn(posts)).toMatchObject({ cy: [1, 'ann'], di: [1, 'bob'] });
});

describe('rows that share an id', () => {
  const postsOf = async (...rows) =>
    (await prepareUsers({ posts: lines('post_id,user_id,text', ...rows) })).get('ann').posts;
  const long = 'The ferry from the north pier has run since noon and will run';

  test('are different posts if their words differ, however late the first of them comes', async () => {
    const others = Array.from({ length: 300 }, (_, at) => `p${at},bob,tea`);
    expect(await postsOf(...others, 's,ann,Thanks', 's,ann,Thanks a lot', 's,ann,👍', 's,ann,🙂', 's,ann,Thanks')).toBe(
      4,
    );
    expect(await postsOf('s,ann,one', 's,bob,two', 's,ann,three', 's,ann,one')).toBe(2);
  });

  test('are one post if one is cut short, empty or differs only in its spaces', async () => {
    expect(
      await postsOf(`1,ann,${long} all night`, `1,ann,${long}… https://t.co/x`, '1,ann,', `1,ann,${long}  all night`),
    ).toBe(1);
  });
});

describe('what is not used is named', () => {
  test('parents that are not in the input', async () => {
    const warningsWith = async (of) =>
      JSON.parse(
        (
          await inferInMemory({
            posts: tableOf({ id: key, author: who, text, 'Parent Comment ID': parent(of) }),
            seeds: 'user_id,lat,lon\nann,47.6,-122.3\n',
          })
        ).text('run.json'),
      ).warnings.join();
    expect(await warningsWith(same('zzz'))).toMatch(/Parent Comment ID .* 0 of 3 replies/);
    expect(await warningsWith(key)).not.toMatch(/Parent Comment ID/);
  });

  test("a column of the file's own users", async () => {
    const { warnings } = await read('posts', tableOf({ author: who, text, para: parent(who) }));
    expect(warnings).toEqual([expect.stringContaining('para names other users')]);
  });

  test('notes beside points', async () => {
    const { posts, warnings } = await read(
      'posts',
      lines('user_id,lat,lon,remark', 'a,47.6,-122.3,moved here last year'),
    );
    expect([posts[0].text, warnings]).toEqual([undefined, [expect.stringContaining('remark is not read')]]);
  });
});

test("another's words are not given to a row's author", async () => {
  const textsOf = async (...rows) => (await read('posts', lines(...rows))).posts.map(({ text }) => text);
  expect(await textsOf('author,text,comment_text', 'ann,tea,I live in Tulsa')).toEqual(['tea']);
  expect((await read('posts', lines('post_author,post_text,comment_author', 'ann,tea,bob'))).posts).toMatchObject([
    { userId: 'ann' },
  ]);
  expect(await textsOf('author,title,body,subreddit', 'ann,Omaha,yes,x', 'bob,Omaha,no,x')).toEqual(['yes', 'no']);
  expect(await textsOf('author,title,body,subreddit', 'ann,Omaha,NA,x', 'bob,Tulsa,no,x')).toEqual([
    'Omaha',
    'Tulsa\nno',
  ]);
});

test('a column about the author is not taken for the author, nor a count for a reply', async () => {
  await expect(read('posts', lines('author_gender,text', 'f,tea'))).rejects.toThrow('expected posts');
  const { posts } = await read(
    'posts',
    lines('id,user,user_email,text,quotes', '1,ann,a@b.example,tea,2', '2,bob,b@b.example,tea,1'),
  );
  expect(posts).toMatchObject([{ userId: 'ann', references: undefined }, { userId: 'bob' }]);
});

test('a time and a point are known by their values, and so is a header', async () => {
  const { posts, readAs } = await read(
    'posts',
    lines('wer;wann;wo;text', '@ann;2024-03-01 12:00;47.6062, -122.3321;Tee am alten Markt'),
  );
  expect(posts).toMatchObject([
    { userId: '@ann', timeMs: Date.UTC(2024, 2, 1, 12), lat: 47.6062, text: 'Tee am alten Markt' },
  ]);
  expect(readAs).toContain('header on line 1');
  expect((await read('posts', 'Wer,,Was\nAutor,Zeit,Texto\n@ann,2024-03-01,Tee\n')).posts).toHaveLength(1);
  expect((await read('posts', 'user_id,text\ra,"one\n\n\ntwo"\rb,three')).posts).toHaveLength(2);
  expect((await read('edges', 'wer,wen\ndid:plc:a,did:plc:b\n')).ties).toHaveLength(1);
});

test("a vendor's quoted ids and own headings are read", async () => {
  const table = lines(
    'Date,Hit Sentence,Influencer,Tweet Id,Twitter Id',
    '15-Mar-2022 11:58PM,tea,@ann,"""10""","""1"""',
  );
  expect((await read('posts', table)).posts).toMatchObject([
    { userId: '1', postId: '10', screenName: 'ann', text: 'tea', timeMs: Date.UTC(2022, 2, 15, 23, 58) },
  ]);
});

test.each([
  ['posts', 'followers.csv', 'source,author,comment\nYouTube,@ann,I live in Omaha\n'],
  ['posts', 'a.csv', 'id,user_posted,description,biography\n1,ann,Rain again today,Nurse\n2,ann,Still raining,Nurse\n'],
  ['posts', 'a.jsonl', lines({ did: 'did:plc:a', handle: 'a.example.com', content: 'tea' })],
  ['profiles', 'a.csv', 'id,screen_name,description,motto\n1,ann,Nurse in Ames,Live and let live\n'],
  ['edges', 'a.csv', 'source,target,note\n@ann,@bob,met at the fair\n'],
  ['seeds', 'a.csv', 'user_id,lat,lon,comment\nann,47.6,-122.3,from the spring survey\n'],
])('inspect takes for %s: %s %j', async (kind, name, content) => {
  expect(await guessKind((as) => ({ ...sourceOf(as, content), name }), { skipBadRows: false })).toBe(kind);
});

describe('dates with slashes', () => {
  const daysOf = async (...dates) => {
    const { posts } = await read('posts', lines('user_id,text,date', ...dates.map((date) => `a,tea,${date}`)), {
      pieceBytes: 2000,
    });
    return [...new Set(posts.map(({ timeMs }) => timeMs && new Date(timeMs).toISOString().slice(0, 10)))];
  };

  test('are read where the column shows which number is the day, however late', async () => {
    expect(await daysOf(...Array(9000).fill('02/03/2020'), '15/03/2020 10:00')).toEqual(['2020-03-02', '2020-03-15']);
    expect(await daysOf('2/3/20 9:05', '3/15/20 10:00')).toEqual(['2020-02-03', '2020-03-15']);
  });

  test('are not guessed at where it shows both orders, or may begin with the year', async () => {
    expect(await daysOf('02/03/2020', '15/03/2020', '03/15/2020')).toEqual([undefined]);
    expect(await daysOf('20/03/15')).toEqual([undefined]);
  });
});
