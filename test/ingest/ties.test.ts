import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TIE } from '../../shared/graph/adjacency.ts';
import { USER } from '../../shared/run/shards.ts';
import { inferInMemory } from '../support/memory-driver.ts';
import { csv, jsonLines, prepareUsers } from '../support/prepared.ts';

const IDS = ['u007', 'u7', 'ann', 'bob', 'cy', 'dee', 'u9007199254740993', 'eve'];
const user = fc.constantFrom(...IDS);
const pairs = (to = user) =>
  fc.array(fc.tuple(user, to, fc.integer({ min: 1, max: 9 })), { minLength: 1, maxLength: 15 });

/** The ties, worked out with maps and sets. */
function plainTies({ edges, follows, mentions, excluded }) {
  const users = new Set([...edges, ...follows].flatMap((tie) => tie.slice(0, 2)).concat(mentions.map(([a]) => a)));
  users.delete(excluded);
  const ties = new Map([...users].map((id) => [id, {}]));
  const add = (a, b, kind, update) => {
    if (a === b || !users.has(a) || !users.has(b)) return;
    const [kinds, count] = ties.get(a)[b] ?? [0, 0];
    ties.get(a)[b] = [kinds | kind, update(count)];
  };
  const both = (a, b, kind, back, update) => [add(a, b, kind, update), add(b, a, back, update)];
  for (const [a, b, weight] of edges) both(a, b, TIE.edge, TIE.edge, (count) => Math.max(count, weight));
  for (const [a, b] of follows) both(a, b, TIE.follows, TIE.followedBy, (count) => Math.max(count, 1));
  for (const [a, b] of mentions) both(a, b, TIE.mentions, TIE.mentionedBy, (count) => count + 1);
  const counted = mentions.filter(([a, b]) => a !== b && b !== excluded);
  for (const [a, x] of counted)
    for (const [b, y] of counted) if (x === y) add(a, b, TIE.sharedMention, (count) => count || 1);
  return ties;
}

test('edges, follows and mentions give the ties of a plain reckoning, for any number of shards', async () => {
  const world = fc.record({
    edges: pairs(),
    follows: pairs(),
    mentions: pairs(fc.constantFrom(...IDS, 'outsider')),
    excluded: fc.constantFrom('ann', 'nobody'),
    shards: fc.integer({ min: 1, max: 6 }),
  });
  await fc.assert(
    fc.asyncProperty(world, async (given) => {
      const contents = {
        edges: csv('source,target,weight', given.edges),
        follows: csv(
          'source,target',
          given.follows.map(([a, b]) => [a, b]),
        ),
        posts: csv(
          'user_id,text',
          given.mentions.map(([a, b]) => [a, `hello @${b.slice(0, 1).toUpperCase()}${b.slice(1)}`]),
        ),
        exclude: csv('user_id', [given.excluded]),
      };
      const users = await prepareUsers(contents, { shards: given.shards, mentions: 'shared' });
      expect(new Map([...users].map(([key, { ties }]) => [key, ties]))).toEqual(plainTies(given));
      expect([...users.keys()]).toEqual([...users.keys()].sort());
    }),
    { seed: 7, numRuns: 60 },
  );
});

test('a handle is matched to a screen name before an id, and to nobody where two users have it', async () => {
  const posts = csv('user_id,screen_name,text', [
    'a,,hi @Bee and @twin',
    'b,bEE,hi',
    'bee,other,hi',
    'c,Twin,hi',
    'd,twin,hi',
  ]);
  expect((await prepareUsers({ posts }, { shards: 3 })).get('a').ties).toEqual({ b: [TIE.mentions, 1] });
});

test('those who mention a celebrity are not tied by it', async () => {
  const fans = Array.from({ length: 40 }, (_, i) => `fan${i},go @star${i < 2 ? ' @cornershop' : ''}`);
  const users = await prepareUsers({ posts: csv('user_id,text', fans) }, { mentions: 'shared' });
  expect(users.get('fan0').ties).toEqual({ fan1: [TIE.sharedMention, 1] });
  expect(users.get('fan2').ties).toEqual({});
});

test('a post counts once however often it was captured, and a deleted one not at all', async () => {
  const tweet = (id, text, mentioned) => ({
    id_str: id,
    text,
    created_at: 'Mon Jan 01 10:00:00 +0000 2018',
    user: { id_str: '1', screen_name: 'one' },
    entities: { user_mentions: [{ id_str: mentioned, screen_name: `user${mentioned}` }] },
  });
  const deletion = { delete: { status: { id_str: '11', user_id_str: '1' } } };
  const unseenDeletion = { delete: { status: { id_str: '99', user_id_str: '9' } } };
  const posts = [
    jsonLines([tweet('10', 'a', '2'), deletion, unseenDeletion]),
    jsonLines([tweet('10', 'a', '2'), tweet('11', 'b', '3')]),
  ];
  const users = await prepareUsers({ posts });
  expect(users.get('1')).toMatchObject({ posts: 1, flags: USER.author });
  expect(users.get('1').ties).toEqual({ 2: [TIE.mentions, 1] });
  expect(users.get('2').flags).toBe(0);
  expect(users.has('9')).toBe(false);
});

test('time-zone pruning drops a tie only where both users have zones and share none', async () => {
  const contents = {
    edges: csv('source,target', ['a,b', 'a,c', 'a,d', 'b,c']),
    profiles: csv('user_id,location,time_zone', ['a,,Tokyo', 'b,,London', 'c,,London', 'c,,tokyo']),
  };
  const neighbours = async (options) =>
    [...(await prepareUsers(contents, options)).values()].map(({ ties }) => Object.keys(ties).join(''));
  expect(await neighbours({ pruneTimeZones: true, shards: 3 })).toEqual(['cd', 'c', 'ab', 'a']);
  expect(await neighbours({})).toEqual(['bcd', 'ac', 'ab', 'a']);
});

const LAYERED = {
  seeds: { tw: csv('user_id,lat,lon', ['1,48.86,2.35']) },
  edges: { fs: csv('source,target', ['7,8', '1,2']) },
  identities: csv('tw,fs', ['1,7']),
};

test('a seed on one platform locates users on another, and equal ids on different layers are strangers', async () => {
  const { rows } = await inferInMemory(LAYERED, { method: 'median', shards: 3 });
  expect(Object.fromEntries([...rows].map(([key, row]) => [key, row.lat]))).toEqual({
    'fs:1': '',
    'tw:1': '48.86',
    'fs:2': '',
    'fs:7': '48.86',
    'fs:8': '48.86',
  });
});

test('excluding one account of a person excludes them all', async () => {
  const users = await prepareUsers({ ...LAYERED, exclude: { fs: csv('user_id', ['7']) } });
  expect([...users.keys()]).toEqual(['1\0fs', '2\0fs', '8\0fs']);
  expect(users.get('8\0fs').ties).toEqual({});
});

test('layers that could join nothing are refused', async () => {
  await expect(prepareUsers({ ...LAYERED, seeds: LAYERED.seeds.tw })).rejects.toThrow(
    /has no layer, but other inputs do/,
  );
  await expect(prepareUsers({ ...LAYERED, identities: csv('tw,ig', ['1,7']) })).rejects.toThrow(
    /no input is tagged with the layer "ig"/,
  );
});
