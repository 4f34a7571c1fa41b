import { POSTS } from '../../../run/load.ts';
import type { Counts, Run } from '../../../run/step.ts';
import { rememberNouns, type Tokens, tokeniseTexts } from '../../../words/tokens.ts';
import { TOKENS } from './load.ts';

export async function tokeniseShard(run: Run, shard: number): Promise<Counts> {
  const posts = await POSTS.load(run, shard);
  const nounsOf = await run.remember('korean-nouns', '', async () => rememberNouns());
  const tokens: Tokens = { ...tokeniseTexts(posts, nounsOf), firstPost: posts.firstPost };
  await TOKENS.save(run, tokens, shard);
  return { tokens: tokens.tokens.length };
}
