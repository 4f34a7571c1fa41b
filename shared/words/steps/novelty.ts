import { concatenate } from '../../bytes/columns.ts';
import { IntList } from '../../bytes/growing.ts';
import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { everyShard, loadCensus, USERS } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run } from '../../run/step.ts';
import type { Tokens } from '../tokens.ts';

// How fast a run's vocabulary grows, by Good and Turing's estimate. The sample has one size, so that runs can be compared:
//
//   P(the next word is new) = words that occur once / all words

const SAMPLED_POSTS = 10_000;
const WORD_SAMPLES = workingObject<{ words: Int32Array }>('input', 'word-sample');

export async function saveWordSample(run: Run, shard: number, texts: Tokens): Promise<void> {
  const [{ postsWithText }, users] = await Promise.all([loadCensus(run), USERS.load(run, shard)]);
  const [{ firstPost, firstToken, tokens, hashes }, words] = [texts, new IntList()];
  for (let row = 0; row < users.hashes.length; row++) {
    for (let post = firstPost[row]; post < firstPost[row + 1]; post++) {
      if (hashFraction(mixHashes(users.hashes[row], post - firstPost[row])) * postsWithText >= SAMPLED_POSTS) continue;
      for (let at = firstToken[post]; at < firstToken[post + 1]; at++) words.push(hashes[tokens[at]]);
    }
  }
  await WORD_SAMPLES.save(run, { words: words.view() }, shard);
}

/** Only for a run that has text. */
export function loadNovelty(run: Run): Promise<number> {
  return run.remember('novelty', '', async () => {
    const words = concatenate((await WORD_SAMPLES.loadAll(run, await everyShard(run))).map((own) => own.words)).sort();
    let single = 0;
    for (let at = 0; at < words.length; at++)
      single += Number(words[at] !== words[at - 1] && words[at] !== words[at + 1]);
    return single / (words.length || 1);
  });
}
