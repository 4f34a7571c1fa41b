import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Driver, Progress } from '../shared/run/driver.ts';
import type { Job } from '../shared/run/job.ts';
import { VERSION } from '../shared/version.ts';
import { resultFolder } from './folder-store.ts';
import { machineMemoryBytes } from './memory.ts';
import type { Marker } from './own-files.ts';
import { checkOutFolder, previousFolder, recoverRunFolder, replaceRunFolder } from './run-folder.ts';
import { explainSystemError, isResumable } from './system-errors.ts';
import { createWalker } from './walker.ts';
import { claimWorkFolder, keepWorkIfSame, removeWorkFolder, workFolderOf } from './work-folder.ts';

export interface LocalSettings {
  /** By default, one for each core, as far as memory allows. */
  readonly threads?: number;
  /** The memory to plan for; by default, all that the machine has. */
  readonly memoryGb?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Called when the run picks up the finished steps of an interrupted one. */
  readonly onResume?: () => void;
  /** Told of what was done about the output folder that its owner might not expect. */
  readonly onNotice?: (notice: string) => void;
  /** Called before any worker thread starts. A small run starts none. */
  readonly beforeWorkers?: () => void;
}

export interface Plan {
  readonly job: Job;
  /** Whether the job would be another by now, so that a stopped run could not be resumed. */
  isOutdated?(): boolean;
  /** Does what must surround `swap`, which puts the results in the output folder's place (see `replaceRunFolder`). */
  publish?(results: string, swap: (inBetween?: (earlier: string) => unknown) => Promise<void>): Promise<void>;
}

export interface LocalWork<T> {
  /** Where the files given to `putResult` appear. Without it they are thrown away, and nothing can be resumed. */
  readonly out?: { readonly folder: string; readonly marker: Marker };
  /** Finds the inputs. Any that it has to write go in `inputFolder`, which is private and does not exist yet. */
  job(inputFolder: string): Promise<Job>;
  /** Fits the job to what the output folder holds. */
  plan?(job: Job, out: string, inputFolder: string): Promise<Plan>;
  run(driver: Driver, job: Job): Promise<T>;
}

const INPUT_FOLDER = 'inputs';

const isWorthResuming = (error: unknown, signal?: AbortSignal): boolean =>
  signal?.aborted === true || isResumable(error);

async function walkIn<T>(workFolder: string, job: Job, work: LocalWork<T>, settings: LocalSettings): Promise<T> {
  const { threads = availableParallelism(), memoryGb, signal = new AbortController().signal } = settings;
  if (await keepWorkIfSame(workFolder, [VERSION, process.version, job], [INPUT_FOLDER])) settings.onResume?.();
  const memoryBytes = memoryGb === undefined ? machineMemoryBytes() : memoryGb * 2 ** 30;
  const walker = createWalker(workFolder, { ...job, threads }, { ...settings, threads, memoryBytes, signal });
  try {
    return await work.run(walker, job);
  } catch (error) {
    if (isWorthResuming(error, signal)) await walker.keepWork().catch(() => undefined);
    throw error;
  } finally {
    await walker.close();
  }
}

async function drive<T>(work: LocalWork<T>, settings: LocalSettings): Promise<T> {
  const { signal, onNotice } = settings;
  const out = work.out && checkOutFolder(work.out.folder, work.out.marker);
  const workFolder = out === undefined ? mkdtempSync(join(realpathSync(tmpdir()), 'whereabouts-')) : workFolderOf(out);
  const release = out === undefined ? undefined : claimWorkFolder(workFolder, out);
  let plan: Plan | undefined;
  let keepsWork = false;
  try {
    if (out !== undefined) await recoverRunFolder(workFolder, out, onNotice);
    signal?.throwIfAborted();
    const inputFolder = join(workFolder, INPUT_FOLDER);
    rmSync(inputFolder, { recursive: true, force: true });
    const job = await work.job(inputFolder);
    plan = out !== undefined && work.plan ? await work.plan(job, out, inputFolder) : { job };
    const result = await walkIn(workFolder, plan.job, work, settings);
    if (out !== undefined && work.out) {
      // The folder may have been filled by someone else since the run began.
      checkOutFolder(out, work.out.marker);
      const swap = replaceRunFolder.bind(null, workFolder, out, onNotice);
      await (plan.publish ? plan.publish(resultFolder(workFolder), swap) : swap());
    }
    return result;
  } catch (error) {
    keepsWork = out !== undefined && isWorthResuming(error, signal) && !plan?.isOutdated?.();
    throw error;
  } finally {
    if (keepsWork || existsSync(previousFolder(workFolder))) release?.();
    else await removeWorkFolder(workFolder);
  }
}

/**
 * Does a job on this machine. The output folder appears complete or not at all. Working files go when the run ends,
 * unless it was interrupted or the disk was full: the same call then resumes from the steps that finished.
 */
export function runLocally<T>(work: LocalWork<T>, settings: LocalSettings = {}): Promise<T> {
  return drive(work, settings).catch((error: unknown) =>
    Promise.reject(explainSystemError(error, work.out !== undefined)),
  );
}
