import { withRoom } from '../bytes/growing.ts';
import { loadCensus, USERS } from '../run/load.ts';
import { SOURCE } from '../run/shards.ts';
import type { Run } from '../run/step.ts';
import { loadTrueHomes } from '../run/visible.ts';

/** Homes that can stand as the truth, across all shards. */
export interface KnownHomes {
  /** Run-wide numbers, ascending. */
  readonly users: Int32Array;
  readonly hashes: Int32Array;
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly kinds: Uint8Array;
}

/** Leaves out homes that came from a profile: what people say of themselves is evidence, not truth. */
export async function loadKnownHomes(run: Run, from: 'homes' | 'truth'): Promise<KnownHomes> {
  const { shards, firstUser } = await loadCensus(run);
  let [users, hashes] = [new Int32Array(), new Int32Array()];
  let [lat, lon, kinds] = [new Float64Array(), new Float64Array(), new Uint8Array()];
  let count = 0;
  for (let shard = 0; shard < shards; shard++) {
    const [homes, accounts] = await Promise.all([loadTrueHomes(run, shard, from), USERS.load(run, shard)]);
    const room = count + homes.rows.length;
    [users, hashes, kinds] = [withRoom(users, room), withRoom(hashes, room), withRoom(kinds, room)];
    [lat, lon] = [withRoom(lat, room), withRoom(lon, room)];
    homes.rows.forEach((row, home) => {
      if (homes.kinds[home] === SOURCE.profile) return;
      users[count] = firstUser[shard] + row;
      hashes[count] = accounts.hashes[row];
      lat[count] = homes.lat[home];
      lon[count] = homes.lon[home];
      kinds[count++] = homes.kinds[home];
    });
  }
  return { users: users.subarray(0, count), hashes: hashes.subarray(0, count), lat, lon, kinds };
}
