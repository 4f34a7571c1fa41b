import { KERNELS, kernelsAt, roughLog, SCALES, SCALES_KM } from './scales.ts';
import { CELL_OF, type CellTree, SITE } from './sites.ts';

/** How the seeds lie around each cell, at each scale. A friend in a village says more than one in a metropolis. */
export interface SeedDensity {
  readonly seeds: number;
  /** The kernel summed over the seeds. */
  readonly masses: Float32Array;
  /** Half the logarithm of that, less its mean over the seeds. */
  readonly crowding: Float32Array;
  /** `DRIFT` values: the way in x, y and z to those seeds' centre, and their typical squared distance. */
  readonly drifts: Float32Array;
}

export const DRIFT = 4;
/** A node of the tree has x, y, z, its seeds' count and a distance from that centre that holds them all. */
const NODE = 5;
/** Every cell counts this much of a seed at its own middle, so that empty country has a mass too. */
const OWN_MASS = 0.5;
/** A node counts as one point once it is this many times farther away than it reaches (Barnes and Hut 1986). */
const FAR_ENOUGH = 2;

const leastSpread = (scale: number): number => SCALES_KM[scale] ** 2 / 16;

function weighNodes(sites: Float32Array, { ends, cellNodes }: CellTree, homes: Int32Array): Float64Array {
  const nodes = new Float64Array(ends.length * NODE);
  const absorb = (at: number, source: Float32Array | Float64Array, from: number, seeds: number): void => {
    nodes[at + 3] += seeds;
    for (let axis = 0; axis < 3; axis++)
      nodes[at + axis] += ((source[from + axis] - nodes[at + axis]) * seeds) / nodes[at + 3];
  };
  for (const site of homes) absorb(cellNodes[sites[site * SITE + CELL_OF]] * NODE, sites, site * SITE, 1);
  for (let node = ends.length - 1; node >= 0; node--) {
    if (ends[node] === node + 1) continue;
    const at = node * NODE;
    const children = [at + NODE, ends[node + 1] * NODE].filter((child) => nodes[child + 3] > 0);
    for (const child of children) absorb(at, nodes, child, nodes[child + 3]);
    for (const child of children) {
      const apartKm = Math.hypot(
        nodes[child] - nodes[at],
        nodes[child + 1] - nodes[at + 1],
        nodes[child + 2] - nodes[at + 2],
      );
      nodes[at + 4] = Math.max(nodes[at + 4], apartKm + nodes[child + 4]);
    }
  }
  return nodes;
}

/** Adds the seeds around a point to `sums`: for each scale, x, y, z and log squared distance, then their weight. */
function sumAround(nodes: Float64Array, ends: Int32Array, x: number, y: number, z: number, sums: Float64Array): void {
  for (let node = 0; node < ends.length; ) {
    const at = node * NODE;
    const dx = nodes[at] - x;
    const dy = nodes[at + 1] - y;
    const dz = nodes[at + 2] - z;
    const squared = dx * dx + dy * dy + dz * dz;
    if ((nodes[at + 4] * FAR_ENOUGH) ** 2 > squared) {
      node++;
      continue;
    }
    node = ends[node];
    const kernels = kernelsAt(dx, dy, dz);
    for (let scale = SCALES - 1; scale >= 0; scale--) {
      const weight = KERNELS[kernels + scale] * nodes[at + 3];
      if (weight < 1e-3) break;
      sums[scale * NODE] += weight * dx;
      sums[scale * NODE + 1] += weight * dy;
      sums[scale * NODE + 2] += weight * dz;
      sums[scale * NODE + 3] += weight * roughLog(squared + leastSpread(scale));
      sums[scale * NODE + 4] += weight;
    }
  }
}

/** `homes` has the site of each seed that may be seen. */
export function measureDensity(sites: Float32Array, tree: CellTree, homes: Int32Array): SeedDensity {
  const nodes = weighNodes(sites, tree, homes);
  const masses = new Float32Array(tree.cellSites.length * SCALES);
  const drifts = new Float32Array(masses.length * DRIFT);
  const [sums, meanLogs] = [new Float64Array(SCALES * NODE), new Float64Array(SCALES)];
  tree.cellSites.forEach((site, cell) => {
    sumAround(nodes, tree.ends, sites[site * SITE], sites[site * SITE + 1], sites[site * SITE + 2], sums.fill(0));
    for (let scale = 0; scale < SCALES; scale++) {
      const at = cell * SCALES + scale;
      masses[at] = sums[scale * NODE + 4] + OWN_MASS;
      meanLogs[scale] += (Math.log(masses[at]) * nodes[tree.cellNodes[cell] * NODE + 3]) / homes.length;
      // At scales finer than the cell, what is true of its middle says nothing of its other sites.
      const isResolved = tree.cellSpreads[cell] < SCALES_KM[scale] ** 2 / 4;
      for (let axis = 0; axis < 3; axis++)
        drifts[at * DRIFT + axis] = isResolved ? sums[scale * NODE + axis] / masses[at] : 0;
      const ownLog = OWN_MASS * Math.log(SCALES_KM[scale] ** 2);
      drifts[at * DRIFT + 3] = Math.exp((sums[scale * NODE + 3] + ownLog) / masses[at]);
    }
  });
  const crowding = masses.map((mass, at) => (Math.log(mass) - meanLogs[at % SCALES]) / 2);
  return { seeds: homes.length, masses, crowding, drifts };
}

/** For cells around which nothing is known: each is taken to be as crowded as the typical one. */
export function evenDensity(cells: number): SeedDensity {
  const masses = Float32Array.from({ length: cells * SCALES }, (_, at) => SCALES_KM[at % SCALES]);
  const drifts = new Float32Array(masses.length * DRIFT);
  for (let at = 0; at < masses.length; at++) drifts[at * DRIFT + 3] = SCALES_KM[at % SCALES] ** 2 / 2;
  return { seeds: 2000, masses, crowding: new Float32Array(masses.length), drifts };
}
