import { parentPort, workerData } from 'node:worker_threads';
import { stepNamed } from '../shared/pipeline/stages.ts';
import type { Job } from '../shared/run/job.ts';
import { createMemory, runPart } from '../shared/run/parts.ts';
import type { Trial } from '../shared/run/step.ts';
import { createFolderStore } from './folder-store.ts';

export interface WorkerSetup {
  readonly workFolder: string;
  readonly job: Job;
}

export interface Task {
  readonly step: string;
  readonly trial: Trial;
  readonly round: number;
  readonly part: number;
}

/** A thread's answer: null, or the fields of what it threw, since an error loses its class between threads. */
export type Outcome = Pick<NodeJS.ErrnoException, 'name' | 'message' | 'stack' | 'code' | 'path'> | null;

const { workFolder, job }: WorkerSetup = workerData;
const [store, remember] = [createFolderStore(workFolder), createMemory()];

parentPort?.on('message', async ({ step, trial, round, part }: Task) => {
  const outcome: Outcome = await runPart({ store, job, trial, round, remember }, stepNamed(step), part).then(
    () => null,
    ({ name, message, stack, code, path }: NodeJS.ErrnoException) => ({ name, message, stack, code, path }),
  );
  parentPort?.postMessage(outcome);
});
