import { concatenate, pick } from '../../bytes/columns.ts';
import { hashFraction, mixHashes } from '../../bytes/hash.ts';
import { loadCensus, SEEDS, USERS } from '../../run/load.ts';
import { type Seeds, SOURCE, USER } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { readParts } from '../../run/store.ts';
import { loadHomes } from '../../run/visible.ts';
import { distinctHomes } from '../distinct-homes.ts';
import { noSeeds } from './no-seeds.ts';

/** Enough to know the share of homes within the radius to about one point. */
const HELD_OUT_WANTED = 4000;
/** Hiding more at once would make the held-out seeds harder to place than real users are. */
const MOST_HIDDEN = 0.1;
const HELD_OUT_SALT = 0x70726f62;

/** Gathers the homes that the fold may see into the seed table, and picks the held-out seeds for calibration by hash. */
export async function gatherSeeds(run: Run): Promise<Counts> {
  const census = await loadCensus(run);
  const parts = await readParts(census.shards, async (shard) => {
    const [homes, { hashes, posts, flags }] = await Promise.all([loadHomes(run, shard), USERS.load(run, shard)]);
    const { rows, isRecalled = new Uint8Array(rows.length) } = homes;
    const users = rows.map((row) => census.firstUser[shard] + row);
    const [posters, own] = [rows.filter((row) => posts[row] > 0), rows.filter((row) => flags[row] !== USER.borrowed)];
    return { ...homes, isRecalled, users, hashes: pick(hashes, rows), posters, own };
  });
  const joined = <Name extends keyof (typeof parts)[number]>(name: Name): (typeof parts)[number][Name] =>
    concatenate(parts.map((part) => part[name]));
  const [users, hashes, kinds, isRecalled] = [joined('users'), joined('hashes'), joined('kinds'), joined('isRecalled')];
  const [count, radii, withPosts] = [users.length, joined('radiusKm'), joined('posters').length];
  if (count === 0 && run.trial.method !== 'fusion') throw await noSeeds(run);

  // A profile is weak truth, so it calibrates the radius only where there is little else.
  const firm = kinds.reduce((sum, kind) => sum + (kind === SOURCE.profile ? 0 : 1), 0);
  const firmOnly = firm >= Math.min(count, HELD_OUT_WANTED / 10);
  const heldOutShare = Math.min(1, HELD_OUT_WANTED / (firmOnly ? firm : count));
  const heldOutGroupCount = Math.ceil(heldOutShare / MOST_HIDDEN);
  const heldOutGroups = new Int8Array(count).fill(-1);
  for (let seed = 0; seed < count; seed++) {
    const draw = hashFraction(mixHashes(hashes[seed], HELD_OUT_SALT)) / heldOutShare;
    if (draw < 1 && !isRecalled[seed] && !(firmOnly && kinds[seed] === SOURCE.profile))
      heldOutGroups[seed] = draw * heldOutGroupCount;
  }
  const homes = distinctHomes(joined('lat'), joined('lon'));
  const radiusKm = new Float32Array(homes.lat.length);
  for (const [seed, point] of homes.points.entries()) radiusKm[point] = Math.max(radiusKm[point], radii[seed]);
  const seeds: Seeds = {
    users,
    kinds,
    ...homes,
    radiusKm,
    heldOutGroups,
    heldOutGroupCount,
    withPosts,
  };
  await SEEDS.save(run, seeds);
  return { seeds: joined('own').length, distinctHomes: seeds.lat.length };
}
