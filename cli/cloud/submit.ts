import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import type { Cloud } from '../../functions/aws/connect.ts';
import { uploadObject } from '../../functions/aws/upload.ts';
import { checkEstimate, estimateJob } from '../../functions/cost/estimate.ts';
import type { JobFile } from '../../functions/run/job-schema.ts';
import { JOB_FILE, uploadAddress } from '../../functions/stores/layout.ts';
import { listUploads } from '../../functions/stores/uploads.ts';
import { UserError } from '../../shared/errors.ts';
import type { Job, StoredFile } from '../../shared/run/job.ts';
import { readParts } from '../../shared/run/store.ts';
import { printLine } from '../stdout.ts';
import { summarise } from './estimate.ts';
import { openFile, resolveLocally } from './local-job.ts';
import { createProgress } from './progress.ts';
import { type Stack, withCloud } from './session.ts';
import type { StackFlags } from './stack.ts';
import { seeStarted } from './start.ts';
import { follow, printStatus } from './status.ts';

/** A changed file gets a new name, so one submission never overwrites another's inputs, and the same file goes once. */
function uploadName({ location, bytes, version, name }: StoredFile): string {
  const stamp = createHash('sha256').update(JSON.stringify([location, bytes, version]));
  return `files/${stamp.digest('hex').slice(0, 12)}/${basename(name)}`;
}

async function uploadInputs(cloud: Cloud, dataset: string, { inputs, areas, feedApps }: Job): Promise<void> {
  const wanted = new Map([...inputs, areas, feedApps].flatMap((file) => (file ? [[uploadName(file), file]] : [])));
  for (const { name } of await listUploads(cloud, dataset)) wanted.delete(name);
  const files = [...wanted.values()];
  const totalBytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const progress = createProgress();
  const counted = progress.counter('Uploading', totalBytes);
  try {
    await readParts(files.length, (at) =>
      uploadObject(cloud.s3, uploadAddress(cloud, dataset, uploadName(files[at])), counted(openFile(files[at]))),
    );
  } finally {
    progress.close();
  }
}

/** The request, with its local paths replaced by the uploads' names. */
function asUploaded(request: JobFile, { inputs, areas, feedApps }: Job): object {
  const lists: Record<string, string[]> = Object.fromEntries(inputs.map(({ kind }) => [kind, []]));
  for (const file of inputs) lists[file.kind].push(`${file.layer && `${file.layer}=`}${uploadName(file)}`);
  return { ...request, ...lists, areas: areas && uploadName(areas), feedApps: feedApps && uploadName(feedApps) };
}

/** Uploads a request's files and then its `job.json`, and gives the name of the run that it starts. */
export async function startJob(cloud: Stack, dataset: string, request: JobFile): Promise<string> {
  const job = await resolveLocally(request);
  const estimate = await estimateJob(job, openFile, cloud);
  checkEstimate(estimate, request.maxCostUsd, cloud);
  console.error(`${summarise(estimate)}.`);
  await uploadInputs(cloud, dataset, job);
  const Body = `${JSON.stringify(asUploaded(request, job), undefined, 2)}\n`;
  const { VersionId } = await cloud.s3.send(new PutObjectCommand({ ...uploadAddress(cloud, dataset, JOB_FILE), Body }));
  if (VersionId !== undefined) return seeStarted(cloud, dataset, VersionId);
  throw new UserError('The uploads bucket keeps no versions yet, which can take 15 minutes after a deploy: try again.');
}

export function submit(
  dataset: string,
  request: JobFile,
  flags: StackFlags & { readonly wait: boolean },
): Promise<void> {
  return withCloud(dataset, flags, async (cloud) => {
    const run = await startJob(cloud, dataset, request);
    if (!flags.wait) return printLine(flags.json ? JSON.stringify({ run }) : run);
    console.error(`Submitted run ${run}. It goes on if you stop this command.`);
    printStatus(await follow(cloud, dataset, run), flags);
  });
}
