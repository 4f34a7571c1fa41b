import { countingNumbers } from '../../bytes/order.ts';
import { growKdTree } from '../../geo/kd-tree.ts';
import { SITE, setCell, squaredKm } from './sites.ts';

/** A k-d tree over the sites, in preorder. Its leaves are the cells. */
export interface CellTree {
  /** For each node, the first node past its subtree. */
  readonly ends: Int32Array;
  /** For each cell, its node, and the member nearest its middle. */
  readonly cellNodes: Int32Array;
  readonly cellSites: Int32Array;
  /** The mean squared distance of a cell's sites from its middle. */
  readonly cellSpreads: Float32Array;
}

/** About this many cells are made: they are small where sites are dense. */
const CELLS = 12_000;
const SMALLEST_CELL_KM = 0.1;
const LARGEST_CELL_KM = 12;

/** The mean squared distance of some sites from their middle, which it writes. */
function measureSpread(
  sites: Float32Array,
  order: Int32Array,
  first: number,
  end: number,
  middle: Float32Array,
): number {
  let spread = 0;
  for (let axis = 0; axis < 3; axis++) {
    const origin = sites[order[first] * SITE + axis];
    let sum = 0;
    let squares = 0;
    for (let at = first; at < end; at++) {
      const offset = sites[order[at] * SITE + axis] - origin;
      sum += offset;
      squares += offset * offset;
    }
    middle[axis] = origin + sum / (end - first);
    spread += squares / (end - first) - (sum / (end - first)) ** 2;
  }
  return spread;
}

/** Groups near sites into cells, for which the seeds' density is worked out once, and writes each site's cell into `sites`. */
export function cutIntoCells(sites: Float32Array): CellTree {
  const order = countingNumbers(sites.length / SITE);
  const fullCell = (2 * order.length) / CELLS;
  const [cellNodes, cellSites, cellSpreads]: number[][] = [[], [], []];
  const middle = new Float32Array(SITE);
  const ends = growKdTree({ values: sites, stride: SITE }, order, (node, first, end) => {
    const spread = measureSpread(sites, order, first, end, middle);
    if (spread > (end - first <= fullCell ? LARGEST_CELL_KM : SMALLEST_CELL_KM) ** 2) return true;
    let central = order[first];
    let least = Number.POSITIVE_INFINITY;
    for (let at = first; at < end; at++) {
      setCell(sites, order[at], cellNodes.length);
      const squared = squaredKm(sites, order[at], middle, 0);
      if (squared < least) central = order[at];
      least = Math.min(least, squared);
    }
    cellNodes.push(node);
    cellSites.push(central);
    cellSpreads.push(spread);
    return false;
  });
  return {
    ends,
    cellNodes: Int32Array.from(cellNodes),
    cellSites: Int32Array.from(cellSites),
    cellSpreads: Float32Array.from(cellSpreads),
  };
}
