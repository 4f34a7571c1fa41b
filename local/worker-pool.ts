import { once } from 'node:events';
import { totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { UserError } from '../shared/errors.ts';
import type { Outcome, Task, WorkerSetup } from './worker.ts';

/** Threads that do parts of steps, each started when it is first wanted. */
export class WorkerPool {
  private readonly workers: Worker[] = [];
  /** A thread that has died, as of lack of memory, would never answer again. */
  private readonly deaths = new Map<Worker, Error>();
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
      this.workers.push(worker.on('error', (error) => this.deaths.set(worker, error)));
    }
    await Promise.all(this.workers.splice(size).map((worker) => worker.terminate()));
  }

  async run(thread: number, task: Task, signal: AbortSignal): Promise<void> {
    const worker = this.workers[thread];
    if (this.deaths.has(worker)) throw this.deaths.get(worker);
    worker.postMessage(task);
    const [outcome]: Outcome[] = await once(worker, 'message', { signal });
    if (outcome === null) return;
    throw outcome.name === 'UserError' ? new UserError(outcome.message) : Object.assign(new Error(), outcome);
  }
}
