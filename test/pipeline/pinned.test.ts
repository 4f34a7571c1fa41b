import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { inferInMemory } from '../support/memory-driver.ts';

// A change that should leave the results alone must leave these digests alone. One that means to change them renews
// the digests with `vitest -u`, after `bench:studies` has shown that it is for the better.

const inputsOf = ({ files }, kinds) => Object.fromEntries(kinds.map((kind) => [kind, files[`${kind}.tsv`]]));

function digests({ driver }) {
  const names = [...driver.store.results.keys()].filter((name) => /\.(csv|pages)$/.test(name)).sort();
  const digestOf = (name) => createHash('sha256').update(driver.store.results.get(name)).digest('hex').slice(0, 16);
  return Object.fromEntries(names.map((name) => [name, digestOf(name)]));
}

const small = generateWorld({ users: 900, seedShare: 0.25, profileShare: 0.2, country: 'US' });

test.each(['fusion', 'median', 'friend-words'])('%s gives its pinned results on a small run', async (method) => {
  const run = await inferInMemory(inputsOf(small, ['edges', 'seeds', 'posts', 'profiles']), { method });
  expect(digests(run)).toMatchSnapshot();
});

test('fusion gives its pinned results on the schedule for large runs', async () => {
  const world = generateWorld({ users: 45_000, seedShare: 0.8, ties: 3, posts: 0 });
  const run = await inferInMemory(inputsOf(world, ['edges', 'seeds']), { largeRunSize: 20_000 });
  expect(run.record.steps.find(({ step }) => step === 'fusion-labels').counts.innerFolds).toBe(1);
  expect(digests(run)).toMatchSnapshot();
});
