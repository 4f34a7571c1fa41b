import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../shared/errors.ts';

/** Working files hold exact homes, so they lie in a private folder beside the run folder, not in it. */
export const workFolderOf = (out: string): string => join(dirname(out), `.${basename(out)}.whereabouts-work`);

const lockPath = (workFolder: string): string => join(workFolder, 'lock');
const descriptionPath = (workFolder: string): string => join(workFolder, 'job.json');
const ownLock = (): string => `${process.pid} ${performance.timeOrigin}`;

function isHeld(lock: string): boolean {
  const pid = Number.parseInt(lock, 10);
  // In a container every run has the same process id, so the time of its start tells them apart.
  if (pid === process.pid) return lock === ownLock();
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Makes the work folder, or takes over the one that an interrupted run left. */
export function claimWorkFolder(workFolder: string, out: string): void {
  mkdirSync(dirname(workFolder), { recursive: true });
  mkdirSync(workFolder, { recursive: true, mode: 0o700 });
  const path = lockPath(workFolder);
  if (existsSync(path) && !isHeld(readFileSync(path, 'utf8'))) rmSync(path);
  try {
    writeFileSync(path, ownLock(), { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    throw new UserError(`Another run is writing ${out}. Wait for it, or delete ${path} if there is none.`);
  }
}

export function releaseWorkFolder(workFolder: string): void {
  rmSync(lockPath(workFolder), { force: true });
}

/** Marks the folder's contents as no longer fit to resume from. */
export function forgetWork(workFolder: string): void {
  rmSync(descriptionPath(workFolder), { force: true });
}

/** Keeps the finished steps only if they were made for exactly this work, and says whether there were any. */
export function keepWorkIfSame(workFolder: string, work: unknown, spare: readonly string[]): boolean {
  const [path, description] = [descriptionPath(workFolder), JSON.stringify(work)];
  if (existsSync(path) && readFileSync(path, 'utf8') === description) return true;
  forgetWork(workFolder);
  for (const name of readdirSync(workFolder)) {
    if (name !== 'lock' && !spare.includes(name)) rmSync(join(workFolder, name), { recursive: true });
  }
  writeFileSync(path, description);
  return false;
}
