import { hashText } from '../../bytes/hash.ts';
import { stringReader } from '../../bytes/string-table.ts';
import type { Arcs } from '../../graph/build-adjacency.ts';
import { loadCensus, USER_ATTRIBUTES } from '../../run/load.ts';
import type { Run } from '../../run/step.ts';
import { ATTRIBUTES } from '../attributes.ts';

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
    const attributes = await USER_ATTRIBUTES.load(run, shard);
    const textAt = stringReader(attributes);
    attributes.rows.forEach((row, entry) => {
      if (ATTRIBUTES[attributes.kinds[entry]] !== 'timeZone') return;
      const zone = hashText(textAt(entry).trim().toLowerCase());
      const before = setOfUser[firstUser[shard] + row];
      if (sets[before].includes(zone)) return;
      const key = `${before} ${zone}`;
      const after = withZone.get(key) ?? sets.push([...sets[before], zone]) - 1;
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
