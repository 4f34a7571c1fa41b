import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../shared/errors.ts';
import { tryLock } from './lock.ts';

/** Working files hold exact homes, so they lie in a private folder beside the run folder, not in it. */
export const workFolderOf = (out: string): string => join(dirname(out), `.${basename(out)}.whereabouts-work`);

const LOCK = 'lock';
export const lockOf = (workFolder: string): string => join(workFolder, LOCK);
const descriptionPath = (workFolder: string): string => join(workFolder, 'job.json');

/** Makes the work folder, or takes over the one that an interrupted run left. Gives the way to release it. */
export function claimWorkFolder(workFolder: string, out: string): () => void {
  mkdirSync(dirname(workFolder), { recursive: true });
  mkdirSync(workFolder, { recursive: true, mode: 0o700 });
  const release = tryLock(lockOf(workFolder));
  if (release) return release;
  throw new UserError(`Another run is writing ${out}. Wait for it, or delete ${lockOf(workFolder)} if there is none.`);
}

/** Marks the folder's contents as no longer fit to resume from. */
export function forgetWork(workFolder: string): void {
  rmSync(descriptionPath(workFolder), { force: true });
}

/** Deletes all but the lock and the names in `spare`. */
async function empty(workFolder: string, spare: readonly string[]): Promise<void> {
  forgetWork(workFolder);
  const names = readdirSync(workFolder).filter((name) => name !== LOCK && !spare.includes(name));
  await Promise.all(names.map((name) => rm(join(workFolder, name), { recursive: true, force: true })));
}

/** Keeps the finished steps only if they were made for exactly this work, and says whether there were any. */
export async function keepWorkIfSame(workFolder: string, work: unknown, spare: readonly string[]): Promise<boolean> {
  const [path, description] = [descriptionPath(workFolder), JSON.stringify(work)];
  if (existsSync(path) && readFileSync(path, 'utf8') === description) return true;
  await empty(workFolder, spare);
  writeFileSync(path, description);
  return false;
}

/** The lock goes last, so that nobody takes over a folder that is being deleted. */
export async function removeWorkFolder(workFolder: string): Promise<void> {
  if (existsSync(workFolder)) await empty(workFolder, []);
  rmSync(workFolder, { recursive: true, force: true, maxRetries: 3 });
}
