import { merged } from '../../../bytes/merged.ts';
import { lowerBound } from '../../../bytes/search.ts';
import { BELIEF, MODES, packTraits, plantSeed } from '../../../fusion/evidence/messages.ts';
import type { Places, SpatialPrior } from '../../../fusion/prior/spatial-prior.ts';
import { foldOf } from '../../../fusion/schedule.ts';
import { joinShards } from '../../../run/join.ts';
import { loadCensus, loadSeeds } from '../../../run/load.ts';
import { scopedKey } from '../../../run/objects.ts';
import type { Seeds } from '../../../run/shards.ts';
import type { Run } from '../../../run/step.ts';
import { PER_USER_SLOT } from './common.ts';
import { load, loadPlan, recall } from './plan.ts';

/** `folds` is the number of the open fold, which hides nobody. */
export function isHidden({ heldOutGroups }: Seeds, seed: number, fold: number, folds: number): boolean {
  return fold < folds && foldOf(heldOutGroups[seed]) === fold;
}

/** For each of a shard's rows, its position among the seeds, or -1. */
export async function seedsByRow(run: Run, shard: number): Promise<Int32Array> {
  const [{ firstUser }, { users }] = await Promise.all([loadCensus(run), loadSeeds(run)]);
  const [first, end] = firstUser.slice(shard, shard + 2);
  const seeds = new Int32Array(end - first).fill(-1);
  for (let seed = lowerBound(users, first); users[seed] < end; seed++) seeds[users[seed] - first] = seed;
  return seeds;
}

export async function loadPrior(run: Run, fold: number): Promise<SpatialPrior> {
  const [places, crowds] = await Promise.all([
    recall<Places>(run, 'places'),
    recall<Omit<SpatialPrior, keyof Places>>(run, `crowds/${fold}`),
  ]);
  return merged(places, crowds);
}

export const beliefsName = (fold: number, round: number, shard: number): string => `beliefs/${fold}/${round}/${shard}`;

async function gatherBeliefs(run: Run, fold: number, round: number): Promise<Int32Array> {
  const [{ users }, seeds, { folds, forkRound }] = await Promise.all([loadCensus(run), loadSeeds(run), loadPlan(run)]);
  if (round === 0) {
    const { degrees } = await load<{ degrees: Uint32Array }>(run, 'seed-degrees');
    const beliefs = new Int32Array(users * BELIEF);
    seeds.users.forEach((user, seed) => {
      beliefs[user * BELIEF + MODES] = packTraits(degrees[seed], 0, 1);
      if (!isHidden(seeds, seed, fold, folds)) plantSeed(beliefs, user, seeds.points[seed]);
    });
    return beliefs;
  }
  const isFork = fold === folds && round === forkRound;
  const loadShard = async (shard: number): Promise<Int32Array> =>
    (await load<{ beliefs: Int32Array }>(run, beliefsName(isFork ? 0 : fold, round, shard))).beliefs;
  const beliefs = await joinShards(run, Int32Array, BELIEF, loadShard);
  for (let seed = 0; isFork && seed < seeds.users.length; seed++) {
    if (isHidden(seeds, seed, 0, folds)) plantSeed(beliefs, seeds.users[seed], seeds.points[seed]);
  }
  return beliefs;
}

/** Every user's belief in a fold after a round. */
export function loadBeliefs(run: Run, fold: number, round: number): Promise<Int32Array> {
  return run.remember(PER_USER_SLOT, scopedKey(run, 'trial', `${fold}/${round}`), () =>
    gatherBeliefs(run, fold, round),
  );
}
