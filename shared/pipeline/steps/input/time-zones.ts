import type { Arcs } from '../../../graph/build-adjacency.ts';
import { loadCensus } from '../../../run/load.ts';
import type { Run } from '../../../run/step.ts';
import { TIME_ZONES } from './evidence.ts';

/** Each user's set of zones, as a position among the few distinct sets; set 0 is empty. */
interface ZoneSets {
  readonly setOfUser: Int32Array;
  readonly sets: readonly (readonly number[])[];
}

async function loadZoneSets(run: Run): Promise<ZoneSets> {
  const { shards, firstUser, users } = await loadCensus(run);
  const setOfUser = new Int32Array(users);
  const sets: number[][] = [[]];
  const withZone = new Map<string, number>();
  for (let shard = 0; shard < shards; shard++) {
    const { rows, zones } = await TIME_ZONES.load(run, shard);
    rows.forEach((row, entry) => {
      const before = setOfUser[firstUser[shard] + row];
      if (sets[before].includes(zones[entry])) return;
      const key = `${before} ${zones[entry]}`;
      const after = withZone.get(key) ?? sets.push([...sets[before], zones[entry]]) - 1;
      withZone.set(key, after);
      setOfUser[firstUser[shard] + row] = after;
    });
  }
  return { setOfUser, sets };
}

/** Strikes out the arcs whose two users both have time zones, but none in common. */
export async function pruneByTimeZone(run: Run, first: number, lists: readonly Arcs[]): Promise<void> {
  const { setOfUser, sets } = await run.remember('time-zones', '', () => loadZoneSets(run));
  for (const { rows, others } of lists) {
    for (let arc = 0; arc < rows.length; arc++) {
      if (rows[arc] < 0) continue;
      const [own, other] = [setOfUser[first + rows[arc]], setOfUser[others[arc]]];
      if (own === other || own === 0 || other === 0) continue;
      if (!sets[own].some((zone) => sets[other].includes(zone))) rows[arc] = -1;
    }
  }
}
