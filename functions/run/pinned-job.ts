import { PutObjectCommand } from '@aws-sdk/client-s3';
import { UserError } from '../../shared/errors.ts';
import type { Job } from '../../shared/run/job.ts';
import { createMemory } from '../../shared/run/parts.ts';
import type { Run } from '../../shared/run/step.ts';
import { VERSION } from '../../shared/version.ts';
import { type Cloud, unless } from '../aws/connect.ts';
import { readJson } from '../aws/objects.ts';
import { type RunRef, workAddress } from '../stores/layout.ts';
import { createS3Store } from '../stores/s3-store.ts';
import type { CloudOptions } from './job-schema.ts';

interface PinnedJob extends CloudOptions {
  readonly job: Job;
  readonly version: string;
}

/** A run as a function sees it. */
export interface OpenRun extends CloudOptions {
  inRound(round: number): Run;
}

const PINNED_JOB = 'cloud/job.json';

/** The first write stands: a second start may find other versions of the inputs, and steps must all read the same. */
export async function pinJob(cloud: Cloud, ref: RunRef, job: Job, options: CloudOptions): Promise<void> {
  const pinned: PinnedJob = { ...options, job, version: VERSION };
  const put = { ...workAddress(cloud, ref, PINNED_JOB), Body: JSON.stringify(pinned), IfNoneMatch: '*' };
  await unless(['PreconditionFailed'], cloud.s3.send(new PutObjectCommand(put)));
}

const rememberLastRun = createMemory();

/** A process keeps the last run that it served, and with it whatever that run's steps have remembered. */
export function openRun(cloud: Cloud, ref: RunRef): Promise<OpenRun> {
  return rememberLastRun('run', ref.run, async () => {
    const { job, version, ...options } = await readJson<PinnedJob>(cloud.s3, workAddress(cloud, ref, PINNED_JOB));
    if (version !== VERSION) {
      throw new UserError(`The stack went from version ${version} to ${VERSION} during the run: submit the job again.`);
    }
    const run = {
      store: createS3Store(cloud, ref),
      job,
      trial: { method: job.options.method },
      remember: createMemory(),
    };
    return { ...options, inRound: (round) => ({ ...run, round }) };
  });
}
