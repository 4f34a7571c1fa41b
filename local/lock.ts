import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../shared/errors.ts';
import { ERASING_LOCK } from './erasure/files.ts';
import { codeOf } from './system-errors.ts';

const PROCESS = `${process.pid} ${performance.timeOrigin}`;
/** A lock is empty between being made and being written, and stays so if its maker is killed just then. */
const UNWRITTEN_MS = 2000;
const [LOCK_WAIT_MS, SWAP_WAIT_MS, RETRY_MS] = [20 * 60_000, 1000, 20];

function contentOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function isAbandoned(path: string): boolean {
  const lock = contentOf(path);
  if (lock === undefined) return false;
  if (lock === '')
    return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > UNWRITTEN_MS;
  const pid = Number.parseInt(lock, 10);
  // In a container every run has the same process id, so the time of its start tells them apart.
  if (pid === process.pid) return !lock.startsWith(`${PROCESS} `);
  try {
    return !(pid > 0 && process.kill(pid, 0));
  } catch (error) {
    return codeOf(error) !== 'EPERM';
  }
}

/** Takes a lock file, or one that a dead process left, and gives the way to release it. Undefined if it is held. */
export function tryLock(path: string): (() => void) | undefined {
  const own = `${PROCESS} ${randomUUID()}`;
  if (isAbandoned(path)) rmSync(path, { force: true });
  try {
    writeFileSync(path, own, { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return undefined;
    throw error;
  }
  // By then the path may lead into another folder, and to someone else's lock.
  return () => {
    if (contentOf(path) === own) rmSync(path);
  };
}

/** Waits its turn: one process at a time may rewrite a run folder's files, or replace the folder. */
export async function whileLocked(folder: string, work: () => Promise<void>): Promise<void> {
  const path = join(folder, ERASING_LOCK);
  for (let waitedMs = 0, missingMs = 0; waitedMs < LOCK_WAIT_MS; waitedMs += RETRY_MS) {
    let release: (() => void) | undefined;
    try {
      release = tryLock(path);
    } catch (error) {
      missingMs += RETRY_MS;
      if (codeOf(error) !== 'ENOENT' || missingMs > SWAP_WAIT_MS) throw error;
    }
    if (release) return work().finally(release);
    await sleep(RETRY_MS);
  }
  throw new UserError(`Another process is rewriting ${folder}. Wait for it, or delete ${path} if there is none.`);
}
