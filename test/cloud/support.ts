import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { paginateScan } from '@aws-sdk/client-dynamodb';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { listObjects, listVersions, readObject } from '../../functions/aws/objects.ts';
import { runOfJobFile } from '../../functions/run/trigger.ts';
import { readStatus } from '../../functions/stores/dataset.ts';
import { resultAddress, uploadAddress } from '../../functions/stores/layout.ts';
import { COMMAND } from '../support/command.ts';
import { judgeCalls } from './rig/permissions.ts';
import { type Rig, type RigOptions, startRig } from './rig/rig.ts';
import { clientsOf } from './rig/services.ts';

/** One rig for a file's tests. Once they end, every call that any of them made must be one that its role allows. */
export function useRig(options: RigOptions = {}) {
  const rig = {} as Rig;
  beforeAll(async () => {
    Object.assign(rig, await startRig({ ...options, props: { maxConcurrency: 2, ...options.props } }));
  });
  afterEach(async () => {
    rig.setFaults({});
    await rig.settled();
  });
  afterAll(async () => {
    const { denied } = await judgeCalls(rig).finally(rig.close);
    expect(denied).toEqual([]);
  });
  return rig;
}

/** What a user does with one dataset, and what can be seen of it. */
export function datasetOn(rig: Rig, dataset: string) {
  const put = (name, Body) =>
    rig.cloud.s3.send(new PutObjectCommand({ ...uploadAddress(rig.cloud, dataset, name), Body }));
  const status = (run?) => readStatus(rig.cloud, dataset, run);
  const submit = async (job, files = {}) => {
    for (const [name, text] of Object.entries(files)) await put(name, text);
    const { VersionId } = await put('job.json', typeof job === 'string' ? job : JSON.stringify(job));
    return runOfJobFile(dataset, VersionId);
  };
  const api = (path, init?) => fetch(`${rig.apiUrl}/datasets/${dataset}${path}`, init);
  return {
    put,
    status,
    submit,
    api,
    /** Submits a job, and gives its status once it and its clean-up have ended. */
    run: async (job, files?) => {
      const run = await submit(job, files);
      await rig.settled();
      return status(run);
    },
    result: async (run, name) =>
      Buffer.from(await readObject(rig.cloud.s3, resultAddress(rig.cloud, { dataset, run }, name))).toString(),
    user: async (id) => (await api(`/users/${id}`)).json(),
    workingObjects: () => listObjects(clientsOf(rig.adminUrl).s3, { Bucket: rig.cloud.workBucket, Key: `${dataset}/` }),
    /** Every object, version and item of the dataset. */
    traces: async () => {
      const { s3, dynamo } = clientsOf(rig.adminUrl);
      const { uploadsBucket, workBucket, resultsBucket, runsTable, pagesTable, tombstonesTable } = rig.cloud;
      const found = [];
      for (const Bucket of [uploadsBucket, workBucket, resultsBucket]) {
        for await (const { name } of listVersions(s3, { Bucket, Key: `${dataset}/` })) found.push(name);
      }
      for (const TableName of [runsTable, pagesTable, tombstonesTable]) {
        for await (const { Items } of paginateScan({ client: dynamo }, { TableName })) {
          for (const item of Items) {
            if ((item.dataset ?? item.id).S.split('/')[0] === dataset)
              found.push((item.entry ?? item.account ?? item.id).S);
          }
        }
      }
      return found;
    },
    /** The runs that have pages in the table. */
    runsWithPages: async () => {
      const runs = new Set();
      for await (const { Items } of paginateScan(
        { client: clientsOf(rig.adminUrl).dynamo },
        { TableName: rig.cloud.pagesTable },
      )) {
        for (const [owner, run] of Items.map(({ id }) => id.S.split('/'))) if (owner === dataset) runs.add(run);
      }
      return [...runs].sort();
    },
  };
}

export function folderOf(rig: Rig, files = {}) {
  const folder = mkdtempSync(join(rig.folder, 'user-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text as string);
  return folder;
}

/** Runs the built command without blocking, since the rig answers it from this very process. */
export function command(cwd: string, ...args: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [COMMAND, ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}

export async function localLocations(folder: string, ...flags: string[]) {
  const { status, stderr } = await command(folder, 'infer', ...flags, '--out', 'local');
  expect(status, stderr).toBe(0);
  return readFileSync(join(folder, 'local', 'locations.csv'), 'utf8');
}

/** Something for a fault to wait on: `reached` resolves when it does, and `open` lets it go on. */
export function gate() {
  const [arrival, opening] = [Promise.withResolvers(), Promise.withResolvers()];
  const pass = () => {
    arrival.resolve(undefined);
    return opening.promise;
  };
  return { pass, reached: arrival.promise, open: () => opening.resolve(undefined) };
}

/** Ann lives at the given place, and her friends' ties put them there too. */
export function friendsOfAnn(lat: number, lon: number, friends = ['bo', 'cy', 'di', 'ed']) {
  return {
    'edges.csv': `source,target\n${friends.map((friend) => `ann,${friend}\n`).join('')}`,
    'seeds.csv': `user_id,lat,lon\nann,${lat},${lon}\n`,
  };
}

export const SMALL_JOB = { edges: 'edges.csv', seeds: 'seeds.csv', method: 'median', rounds: 1 };
