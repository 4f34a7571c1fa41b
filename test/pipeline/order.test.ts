import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { STAGES, STEPS } from '../../shared/pipeline/stages.ts';
import { runPart } from '../../shared/run/parts.ts';
import { createMemoryDriver, inferInMemory } from '../support/memory-driver.ts';

/** Drops every object as early as `spends` allows. */
async function inferSpending(inputs, options) {
  const { store, view } = await createMemoryDriver(inputs, options);
  const dropped = new Set();
  const walk = async (step, round) => {
    const run = { ...view(), round };
    const parts = await step.parts(run);
    for (let part = 0; part < parts; part++) await runPart(run, step, part);
    for (const key of [...store.objects.keys()]) {
      const [name] = key.split('/');
      if (step.spends?.includes(name) && store.objects.delete(key)) dropped.add(name);
    }
  };
  for (const stage of STAGES) {
    if (!('steps' in stage)) await walk(stage, 0);
    else
      for (let round = 1; round <= (await stage.rounds(view())); round++)
        for (const step of stage.steps) await walk(step, round);
  }
  return { store, dropped };
}

const tablesOf = ({ results }) => [...results].filter(([name]) => /\.(csv|pages|bin)$/.test(name)).sort();

test('with spent objects gone, the run is the same', async () => {
  const { files } = generateWorld({ users: 600, seedShare: 0.1, profileShare: 0.4, country: 'US' });
  const inputs = {
    edges: gzipSync(files['edges.tsv']),
    seeds: files['seeds.tsv'],
    posts: [files['posts.tsv'], 'user_id,text\nann,hello @bo\nbo,hello @ann\n'],
    profiles: files['profiles.tsv'],
  };
  const [spent, plain] = [await inferSpending(inputs, { shards: 2 }), await inferInMemory(inputs, { shards: 2 })];
  expect([...spent.dropped].sort()).toEqual(STEPS.flatMap(({ spends = [] }) => spends).sort());
  expect(tablesOf(spent.store)).toEqual(tablesOf(plain.driver.store));
});
