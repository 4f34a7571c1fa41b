import { setImmediate } from 'node:timers/promises';
import { PLAN } from '../shared/ingest/steps/pieces.ts';
import { readAhead } from '../shared/places/asset.ts';
import type { Driver, Progress } from '../shared/run/driver.ts';
import type { Job } from '../shared/run/job.ts';
import { CENSUS, loadCensus } from '../shared/run/load.ts';
import { createMemory, runPart } from '../shared/run/parts.ts';
import type { Run, Step, Trial } from '../shared/run/step.ts';
import { createFolderStore, removeObjects } from './folder-store.ts';
import { holdInMemory } from './held-store.ts';
import { threadsThatFit } from './memory.ts';
import { WorkerPool } from './worker-pool.ts';

export interface WalkSettings {
  readonly threads: number;
  readonly memoryBytes: number;
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  readonly beforeWorkers?: () => void;
}

/** Each thread compiles the code anew, which takes longer than a small run does. `evaluate` gains from lanes sooner. */
const SMALL = { inputBytes: 4 * 2 ** 20, users: 20_000 };
const TINY_INPUT_BYTES = 2 ** 16;
/** As many as `evaluate` has folds by default. */
const MOST_LANES = 5;

/** Walks steps over a folder, with worker threads where there are parts to do side by side. */
export function createWalker(
  workFolder: string,
  job: Job,
  settings: WalkSettings,
): Driver & { keepWork(): Promise<void>; close(): Promise<void> } {
  const { threads, memoryBytes, signal, onProgress } = settings;
  const [store, remember] = [holdInMemory(createFolderStore(workFolder)), createMemory()];
  const pool = new WorkerPool({ workFolder, job });
  const removals: Promise<void>[] = [];
  const view = (trial: Trial): Run => ({ store, job, trial, round: 0, remember });
  const inputBytes = job.inputs.reduce((sum, file) => sum + file.bytes, 0);
  if (inputBytes < SMALL.inputBytes) readAhead();

  /** By what is known of the run so far. */
  async function isSmall(run: Run): Promise<boolean> {
    if (inputBytes >= SMALL.inputBytes || job.options.shards !== undefined) return false;
    if ((await PLAN.exists(run)) && (await PLAN.recall(run)).shards > 1) return false;
    return !(await CENSUS.exists(run)) || (await loadCensus(run)).users < SMALL.users;
  }

  async function startThreads(run: Run, wanted: number): Promise<void> {
    if (wanted > 1) await store.release();
    const usable = Math.min(threads, await threadsThatFit(run, memoryBytes));
    const size = Math.min(usable, wanted);
    if (size > 1 && pool.size === 0) settings.beforeWorkers?.();
    if (size > 1 || pool.size > usable) await pool.resize(Math.min(usable, Math.max(size, pool.size)));
  }

  /** The steps that are put off, the most pressing first, and the second thread's work on them. */
  let putOff: Step[] = [];
  let filling: Promise<unknown> = Promise.resolve();

  /** A part that is done is skipped when its step's turn comes, and one that failed fails again then. */
  async function fillIdleThread(run: Run, isIdle: () => boolean): Promise<void> {
    for (const step of putOff) {
      for (let part = 0, parts = await step.parts(run); part < parts; part++) {
        if (!isIdle()) return;
        await pool.run(1, { step: step.name, trial: run.trial, round: 0, part }, signal);
      }
    }
  }

  /** On the one thread `lane`, or else on all. */
  async function walkStep(run: Run, step: Step, lane?: number): Promise<void> {
    const parts = await step.parts(run);
    if (parts === 0) return;
    // A second thread starts while the first opens the files.
    if (lane === undefined) await startThreads(run, (await isSmall(run)) ? 1 : Math.max(2, parts));
    const { trial, round } = run;
    let [next, partsDone] = [0, 0];
    const report = (): void => onProgress?.({ step: step.name, title: step.title, round, trial, partsDone, parts });
    // Parts start in order and all that started are awaited, so the fault that is reported is the first in the input.
    const faults: unknown[] = [];
    const work = async (thread: number): Promise<void> => {
      if (thread === 1) await filling;
      while (next < parts && faults.length === 0) {
        const part = next++;
        try {
          signal.throwIfAborted();
          if (pool.size > 0) await pool.run(thread, { step: step.name, trial, round, part }, signal);
          else await runPart(run, step, part).then(() => setImmediate());
          partsDone++;
          report();
        } catch (error) {
          faults[part] = error;
        }
      }
    };
    report();
    const threads = lane === undefined ? Array.from({ length: Math.max(1, pool.size) }, (_, thread) => thread) : [lane];
    const isBusy = (): boolean => partsDone === 0 && faults.length === 0;
    if (parts === 1 && threads.length > 1)
      filling = filling.then(() => fillIdleThread(run, isBusy)).catch(() => undefined);
    await Promise.all(threads.slice(0, parts).map(work));
    signal.throwIfAborted();
    if (faults.length > 0) throw faults.find(Boolean);
    if (step.spends) removals.push(removeObjects(workFolder, step.spends));
  }

  /** What is made from the input alone serves every trial, so lanes take turns at it, and the later ones find it done. */
  let turn: Promise<unknown> = Promise.resolve();
  function walkInTurn(run: Run, step: Step, lane?: number): Promise<void> {
    if (step.scope !== 'input') return walkStep(run, step, lane);
    const done = turn.then(() => walkStep(run, step, lane));
    turn = done.catch(() => undefined);
    return done;
  }

  async function catchUp(run: Run, isDue: (step: Step) => boolean): Promise<void> {
    const due = putOff.filter(isDue);
    if (due.length > 0) await filling;
    putOff = putOff.filter((step) => !isDue(step));
    for (const step of due) await walkStep(run, step);
  }

  const driverOn = (lane?: number): Driver => ({
    view,
    async walk(stages, trial) {
      const run = view(trial);
      const turnOf = ({ neededBy }: Step): number => stages.findIndex(({ name }) => name === neededBy);
      for (const stage of stages) {
        await catchUp(run, ({ neededBy }) => neededBy === stage.name);
        if ('steps' in stage) {
          const rounds = await stage.rounds(run);
          for (let round = 1; round <= rounds; round++)
            for (const step of stage.steps) await walkStep({ ...run, round }, step, lane);
        } else if (lane === undefined && turnOf(stage) >= 0)
          putOff = [...putOff, stage].sort((a, b) => turnOf(a) - turnOf(b));
        else await walkInTurn(run, stage, lane);
      }
    },
  });

  async function lanes(run: Run): Promise<Driver[]> {
    if (inputBytes < TINY_INPUT_BYTES || (await loadCensus(run)).shards > 1) return [driverOn()];
    await startThreads(run, MOST_LANES);
    return Array.from({ length: Math.max(1, pool.size) }, (_, lane) => driverOn(lane));
  }

  const close = async (): Promise<void> => void (await Promise.all([pool.resize(0), ...removals]));
  return { ...driverOn(), lanes, keepWork: store.release, close };
}
