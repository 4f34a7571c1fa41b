import { POINT_SIZE } from './candidates.ts';
import { STRETCH } from './ellipsoid.ts';
import { halve } from './kd-tree.ts';
import type { Masses } from './tangent.ts';

/** A node of a tree that halves space along its members' widest axis. */
export interface Cell {
  /** Positions among the points. */
  readonly members: Int32Array;
  /** The members' centre of mass, raised to the surface. */
  readonly centre: readonly [x: number, y: number, z: number];
  readonly weight: number;
  /** The weighted sum of the squared chords from the centre, and the longest chord. */
  readonly spread: number;
  readonly radius: number;
  /** None when all members lie within a micrometre. */
  readonly halves: readonly Cell[];
}

const LEAST_RADIUS = 1e-13;

export function buildCell(masses: Masses, members: Int32Array): Cell {
  const { points, weights } = masses;
  // Offsets from one member keep their digits where the members are close.
  const first = members[0] * POINT_SIZE;
  const mean = [0, 0, 0];
  let weight = 0;
  for (const member of members) {
    weight += weights[member];
    for (let axis = 0; axis < 3; axis++) {
      mean[axis] += weights[member] * (points[member * POINT_SIZE + axis] - points[first + axis]);
    }
  }
  const [x, y, z] = mean.map((sum, axis) => points[first + axis] + sum / weight);
  const depth = Math.sqrt(x * x + y * y + (z * STRETCH) ** 2);
  const centre: Cell['centre'] = depth > 1e-9 ? [x / depth, y / depth, z / depth] : [1, 0, 0];
  let spread = 0;
  let radius2 = 0;
  for (const member of members) {
    const at = member * POINT_SIZE;
    const chord2 =
      (points[at] - centre[0]) ** 2 + (points[at + 1] - centre[1]) ** 2 + (points[at + 2] - centre[2]) ** 2;
    spread += weights[member] * chord2;
    radius2 = Math.max(radius2, chord2);
  }
  const radius = Math.sqrt(radius2);
  const lower = radius > LEAST_RADIUS ? halve({ values: points, stride: POINT_SIZE }, members, 0, members.length) : 0;
  const halves = lower > 0 ? [members.subarray(0, lower), members.subarray(lower)] : [];
  return { members, centre, weight, spread, radius, halves: halves.map((half) => buildCell(masses, half)) };
}

/** Ever finer groupings of the points, each with cells at most half as wide as the last. The last is `masses`. */
export function groupingsOf(masses: Masses, root: Cell): Masses[] {
  const groupings: Masses[] = [];
  let cells = [root];
  for (let radius = root.radius / 2; radius > LEAST_RADIUS; radius /= 2) {
    const narrow = (cell: Cell): Cell[] => (cell.radius <= radius ? [cell] : cell.halves.flatMap(narrow));
    cells = cells.flatMap(narrow);
    if (cells.length > masses.count / 2) break;
    groupings.push({
      count: cells.length,
      points: Float64Array.from(cells.flatMap(({ centre }) => [...centre, 0])),
      weights: Int32Array.from(cells, ({ weight }) => weight),
      spreads: Float64Array.from(cells, ({ spread }) => spread),
    });
  }
  return [...groupings, masses];
}
