import { loadCensus, MENTIONED } from '../../run/load.ts';
import type { Census } from '../../run/shards.ts';
import type { Run } from '../../run/step.ts';
import { hasText, TOKENS } from '../../words/steps/load.ts';
import type { Tokens } from '../../words/tokens.ts';
import type { TermReader, Vocabulary } from '../evidence/terms.ts';
import { NO_MENTIONS, termReader } from '../evidence/terms.ts';
import { LABEL_WORDS } from './objects.ts';

export const hasTerms = (census: Census): boolean => census.postsWithText + census.references > 0;

export async function loadTexts(run: Run, shard: number): Promise<Tokens | undefined> {
  return (await hasText(run)) ? TOKENS.load(run, shard) : undefined;
}

/** Reads each row's words and mentioned accounts, but for the words that are a user's label. */
export async function loadTermReaders(run: Run, shard: number): Promise<(vocabulary: Vocabulary) => TermReader> {
  const [{ references }, texts, { names }] = await Promise.all([
    loadCensus(run),
    loadTexts(run, shard),
    LABEL_WORDS.load(run, shard),
  ]);
  const mentions = references > 0 ? await MENTIONED.load(run, shard) : NO_MENTIONS;
  return (vocabulary) => termReader(texts, mentions, new Map(names), vocabulary);
}
