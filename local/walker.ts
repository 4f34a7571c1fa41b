import { setImmediate } from 'node:timers/promises';
import type { Driver, Progress } from '../shared/run/driver.ts';
import type { Job } from '../shared/run/job.ts';
import { loadCensus } from '../shared/run/load.ts';
import { createMemory, runPart } from '../shared/run/parts.ts';
import type { Run, Step, Trial } from '../shared/run/step.ts';
import { createFolderStore, removeObjects } from './folder-store.ts';
import { HeadStart } from './head-start.ts';
import { threadsThatFit } from './memory.ts';
import { WorkerPool } from './worker-pool.ts';

export interface WalkSettings {
  readonly threads: number;
  readonly memoryBytes: number;
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  readonly beforeWorkers?: () => void;
}

/** Starting threads takes longer than a tiny run does, and than opening the files or writing the tables of a small one. */
const [TINY_INPUT_BYTES, SMALL_INPUT_BYTES] = [2 ** 16, 4 * 2 ** 20];
/** As many as `evaluate` has folds by default. */
const MOST_LANES = 5;
const QUICK_STEPS = ['split', 'tables'];

function track(running: Set<Promise<void>>, part: Promise<void>): Promise<unknown> {
  running.add(part);
  return part.then(() => running.delete(part));
}

/** Walks steps over a folder, with worker threads where there are parts to do side by side. */
export function createWalker(
  workFolder: string,
  job: Job,
  settings: WalkSettings,
): Driver & { close(): Promise<void> } {
  const { threads, memoryBytes, signal, onProgress } = settings;
  const [store, remember] = [createFolderStore(workFolder), createMemory()];
  const pool = new WorkerPool({ workFolder, job });
  const removals: Promise<void>[] = [];
  const view = (trial: Trial): Run => ({ store, job, trial, round: 0, remember });
  const inputBytes = job.inputs.reduce((sum, file) => sum + file.bytes, 0);
  const isQuick = ({ name }: Step): boolean =>
    inputBytes < (QUICK_STEPS.includes(name) ? SMALL_INPUT_BYTES : TINY_INPUT_BYTES) &&
    job.options.shards === undefined;

  async function startThreads(run: Run, wanted: number): Promise<void> {
    const usable = Math.min(threads, await threadsThatFit(run, memoryBytes));
    const size = Math.min(usable, wanted);
    if (size > 1 && pool.size === 0) settings.beforeWorkers?.();
    if (size > 1 || pool.size > usable) await pool.resize(Math.min(usable, Math.max(size, pool.size)));
  }

  /** On the one thread `lane`, or else on all. */
  async function walkStep(run: Run, step: Step, ahead: HeadStart, lane?: number): Promise<void> {
    await ahead.reach(step);
    const parts = await step.parts(run);
    if (parts > 0) await doParts(run, step, parts, ahead, lane);
    ahead.finish(step, run.round);
    if (parts > 0 && step.spends) removals.push(removeObjects(workFolder, step.spends));
  }

  async function doParts(run: Run, step: Step, parts: number, ahead: HeadStart, lane?: number): Promise<void> {
    if (lane === undefined) await startThreads(run, isQuick(step) ? 1 : parts);
    const { trial, round } = run;
    let [next, partsDone] = [0, 0];
    const report = (): void => onProgress?.({ step: step.name, title: step.title, round, trial, partsDone, parts });
    // Parts start in order and all that started are awaited, so the fault that is reported is the first in the input.
    const faults: unknown[] = [];
    const working = new Set<Promise<void>>();
    const isSound = (): boolean => faults.length + ahead.faults.length === 0;
    const hasMore = (): boolean => next < parts && isSound();
    const doPart = async (thread: number, part: number): Promise<void> => {
      try {
        signal.throwIfAborted();
        if (pool.size > 0) await pool.run(thread, { step: step.name, trial, round, part }, signal);
        else await runPart(run, step, part).then(() => setImmediate());
        partsDone++;
        ahead.finishPart(step, part);
        report();
      } catch (error) {
        faults[part] = error;
      }
    };
    const isShared = lane === undefined && pool.size > 1;
    const work = async (thread: number): Promise<void> => {
      while (hasMore()) {
        if (ahead.whenFree(thread)) await ahead.whenFree(thread);
        else await track(working, doPart(thread, next++));
      }
    };
    const fillIn = async (thread: number): Promise<void> => {
      const isWanted = (): boolean => isShared && working.size > 0 && isSound();
      do {
        await ahead.whenFree(thread);
        if (isWanted()) await ahead.offer(thread, Number.POSITIVE_INFINITY, isWanted);
      } while (ahead.whenFree(thread));
    };
    report();
    // A later step of one part is best done now, while the other threads have something to do.
    if (isShared && parts > 1) await ahead.offer(0, 1, hasMore);
    const threads = lane === undefined ? Array.from({ length: Math.max(1, pool.size) }, (_, thread) => thread) : [lane];
    const loops = threads.map(work);
    for (const [at, loop] of loops.entries())
      loop.then(() => fillIn(threads[at])).catch((error: unknown) => ahead.faults.push(error));
    await Promise.race(loops);
    await Promise.all(working);
    signal.throwIfAborted();
    if (!isSound()) throw [...faults, ...ahead.faults].find(Boolean);
  }

  /** What is made from the input alone serves every trial, so lanes take turns at it, and the later ones find it done. */
  let turn: Promise<unknown> = Promise.resolve();
  function walkInTurn(run: Run, step: Step, ahead: HeadStart, lane?: number): Promise<void> {
    if (step.scope !== 'input') return walkStep(run, step, ahead, lane);
    const done = turn.then(() => walkStep(run, step, ahead, lane));
    turn = done.catch(() => undefined);
    return done;
  }

  const driverOn = (lane?: number): Driver => ({
    view,
    async walk(stages, trial) {
      const run = view(trial);
      const ahead = new HeadStart(run, stages, (thread, { name }, part) =>
        pool.run(thread, { step: name, trial, round: 0, part }, signal),
      );
      try {
        for (const stage of stages) {
          if (!('steps' in stage)) await walkInTurn(run, stage, ahead, lane);
          else {
            const rounds = await stage.rounds(run);
            for (let round = 1; round <= rounds; round++)
              for (const step of stage.steps) await walkStep({ ...run, round }, step, ahead, lane);
          }
        }
      } finally {
        await ahead.close();
      }
    },
  });

  async function lanes(run: Run): Promise<Driver[]> {
    if (inputBytes < TINY_INPUT_BYTES || (await loadCensus(run)).shards > 1) return [driverOn()];
    await startThreads(run, MOST_LANES);
    return Array.from({ length: Math.max(1, pool.size) }, (_, lane) => driverOn(lane));
  }

  return { ...driverOn(), lanes, close: async () => void (await Promise.all([pool.resize(0), ...removals])) };
}
