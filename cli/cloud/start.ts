import { setTimeout as sleep } from 'node:timers/promises';
import { SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { clientSettings, unless } from '../../functions/aws/connect.ts';
import { runOfJobFile, type UploadEvent } from '../../functions/run/trigger.ts';
import { JOB_FILE, uploadAddress } from '../../functions/stores/layout.ts';
import { readRun } from '../../functions/stores/runs.ts';
import { findJobFile } from '../../functions/stores/uploads.ts';
import { UserError } from '../../shared/errors.ts';
import type { Stack } from './session.ts';

const POLL_MS = 250;
const EVENT_WITHIN_MS = 5000;
/** No later upload of this command's can lie in the same second, so it ranks as the last of that second. */
const LAST_SEQUENCER = 'F'.repeat(32);

/**
 * Sees that this version of `job.json` starts its run, and names the run. S3 sends no events in a stack's first
 * minutes, so if none comes this sends one itself. Should both arrive, the second finds the run taken and ends.
 */
export async function seeStarted(cloud: Stack, dataset: string, version: string): Promise<string> {
  const run = runOfJobFile(dataset, version);
  for (const untilMs = performance.now() + EVENT_WITHIN_MS; performance.now() < untilMs; await sleep(POLL_MS)) {
    if ((await readRun(cloud, { dataset, run })) !== undefined) return run;
  }
  const file = await findJobFile(cloud, dataset, version);
  if (file === undefined) throw new UserError(`${JOB_FILE} was deleted before its run began.`);
  const { Key: key } = uploadAddress(cloud, dataset, JOB_FILE);
  const object = { key, size: file.bytes, 'version-id': version, sequencer: LAST_SEQUENCER };
  const event: UploadEvent = { time: file.uploadedAt.toISOString().replace(/\.\d+/, ''), detail: { object } };
  const start = { stateMachineArn: cloud.runMachineArn, name: run, input: JSON.stringify(event) };
  const states = new SFNClient(clientSettings(cloud));
  await unless(['ExecutionAlreadyExists'], states.send(new StartExecutionCommand(start))).finally(() =>
    states.destroy(),
  );
  return run;
}
