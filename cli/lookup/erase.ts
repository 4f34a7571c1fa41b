import { resolve } from 'node:path';
import { removeTraces } from '../../local/erasure/remove-traces.ts';
import { openRun } from '../../local/open-run.ts';
import { printLine } from '../stdout.ts';
import { printErasures } from './print.ts';

export async function erase(folder: string, ids: readonly string[], flags: { readonly layer?: string }): Promise<void> {
  const run = await openRun(folder, console.error);
  const erasures = await run.hide(ids, flags).finally(run.close);
  // Nothing is printed before the files are rewritten, since a reader that closes the pipe ends the command.
  await removeTraces(resolve(folder), console.error);
  printErasures(ids, erasures);
  if (process.exitCode && erasures.every(({ erased }) => erased === 0)) return;
  printLine(
    `The tables and pages of ${folder} hold nobody who was erased. Run again to renew their friends' estimates.`,
  );
}
