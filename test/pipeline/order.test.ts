import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { HeadStart } from '../../local/head-start.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { STAGES, STEPS } from '../../shared/pipeline/stages.ts';
import { runPart } from '../../shared/run/parts.ts';
import { createMemoryDriver, inferInMemory } from '../support/memory-driver.ts';

/** Does every step as early as its `after` allows, and drops every object as early as `spends` does. */
async function inferEagerly(inputs, options) {
  const { store, view } = await createMemoryDriver(inputs, options);
  const [order, dropped] = [[], new Set()];
  const walk = async (step, round) => {
    const run = { ...view(), round };
    const parts = await step.parts(run);
    if (parts > 0) order.push(step.name);
    const later = [];
    for (const other of STEPS)
      if (other.after?.step === step.name && (await other.after.holds?.(run)) !== false) later.push(other);
    for (let part = 0; part < parts; part++) {
      await runPart(run, step, part);
      for (const other of later) if (other.after.isByPart) await runPart(run, other, part);
    }
    for (const key of [...store.objects.keys()]) {
      const [name] = key.split('/');
      if (step.spends?.includes(name) && store.objects.delete(key)) dropped.add(name);
    }
    for (const other of later) if (round === ((await other.after.round?.(run)) ?? 0)) await walk(other, 0);
  };
  for (const stage of STAGES) {
    if (!('steps' in stage)) await walk(stage, 0);
    else
      for (let round = 1; round <= (await stage.rounds(view())); round++)
        for (const step of stage.steps) await walk(step, round);
  }
  return { store, order, dropped };
}

const tablesOf = ({ results }) => [...results].filter(([name]) => /\.(csv|pages|bin)$/.test(name)).sort();

test('steps done early, with spent objects gone, give the same run', async () => {
  // With so few seeds who post, the word fit leans on fusion's anchors.
  const { files } = generateWorld({ users: 600, seedShare: 0.1, profileShare: 0.4, country: 'US' });
  const inputs = {
    edges: gzipSync(files['edges.tsv']),
    seeds: files['seeds.tsv'],
    posts: [files['posts.tsv'], 'user_id,text\nann,hello @bo\nbo,hello @ann\n'],
    profiles: files['profiles.tsv'],
  };
  const [eager, plain] = [await inferEagerly(inputs, { shards: 2 }), await inferInMemory(inputs, { shards: 2 })];
  expect(eager.order.indexOf('profile-words')).toBeLessThan(eager.order.indexOf('fusion-lexicon'));
  expect([...eager.dropped].sort()).toEqual(STEPS.flatMap(({ spends = [] }) => spends).sort());
  expect(tablesOf(eager.store)).toEqual(tablesOf(plain.driver.store));
});

test.each([
  ['another method', { method: 'median' }, {}],
  ['joined accounts', {}, { identities: 'a,b\n1,x\n' }],
])('with %s, rows are not written before the last word on them', async (_, options, more) => {
  const { files } = generateWorld({ users: 300, seedShare: 0.3, posts: 0 });
  const inputs = {
    edges: { a: files['edges.tsv'], b: 'source,target\nx,y\n' },
    seeds: { a: files['seeds.tsv'] },
    ...more,
  };
  const [eager, plain] = [await inferEagerly(inputs, options), await inferInMemory(inputs, options)];
  expect(eager.store.results.get('locations.csv').toString()).toBe(plain.csv);
});

test('a large run may test on its hidden seeds before its last round', async () => {
  const { files } = generateWorld({ users: 45_000, seedShare: 0.8, ties: 3, posts: 0 });
  const [inputs, options] = [{ edges: files['edges.tsv'], seeds: files['seeds.tsv'] }, { largeRunSize: 20_000 }];
  const [eager, plain] = [await inferEagerly(inputs, options), await inferInMemory(inputs, options)];
  expect(eager.order.indexOf('fusion-tune')).toBeLessThan(eager.order.lastIndexOf('fusion-spread'));
  expect(eager.store.results.get('locations.csv').equals(plain.driver.store.results.get('locations.csv'))).toBe(true);
});

const stepOf = (name, parts, after) => ({ name, parts: () => parts, ...(after && { after: { step: after } }) });

test('an idle thread is given a part only when all that it needs is finished', async () => {
  const steps = [stepOf('a', 1), stepOf('b', 2, 'a'), stepOf('c', 1, 'b')];
  const [started, ends] = [[], []];
  const ahead = new HeadStart({}, steps, (thread, { name }, part) => {
    started.push(`${name}${part} on ${thread}`);
    return new Promise((end) => ends.push(end));
  });
  const offer = (thread, mostParts = 9) => ahead.offer(thread, mostParts, () => true);
  await offer(0);
  ahead.finish(steps[0], 0);
  await offer(0, 1);
  expect(started).toEqual([]);
  for (const thread of [0, 0, 1, 2]) await offer(thread);
  ends[0]();
  await ahead.whenFree(0);
  await offer(0);
  expect(started).toEqual(['b0 on 0', 'b1 on 1']);
  ends[1]();
  await ahead.reach(steps[1]);
  await offer(0, 1);
  expect(started.at(-1)).toBe('c0 on 0');
});

test('a part that fails early stops the walk', async () => {
  const steps = [stepOf('a', 1), stepOf('b', 1), stepOf('c', 1, 'a')];
  const ahead = new HeadStart({}, steps, () => Promise.reject(new Error('out of memory')));
  ahead.finish(steps[0], 0);
  await ahead.offer(1, 1, () => true);
  await ahead.whenFree(1);
  await expect(ahead.reach(steps[1])).rejects.toThrow('out of memory');
});
