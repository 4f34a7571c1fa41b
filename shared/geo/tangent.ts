import { POINT_SIZE } from './candidates.ts';
import { closeness, E2, libraryDistance, SERIES_LIMIT, STRETCH, seriesDistance, seriesError } from './ellipsoid.ts';

// On a sphere, the arc between two points is a convex function of the straight line between them. A sum of arcs thus
// lies above its tangent plane at any one place. On the ellipsoid that holds with a small allowance, which
// test/geo/ellipsoid.test.ts checks.

/** Weighted points, laid out as in `Candidates`. */
interface Masses {
  readonly count: number;
  readonly points: Float64Array;
  readonly weights: Int32Array;
}

/** What the sum of geodesics at one place says of the sum anywhere else: see `floorAt`. */
export interface Tangent {
  x: number;
  y: number;
  z: number;
  /** At most the sum at the place itself, which is within `doubt` of `sum + doubt`. */
  sum: number;
  doubt: number;
  slopeX: number;
  slopeY: number;
  slopeZ: number;
  /** What the slope may be wrong by. */
  slack: number;
  /** How fast the sum can curve down, as distances do on the far side of a globe. */
  sag: number;
}

function flatTangent(x: number, y: number, z: number): Tangent {
  return { x, y, z, sum: 0, doubt: 0, slopeX: 0, slopeY: 0, slopeZ: 0, slack: 0, sag: 0 };
}

const SIZE = POINT_SIZE;
/** Chords whose square is this small have no direction that floats can tell. */
const SAME_PLACE = 1e-20;

export function tangentAt({ count, weights, points }: Masses, x: number, y: number, z: number): Tangent {
  const place = Float64Array.of(x, y, z);
  const normalScale = 1 / Math.sqrt(x * x + y * y + (z * STRETCH * STRETCH) ** 2);
  const upX = x * normalScale;
  const upY = y * normalScale;
  const upZ = z * STRETCH * STRETCH * normalScale;
  const tangent = flatTangent(x, y, z);
  for (let i = 0; i < count; i++) {
    const weight = weights[i];
    const toX = points[i * SIZE];
    const toY = points[i * SIZE + 1];
    const toZ = points[i * SIZE + 2];
    const near = closeness(place, 0, points, i * SIZE);
    // The way from the other point arrives along the level part of the chord, give or take the ellipsoid's twist.
    const drop = (x - toX) * upX + (y - toY) * upY + (z - toZ) * upZ;
    const levelX = x - toX - drop * upX;
    const levelY = y - toY - drop * upY;
    const levelZ = z - toZ - drop * upZ;
    const level2 = levelX * levelX + levelY * levelY + levelZ * levelZ;
    if (near < SERIES_LIMIT) {
      // Ways from the antipode set out in any direction: all we know is that a step saves no more than its length.
      tangent.sum += weight * libraryDistance(place, 0, points, i * SIZE);
      tangent.slack += weight * 1.01;
      tangent.sag += weight * 0.6;
    } else if (level2 >= SAME_PLACE) {
      const inverse = 1 / Math.sqrt(level2);
      // On a sphere, drop over level is the tangent of half the angle between the points, and the sag half of that.
      const sag = 0.52 * drop * inverse + E2;
      const term = weight * seriesDistance(place, 0, points, i * SIZE);
      tangent.sum += term * (1 - seriesError(near));
      tangent.doubt += term * seriesError(near);
      tangent.slopeX += weight * inverse * levelX;
      tangent.slopeY += weight * inverse * levelY;
      tangent.slopeZ += weight * inverse * levelZ;
      tangent.slack += weight * E2 * drop * (0.5 * inverse * drop + 0.2);
      tangent.sag += weight * sag;
    }
  }
  return tangent;
}

/** The least that the sum can be at one of `points`. */
export function floorAt(tangent: Tangent, points: Float64Array, point: number): number {
  const dx = points[point * SIZE] - tangent.x;
  const dy = points[point * SIZE + 1] - tangent.y;
  const dz = points[point * SIZE + 2] - tangent.z;
  const rise = tangent.slopeX * dx + tangent.slopeY * dy + tangent.slopeZ * dz;
  const step = Math.sqrt(dx * dx + dy * dy + dz * dz);
  return tangent.sum + rise - step * (tangent.slack + tangent.sag * step);
}
