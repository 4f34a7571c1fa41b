import { paginateListObjectsV2 } from '@aws-sdk/client-s3';
import type { Cloud } from '../../functions/aws/connect.ts';
import { listObjects, listVersions } from '../../functions/aws/objects.ts';
import { type CloudStatus, readStatus } from '../../functions/stores/dataset.ts';
import { isDatasetName, resultAddress, uploadAddress } from '../../functions/stores/layout.ts';
import { listRuns } from '../../functions/stores/runs.ts';
import { createTombstones } from '../../functions/stores/tombstones.ts';
import { UserError } from '../../shared/errors.ts';
import { readParts } from '../../shared/run/store.ts';
import { harmless } from '../lookup/print.ts';
import { printLine } from '../stdout.ts';
import { withCloud, withStack } from './session.ts';
import type { StackFlags } from './stack.ts';

interface ListedFile {
  readonly name: string;
  /** Of all the versions that are kept. */
  bytes: number;
  versions: number;
  /** False if only earlier versions are left. */
  isCurrent: boolean;
}

interface ListedRun extends Pick<CloudStatus, 'run' | 'state' | 'startedAt'> {
  readonly bytes: number;
}

async function listDatasets(cloud: Cloud): Promise<string[]> {
  const names = new Set<string>();
  for (const Bucket of [cloud.uploadsBucket, cloud.resultsBucket]) {
    for await (const page of paginateListObjectsV2({ client: cloud.s3 }, { Bucket, Delimiter: '/' })) {
      for (const { Prefix = '' } of page.CommonPrefixes ?? []) names.add(Prefix.slice(0, -1));
    }
  }
  return [...names].filter(isDatasetName).sort();
}

async function listFiles(cloud: Cloud, dataset: string): Promise<ListedFile[]> {
  const files = new Map<string, ListedFile>();
  for await (const { name, bytes, isCurrent } of listVersions(cloud.s3, uploadAddress(cloud, dataset, ''))) {
    const file = files.get(name) ?? { name, bytes: 0, versions: 0, isCurrent };
    file.bytes += bytes;
    file.versions++;
    file.isCurrent ||= isCurrent;
    files.set(name, file);
  }
  return [...files.values()];
}

/** The oldest first. A deleted run is left out once nothing of it remains. */
async function listKeptRuns(cloud: Cloud, dataset: string): Promise<ListedRun[]> {
  const names = await listRuns(cloud, dataset);
  const runs = await readParts(names.length, async (at) => {
    const { run, state, startedAt } = (await readStatus(cloud, dataset, names[at])) as CloudStatus;
    const results = await listObjects(cloud.s3, resultAddress(cloud, { dataset, run }, ''));
    return { run, state, startedAt, bytes: results.reduce((sum, { bytes }) => sum + bytes, 0) };
  });
  return runs
    .filter(({ state, bytes }) => state !== 'deleted' || bytes > 0)
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt));
}

const size = (bytes: number): string => `${bytes.toLocaleString('en-US').padStart(16)} bytes`;

function describeFile({ name, bytes, versions, isCurrent }: ListedFile): string {
  const note = isCurrent ? versions > 1 && `${versions} versions` : 'only earlier versions';
  return `${size(bytes)}  ${harmless(name)}${note ? ` (${note})` : ''}`;
}

export function list(dataset: string | undefined, flags: StackFlags): Promise<void> {
  if (dataset === undefined) {
    return withStack(flags, async (cloud) => {
      const datasets = await listDatasets(cloud);
      if (flags.json || datasets.length > 0) printLine(flags.json ? JSON.stringify({ datasets }) : datasets.join('\n'));
      else console.error('The stack has no datasets.');
    });
  }
  return withCloud(dataset, flags, async (cloud) => {
    const [files, runs] = [await listFiles(cloud, dataset), await listKeptRuns(cloud, dataset)];
    const erased = (await createTombstones(cloud, dataset).all()).size;
    if (files.length + runs.length + erased === 0) throw new UserError(`There is no dataset named ${dataset}.`);
    const lines = [
      `Files: ${files.length}`,
      ...files.map(describeFile),
      `Runs: ${runs.length}`,
      ...runs.map(({ run, state, startedAt, bytes }) => `${size(bytes)}  ${run}  ${startedAt}  ${state}`),
      `Erased ids: ${erased}`,
    ];
    printLine(flags.json ? JSON.stringify({ files, runs, erased }) : lines.join('\n'));
  });
}
