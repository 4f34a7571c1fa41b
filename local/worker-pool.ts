import { once } from 'node:events';
import { totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { UserError } from '../shared/errors.ts';
import type { Outcome, Task, WorkerSetup } from './worker.ts';

/** Threads that do parts of steps, each started when it is first wanted. */
export class WorkerPool {
  private readonly workers: Worker[] = [];
  private readonly setup: WorkerSetup;

  constructor(setup: WorkerSetup) {
    this.setup = setup;
  }

  get size(): number {
    return this.workers.length;
  }

  /** Starts or stops threads until there are `size`. */
  async resize(size: number): Promise<void> {
    while (this.workers.length < size) {
      const worker = new Worker(new URL('./worker.js', import.meta.url), {
        workerData: this.setup,
        // The host's flags, such as --input-type, are for its own entry point.
        execArgv: [],
        resourceLimits: { maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: totalmem() / 2 ** 21 },
      });
      this.workers.push(worker);
    }
    await Promise.all(this.workers.splice(size).map((worker) => worker.terminate()));
  }

  async run(thread: number, task: Task, signal: AbortSignal): Promise<void> {
    this.workers[thread].postMessage(task);
    const [outcome]: Outcome[] = await once(this.workers[thread], 'message', { signal });
    if (outcome === null) return;
    throw outcome.name === 'UserError' ? new UserError(outcome.message) : Object.assign(new Error(), outcome);
  }
}
