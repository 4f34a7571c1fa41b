import { openRun } from '../../local/open-run.ts';
import { UserError } from '../../shared/errors.ts';
import type { RunReader } from '../../shared/stored/reader.ts';
import { printUsers, printWords, reportMissing } from './print.ts';

export interface LookupFlags {
  readonly word?: readonly string[];
  readonly explain?: boolean;
  readonly layer?: string;
  readonly json?: boolean;
}

export async function printLookups(run: RunReader, ids: readonly string[], flags: LookupFlags): Promise<void> {
  const { word: words = [], explain } = flags;
  if (ids.length + words.length === 0) throw new UserError("Nothing to look up: give a user's id, or --word.");
  const layers = flags.layer === undefined ? run.layers : [flags.layer];
  const byLayer = await Promise.all(layers.map((layer) => run.users(ids, { layer, explain })));
  const accounts = ids.map((_, at) => byLayer.flatMap((rows) => rows[at] ?? []));
  const fits = await Promise.all(words.map(run.word));
  const fitted = fits.filter((fit) => fit !== undefined);
  printUsers(accounts.flat(), flags);
  printWords(fitted, flags);
  for (const [at, id] of ids.entries()) if (accounts[at].length === 0) reportMissing('user', id);
  for (const [at, word] of words.entries()) if (fits[at] === undefined) reportMissing('word', word);
}

export async function lookup(folder: string, ids: readonly string[], flags: LookupFlags): Promise<void> {
  const run = await openRun(folder, console.error);
  await printLookups(run, ids, flags).finally(run.close);
}
