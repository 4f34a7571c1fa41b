import { loadAreaTree, WORLD } from '../../places/area-tree.ts';
import { LEAST_PART, type Scratch } from '../evidence/scratch.ts';
import type { Posterior } from '../posterior.ts';
import type { AreaShapes, AreaTable } from '../prior/area-shapes.ts';
import { SCALES } from '../prior/scales.ts';

/**
 * The probability of each named area: P(area) = Σ_c w_c · P(area | c). The tables of P(area | c) are copied to the kernels
 * as they are first needed, each as a free word, then pairs of an area and its probability, then a pair of zeros.
 */
export class AreaMasses {
  /** By node, until the next `sum`. The scratch lists those that are not 0. */
  readonly masses: Float32Array;
  private readonly scratch: Scratch;
  private readonly tree = loadAreaTree();
  /** For each node and scale, where the table of that kernel starts; or 0. */
  private readonly directory: Int32Array;
  private readonly starts = new Map<AreaTable, number>();
  private used = 1;
  private shapes: AreaShapes | undefined;

  constructor(scratch: Scratch) {
    const { buffer, byteOffset, length } = scratch.room('area masses', this.tree.ends.length);
    this.masses = new Float32Array(buffer, byteOffset, length);
    this.directory = scratch.room('area directory', length * SCALES);
    this.scratch = scratch;
  }

  /** Returns the weight of the components that are at sea. */
  sum({ size, weights, sites, isArea, bandwidths, bounds, remainder, prior }: Posterior): number {
    const { areas, siteAreas } = prior;
    const { loops } = this.scratch;
    if (areas !== this.shapes) this.forgetTables(areas);
    for (let lacking = loops.addKernels(size); lacking >= 0; lacking = loops.addKernels(size))
      this.directory[lacking] = this.startOf(areas.around(Math.floor(lacking / SCALES), lacking % SCALES));
    if (remainder >= LEAST_PART) this.addTable(areas.over(WORLD), remainder);
    let atSea = 0;
    for (let at = 0; at < size; at++) {
      const area = siteAreas[sites[at]];
      if (area === WORLD) atSea += weights[at];
      else if (isArea[at]) this.addTable(areas.over(area), weights[at]);
      else if (bounds[at] !== WORLD) {
        for (let scale = 0; scale < SCALES; scale++) {
          const weight = weights[at] * bandwidths[at * SCALES + scale];
          if (weight >= LEAST_PART) this.addWithin(areas.around(area, scale), weight, bounds[at]);
        }
      }
    }
    return atSea;
  }

  private addTable(table: AreaTable, weight: number): void {
    this.scratch.loops.addTable(this.startOf(table), weight, WORLD, this.masses.length);
  }

  /** Adds a kernel that is known not to leave an area. */
  private addWithin(table: AreaTable, weight: number, bound: number): void {
    const { touchedAreas, touches } = this.scratch.ints;
    for (let node = bound; node !== WORLD; node = this.tree.parents[node]) {
      if (this.masses[node] === 0) touchedAreas[touches[0]++] = node;
      this.masses[node] += weight;
    }
    const at = table.nodes.indexOf(bound);
    if (at >= 0)
      this.scratch.loops.addTable(this.startOf(table), weight / table.shares[at], bound, this.tree.ends[bound]);
  }

  private forgetTables(shapes: AreaShapes): void {
    this.directory.fill(0);
    this.shapes = shapes;
    this.starts.clear();
    this.used = 1;
    this.roomForTables();
  }

  private roomForTables(): Int32Array {
    const { loops, room } = this.scratch;
    const tables = room('area tables', this.used);
    loops.useAreaTables(this.directory.byteOffset, tables.byteOffset, this.masses.byteOffset, LEAST_PART);
    return tables;
  }

  private startOf(table: AreaTable): number {
    const known = this.starts.get(table);
    if (known !== undefined) return known;
    const { nodes, shares } = table;
    const start = this.used;
    this.used += 3 + 2 * nodes.length;
    const ints = this.roomForTables().fill(0, start);
    const floats = new Float32Array(ints.buffer, ints.byteOffset, ints.length);
    for (let at = 0; at < nodes.length; at++) {
      ints[start + 1 + 2 * at] = nodes[at];
      floats[start + 2 + 2 * at] = shares[at];
    }
    this.starts.set(table, start);
    return start;
  }
}
