import { chmodSync, chownSync, readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from './system-errors.ts';

const [OWNER, GROUP, OTHERS] = [0o700, 0o2070, 0o007];
const FILE_BITS = 0o666;

/** Some file systems have no owners or modes, and only a member may give a file to a group. */
function isDone(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if (['EPERM', 'ENOTSUP', 'ENOSYS', 'EINVAL'].includes(codeOf(error))) return false;
    throw error;
  }
}

/** Gives a path the access that another has, within `most`. Another group never gets what was meant for that one. */
export function copyAccess(path: string, { uid, gid, mode }: Stats, most: number = OWNER | GROUP | OTHERS): void {
  const hasGroup = isDone(() => chownSync(path, process.getuid?.() === 0 ? uid : -1, gid));
  isDone(() => chmodSync(path, mode & most & (hasGroup ? ~0 : ~GROUP)));
}

/**
 * Makes results private, unless the folder that they replace was shared with a group and closed to everyone else, which
 * takes a decision. Each file then keeps the access that it had, and a new one gets the folder's.
 */
export function restrictAccess(results: string, replaced: string): void {
  const earlier = statSync(replaced, { throwIfNoEntry: false });
  const most = earlier && (earlier.mode & OTHERS) === 0 ? OWNER | GROUP : OWNER;
  for (const name of [...readdirSync(results, { recursive: true, encoding: 'utf8' }), '.']) {
    const own = statSync(join(results, name));
    const model = statSync(join(replaced, name), { throwIfNoEntry: false }) ?? earlier ?? own;
    copyAccess(join(results, name), model, own.isDirectory() ? most : most & FILE_BITS);
  }
}
