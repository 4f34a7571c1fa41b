import { setTimeout as sleep } from 'node:timers/promises';
import type { Cloud } from '../../functions/aws/connect.ts';
import { formatUsd } from '../../functions/cost/prices.ts';
import { runOfJobFile } from '../../functions/run/trigger.ts';
import { type CloudStatus, readStatus } from '../../functions/stores/dataset.ts';
import { JOB_FILE } from '../../functions/stores/layout.ts';
import { readRun } from '../../functions/stores/runs.ts';
import { findJobFile } from '../../functions/stores/uploads.ts';
import { UserError } from '../../shared/errors.ts';
import { printLine } from '../stdout.ts';
import { createProgress } from './progress.ts';
import { withCloud } from './session.ts';
import type { StackFlags } from './stack.ts';

const POLL_MS = 1000;
const START_WITHIN_MINUTES = 5;

const titleOf = ({ title, round }: NonNullable<CloudStatus['progress']>): string =>
  round > 0 ? `${title}, round ${round}` : title;

export function printStatus(status: CloudStatus, { json }: StackFlags): void {
  const { run, state, message, progress, publishedRun, meteredUsd, estimatedUsd, startedAt, endedAt } = status;
  const lines = [
    `Run ${run}: ${state}`,
    progress && `${titleOf(progress)}: ${progress.partsDone} of ${progress.parts} parts`,
    message,
    `Started ${startedAt}${endedAt ? `, ended ${endedAt}` : ''}`,
    `Metered ${formatUsd(meteredUsd)}${estimatedUsd === undefined ? '' : `, estimated ${formatUsd(estimatedUsd)}`}`,
    publishedRun !== undefined && publishedRun !== run && `Lookups are answered by run ${publishedRun}`,
  ];
  printLine(json ? JSON.stringify(status) : lines.filter(Boolean).join('\n  '));
  if (state === 'failed' || state === 'held') process.exitCode = 1;
}

/** Shows a run's progress until it ends. It need not have started yet. */
export async function follow(cloud: Cloud, dataset: string, run: string): Promise<CloudStatus> {
  const startByMs = Date.now() + START_WITHIN_MINUTES * 60_000;
  const progress = createProgress();
  try {
    for (; ; await sleep(POLL_MS)) {
      const found = await readStatus(cloud, dataset, run);
      if (found !== undefined && found.state !== 'running') return found;
      if (found === undefined && Date.now() > startByMs) {
        throw new UserError(
          `Run ${run} has not started in ${START_WITHIN_MINUTES} minutes: see the log group in the stack's output FunctionLogGroup.`,
        );
      }
      if (found?.progress) progress.show(titleOf(found.progress), found.progress.partsDone, found.progress.parts);
      else progress.show('Starting', 0, 1);
    }
  } finally {
    progress.close();
  }
}

export async function requireStatus(cloud: Cloud, dataset: string, run?: string): Promise<CloudStatus> {
  const found = await readStatus(cloud, dataset, run);
  if (found !== undefined) return found;
  throw new UserError(`The dataset ${dataset} has no run${run === undefined ? ' yet' : ` named ${run}`}.`);
}

/** An upload by another tool starts nothing if its event is lost. */
async function noteUnstarted(cloud: Cloud, dataset: string): Promise<void> {
  const file = await findJobFile(cloud, dataset);
  if (file === undefined || (await readRun(cloud, { dataset, run: runOfJobFile(dataset, file.version) }))) return;
  console.error(
    `The ${JOB_FILE} of ${file.uploadedAt.toISOString()} has started no run yet. If that lasts, upload it again: S3 sends no events in a stack's first minutes.`,
  );
}

export function status(
  dataset: string,
  flags: StackFlags & { readonly run?: string; readonly wait?: boolean },
): Promise<void> {
  return withCloud(dataset, flags, async (cloud) => {
    if (flags.run === undefined) await noteUnstarted(cloud, dataset);
    const found = await requireStatus(cloud, dataset, flags.run);
    printStatus(flags.wait ? await follow(cloud, dataset, found.run) : found, flags);
  });
}
