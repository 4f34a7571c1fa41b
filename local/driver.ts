import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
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
import { claimWorkFolder, keepWorkIfSame, workFolderOf } from './work-folder.ts';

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

export interface LocalWork<T> {
  /** Where the files given to `putResult` appear. Without it they are thrown away, and nothing can be resumed. */
  readonly out?: { readonly folder: string; readonly marker: Marker };
  /** Finds the inputs. Any that it has to write go in `inputFolder`, which is private and does not exist yet. */
  job(inputFolder: string, out?: string): Promise<Job>;
  /** What the steps depend on besides the job, as JSON. */
  readonly dependsOn?: unknown;
  run(driver: Driver, job: Job): Promise<T>;
  /** Does what must surround `swap`, which puts the results in the output folder's place (see `replaceRunFolder`). */
  publish?(
    out: string,
    results: string,
    swap: (inBetween?: (earlier: string) => unknown) => Promise<void>,
  ): Promise<void>;
}

const INPUT_FOLDER = 'inputs';

async function driveIn<T>(
  workFolder: string,
  out: string | undefined,
  work: LocalWork<T>,
  settings: LocalSettings,
): Promise<T> {
  const { threads = availableParallelism(), memoryGb, signal = new AbortController().signal } = settings;
  signal.throwIfAborted();
  rmSync(join(workFolder, INPUT_FOLDER), { recursive: true, force: true });
  const job = await work.job(join(workFolder, INPUT_FOLDER), out);
  if (keepWorkIfSame(workFolder, [VERSION, process.version, job, work.dependsOn], [INPUT_FOLDER]))
    settings.onResume?.();
  const memoryBytes = memoryGb === undefined ? machineMemoryBytes() : memoryGb * 2 ** 30;
  const walker = createWalker(workFolder, { ...job, threads }, { ...settings, threads, memoryBytes, signal });
  const result = await work.run(walker, job).finally(walker.close);
  if (out !== undefined && work.out) {
    // The folder may have been filled by someone else since the run began.
    checkOutFolder(out, work.out.marker);
    const swap = replaceRunFolder.bind(null, workFolder, out, settings.onNotice);
    await (work.publish ? work.publish(out, resultFolder(workFolder), swap) : swap());
  }
  return result;
}

async function drive<T>(work: LocalWork<T>, settings: LocalSettings): Promise<T> {
  const out = work.out && checkOutFolder(work.out.folder, work.out.marker);
  const workFolder = out === undefined ? mkdtempSync(join(realpathSync(tmpdir()), 'whereabouts-')) : workFolderOf(out);
  const release = out === undefined ? undefined : claimWorkFolder(workFolder, out);
  let keepsWork = false;
  try {
    if (out !== undefined) recoverRunFolder(workFolder, out, settings.onNotice);
    return await driveIn(workFolder, out, work, settings);
  } catch (error) {
    keepsWork = out !== undefined && (settings.signal?.aborted === true || isResumable(error));
    throw error;
  } finally {
    if (keepsWork || existsSync(previousFolder(workFolder))) release?.();
    else await rm(workFolder, { recursive: true, force: true });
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
