import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluate, infer, openRun, UserError } from 'whereabouts';
import { generateWorld } from '../shared/generate/in-memory.ts';
import { folderWith } from './support/command.ts';

const world = generateWorld({ users: 1500, seedShare: 0.4, posts: 0 });
const edges = world.edges.map(([source, target]) => ({ source, target }));
const seeds = world.seeds.map(({ userId, lat, lon }) => ({ user_id: userId, lat, lon }));
const PARIS = [{ user_id: 'a', lat: 48.858, lon: 2.294 }];

test('arrays give the bytes that files give', async () => {
  const folder = folderWith(world.files);
  const at = (name) => join(folder, name);
  await (await infer({ edges, seeds, out: at('arrays'), shards: 3, threads: 2 })).close();
  await (await infer({ edges: at('edges.tsv'), seeds: [at('seeds.tsv')], out: at('files') })).close();
  expect(readFileSync(at('arrays/locations.csv'), 'utf8')).toBe(readFileSync(at('files/locations.csv'), 'utf8'));
});

test('a run with no folder answers lookups, and reports its progress', async () => {
  const steps = new Set();
  const onProgress = ({ step, partsDone, parts }) => partsDone === parts && steps.add(step);
  const run = await infer({
    edges: [{ source: 'a', target: 9007199254740993n }],
    seeds: PARIS,
    method: 'median',
    onProgress,
  });
  expect(await run.user('9007199254740993')).toMatchObject({ lat: 48.86, lon: 2.29, country: 'France' });
  expect([...steps]).toEqual(expect.arrayContaining(['read', 'propagate', 'write']));
  await run.close();
});

test('arrays can be on layers', async () => {
  const run = await infer({
    edges: { fs: [{ source: 1, target: 2 }] },
    seeds: { tw: PARIS },
    identities: [{ tw: 'a', fs: 1 }],
  });
  expect(await run.user('2', { layer: 'fs' })).toMatchObject({ country: 'France' });
  await run.close();
});

test('a user erased from a run stays out of the next one in that folder', async () => {
  const out = join(folderWith(), 'run');
  const request = {
    edges: [
      { source: 'a', target: 'b' },
      { source: 'b', target: 'c' },
    ],
    seeds: PARIS,
    out,
  };
  const first = await infer(request);
  await first.erase('b');
  await first.close();
  for (const _ of [1, 2]) await (await infer(request)).close();
  const run = await openRun(out);
  expect([await run.user('b'), (await run.user('c')).lat, run.record.counts.excluded]).toEqual([undefined, null, 1]);
  await run.close();
});

test('runs with no folder share one exit listener, and leave none', async () => {
  const before = process.listenerCount('exit');
  const runs = [];
  for (const _ of [1, 2, 3])
    runs.push(await infer({ edges: [{ source: 'a', target: 'b' }], seeds: PARIS, method: 'median' }));
  expect(process.listenerCount('exit')).toBe(before + 1);
  for (const run of runs) await run.close();
  expect(process.listenerCount('exit')).toBe(before);
});

test('an abort stops the run with its reason, and writes no folder', async () => {
  const out = join(folderWith(), 'run');
  const controller = new AbortController();
  const onProgress = ({ step }) => step === 'link' && controller.abort(new Error('enough'));
  await expect(infer({ edges, seeds, out, shards: 4, signal: controller.signal, onProgress })).rejects.toThrow(
    'enough',
  );
  expect(existsSync(out)).toBe(false);
});

test('a small run keeps its finished steps only once it is stopped, and resumes to the same bytes', async () => {
  const folder = folderWith();
  const [out, receipt] = [join(folder, 'run'), join(folder, '.run.whereabouts-work/objects/done/read-0/0')];
  const controller = new AbortController();
  const onProgress = ({ step }) => step === 'link' && controller.abort(new Error(`on disk: ${existsSync(receipt)}`));
  await expect(infer({ edges, seeds, out, signal: controller.signal, onProgress })).rejects.toThrow('on disk: false');
  expect(existsSync(receipt)).toBe(true);
  for (const name of ['run', 'plain']) await (await infer({ edges, seeds, out: join(folder, name) })).close();
  expect(readFileSync(join(out, 'locations.csv'), 'utf8')).toBe(
    readFileSync(join(folder, 'plain/locations.csv'), 'utf8'),
  );
});

test.each([
  [{ metod: 'median' }, /metod/],
  [{ rounds: 0 }, /^rounds: /],
  [{ edges: [{ source: 2 ** 60, target: 1 }] }, /edges \(array\), line 1: source .* exact integer/],
  [{ seeds: [...PARIS, { user_id: 'b', lat: 95, lon: 0 }] }, /seeds \(array\), line 2/],
])('the mistake %o is a UserError', async (mistake, message) => {
  const error = await infer({ edges, seeds, ...mistake }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(message);
});

test('evaluate ranks the median above a random seed', async () => {
  const { methods } = await evaluate({ edges, seeds, methods: ['median', 'random-seed'], folds: 2 });
  expect(methods.map(({ method }) => method)).toEqual(['median', 'random-seed']);
  expect(methods[0].median_km * 3).toBeLessThan(methods[1].median_km);
});
