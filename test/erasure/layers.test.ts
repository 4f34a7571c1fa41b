import { appendFileSync, cpSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { friendsOfSeed, inferIn, inTable, PARIS, withRun } from './support.ts';

// Ann is erased from the platform of `tweets.csv`. The ann of `other.csv` is a stranger.

const FILES = {
  'tweets.csv': friendsOfSeed('ann', 'bo'),
  'copy.csv': friendsOfSeed('ann', 'bo'),
  'moved/tweets.csv': friendsOfSeed('ann', 'bo', 'cy', 'di', 'ed', 'flo'),
  'later.csv': friendsOfSeed('ann', 'bo', 'cy', 'di', 'ed'),
  'friends.csv': friendsOfSeed('bo'),
  'other.csv': friendsOfSeed('ann', 'kim', 'lee'),
  'seeds.csv': PARIS,
};

/** The seeds are of the stranger's platform, if the run has it. */
const requestFor = (edges, answers) => ({
  edges: edges.split(' '),
  seeds: `${/\b[by]=/i.exec(edges) ?? /^\w+=/.exec(edges) ?? ''}seeds.csv`,
  renamedLayers: answers?.split(' '),
});

async function studyOf(edges, { erases = true } = {}) {
  const root = folderWith(FILES);
  await inferIn(root, requestFor(edges));
  const layer = /^(\w+)=/.exec(edges)?.[1];
  if (erases) await withRun(join(root, 'run'), (run) => run.erase('ann', { layer }));
  const run = async (later, answers, more = {}) => {
    await inferIn(root, { ...requestFor(later, answers), ...more });
    return inTable(join(root, more.out ?? 'run')).filter((name) => name.endsWith('ann'));
  };
  return { root, run };
}

const BOTH = 'a=tweets.csv b=other.csv';

test.each([
  ['a tag changes', 'a=tweets.csv', 'x=tweets.csv', 'a=x', []],
  ['a tag is added', 'tweets.csv', 'x=tweets.csv', 'untagged=x', []],
  ['a tag is dropped', 'a=tweets.csv', 'later.csv', 'a=untagged', []],
  ['one file of two is retagged', 'a=friends.csv a=tweets.csv', 'a=friends.csv x=tweets.csv', 'a=x', []],
  ['a new file has a new tag', 'a=tweets.csv', 'a=tweets.csv x=later.csv', 'a=x', []],
  ['a file is given under another tag too', BOTH, `${BOTH} b=tweets.csv`, 'a=b', []],
  ['two tags are swapped', BOTH, 'b=tweets.csv a=other.csv', 'a=b b=a', []],
  ['a file changes its tag and its name', BOTH, 'b=copy.csv a=friends.csv', 'a=b', []],
  ['a file changes its tag, its folder and its size', BOTH, 'b=moved/tweets.csv a=friends.csv', 'a=b', []],
  ['a tag goes, and another has a new file', BOTH, 'b=later.csv', 'a=b', []],
  ['another platform is added', 'a=tweets.csv', BOTH, 'a=', ['b:ann']],
  ['another platform takes its place', 'a=tweets.csv', 'b=other.csv', 'a=', ['b:ann']],
])('when %s, the user is asked once', async (_, first, second, answers, left) => {
  const { run } = await studyOf(first);
  await expect(run(second)).rejects.toThrow(`--renamed-layers ${answers.split(' ')[0]} `);
  for (const given of [answers, undefined, answers]) expect(await run(second, given)).toEqual(left);
});

test.each([
  ['the letter case changes', 'A=tweets.csv B=other.csv'],
  ['a layer has a new file', 'a=later.csv b=other.csv'],
  ['the layer is left out', 'b=other.csv'],
])('nobody is asked when %s, or when it is as it was again', async (_, second) => {
  const { run } = await studyOf(BOTH);
  for (const edges of [second, BOTH]) expect((await run(edges)).join().toLowerCase()).toBe('b:ann');
});

test('nobody is asked about a layer from which nobody was erased, and its later erasures take no stranger', async () => {
  const { root, run } = await studyOf('a=tweets.csv', { erases: false });
  expect(await run(BOTH)).toEqual(['a:ann', 'b:ann']);
  await withRun(join(root, 'run'), (open) => open.erase('ann', { layer: 'a' }));
  expect(await run(BOTH)).toEqual(['b:ann']);
  expect(await run('a=tweets.csv y=other.csv', 'b=y')).toEqual(['y:ann']);
});

test('a layer is followed through several names, and through a folder that was moved aside', async () => {
  const { root, run } = await studyOf(BOTH);
  await run('x=tweets.csv b=other.csv', 'a=x');
  renameSync(join(root, 'run'), join(root, 'old'));
  expect(await run('x=tweets.csv b=other.csv')).toEqual(['b:ann']);
  await expect(run('y=tweets.csv b=other.csv')).rejects.toThrow('--renamed-layers x=y');
  expect(await run('y=tweets.csv b=other.csv', 'x=y')).toEqual(['b:ann']);
});

test('a layer that was left out is asked about when a new tag comes', async () => {
  const { run } = await studyOf(BOTH);
  await run('b=other.csv');
  await expect(run('x=tweets.csv b=other.csv')).rejects.toThrow('--renamed-layers a=x');
});

test('a list that is copied without its run does not tell what its layer has become', async () => {
  const { root, run } = await studyOf('a=tweets.csv');
  mkdirSync(join(root, 'next'));
  cpSync(join(root, 'run/erased.jsonl'), join(root, 'next/erased.jsonl'));
  await expect(run('a=friends.csv x=tweets.csv', undefined, { out: 'next' })).rejects.toThrow('--renamed-layers a=x');
});

test('the first erasure during a run holds on every layer if its tag has gone, and else stops the run', async () => {
  const eraseMeanwhile = async (edges) => {
    const { root, run } = await studyOf(BOTH, { erases: false });
    const onProgress = ({ step }) =>
      step === 'link' && appendFileSync(join(root, 'run/erased.jsonl'), '{"user_id":"ann","layer":"a"}\n');
    return run(edges, undefined, { onProgress });
  };
  expect(await eraseMeanwhile('x=tweets.csv b=other.csv')).toEqual([]);
  await expect(eraseMeanwhile('b=tweets.csv a=other.csv')).rejects.toThrow('--renamed-layers a=b');
});
