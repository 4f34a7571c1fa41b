import type { AreaShapes } from './area-shapes.ts';
import type { CellTree } from './cells.ts';
import { KERNELS, kernelsAt, roughLog, SCALES, SCALES_KM } from './scales.ts';
import { cellOf, SITE } from './sites.ts';

/** How the labelled users lie around each cell, at each scale. A friend in a village says more than one in a metropolis. */
export interface SeedDensity {
  readonly seeds: number;
  /** Z: the kernel summed over them, less the one at the site itself. */
  readonly masses: Float32Array;
  /** Half the logarithm of one more than that, less its mean over them. */
  readonly logDensities: Float32Array;
  /** `RING` values for those whom the kernel takes in beyond the next finer one's: see `RING_FIELD`. */
  readonly rings: Float32Array;
}

/** The way in x, y and z to their centre; their typical squared distance; and how many they are, with those of the finer rings. */
export const RING_FIELD = { way: 0, spread: 3, within: 4 } as const;
export const RING = 5;
/** A node of the tree has x, y, z, its seeds' count and a distance from that centre that holds them all. */
const NODE = 5;
/** Every cell counts this much of a seed at its own middle, so that empty country has a mass too. */
const OWN_MASS = 0.3;
/** And each ring this much, at its own scale. */
const RING_MASS = 0.3;
/** A node counts as one point once it is this many times farther away than it reaches (Barnes and Hut 1986). */
const FAR_ENOUGH = 2;
/** Homes that share a point are taken to be this far apart, squared. */
const LEAST_SPREAD = 0.1;

function weighNodes(sites: Float32Array, { ends, cellNodes }: CellTree, homes: Int32Array): Float64Array {
  const nodes = new Float64Array(ends.length * NODE);
  const absorb = (at: number, source: Float32Array | Float64Array, from: number, seeds: number): void => {
    nodes[at + 3] += seeds;
    for (let axis = 0; axis < 3; axis++)
      nodes[at + axis] += ((source[from + axis] - nodes[at + axis]) * seeds) / nodes[at + 3];
  };
  for (const site of homes) absorb(cellNodes[cellOf(sites, site)] * NODE, sites, site * SITE, 1);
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

/** Adds some seeds, a displacement away, to `sums`: for each scale, x, y, z and log squared distance, then their weight. */
function addSeeds(
  sums: Float64Array,
  seeds: number,
  dx: number,
  dy: number,
  dz: number,
  kernels: number,
  squared: number,
): void {
  const log = roughLog(squared + LEAST_SPREAD);
  for (let scale = SCALES - 1; scale >= 0; scale--) {
    const weight = KERNELS[kernels + scale] * seeds;
    if (weight < 1e-3) break;
    sums[scale * RING] += weight * dx;
    sums[scale * RING + 1] += weight * dy;
    sums[scale * RING + 2] += weight * dz;
    sums[scale * RING + RING_FIELD.spread] += weight * log;
    sums[scale * RING + RING_FIELD.within] += weight;
  }
}

/** Sums the seeds of every cell but one. */
function sumAround(
  nodes: Float64Array,
  ends: Int32Array,
  own: number,
  x: number,
  y: number,
  z: number,
  sums: Float64Array,
): void {
  for (let node = 0; node < ends.length; ) {
    const at = node * NODE;
    const dx = nodes[at] - x;
    const dy = nodes[at + 1] - y;
    const dz = nodes[at + 2] - z;
    const squared = dx * dx + dy * dy + dz * dz;
    if ((nodes[at + 4] * FAR_ENOUGH) ** 2 > squared || (node < own && own < ends[node])) {
      node++;
      continue;
    }
    if (node !== own) addSeeds(sums, nodes[at + 3], dx, dy, dz, kernelsAt(dx, dy, dz), squared);
    node = ends[node];
  }
}

/** `homes` has the site of each labelled user that may be seen. */
export function measureDensity(sites: Float32Array, tree: CellTree, homes: Int32Array): SeedDensity {
  const nodes = weighNodes(sites, tree, homes);
  const masses = new Float32Array(tree.cellSites.length * SCALES);
  const rings = new Float32Array(masses.length * RING);
  const [sums, meanLogs] = [new Float64Array(SCALES * RING), new Float64Array(SCALES)];
  tree.cellSites.forEach((site, cell) => {
    const [own, spread] = [tree.cellNodes[cell], tree.cellSpreads[cell]];
    const inCell = nodes[own * NODE + 3];
    sumAround(nodes, tree.ends, own, sites[site * SITE], sites[site * SITE + 1], sites[site * SITE + 2], sums.fill(0));
    // The cell's own seeds are about its spread apart. One of them is the site itself, which is nobody else's home.
    addSeeds(sums, Math.max(0, inCell - 1), 0, 0, 0, kernelsAt(Math.sqrt(spread), 0, 0), spread);
    for (let scale = 0; scale < SCALES; scale++) {
      const at = cell * SCALES + scale;
      const inRing = (field: number): number =>
        sums[scale * RING + field] - (scale > 0 ? sums[(scale - 1) * RING + field] : 0);
      masses[at] = sums[scale * RING + RING_FIELD.within] + OWN_MASS;
      meanLogs[scale] += (Math.log(masses[at] + 1) * inCell) / homes.length || 0;
      const mass = inRing(RING_FIELD.within) + RING_MASS;
      // At scales finer than the cell, what is true of its middle says nothing of its other sites.
      for (let axis = 0; axis < 3 && spread < SCALES_KM[scale] ** 2 / 4; axis++)
        rings[at * RING + axis] = inRing(axis) / mass;
      rings[at * RING + RING_FIELD.spread] = Math.exp(
        (inRing(RING_FIELD.spread) + RING_MASS * Math.log(SCALES_KM[scale] ** 2)) / mass,
      );
      rings[at * RING + RING_FIELD.within] = sums[scale * RING + RING_FIELD.within] + RING_MASS * (scale + 1);
    }
  });
  const logDensities = masses.map((mass, at) => (Math.log(mass + 1) - meanLogs[at % SCALES]) / 2);
  return { seeds: homes.length, masses, logDensities, rings };
}

/**
 * Where the labelled users' homes are not known, as in a published model: their density by the prior, around some areas.
 * The typical density is that around the `usual` areas, with these shares.
 */
export function expectedDensity(
  shapes: AreaShapes,
  seeds: number,
  areas: Int32Array,
  usual: Int32Array,
  shares: Float64Array,
): SeedDensity {
  const massOf = (area: number, scale: number): number => {
    const first = shapes.massesAround(area);
    return seeds * shapes.floats[first + scale] + OWN_MASS;
  };
  const meanLogs = SCALES_KM.map((_, scale) =>
    shares.reduce((sum, share, at) => sum + share * Math.log(massOf(usual[at], scale) + 1), 0),
  );
  const masses = new Float32Array(areas.length * SCALES).map((_, at) =>
    massOf(areas[Math.floor(at / SCALES)], at % SCALES),
  );
  const rings = new Float32Array(masses.length * RING);
  masses.forEach((mass, at) => {
    rings[at * RING + RING_FIELD.spread] = SCALES_KM[at % SCALES] ** 2;
    rings[at * RING + RING_FIELD.within] = mass + RING_MASS * (at % SCALES);
  });
  const logDensities = masses.map((mass, at) => (Math.log(mass + 1) - meanLogs[at % SCALES]) / 2);
  return { seeds, masses, logDensities, rings };
}
