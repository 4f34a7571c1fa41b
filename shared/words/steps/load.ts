import { everyShard, loadCensus } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run } from '../../run/step.ts';
import type { Tokens } from '../tokens.ts';
import type { WordProfile, WordTable } from '../word-table.ts';

export async function hasText(run: Run): Promise<boolean> {
  return (await loadCensus(run)).postsWithText > 0;
}

/** A shard's posts as word numbers, in the order of `Posts`. They exist only if `hasText`. */
export const TOKENS = workingObject<Tokens>('input', 'tokens');
/** 1 for each row that has any text, even with no word in it. */
export const WRITERS = workingObject<{ wrote: Uint8Array }>('input', 'writers');
export const WORD_TABLE = workingObject<WordTable>('fold', 'words/table');
export const WORD_PROFILES = workingObject<{ ranked: [number, WordProfile][] }>('fold', 'words/profiles');

/** The fitted words, or nothing if the trial fitted none. */
export async function loadWordTable(run: Run): Promise<WordTable | undefined> {
  return (await WORD_TABLE.exists(run)) ? WORD_TABLE.load(run) : undefined;
}

/** Profiles of the table's first words, in its order. There are none in an evaluation's trials. */
export async function loadWordProfiles(run: Run): Promise<readonly WordProfile[]> {
  if (run.trial.fold !== undefined || !(await hasText(run))) return [];
  const parts = await WORD_PROFILES.loadAll(run, await everyShard(run));
  const ranked = parts.flatMap((part) => part.ranked).sort((a, b) => a[0] - b[0]);
  return ranked.map(([, profile]) => profile);
}
