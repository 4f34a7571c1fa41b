import type { Adjacency } from '../../graph/adjacency.ts';
import { paperTies } from '../../graph/paper-ties.ts';
import { GRAPH, loadCensus, loadSeeds } from '../../run/load.ts';
import { scopedKey, workingObject } from '../../run/objects.ts';
import type { Counts, Run } from '../../run/step.ts';
import { joinMasses, type UserMasses, userMasses } from '../friends.ts';
import { loadClueReader } from './clues.ts';

const MASSES = workingObject<UserMasses>('trial', 'masses');

export async function loadFriends(run: Run, shard: number): Promise<Adjacency> {
  return paperTies(await GRAPH.load(run, shard), run.job.options.mentions);
}

function loadHeldOutGroups(run: Run): Promise<Int8Array> {
  return run.remember('word-held-out-groups', scopedKey(run, 'trial'), async () => {
    const { users, heldOutGroups } = await loadSeeds(run);
    const groupOfUser = new Int8Array((await loadCensus(run)).users).fill(-1);
    for (let seed = 0; seed < users.length; seed++) groupOfUser[users[seed]] = heldOutGroups[seed];
    return groupOfUser;
  });
}

/** Sums up the local words of each of a shard's users, for their friends in any shard. */
export async function shareWords(run: Run, shard: number): Promise<Counts> {
  const masses = userMasses(
    await loadClueReader(run, shard),
    await loadFriends(run, shard),
    await loadHeldOutGroups(run),
  );
  await MASSES.save(run, masses, shard);
  return {};
}

export function loadUserMasses(run: Run): Promise<UserMasses> {
  return run.remember('word-masses', scopedKey(run, 'trial'), async () => {
    const { shards } = await loadCensus(run);
    return joinMasses(await MASSES.loadAll(run, shards));
  });
}
