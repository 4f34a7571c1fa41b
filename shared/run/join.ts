import { loadCensus } from './load.ts';
import type { Run } from './step.ts';
import { readParts } from './store.ts';

type Column = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array;

/**
 * Joins every shard's column of `width` values a row into one array, indexed by run-wide user number. Shards are
 * copied in as they arrive, so the peak is little more than the result. Keep it with `run.remember`. A `spare`
 * array of that size is written over.
 */
export async function joinShards<T extends Column>(
  run: Run,
  type: new (length: number) => T,
  width: number,
  loadColumn: (shard: number) => Promise<T>,
  spare?: T,
): Promise<T> {
  const { shards, firstUser, users } = await loadCensus(run);
  const joined = spare ?? new type(users * width);
  await readParts(shards, async (shard) => joined.set(await loadColumn(shard), firstUser[shard] * width));
  return joined;
}
