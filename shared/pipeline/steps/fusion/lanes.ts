import { merged } from '../../../bytes/merged.ts';
import { lowerBound } from '../../../bytes/search.ts';
import type { Atlas, Places } from '../../../fusion/atlas.ts';
import { BELIEF, MODES, packTraits, plantSeed } from '../../../fusion/beliefs.ts';
import { laneOf } from '../../../fusion/schedule.ts';
import { joinShards } from '../../../run/join.ts';
import { loadCensus, loadSeeds } from '../../../run/load.ts';
import { scopedKey } from '../../../run/objects.ts';
import type { Seeds } from '../../../run/shards.ts';
import type { Run } from '../../../run/step.ts';
import { PER_USER_SLOT } from './common.ts';
import { load, loadPlan, recall } from './plan.ts';

/** `lanes` is the number of the open lane, which hides nobody. */
export function isHidden({ heldOutGroups }: Seeds, seed: number, lane: number, lanes: number): boolean {
  return lane < lanes && laneOf(heldOutGroups[seed]) === lane;
}

/** For each of a shard's rows, its position among the seeds, or -1. */
export async function seedsByRow(run: Run, shard: number): Promise<Int32Array> {
  const [{ firstUser }, { users }] = await Promise.all([loadCensus(run), loadSeeds(run)]);
  const [first, end] = firstUser.slice(shard, shard + 2);
  const seeds = new Int32Array(end - first).fill(-1);
  for (let seed = lowerBound(users, first); users[seed] < end; seed++) seeds[users[seed] - first] = seed;
  return seeds;
}

export async function loadAtlas(run: Run, lane: number): Promise<Atlas> {
  const [places, crowds] = await Promise.all([
    recall<Places>(run, 'places'),
    recall<Omit<Atlas, keyof Places>>(run, `crowds/${lane}`),
  ]);
  return merged(places, crowds);
}

export const beliefsName = (lane: number, round: number, shard: number): string => `beliefs/${lane}/${round}/${shard}`;

async function gatherBeliefs(run: Run, lane: number, round: number): Promise<Int32Array> {
  const [{ users }, seeds, { lanes, forkRound }] = await Promise.all([loadCensus(run), loadSeeds(run), loadPlan(run)]);
  if (round === 0) {
    const { degrees } = await load<{ degrees: Uint32Array }>(run, 'seed-degrees');
    const beliefs = new Int32Array(users * BELIEF);
    seeds.users.forEach((user, seed) => {
      beliefs[user * BELIEF + MODES] = packTraits(degrees[seed], 0, 1);
      if (!isHidden(seeds, seed, lane, lanes)) plantSeed(beliefs, user, seeds.points[seed]);
    });
    return beliefs;
  }
  const isFork = lane === lanes && round === forkRound;
  const loadShard = async (shard: number): Promise<Int32Array> =>
    (await load<{ beliefs: Int32Array }>(run, beliefsName(isFork ? 0 : lane, round, shard))).beliefs;
  const beliefs = await joinShards(run, Int32Array, BELIEF, loadShard);
  for (let seed = 0; isFork && seed < seeds.users.length; seed++) {
    if (isHidden(seeds, seed, 0, lanes)) plantSeed(beliefs, seeds.users[seed], seeds.points[seed]);
  }
  return beliefs;
}

/** Every user's belief in a lane after a round. */
export function loadBeliefs(run: Run, lane: number, round: number): Promise<Int32Array> {
  return run.remember(PER_USER_SLOT, scopedKey(run, 'trial', `${lane}/${round}`), () =>
    gatherBeliefs(run, lane, round),
  );
}
