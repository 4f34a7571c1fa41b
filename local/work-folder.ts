import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../shared/errors.ts';
import { tryLock } from './lock.ts';

/** Working files hold exact homes, so they lie in a private folder beside the run folder, not in it. */
export const workFolderOf = (out: string): string => join(dirname(out), `.${basename(out)}.whereabouts-work`);

const descriptionPath = (workFolder: string): string => join(workFolder, 'job.json');

/** Makes the work folder, or takes over the one that an interrupted run left. Gives the way to release it. */
export function claimWorkFolder(workFolder: string, out: string): () => void {
  mkdirSync(dirname(workFolder), { recursive: true });
  mkdirSync(workFolder, { recursive: true, mode: 0o700 });
  const path = join(workFolder, 'lock');
  const release = tryLock(path);
  if (release) return release;
  throw new UserError(`Another run is writing ${out}. Wait for it, or delete ${path} if there is none.`);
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
