import { createHash } from 'node:crypto';
import { positionOf } from '../../bytes/columns.ts';
import { packChunks, unpack } from '../../bytes/pack.ts';
import { loadAreaTree, type StoredAreas, seatOf, storeAreas, storedArea } from '../../places/area-tree.ts';
import { isPiece } from './geography.ts';
import type { HeldOut } from './held-out.ts';
import { type PackedTally, Tally } from './tally.ts';

/** The run folder's tally of all its authors, and the polygons of `--areas`. Format 1 has neither. */
export const [SUMMARY_FILE, DISTRICTS_FILE] = ['counts.bin', 'areas.bin'];

export interface Summary {
  readonly tally: Tally;
  readonly heldOut: readonly HeldOut[];
  /** The digests of erased accounts that have been taken out of the tally, and may still be in the lookup pages. */
  readonly removed: readonly string[];
}

/** The nodes that a file names, by ascending number. */
export interface StoredNodes extends StoredAreas {
  readonly ids: Int32Array;
}

interface StoredSummary extends PackedTally, StoredNodes, Omit<Summary, 'tally'> {
  readonly format?: number;
}

/** Format 2 wrote no such number, and sums that today's model cannot use. */
const TALLY_FORMAT = 3;

export const digestOf = (key: string): string => createHash('sha256').update(key).digest('base64url');

/** Gives today's number for each node of a file. It is the same number, unless the gazetteer has changed. */
export function nodeFinder(stored: StoredNodes | undefined): (node: number) => number {
  /** One more than today's number, once it is known. */
  const found = new Int32Array((stored?.ids.at(-1) ?? 0) + 1);
  const find = (node: number): number => {
    const at = stored ? positionOf(stored.ids, node) : -1;
    if (stored === undefined || at < 0) return node;
    const { lat, lon } = loadAreaTree().levels[node] === stored.areaLevels[at] ? seatOf(node) : { lat: 0, lon: 0 };
    return Math.fround(lat) === stored.areaLat[at] && Math.fround(lon) === stored.areaLon[at]
      ? node
      : storedArea(stored, at);
  };
  return (node) => {
    if (node >= found.length) return node;
    found[node] ||= find(node) + 1;
    return found[node] - 1;
  };
}

export function packSummary({ tally, heldOut, removed }: Summary): Uint8Array[] {
  const nodes = new Set([...tally.nodes(), ...heldOut.flatMap(({ home, areas }) => [home, ...areas])]);
  const ids = Int32Array.from(nodes)
    .filter((node) => node > 0 && !isPiece(node))
    .sort();
  const stored: StoredSummary = { format: TALLY_FORMAT, ...tally.pack(), ids, ...storeAreas(ids), removed, heldOut };
  return packChunks(stored);
}

/** Without the tally, if it must be made again from the pages. */
export function unpackSummary(bytes: Uint8Array): Omit<Summary, 'tally'> & Partial<Summary> {
  const stored = unpack<StoredSummary>(bytes);
  const current = nodeFinder(stored);
  const heldOut = stored.heldOut.map((user) => ({ ...user, home: current(user.home), areas: user.areas.map(current) }));
  const tally = stored.format === TALLY_FORMAT ? new Tally().merge(stored, current) : undefined;
  return { tally, heldOut, removed: stored.removed };
}
