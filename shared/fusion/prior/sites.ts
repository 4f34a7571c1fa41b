import { EARTH_RADIUS_KM } from '../../geo/distance.ts';
import { unitVector } from '../../geo/vectors.ts';
import { kernelsAt } from './scales.ts';

/** A site is a place that a belief can name: a seed's home, or a place that some user claims. It has x, y, z and a cell. */
export const SITE = 4;
export const CELL_OF = 3;

export function toSites(lat: ArrayLike<number>, lon: ArrayLike<number>): Float32Array {
  const sites = new Float32Array(lat.length * SITE);
  for (let site = 0; site < lat.length; site++) {
    const direction = unitVector(lat[site], lon[site]);
    for (let axis = 0; axis < 3; axis++) sites[site * SITE + axis] = direction[axis] * EARTH_RADIUS_KM;
  }
  return sites;
}

/** Between two entries of tables laid out like the sites. */
export function squaredKm(first: Float32Array, i: number, second: Float32Array, j: number): number {
  const dx = first[i * SITE] - second[j * SITE];
  const dy = first[i * SITE + 1] - second[j * SITE + 1];
  const dz = first[i * SITE + 2] - second[j * SITE + 2];
  return dx * dx + dy * dy + dz * dz;
}

/** Where the kernels between two sites start in `KERNELS`. */
export function kernelsBetween(sites: Float32Array, first: number, second: number): number {
  const from = first * SITE;
  const to = second * SITE;
  return kernelsAt(sites[from] - sites[to], sites[from + 1] - sites[to + 1], sites[from + 2] - sites[to + 2]);
}

/** A k-d tree whose leaves are the cells. Nodes are in preorder, so a node's first child follows it. */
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

/** Groups near sites into cells, for which crowding is worked out once, and writes each site's cell into `sites`. */
export function cutIntoCells(sites: Float32Array): CellTree {
  const order = Int32Array.from({ length: sites.length / SITE }, (_, site) => site);
  const fullCell = (1.5 * order.length) / CELLS;
  const [ends, cellNodes, cellSites, cellSpreads]: number[][] = [[], [], [], []];
  const [middle, variances] = [new Float32Array(SITE), new Float64Array(3)];

  const measure = (first: number, end: number): void => {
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
      variances[axis] = squares / (end - first) - (sum / (end - first)) ** 2;
    }
  };

  const partition = (first: number, end: number): number => {
    const axis = variances.indexOf(Math.max(...variances));
    let cut = first;
    for (let at = first; at < end; at++) {
      const site = order[at];
      if (sites[site * SITE + axis] >= middle[axis]) continue;
      order[at] = order[cut];
      order[cut++] = site;
    }
    return cut;
  };

  const grow = (first: number, end: number): void => {
    const node = ends.push(0) - 1;
    measure(first, end);
    const spread = variances[0] + variances[1] + variances[2];
    const isCell = spread <= (end - first <= fullCell ? LARGEST_CELL_KM : SMALLEST_CELL_KM) ** 2;
    const cut = isCell ? first : partition(first, end);
    if (cut > first && cut < end) {
      grow(first, cut);
      grow(cut, end);
    } else {
      let central = order[first];
      for (let at = first; at < end; at++) {
        sites[order[at] * SITE + CELL_OF] = cellNodes.length;
        if (squaredKm(sites, order[at], middle, 0) < squaredKm(sites, central, middle, 0)) central = order[at];
      }
      cellNodes.push(node);
      cellSites.push(central);
      cellSpreads.push(spread);
    }
    ends[node] = ends.length;
  };

  if (order.length > 0) grow(0, order.length);
  return {
    ends: Int32Array.from(ends),
    cellNodes: Int32Array.from(cellNodes),
    cellSites: Int32Array.from(cellSites),
    cellSpreads: Float32Array.from(cellSpreads),
  };
}
