import type { Cloud } from '../aws/connect.ts';
import { emptyFolder } from '../aws/objects.ts';
import { SHIFT_SECONDS } from '../deployment.ts';
import { type RunRef, workAddress } from '../stores/layout.ts';
import { deletePages, listPageFiles, pagePace } from '../stores/pages.ts';
import { endRun, findRuns, readPublished, readRun, updateRun } from '../stores/runs.ts';
import { describeFailure } from './failure.ts';

/** The `detail` of the event that Step Functions sends when an execution ends, however it ends. */
export interface Ending {
  readonly executionArn: string;
  readonly status: string;
  readonly error?: string | null;
  readonly cause?: string | null;
}

export interface CleanUpEvent {
  /** `settle` comes at once, and `clean` after the grace period. */
  readonly action: 'settle' | 'clean';
  readonly detail: Ending;
}

/** An execution that was stopped by hand, or ran out of time, had no chance to record that. */
async function settle(cloud: Cloud, ref: RunRef, { status, error, cause }: Ending): Promise<void> {
  const message =
    status === 'FAILED'
      ? describeFailure({ Error: error, Cause: cause }, 'between steps')
      : `The run's execution ended as ${status} before its work was done: submit the job again.`;
  await endRun(cloud, ref, { stage: 'failed', message });
  await updateRun(cloud, ref, { set: { settledAt: new Date().toISOString() } });
}

/** Pauses after each file of pages. */
export async function* deleteUnpublishedPages(cloud: Cloud, ref: RunRef): AsyncGenerator<void> {
  if ((await readPublished(cloud, ref.dataset))?.run === ref.run) return;
  const { pageFiles = 0, pageFilesDeleted = 0 } = (await readRun(cloud, ref)) ?? {};
  const files = pageFiles === 0 ? [] : await listPageFiles(cloud, ref);
  const pace = pagePace(1);
  for (let file = pageFilesDeleted; file < files.length; file++) {
    await deletePages(cloud, ref, files[file], pace);
    await updateRun(cloud, ref, { set: { pageFilesDeleted: file + 1 } });
    yield;
  }
}

/** Pauses wherever it is safe to stop. A run's published pages are left to the run that replaces it. */
async function* clean(cloud: Cloud, ref: RunRef): AsyncGenerator<void> {
  yield* emptyFolder(cloud.s3, workAddress(cloud, ref, ''));
  const { wasPublished, replaces } = (await readRun(cloud, ref)) ?? {};
  if (!wasPublished) yield* deleteUnpublishedPages(cloud, ref);
  if (replaces !== undefined) yield* deleteUnpublishedPages(cloud, { dataset: ref.dataset, run: replaces });
  await updateRun(cloud, ref, { set: { isCleaned: 1 } });
}

/** Says whether there is more to do. Results are left for `cloud delete`. */
export async function cleanUp(cloud: Cloud, { action, detail }: CleanUpEvent): Promise<boolean> {
  const runs = await findRuns(cloud, detail.executionArn);
  for (const ref of runs) await settle(cloud, ref, detail);
  if (action === 'settle') return true;
  const shiftEndMs = performance.now() + SHIFT_SECONDS * 1000;
  for (const ref of runs) for await (const _ of clean(cloud, ref)) if (performance.now() > shiftEndMs) return true;
  return false;
}
