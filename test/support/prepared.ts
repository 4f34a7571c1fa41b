import { stringReader } from '../../shared/bytes/string-table.ts';
import { PREPARE } from '../../shared/pipeline/stages.ts';
import { GRAPH, loadCensus, USERS } from '../../shared/run/load.ts';
import { SOURCES } from '../../shared/run/shards.ts';
import { loadHomes } from '../../shared/run/visible.ts';
import { createMemoryDriver } from './memory-driver.ts';

/** Runs the input steps, and gives each user by key: `{ posts, flags, home, ties: { [key]: [kinds, count] } }`. */
export async function prepareUsers(contents, options = {}) {
  const driver = await createMemoryDriver(contents, { method: 'median', ...options });
  await driver.walk(PREPARE);
  const run = driver.view();
  const { shards, firstUser } = await loadCensus(run);
  const all = [];
  for (let shard = 0; shard < shards; shard++) {
    const users = await USERS.load(run, shard);
    const keyAt = stringReader(users);
    for (const [row, flags] of users.flags.entries())
      all.push({ key: keyAt(row), flags, posts: users.posts[row], ties: {} });
  }
  for (let shard = 0; shard < shards; shard++) {
    const { offsets, neighbours, kinds, counts } = await GRAPH.load(run, shard);
    for (let row = 0; row < offsets.length - 1; row++) {
      for (let at = offsets[row]; at < offsets[row + 1]; at++) {
        all[firstUser[shard] + row].ties[all[neighbours[at]].key] = [kinds[at] ?? 1, counts[at] ?? 1];
      }
    }
    const { rows, lat, lon, kinds: homeKinds, radiusKm } = await loadHomes(run, shard);
    rows.forEach((row, i) => {
      all[firstUser[shard] + row].home = {
        lat: lat[i],
        lon: lon[i],
        kind: SOURCES[homeKinds[i]],
        radiusKm: radiusKm[i],
      };
    });
  }
  return new Map(all.map((user) => [user.key, user]));
}

export const csv = (header, rows) => `${[header, ...rows].join('\n')}\n`;
export const jsonLines = (values) => `${values.map((value) => JSON.stringify(value)).join('\n')}\n`;
