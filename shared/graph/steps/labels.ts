import { joinShards } from '../../run/join.ts';
import { loadCensus, loadSeeds } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import type { Run } from '../../run/step.ts';
import { type JoinedState, labelsOf, type RoundState, startingState } from '../round-state.ts';

/** A shard's part of the state after a round, by row. */
export interface ShardState extends RoundState {
  readonly firstRounds: Uint8Array;
}

/** By round and shard. */
export const SHARD_STATES = workingObject<ShardState>('trial', 'labels');

/** Every user's state after a round, or at the start for round 0. */
export async function loadRoundState(run: Run, round: number): Promise<JoinedState> {
  const [seeds, census] = await Promise.all([loadSeeds(run), loadCensus(run)]);
  if (round === 0) return startingState(seeds, census.users);
  const parts = new Array<Int32Array>(census.shards);
  const words = await joinShards(run, Int32Array, 1, async (shard) => {
    const state = await SHARD_STATES.load(run, round, shard);
    // A view would keep the shard's whole buffer alive.
    parts[shard] = state.shadows.slice();
    return state.words;
  });
  const shadows = new Int32Array(parts.reduce((length, part) => length + part.length, 0));
  for (let shard = 0, at = 0; shard < parts.length; at += parts[shard++].length) shadows.set(parts[shard], at);
  return { words, shadows, groupCount: seeds.heldOutGroupCount };
}

/** Each row's position in the seeds' homes after a round (from 1), or -1. */
export async function loadRoundLabels(run: Run, at: { round: number; shard: number }): Promise<Int32Array> {
  return labelsOf((await SHARD_STATES.load(run, at.round, at.shard)).words);
}
