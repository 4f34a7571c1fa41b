import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeItems } from '../../functions/aws/batches.ts';
import { uploadObject } from '../../functions/aws/upload.ts';
import { resultAddress } from '../../functions/stores/layout.ts';
import { splitPages } from '../../shared/stored/pages.ts';
import { clientsOf } from './rig/services.ts';
import { command, datasetOn, folderOf, friendsOfAnn, gate, localLocations, SMALL_JOB, useRig } from './support.ts';

const rig = useRig();
const cloud = (...args) => command(rig.folder, 'cloud', ...args);
const PARIS = friendsOfAnn(48.85, 2.35);

test('an erasure holds through a run that is under way, a renamed layer and a later run, until all trace is deleted', async () => {
  const folder = folderOf(rig, { ...PARIS, 'out.csv': 'user_id\nbo\ncy\n' });
  const dataset = datasetOn(rig, 'opt-out');
  const flagsOn = (layer) => [
    `--edges=${layer}=edges.csv`,
    `--seeds=${layer}=seeds.csv`,
    '--method=median',
    '--rounds=1',
  ];
  const submit = (layer, ...more) =>
    command(folder, 'cloud', 'submit', 'opt-out', ...flagsOn(layer), ...more, '--no-wait');
  const first = (await submit('twitter')).stdout.trim();
  await rig.settled();
  const erased = await cloud('erase', 'opt-out', 'bo', 'nobody');
  expect(erased).toMatchObject({ status: 1, stdout: expect.stringMatching(/^Erased bo\./) });
  expect(erased.stderr).toMatch(/no user "nobody"/);

  const link = gate();
  rig.setFaults({ onInvoke: (_, { fanOut }) => (fanOut?.step === 'link' ? link.pass() : undefined) });
  const again = await submit('x', '--renamed-layers', 'twitter=x');
  const second = again.stdout.trim();
  expect(again.stderr).not.toMatch(/Uploading/);
  await link.reached;
  expect(await (await dataset.api('/users/cy', { method: 'DELETE' })).json()).toEqual({ erased: 1 });
  expect((await cloud('delete', 'opt-out', '--all')).stderr).toMatch(/is under way/);
  link.open();
  await rig.settled();
  expect(await dataset.status()).toMatchObject({ run: second, state: 'published' });
  const answers = await Promise.all(['bo', 'cy', 'di'].map((id) => dataset.api(`/users/${id}`)));
  expect(answers.map(({ status }) => status)).toEqual([404, 404, 200]);
  const idsIn = (table) => table.match(/^\w\w\w?(?=,)/gm);
  expect(idsIn(await (await dataset.api('/files/locations.csv')).text())).toEqual(['ann', 'di', 'ed']);
  await command(folder, 'cloud', 'download', 'opt-out', '--run', first, '--out', 'first');
  expect(idsIn(readFileSync(join(folder, 'first/locations.csv'), 'utf8'))).toEqual(['ann', 'di', 'ed']);

  const third = await dataset.run({ ...SMALL_JOB, edges: 'x=edges.csv', seeds: 'x=seeds.csv' }, PARIS);
  expect(await dataset.result(third.run, 'locations.csv')).toBe(
    await localLocations(folder, ...flagsOn('x'), '--exclude', 'out.csv'),
  );

  expect((await cloud('delete', 'opt-out', '--run', first, third.run)).stderr).toMatch(/answers lookups/);
  expect(await dataset.status(first)).toMatchObject({ state: 'superseded' });
  expect((await cloud('delete', 'opt-out', '--run', first, second, '--file', 'files')).status).toBe(0);
  const { files, runs } = JSON.parse((await cloud('list', 'opt-out', '--json')).stdout);
  expect(files.map(({ name, versions }) => `${name} ${versions}`)).toEqual([
    'edges.csv 1',
    'job.json 3',
    'seeds.csv 1',
  ]);
  expect(runs).toMatchObject([{ run: third.run, state: 'published' }]);
  expect((await dataset.traces()).filter((name) => name.startsWith(first) || name.startsWith(second))).toEqual([]);

  await cloud('delete', 'opt-out', '--all');
  rig.emit(rig.events.findLast(({ detail }) => detail.object?.key === 'opt-out/job.json'));
  await rig.settled();
  expect(await dataset.traces()).toEqual(['bo\0twitter', 'cy\0twitter', 'nobody\0twitter']);
});

test('swapped tags stop a run, whether someone was erased before it or while it was made', async () => {
  const dataset = datasetOn(rig, 'swap');
  const files = { ...PARIS, 'other.csv': 'source,target\nkim,lee\n' };
  const jobOf = (a, b) => ({ ...SMALL_JOB, edges: [`${a}=edges.csv`, `${b}=other.csv`], seeds: `${a}=seeds.csv` });
  const first = await dataset.run(jobOf('a', 'b'), files);
  const link = gate();
  rig.setFaults({ onInvoke: (_, { fanOut }) => (fanOut?.step === 'link' ? link.pass() : undefined) });
  await dataset.submit(jobOf('b', 'a'));
  await link.reached;
  await dataset.api('/users/bo?layer=a', { method: 'DELETE' });
  link.open();
  await rig.settled();
  const asked = { state: 'failed', publishedRun: first.run, message: expect.stringContaining('--renamed-layers a=b') };
  expect([await dataset.status(), await dataset.run(jobOf('b', 'a'))]).toMatchObject([asked, asked]);
});

test('a bad file in an inbox can be found and deleted, with every version of it', async () => {
  const dataset = datasetOn(rig, 'feed');
  for (const text of ['colour\nred\n', 'colour\nblue\n']) await dataset.put('inbox/bad.csv', text);
  await rig.settled();
  expect(await dataset.status()).toMatchObject({ state: 'failed', message: expect.stringMatching(/inbox\/bad.csv/) });
  const [all, listed, mistyped, unsaid] = await Promise.all([
    cloud('list'),
    cloud('list', 'feed'),
    cloud('delete', 'feed', '--file', 'inbox/bad.csv', 'inbox/bad'),
    cloud('delete', 'feed'),
  ]);
  expect(all.stdout).toMatch(/^feed$/m);
  expect(listed.stdout).toMatch(/23 bytes {2}inbox\/bad.csv \(2 versions\).*failed/s);
  expect(mistyped.stderr).toMatch(/feed has no file inbox\/bad:/);
  expect(unsaid.stderr).toMatch(/Say what to delete/);
  expect((await cloud('delete', 'feed', '--file', 'inbox/bad.csv')).status).toBe(0);
  expect(await dataset.traces()).not.toContain('inbox/bad.csv');
  expect(await dataset.run(SMALL_JOB, PARIS)).toMatchObject({ state: 'published' });
});

test('items and results of format 1 answer, keep their erasure, and are replaced', async () => {
  // What version 0.1.0 stored when it ran the world of test/stored on the rig, and erased user 17. Never renew them.
  const stored = join(import.meta.dirname, '../stored/format-1');
  const items = JSON.parse(readFileSync(join(stored, 'items.json'), 'utf8'));
  const ref = { dataset: 'old', run: items.runs[0].run.S };
  const { s3, dynamo } = clientsOf(rig.adminUrl);
  const fileOf = (name) => readFileSync(join(stored, 'run', name));
  for (const name of readdirSync(join(stored, 'run'), { recursive: true }).filter((name) => name.includes('.'))) {
    await uploadObject(s3, resultAddress(rig.cloud, ref, name), [fileOf(name)]);
  }
  const pages = items.pages.map((id) => {
    const [, file, page] = /(lookup.*)#(\d+)/.exec(id);
    return { id: { S: id }, bytes: { B: splitPages(fileOf(file))[page] } };
  });
  for (const [table, list] of Object.entries({ ...items, pages })) {
    await writeItems(
      dynamo,
      rig.cloud[`${table}Table`],
      list.map((Item) => ({ PutRequest: { Item } })),
    );
  }

  const dataset = datasetOn(rig, 'old');
  rig.tick();
  await rig.settled();
  expect(await dataset.status()).toMatchObject({ run: ref.run, state: 'published', endedAt: items.runs[2].endedAt.S });
  const table = fileOf('locations.csv')
    .toString()
    .replace(/^17,.*\n/m, '');
  const rows = table
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  const body = JSON.stringify({ ids: ['17', ...rows.map(([id]) => id)] });
  const { users, missing } = await (await dataset.api('/users', { method: 'POST', body })).json();
  expect(users.map(({ user_id, lat }) => [user_id, lat])).toEqual(rows.map(([id, lat]) => [id, Number(lat)]));
  expect(missing).toEqual(['17']);
  const folder = folderOf(rig);
  expect((await command(folder, 'cloud', 'download', 'old', '--out', 'run')).status).toBe(0);
  expect(readFileSync(join(folder, 'run/locations.csv'), 'utf8')).toBe(table);

  const next = await dataset.run({ ...SMALL_JOB, publishAnyway: true }, friendsOfAnn(1, 1, ['17', '18']));
  expect((await dataset.result(next.run, 'locations.csv')).match(/^1\d/gm)).toEqual(['18']);
  expect(await dataset.runsWithPages()).toEqual([next.run]);
});
