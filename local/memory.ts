import { totalmem } from 'node:os';
import { UserError } from '../shared/errors.ts';
import { loadPlan, PLAN } from '../shared/ingest/steps/pieces.ts';
import { CENSUS, loadCensus } from '../shared/run/load.ts';
import { MAX_SHARDS, memoryBytesFor } from '../shared/run/sizing.ts';
import type { Run } from '../shared/run/step.ts';

const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GB`;

/** The machine's memory, or its container's. */
export function machineMemoryBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}

/** How many threads fit in memory, by what is known of the run's size so far. It refuses a run in which none does. */
export async function threadsThatFit(run: Run, memoryBytes: number): Promise<number> {
  if (!(await PLAN.exists(run))) return Number.POSITIVE_INFINITY;
  const { textBytes, keptBytes, shards } = await loadPlan(run);
  const { users, homes } = (await CENSUS.exists(run)) ? await loadCensus(run) : { users: 0, homes: 0 };
  const needed = (count: number): number =>
    memoryBytesFor({ textBytes, keptBytes, shards: count, users, homes }, run.trial.method);
  if (needed(shards) <= memoryBytes) return Math.floor(memoryBytes / needed(shards));
  const advice = needed(MAX_SHARDS) <= memoryBytes ? 'Raise --shards' : 'Use a larger machine, or the cloud stack';
  throw new UserError(
    `This run needs about ${gigabytes(needed(shards))} of memory, and has ${gigabytes(memoryBytes)}. ${advice}.`,
  );
}
