import { NO_MENTIONS, termReader } from '../../../fusion/evidence/terms.ts';
import { loadCensus, MENTIONED } from '../../../run/load.ts';
import type { Census } from '../../../run/shards.ts';
import type { Run } from '../../../run/step.ts';
import type { Tokens } from '../../../words/tokens.ts';
import { hasText, TOKENS } from '../words/load.ts';
import { LABEL_WORDS } from './objects.ts';

export const hasTerms = (census: Census): boolean => census.postsWithText + census.references > 0;

export async function loadTexts(run: Run, shard: number): Promise<Tokens | undefined> {
  return (await hasText(run)) ? TOKENS.load(run, shard) : undefined;
}

/** Reads each row's words and mentioned accounts, but for the words that are a user's label. */
export async function loadTermReader(run: Run, shard: number): Promise<(row: number) => Float64Array> {
  const { references } = await loadCensus(run);
  return termReader(
    await loadTexts(run, shard),
    references > 0 ? await MENTIONED.load(run, shard) : NO_MENTIONS,
    new Map((await LABEL_WORDS.load(run, shard)).names),
  );
}
