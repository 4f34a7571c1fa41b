import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { infer, openRun } from '../../dist/cli/library.js';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { geodesicKm } from '../../shared/geo/distance.ts';
import { mean, median } from '../../shared/stats/descriptive.ts';
import { draw } from '../counts/support.ts';
import { folderWith, whereabouts } from '../support/command.ts';

// `infer --model`, on a synthetic world. bench/studies makes the same checks on real data.

const world = generateWorld({ users: 3000, country: 'US', posts: 0, seedShare: 0.3 });
const ties = world.files['edges.tsv']
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split('\t'))
  .map(([source, target]) => ({ source, target }));
const seeds = world.seeds.map(({ userId, lat, lon }) => ({ user_id: userId, lat, lon }));
const newcomers = world.truth.filter(({ userId }) => draw(userId) < 0.1);
const ids = new Set(newcomers.map(({ userId }) => userId));
const [edges, earlierEdges] = [true, false].map((isNew) =>
  ties.filter(({ source, target }) => (ids.has(source) || ids.has(target)) === isNew),
);

async function earlierRun(request = {}) {
  const folder = folderWith({});
  await (await infer({ edges: earlierEdges, seeds, out: join(folder, 'first'), ...request })).close();
  return { folder, model: join(folder, 'first') };
}

async function errorsIn(run) {
  const rows = await run.users([...ids]);
  return newcomers.flatMap(({ lat, lon }, at) =>
    rows[at]?.lat ? { km: geodesicKm(lat, lon, rows[at].lat, rows[at].lon), radiusKm: rows[at].radius_km } : [],
  );
}

test('newcomers with no seed among them are placed nearly as well as inside the earlier run, by its calibration', async () => {
  const { model } = await earlierRun();
  const [applied, inside] = [await infer({ edges, model }), await infer({ edges: ties, seeds })];
  const [own, theirs] = [await errorsIn(applied), await errorsIn(inside)];
  expect(own.length).toBeGreaterThan(0.95 * theirs.length);
  expect(median(own.map(({ km }) => km))).toBeLessThan(1.5 * median(theirs.map(({ km }) => km)));
  expect(mean(own.map(({ km, radiusKm }) => Number(km <= radiusKm)))).toBeGreaterThan(0.6);
  expect(applied.record.model).toMatchObject({ isItsCalibration: true });
  expect(Buffer.from(await applied.storage.readFile('methods.md')).toString()).toMatch(
    /fitted in an earlier run.*the earlier run's/s,
  );
  expect((await applied.aggregate({ by: 'region' })).totals.shown).toBeGreaterThan(ids.size);
  await Promise.all([applied.close(), inside.close()]);
});

test('one who comes again keeps what was known of them, unless the new input has their home', async () => {
  const { model } = await earlierRun();
  const earlier = await openRun(model);
  const known = [];
  for await (const row of earlier.rows()) if (row.source === 'given' || row.p_region > 0.7) known.push(row);
  const posts = known.map(({ user_id }) => ({ user_id, text: 'hello again' }));
  const moved = known.find(({ source }) => source === 'given');
  const run = await infer({ posts, seeds: [{ user_id: moved.user_id, lat: 48.85, lon: 2.35 }], model });
  const rows = await run.users(known.map(({ user_id }) => user_id));
  for (const [at, row] of known.entries())
    expect(rows[at]).toMatchObject(row === moved ? { country_code: 'FR' } : { source: row.source, region: row.region });
  await Promise.all([earlier.close(), run.close()]);
});

test('enough new labels check the calibration anew, and the prior follows them', async () => {
  const { model } = await earlierRun();
  const abroad = generateWorld({ users: 1500, country: 'JP', posts: 0, seedShare: 0.3, ids: 'long' });
  const folder = folderWith(abroad.files);
  const run = await infer({ edges: join(folder, 'edges.tsv'), seeds: join(folder, 'seeds.tsv'), model });
  expect(run.record).toMatchObject({
    model: { recalled: 0, isItsCalibration: false },
    calibration: { seeds: expect.toSatisfy((seeds) => seeds > 300) },
  });
  expect((await run.aggregate()).rows).toMatchObject([{ country_code: 'JP' }]);
  await run.close();
});

test("the earlier run's erasures hold, before and after, while it can be found", async () => {
  const { folder, model: first } = await earlierRun();
  const [before, after, moved, lost] = [...new Set(edges.flatMap(Object.values))].filter((id) => !ids.has(id));
  const holds = (run, id) => readFileSync(join(folder, run, 'locations.csv'), 'utf8').includes(`\n${id},`);
  whereabouts(folder, 'erase', 'first', before);
  await (await infer({ edges, model: first, out: join(folder, 'second') })).close();
  expect([before, after].map((id) => holds('second', id))).toEqual([false, true]);
  whereabouts(folder, 'erase', 'first', after);
  expect(holds('second', after)).toBe(false);

  renameSync(join(folder, 'second'), join(folder, 'third'));
  const open = await openRun(join(folder, 'third'));
  whereabouts(folder, 'erase', 'first', moved);
  expect([holds('third', moved), await open.user(moved)]).toEqual([true, undefined]);
  await open.close();
  expect(whereabouts(folder, 'lookup', 'third', lost).stderr).toBe('');
  expect(holds('third', moved)).toBe(false);

  rmSync(first, { recursive: true });
  expect(whereabouts(folder, 'lookup', 'third', lost)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('cannot be found'),
  });
  const again = await infer({ edges, model: join(folder, 'third') });
  expect(await again.users([before, after, moved])).toEqual([undefined, undefined, undefined]);
  await again.close();
}, 30_000);

test('erasures still reach a run that replaced its own model, after both folders have moved', async () => {
  const { folder, model: first } = await earlierRun();
  const [today, moved] = [join(folder, 'today'), join(folderWith({}), 'moved')];
  const [id] = edges.flatMap(Object.values).filter((own) => !ids.has(own));
  for (const model of [first, today]) await (await infer({ edges, model, out: today })).close();
  renameSync(folder, moved);
  const holds = () => readFileSync(join(moved, 'today/locations.csv'), 'utf8').includes(`\n${id},`);
  expect(holds()).toBe(true);
  whereabouts(moved, 'erase', 'first', id);
  expect(holds()).toBe(false);
}, 30_000);

test('a run without a model, another method or other tags are refused with the cause', async () => {
  const [{ model }, { model: byMedian }] = [await earlierRun(), await earlierRun({ method: 'median' })];
  for (const [request, message] of [
    [{ model: byMedian }, 'has no model'],
    [{ model, method: 'median' }, 'expected fusion'],
    [{ model, edges: { twitter: edges } }, 'were not tagged'],
    [{ model: join(model, 'nowhere') }, 'nowhere'],
  ])
    await expect(infer({ edges, ...request })).rejects.toThrow(message);
});
