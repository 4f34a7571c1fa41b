import { mixHashes } from '../bytes/hash.ts';
import { lowerBound } from '../bytes/search.ts';
import { lazyAsset } from './asset.ts';
import { nameKey } from './name-key.ts';
import { loadTowns } from './towns.ts';
import { loadZones } from './zones.ts';

/** How a name belongs to what it names, from the surest way to the least. An everyday name is a nickname or a local one. */
export const NAMING = { own: 0, everyday: 1, other: 2, code: 3 } as const;

/**
 * Every name of every town, region and country, by a 44-bit hash of its key; the names themselves are not kept.
 * An entity is a position in `Towns` or, past their end, a land: a zone or, past the zones, a named part of one.
 */
export interface NameIndex {
  /** The first 32 bits of the hash, ascending. */
  readonly hashes: Uint32Array;
  /** From the top: the hash's other 12 bits, 2 bits of `NAMING`, and 18 for the entity. */
  readonly entries: Uint32Array;
  /** For each land: where its people live, the distance that holds 68% of them, and how many its towns have. */
  readonly landLat: Float32Array;
  readonly landLon: Float32Array;
  readonly landRadiusKm: Float32Array;
  readonly landPopulation: Float64Array;
  /** The zone that a land is, or is a part of. */
  readonly landZones: Uint16Array;
  /** The zones of the countries of a continent or of the EU, by the key of its name. */
  readonly continents: Readonly<Record<string, readonly number[]>>;
}

export const ENTITY_BITS = 18;
export const CHECK_SHIFT = ENTITY_BITS + 2;

export const loadNameIndex = lazyAsset<NameIndex>('names.bin');

export function hashKey(key: string): { hash: number; check: number } {
  let hash = 0;
  let check = 1;
  for (let at = 0; at < key.length; at++) {
    hash = mixHashes(hash, key.charCodeAt(at));
    check = mixHashes(key.charCodeAt(at), check);
  }
  return { hash: hash >>> 0, check: check >>> CHECK_SHIFT };
}

export interface Named {
  readonly entity: number;
  readonly naming: number;
}

/** What a key from `nameKey` names, each entity once. */
export function lookUpName(key: string): Named[] {
  const { hashes, entries } = loadNameIndex();
  const { hash, check } = hashKey(key);
  const found: Named[] = [];
  for (let at = lowerBound(hashes, hash); at < hashes.length && hashes[at] === hash; at++) {
    const entry = entries[at];
    if (entry >>> CHECK_SHIFT !== check) continue;
    found.push({ entity: entry & ((1 << ENTITY_BITS) - 1), naming: (entry >>> ENTITY_BITS) & 3 });
  }
  return found;
}

/** The towns and zones that a key names. */
export function entitiesNamed(key: string): Named[] {
  const entities = loadTowns().lat.length + loadZones().parents.length;
  return lookUpName(key).filter(({ entity }) => entity < entities);
}

/** The towns of a name in any script or case, the most populous first. */
export function townsNamed(name: string): number[] {
  const { population } = loadTowns();
  return entitiesNamed(nameKey(name))
    .filter(({ entity, naming }) => entity < population.length && naming !== NAMING.code)
    .map(({ entity }) => entity)
    .sort((a, b) => population[b] - population[a]);
}
