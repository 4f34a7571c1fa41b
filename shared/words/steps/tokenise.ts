import { POSTS } from '../../run/load.ts';
import type { Counts, Run } from '../../run/step.ts';
import { rememberNouns, type Tokens, tokeniseTexts } from '../tokens.ts';
import { TOKENS, WRITERS } from './load.ts';
import { saveWordSample } from './novelty.ts';

export async function tokeniseShard(run: Run, shard: number): Promise<Counts> {
  const posts = await POSTS.load(run, shard);
  const nounsOf = await run.remember('korean-nouns', '', async () => rememberNouns());
  const tokens: Tokens = { ...tokeniseTexts(posts, nounsOf), firstPost: posts.firstPost };
  const { firstPost, offsets } = posts;
  const wrote = new Uint8Array(firstPost.length - 1).map((_, row) =>
    Number(offsets[firstPost[row + 1]] > offsets[firstPost[row]]),
  );
  await Promise.all([
    TOKENS.save(run, tokens, shard),
    WRITERS.save(run, { wrote }, shard),
    saveWordSample(run, shard, tokens),
  ]);
  return { tokens: tokens.tokens.length };
}
