import { UserError } from '../../shared/errors.ts';
import type { StoredFile } from '../../shared/run/job.ts';
import type { Cloud } from '../aws/connect.ts';
import { readObject } from '../aws/objects.ts';
import { checkEstimate, estimateJob } from '../cost/estimate.ts';
import { claimRun, endRun, updateRun } from '../stores/runs.ts';
import { createS3Store, inputAddress } from '../stores/s3-store.ts';
import { findAmong } from '../stores/uploads.ts';
import { advance } from './advance.ts';
import { BEFORE_FIRST_STAGE } from './cursor.ts';
import { excludeErased } from './erasures.ts';
import { checkJobFileSize, parseJobFile, resolveJobFile } from './job-file.ts';
import { type JobFile, jobFileSchema } from './job-schema.ts';
import type { Charge } from './meter.ts';
import { pinJob } from './pinned-job.ts';
import { END, type NextState } from './state.ts';
import { readTrigger, type Trigger, type TriggerEvent } from './trigger.ts';

async function readJobFile(cloud: Cloud, file: StoredFile | undefined): Promise<JobFile> {
  if (file === undefined) return jobFileSchema.parse({});
  checkJobFileSize(file);
  return parseJobFile(await readObject(cloud.s3, inputAddress(cloud, file)));
}

async function admit(cloud: Cloud, trigger: Trigger): Promise<void> {
  const request = await readJobFile(cloud, trigger.jobFile);
  const { maxCostUsd, publishAnyway } = request;
  const job = await resolveJobFile(request, findAmong(trigger.uploads));
  const estimate = await estimateJob(job, createS3Store(cloud, trigger).openInput, cloud);
  await updateRun(cloud, trigger, { set: { estimatedUsd: estimate.usd } });
  checkEstimate(estimate, maxCostUsd, cloud);
  await pinJob(cloud, trigger, await excludeErased(cloud, trigger, job), { maxCostUsd, publishAnyway });
}

/** Turns an event into a run with its inputs pinned, unless it is a repeat or the job is refused. */
export async function start(cloud: Cloud, charge: Charge, event: TriggerEvent, execution: string): Promise<NextState> {
  const trigger = await readTrigger(cloud, event);
  if (trigger === undefined || !(await claimRun(cloud, trigger, execution, trigger.rank))) return { step: END };
  try {
    await admit(cloud, trigger);
    return await advance(cloud, charge, trigger, { cursor: BEFORE_FIRST_STAGE });
  } catch (error) {
    // The state machine does not know the run's name yet, so it could not record this.
    if (error instanceof UserError) await endRun(cloud, trigger, { stage: 'failed', message: error.message });
    throw error;
  }
}
