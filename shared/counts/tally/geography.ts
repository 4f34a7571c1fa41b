import { LEVEL } from '../../places/area-levels.ts';
import { loadAreaTree, WORLD } from '../../places/area-tree.ts';

// Counts are made on a tree of areas under `WORLD`. It is the gazetteer's, or else its regions are divided into pieces
// by a study's own districts. A piece is the part of one district, or of none, that lies in one region.

/** The gazetteer's nodes are all under this. */
const NODES = 2 ** 19;

export const pieceOf = (district: number, region: number): number => (district + 2) * NODES + region;
export const isPiece = (area: number): boolean => area >= NODES;
/** -1 for the land in no district. */
export const districtOf = (piece: number): number => Math.floor(piece / NODES) - 2;
/** A piece's region, and any other area itself. */
export const nodeOf = (area: number): number => area % NODES;

export const parentOf = (area: number): number => (isPiece(area) ? nodeOf(area) : loadAreaTree().parents[area]);
export const levelOf = (area: number): number => (isPiece(area) ? LEVEL.county : loadAreaTree().levels[area]);

/** An area and those around it, ending with the world. */
export function pathOf(area: number): number[] {
  const path = [area];
  while (path[path.length - 1] !== WORLD) path.push(parentOf(path[path.length - 1]));
  return path;
}

export interface Geography {
  childrenOf(area: number): readonly number[];
  peopleOf(area: number): number;
}

export const GAZETTEER: Geography = {
  childrenOf(area) {
    const { ends, levels } = loadAreaTree();
    const children: number[] = [];
    for (let node = area + 1; node < ends[area]; node = levels[node] === LEVEL.unnamed ? node + 1 : ends[node])
      if (levels[node] !== LEVEL.unnamed) children.push(node);
    return children;
  },
  peopleOf: (area) => loadAreaTree().people[area],
};
