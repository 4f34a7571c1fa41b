import { loadLocated } from '../../shared/output/steps/located.ts';
import { LOCATE, PREPARE } from '../../shared/pipeline/stages.ts';
import { loadCensus, USERS } from '../../shared/run/load.ts';
import { type Place, randomStream } from '../geo/places.ts';
import { createMemoryDriver } from '../support/memory-driver.ts';

/** Users are numbered from 0, and their ids sort in that order, so that these are their numbers in the run too. */
export interface Network {
  readonly friends: readonly (readonly number[])[];
  readonly homes: ReadonlyMap<number, Place>;
}

const idOf = (user: number) => `u${String(user).padStart(6, '0')}`;

export function networkOf(edges: readonly (readonly number[])[], homes: Iterable<readonly [number, Place]>): Network {
  const friends = Array.from({ length: Math.max(...edges.flat()) + 1 }, () => new Set<number>());
  for (const [a, b] of edges) {
    friends[a].add(b);
    friends[b].add(a);
  }
  return { friends: friends.map((set) => [...set].sort((a, b) => a - b)), homes: new Map(homes) };
}

/** Everyone has a tie, and low numbers have many. */
export function randomNetwork(users: number, ties: number, seedShare: number, place: (random: () => number) => Place) {
  const random = randomStream(users);
  const edges = Array.from({ length: ties }, (_, tie) => [tie % users, Math.floor(users * random() ** 2)]);
  const seeds = Array.from({ length: users }, (_, user) => user).filter(() => random() < seedShare);
  return networkOf(
    edges.map(([a, b]) => [a, a === b ? (b + 1) % users : b]),
    seeds.map((user) => [user, place(random)]),
  );
}

export function filesOf({ friends, homes }: Network) {
  const edges = friends.flatMap((row, a) => row.filter((b) => a < b).map((b) => `${idOf(a)},${idOf(b)}`));
  const seeds = [...homes].map(([user, [lat, lon]]) => `${idOf(user)},${lat},${lon}`);
  return { edges: ['source,target', ...edges].join('\n'), seeds: ['user_id,lat,lon', ...seeds].join('\n') };
}

/** Runs a method, and gives every user's unrounded answer by their number. */
export async function locate(files: object, options: object) {
  const driver = await createMemoryDriver(files, { method: 'median', ...options });
  await driver.walk([...PREPARE, ...LOCATE]);
  const run = driver.view();
  const answers = [];
  for (let shard = 0; shard < (await loadCensus(run)).shards; shard++) {
    const [located, { bytes, offsets }] = [await loadLocated(run, shard), await USERS.load(run, shard)];
    for (const [row, lat] of located.lat.entries()) {
      answers.push({
        id: Buffer.from(bytes.subarray(offsets[row], offsets[row + 1])).toString(),
        place: Number.isNaN(lat) ? undefined : ([lat, located.lon[row]] as Place),
        radiusKm: located.radiusKm[row],
        support: located.support[row],
        round: located.rounds[row],
      });
    }
  }
  return { run, answers };
}
