import { createHash } from 'node:crypto';
import { positionOf } from '../../bytes/columns.ts';
import { packChunks, unpack } from '../../bytes/pack.ts';
import { loadAreaTree, type StoredAreas, seatOf, storeAreas, storedArea } from '../../places/area-tree.ts';
import type { HeldOutSeed } from './held-out.ts';
import { NO_DISTRICT, type PackedTally, type Tally } from './tally.ts';

/** The run folder's tally of all its authors, and the polygons of `--areas`. Format 1 has neither. */
export const [SUMMARY_FILE, DISTRICTS_FILE] = ['counts.bin', 'areas.bin'];

export interface Summary {
  readonly tally: Tally;
  readonly heldOut: readonly HeldOutSeed[];
  /** The digests of erased accounts that have been taken out of the tally, and may still be in the lookup pages. */
  readonly removed: readonly string[];
}

/** The nodes that a file names, by ascending number. */
export interface StoredNodes extends StoredAreas {
  readonly ids: Int32Array;
}

interface StoredSummary extends PackedTally, StoredNodes, Omit<Summary, 'tally'> {}

export const digestOf = (key: string): string => createHash('sha256').update(key).digest('base64url');

/** Gives today's number for each node of a file. It is the same number, unless the gazetteer has changed. */
export function nodeFinder(stored: StoredNodes | undefined): (node: number) => number {
  const found = new Map<number, number>();
  const find = (node: number): number => {
    const at = stored ? positionOf(stored.ids, node) : -1;
    if (stored === undefined || at < 0) return node;
    const { lat, lon } = loadAreaTree().levels[node] === stored.areaLevels[at] ? seatOf(node) : { lat: 0, lon: 0 };
    return Math.fround(lat) === stored.areaLat[at] && Math.fround(lon) === stored.areaLon[at]
      ? node
      : storedArea(stored, at);
  };
  return (node) => {
    let current = found.get(node);
    if (current === undefined) {
      current = find(node);
      found.set(node, current);
    }
    return current;
  };
}

export function packSummary({ tally, heldOut, removed }: Summary): Uint8Array[] {
  const nodes = new Set([...tally.nodes(), ...heldOut.flatMap(({ home, areas }) => [home, ...areas])]);
  const ids = Int32Array.from(nodes)
    .filter((node) => node > 0 && node < NO_DISTRICT)
    .sort();
  const stored: StoredSummary = { ...tally.pack(), ids, ...storeAreas(ids), removed, heldOut };
  return packChunks(stored);
}

/** Adds the stored tally to `tally`. */
export function unpackSummary(bytes: Uint8Array, tally: Tally): Summary {
  const stored = unpack<StoredSummary>(bytes);
  const nodeOf = nodeFinder(stored);
  const heldOut = stored.heldOut.map((seed) => ({
    ...seed,
    home: nodeOf(seed.home),
    areas: seed.areas.map(nodeOf),
  }));
  return { tally: tally.merge(stored, nodeOf), heldOut, removed: stored.removed };
}
