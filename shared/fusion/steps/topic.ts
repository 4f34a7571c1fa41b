import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { stringReader } from '../../bytes/string-table.ts';
import { countNamedAreas, type NamedAreas, TOPIC_POSTS } from '../../places/topic.ts';
import { loadCensus, POSTS, USERS } from '../../run/load.ts';
import type { Posts } from '../../run/shards.ts';
import type { Run } from '../../run/step.ts';

/** The areas named in a shard's part of an even sample of the run's posts, which is the same whatever the shards. */
export async function findNamedAreas(run: Run, shard: number, loaded?: Posts): Promise<NamedAreas> {
  const { postsWithText } = await loadCensus(run);
  if (postsWithText === 0) return countNamedAreas([]);
  const [posts, { hashes }] = await Promise.all([loaded ?? POSTS.load(run, shard), USERS.load(run, shard)]);
  const [textAt, { firstPost }, texts] = [stringReader(posts), posts, [] as string[]];
  const step = Math.max(1, postsWithText / TOPIC_POSTS);
  for (let row = 0; row < hashes.length; row++) {
    const first = firstPost[row] + step * hashFraction(mixHashes(hashes[row], TOPIC_POSTS));
    for (let post = first; post < firstPost[row + 1]; post += step) texts.push(textAt(Math.floor(post)));
  }
  return countNamedAreas(texts);
}
