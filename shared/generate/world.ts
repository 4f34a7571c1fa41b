import { mixHashes } from '../bytes/hash.ts';
import { areaAt, liesWithin, loadAreaTree } from '../places/area-tree.ts';
import { zoneCoded } from '../places/zone-codes.ts';
import { type PlantedWord, plantWords } from './local-words.ts';
import { type Population, settle } from './population.ts';
import { shuffle } from './random.ts';
import type { WorldSettings } from './settings.ts';
import { createTies, type Ties } from './ties.ts';
import { chooseTowns } from './towns.ts';
import { VOCABULARIES } from './vocabulary.ts';

const MOST_USERS_WITH_POSTS = 100_000;
const DEFAULT_POSTS = 8;

/** A synthetic world as functions of a resident's number. It takes a few megabytes, whatever its size. */
export interface World {
  readonly settings: WorldSettings;
  /** Posts for each user. */
  readonly posts: number;
  readonly population: Population;
  readonly ties: Ties;
  readonly words: readonly PlantedWord[];
  /** The order in which files list residents. */
  residentAt(row: number): number;
  /** The number behind a resident's id. Neither it nor their row says where they live. */
  userOf(resident: number): number;
  isSeed(resident: number): boolean;
}

export function createWorld(settings: WorldSettings): World {
  const { users, seed } = settings;
  const population = settle(chooseTowns(settings), users, seed);
  const posts = settings.posts ?? (users <= MOST_USERS_WITH_POSTS ? DEFAULT_POSTS : 0);
  const wordCount = posts === 0 ? 0 : (settings.words ?? Math.min(900, Math.max(30, 3 * population.towns.length)));
  const [residentAt, userOf, seedOrder] = [1, 2, 3].map((purpose) => shuffle(users, mixHashes(seed, purpose)));
  const seeds = Math.round(users * settings.seedShare);
  const { seedRegion } = settings;
  const bunch = seedRegion === undefined ? undefined : loadAreaTree().zoneNodes[zoneCoded(seedRegion)];
  const mayBeSeed = population.towns.map(
    ({ lat, lon }) => bunch === undefined || liesWithin(loadAreaTree(), areaAt(lat, lon), bunch),
  );
  return {
    settings,
    posts,
    population,
    ties: createTies(population, settings),
    words: plantWords(population, VOCABULARIES[settings.language], wordCount, seed),
    residentAt,
    userOf,
    isSeed: (resident) => seedOrder(resident) < seeds && mayBeSeed[population.townOf(resident)],
  };
}
