import { mixHashes } from '../bytes/hash.ts';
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
  /** Pairs, by ascending hash. First, from the top: 12 bits of the hash, 2 of `NAMING`, and 18 for the entity. Then its other 32 bits. */
  readonly entries: Int32Array;
  /** Where the pairs start whose hashes have each value above `BUCKET_SHIFT`. */
  readonly buckets: Int32Array;
  /** For each land: where its people live, the distance that holds 68% of them, and how many its towns have. */
  readonly landLat: Float32Array;
  readonly landLon: Float32Array;
  readonly landRadiusKm: Float32Array;
  readonly landPopulation: Float64Array;
  /** The zone that a land is, or is a part of. */
  readonly landZones: Uint16Array;
  /** The keys of lands' usual names in Latin letters, and whose they are. A zone's and its parts' start at its `firstLandKey`. */
  readonly landKeys: readonly string[];
  readonly keyLands: Uint16Array;
  readonly firstLandKey: Int32Array;
  /** The zones of the countries of a continent or of the EU, by the key of its name. */
  readonly continents: Readonly<Record<string, readonly number[]>>;
}

export const BUCKET_SHIFT = 15;
export const ENTITY_BITS = 18;
export const CHECK_SHIFT = ENTITY_BITS + 2;

export const loadNameIndex = lazyAsset<NameIndex>('names.bin');

/** Two hashes in the manner of FNV-1a, with different primes. */
export function hashKey(key: string): { hash: number; check: number } {
  let hash = 0x811c9dc5 | 0;
  let check = key.length;
  for (let at = 0; at < key.length; at++) {
    const unit = key.charCodeAt(at);
    hash = Math.imul(hash ^ unit, 0x01000193);
    check = Math.imul(check ^ unit, 0x9e3779b1);
  }
  return { hash: mixHashes(hash, check), check: check >>> CHECK_SHIFT };
}

/** The position of the first entry for a key from `nameKey`, or -1. */
export function findName(key: string): number {
  const { entries, buckets } = loadNameIndex();
  const { hash, check } = hashKey(key);
  const bucket = hash >>> BUCKET_SHIFT;
  for (let at = buckets[bucket]; at < buckets[bucket + 1]; at += 2) {
    if (entries[at + 1] === hash && entries[at] >>> CHECK_SHIFT === check) return at;
  }
  return -1;
}

export interface Named {
  readonly entity: number;
  readonly naming: number;
}

/** What the name at a position names, each entity once; nothing for -1. */
export function namedAt(first: number): Named[] {
  const { entries } = loadNameIndex();
  const found: Named[] = [];
  for (let at = first; at >= 0 && at < entries.length; at += 2) {
    if (entries[at + 1] !== entries[first + 1] || (entries[at] ^ entries[first]) >>> CHECK_SHIFT > 0) break;
    found.push({ entity: entries[at] & ((1 << ENTITY_BITS) - 1), naming: (entries[at] >>> ENTITY_BITS) & 3 });
  }
  return found;
}

/** The towns and zones that a key names. */
export function entitiesNamed(key: string): Named[] {
  const entities = loadTowns().lat.length + loadZones().parents.length;
  return namedAt(findName(key)).filter(({ entity }) => entity < entities);
}

/** The towns of a name in any script or case, the most populous first. */
export function townsNamed(name: string): number[] {
  const { population } = loadTowns();
  return entitiesNamed(nameKey(name))
    .filter(({ entity, naming }) => entity < population.length && naming !== NAMING.code)
    .map(({ entity }) => entity)
    .sort((a, b) => population[b] - population[a]);
}
