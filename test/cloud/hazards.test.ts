import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { beforeAll, describe, expect, test } from 'vitest';
import { readObject } from '../../functions/aws/objects.ts';
import { resultAddress } from '../../functions/stores/layout.ts';
import { updateRun } from '../../functions/stores/runs.ts';
import { createTombstones } from '../../functions/stores/tombstones.ts';
import { GATEWAYS } from './rig/http-api.ts';
import { clientsOf } from './rig/services.ts';
import { command, datasetOn, folderOf, friendsOfAnn, gate, SMALL_JOB, useRig } from './support.ts';

// Ways in which AWS is less kind than it looks.

const rig = useRig({ props: { maxConcurrency: 64 } });
const lastRun = () => rig.executions.findLast(({ machine }) => machine.path.startsWith('Run'));

describe.each(Object.keys(GATEWAYS))('behind a %s gateway', (gateway) => {
  const PLAIN = ['cy', 'a b', 'a+b', 'a/b', 'a#b', 'bo/', '부산', 'https://example.org/@cy'];
  const AWKWARD = ['aA', 'a%41', 'bo', 'bo?x', '100%', 'a%20b%', '..'];
  const dataset = datasetOn(rig, 'ids');
  const ask = (path, method = 'GET') => {
    rig.setFaults({ gateway });
    return dataset.api(path, { method });
  };
  beforeAll(async () => (await dataset.status()) ?? dataset.run(SMALL_JOB, friendsOfAnn(1, 1, [...PLAIN, ...AWKWARD])));

  test('an id in the path gets its own user or, if it may have been changed on the way, a refusal', async () => {
    for (const id of [...PLAIN, ...AWKWARD]) {
      const answer = await ask(`/users/${encodeURIComponent(id)}?explain=true`);
      if (answer.ok || PLAIN.includes(id)) expect(await answer.json()).toMatchObject({ user_id: id, round: 1 });
      else expect(answer.status, id).toBe(id === '..' ? 404 : 400);
      expect(await (await ask(`/users?id=${encodeURIComponent(id)}`)).json()).toMatchObject({ user_id: id });
    }
  });

  test("an erasure by path never falls on someone else's id", async () => {
    for (const path of ['bo%3Fx', 'a%2541']) await ask(`/users/${path}`, 'DELETE');
    for (const id of ['bo', 'aA']) expect((await ask(`/users?id=${id}`)).status).toBe(200);
    await createTombstones(rig.cloud, 'ids').remove(['bo?x', 'a%41']);
  });
});

test('64 files of pages are published at the pace of a new table, and none is written twice', async () => {
  const dataset = datasetOn(rig, 'large');
  const { s3 } = clientsOf(rig.adminUrl);
  const friends = Array.from({ length: 400 }, (_, at) => createHash('sha512').update(`${at}`).digest('base64url'));
  let pages = 0;
  rig.setFaults({
    // Just before the pages are listed, they grow to about three seconds' worth.
    onInvoke: async (name, { fanOut }) => {
      if (name !== 'Compute' || fanOut.step !== 'report') return;
      const address = (shard) => resultAddress(rig.cloud, fanOut, `lookup/users-${shard}.pages`);
      const file = Buffer.from(await readObject(s3, address(0)));
      const Body = Buffer.concat(Array(64).fill(file.subarray(0, 4 + file.readUInt32LE(0))));
      for (let shard = 1; shard < 64; shard++, pages += 64)
        await s3.send(new PutObjectCommand({ ...address(shard), Body }));
    },
  });
  const before = { ...rig.batchWrites, invocations: rig.invocations.length };
  expect(await dataset.run(SMALL_JOB, friendsOfAnn(1, 1, friends))).toMatchObject({ state: 'published' });
  expect(rig.batchWrites.admitted - before.admitted - pages).toBeLessThan(20);
  expect((rig.batchWrites.offered - before.offered) / pages).toBeLessThan(1.25);
  expect(rig.invocations.slice(before.invocations).filter(({ name }) => name === 'Publish').length).toBeLessThan(5);
});

test('`submit` starts a run whose event was lost, and the event starts no other if it comes after all', async () => {
  const folder = folderOf(rig, friendsOfAnn(1, 1));
  const dataset = datasetOn(rig, 'lost');
  rig.setFaults({ isLost: ({ source }) => source === 'aws.s3' });
  await dataset.submit(SMALL_JOB);
  expect((await command(folder, 'cloud', 'status', 'lost')).stderr).toMatch(/job.json of .* has started no run/);
  const flags = ['--edges', 'edges.csv', '--seeds', 'seeds.csv', '--method', 'median', '--rounds', '1', '--no-wait'];
  const { stdout } = await command(folder, 'cloud', 'submit', 'lost', ...flags);
  await rig.settled();
  const status = await dataset.status();
  expect(status).toMatchObject({ run: stdout.trim(), state: 'published' });
  rig.setFaults({});
  rig.emit(rig.events.findLast(({ detail }) => detail.object?.key === 'lost/job.json'));
  await rig.settled();
  expect(await dataset.status()).toEqual(status);
});

test('a run whose ending was never told is found by the hourly sweep, and fails again if it is redriven', async () => {
  const dataset = datasetOn(rig, 'unheard');
  const link = gate();
  rig.setFaults({
    isLost: ({ source }) => source === 'aws.states',
    onInvoke: (_, { fanOut }) => (fanOut?.step === 'link' ? link.pass().then(() => 'throttle') : undefined),
  });
  await dataset.submit(SMALL_JOB, friendsOfAnn(1, 1));
  await link.reached;
  // A sweep leaves alone a run that is under way.
  await rig.tick()[0].outcome;
  lastRun().abort();
  link.open();
  await rig.settled();
  expect(await dataset.status()).toMatchObject({ state: 'running' });
  const grace = gate();
  rig.setFaults({ onInvoke: (_, { action }) => (action === 'clean' ? grace.pass() : undefined) });
  rig.tick();
  await grace.reached;
  expect(await dataset.status()).toMatchObject({ state: 'failed', message: expect.stringMatching(/ABORTED/) });
  expect((await rig.redrive(lastRun()).outcome.finally(grace.open)).status).toBe('FAILED');
  await rig.settled();
  expect(await dataset.workingObjects()).toEqual([]);
  const before = rig.invocations.length;
  await rig.tick()[0].outcome;
  expect(rig.invocations.length - before).toBe(1);
});

test('keys that S3 fails to delete are asked for again', async () => {
  const dataset = datasetOn(rig, 'flaky');
  // More failures than the state machine has retries.
  let failures = 0;
  rig.setFaults({
    onRequest: ({ action }) => (action === 's3:DeleteObject' && ++failures <= 5 ? 'InternalError' : undefined),
  });
  await dataset.run(SMALL_JOB, friendsOfAnn(1, 1));
  expect([failures, await dataset.workingObjects()]).toEqual([6, []]);
});

test('a clean-up that failed is taken up by the first sweep after a grace period', async () => {
  const dataset = datasetOn(rig, 'uncleaned');
  await dataset.run(SMALL_JOB, friendsOfAnn(1, 1));
  rig.setFaults({ onRequest: ({ action }) => (action === 's3:DeleteObject' ? 'AccessDenied' : undefined) });
  const { run } = await dataset.run(SMALL_JOB, friendsOfAnn(2, 2));
  expect((await rig.executions.at(-1).outcome).status).toBe('FAILED');
  rig.setFaults({});
  const sweep = async () => {
    rig.tick();
    await rig.settled();
    return dataset.runsWithPages();
  };
  expect(await sweep()).toHaveLength(2);
  const age = () => {
    const set = { settledAt: new Date(Date.now() - 3_601_000).toISOString() };
    return updateRun({ ...rig.cloud, ...clientsOf(rig.adminUrl) }, { dataset: 'uncleaned', run }, { set });
  };
  await age();
  expect([await sweep(), await dataset.workingObjects()]).toEqual([[run], []]);
  await age();
  const before = rig.invocations.length;
  await sweep();
  expect(rig.invocations.length - before).toBe(1);
});

test("a function that is killed while it writes Parquet leaves nobody's home on its disk", async () => {
  const onDisks = () =>
    readdirSync(rig.folder)
      .filter((name) => name.startsWith('disk-'))
      .flatMap((disk) => readdirSync(join(rig.folder, disk), { recursive: true }))
      .filter((name) => /table\./.test(name));
  let whenKilled: string[];
  rig.setFaults({
    onRequest: ({ resource }) => {
      if (whenKilled || !resource.endsWith('.parquet')) return;
      whenKilled = onDisks();
      return 'kill-during';
    },
  });
  const status = await datasetOn(rig, 'killed').run({ ...SMALL_JOB, format: ['parquet'] }, friendsOfAnn(1, 1));
  expect(status.state).toBe('published');
  expect(whenKilled).not.toEqual([]);
  expect(onDisks()).toEqual([]);
});
