import { expect, test } from 'vitest';
import { DistinctIds } from '../../shared/inspect/distinct-ids.ts';
import { folderWith, whereabouts } from '../support/command.ts';
import { lines } from './read.ts';
import { V1_PLAIN } from './samples.ts';

const POSTS = lines(
  'user_id,post_id,lat,lon,text',
  'a,1,47.6,-122.3,@b @c',
  'a,1,47.6,-122.3,@b @c',
  'b,2,,,@a',
  'c,3,,,@d',
  'd,4,,,hi',
  'e,5,,,@d',
  'cut',
);

function inspect(files: object, ...args: string[]) {
  const { stdout, stderr, status } = whereabouts(folderWith(files), 'inspect', '--json', ...args);
  return { ...JSON.parse(stdout), stderr, status };
}

test("each file's kind is guessed, and one that cannot be read hides no other", () => {
  const files = {
    'a.csv': 'user_id,lat,lon\na,47.6,-122.3\n',
    'b.txt': '1 2\n2 3\n',
    'c.jsonl': lines(V1_PLAIN),
    'd.csv': 'user_id,location\na,NYC\n',
    'e.html': '<html></html>',
    'followers.csv': 'a,b\n',
    'opt-outs.txt': 'z\n',
  };
  const result = inspect(files, '.');
  expect(result.files.map(({ kind }) => kind)).toEqual(['seeds', 'edges', 'posts', 'profiles', 'follows', 'exclude']);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('e.html is an HTML') });
  expect(result.advice).toContainEqual(expect.stringContaining('No seed has a tie'));
});

test('posts are counted by file and as one run, with advice on seeds and mentions', () => {
  expect(inspect({ 'p.csv': POSTS }, 'p.csv')).toMatchObject({
    status: 0,
    files: [{ users: 5, counts: { posts: 6, postsWithGps: 2, mentions: 7 }, badLines: [{ line: 8 }] }],
    together: { users: 5, posts: 5, seeds: 0, ties: 4, tiesForMedian: 1, reciprocalMentions: 1, oneWayMentions: 3 },
    advice: [
      expect.stringMatching(/No seeds.*--min-gps-posts/),
      expect.stringContaining('Only 1 reciprocal mention: `median`'),
    ],
  });
});

test('a row that would stop a run is named, and the rest still counted', () => {
  const { stdout, status } = whereabouts(
    folderWith({ 'x.csv': 'source,target\n1,2\n3\n2,3\n' }),
    'inspect',
    '--follows',
    'x.csv',
  );
  expect(stdout).toMatch(/taken for +--follows.*users +3\n.*follows +2\n.*infer would stop +x.csv, line 3/s);
  expect(status).toBe(1);
});

test('distinct ids are counted exactly at first, and within 1% beyond', () => {
  const ids = new DistinctIds();
  for (let id = 0; id < 200_000; id++) ids.addText(`${id % 150_000}`);
  expect([ids.count, ids.isExact]).toEqual([150_000, true]);
  for (let id = 0; id < 600_000; id++) ids.addText(`${id}`);
  expect(ids.isExact).toBe(false);
  expect(Math.abs(ids.count / 600_000 - 1)).toBeLessThan(0.01);
});

test('only profiles that name a place are counted as such', () => {
  const { together } = inspect({ 'a.csv': 'user_id,location\na,"Ames, IA"\nb,the moon\n' }, '--profiles', 'a.csv');
  expect(together.usersWithProfilePlace).toBe(1);
});

test('a collection about one place is called so, and a burst of GPS is no home for fusion', () => {
  const talk = Array.from({ length: 40 }, (_, at) => `u${at},,,,praying for everyone in Houston`);
  const burst = Array.from({ length: 6 }, (_, at) => `v,2020-01-01T1${at}:00:00Z,32.78,-96.8,at the shelter`);
  const { advice } = inspect({ 'a.csv': lines('user_id,created_at,lat,lon,text', ...talk, ...burst) }, 'a.csv');
  expect(advice.join()).toMatch(/about one place: Houston.*0 of the 1 seeds/s);
});
