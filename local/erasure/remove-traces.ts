import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Removal } from '../../shared/stored/storage.ts';
import { tryLock, whileLocked } from '../lock.ts';
import { type OnNotice, recoverRunFolder } from '../run-folder.ts';
import { explainSystemError } from '../system-errors.ts';
import { lockOf, removeWorkFolder, workFolderOf } from '../work-folder.ts';
import { erasuresOf } from './folder-erasures.ts';
import { modelFoldersOf, runsAppliedFrom } from './lineage.ts';
import { handOn } from './new-run.ts';
import { removeRowsUnlocked } from './remove-rows.ts';

/** A stopped run's working files hold exact homes, and after an erasure it could not be resumed from them. */
async function removeStoppedWork(folder: string, onNotice: OnNotice): Promise<void> {
  const workFolder = workFolderOf(folder);
  if (!existsSync(workFolder)) return;
  const release = tryLock(lockOf(workFolder));
  if (release === undefined) {
    return onNotice?.(
      `A run is under way, and ${workFolder} holds their homes until it ends. If it is killed, erase again.`,
    );
  }
  try {
    await recoverRunFolder(workFolder, folder, onNotice);
    await removeWorkFolder(workFolder);
  } finally {
    release();
  }
  onNotice?.(`Deleted ${workFolder}, where an interrupted run had left exact homes.`);
}

/** Takes all who have been erased out of what Whereabouts keeps for a run folder, and tells of what it cannot reach. */
export async function removeTraces(
  givenFolder: string,
  onNotice?: OnNotice,
  done: readonly string[] = [],
): Promise<void> {
  try {
    await whileLocked(givenFolder, async () => {
      const folder = realpathSync(givenFolder);
      const tombstones = erasuresOf(folder);
      if (tombstones.length === 0) return;
      if (modelFoldersOf(folder).length > 0) handOn(tombstones, folder, folder);
      await removeStoppedWork(folder, onNotice);
      await removeRowsUnlocked(folder);
      const copies = readdirSync(folder).filter((name) => name.startsWith('locations.yours'));
      if (copies.length > 0)
        onNotice?.(`Files of your own are not changed, so ${copies.join(' and ')} may still hold them.`);
    });
    const folder = realpathSync(givenFolder);
    for (const applied of runsAppliedFrom(folder))
      if (!done.includes(applied)) await removeTraces(applied, onNotice, [...done, folder]);
  } catch (error) {
    throw explainSystemError(error);
  }
}

/** Each table is rewritten whole, so erasures that come within this long of each other share the work. */
const GATHERING_MS = 300;

export function removalInBackground(folder: string, onNotice: OnNotice): Removal {
  let last = Promise.resolve();
  let isWaiting = false;
  const remove = async (): Promise<void> => {
    await sleep(GATHERING_MS);
    isWaiting = false;
    await removeTraces(folder, onNotice).catch(({ message }: Error) => onNotice?.(message));
  };
  return {
    soon() {
      if (!isWaiting) last = last.then(remove);
      isWaiting = true;
    },
    done: () => last,
  };
}
