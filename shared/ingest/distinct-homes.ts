import { countingNumbers, sortByKey } from '../bytes/order.ts';

const GRID = 1 << 16;

/** A point's position along a Hilbert curve through a grid of cells about 500 m wide. */
function hilbertPosition(lat: number, lon: number): number {
  let x = Math.min(GRID - 1, ((lon + 180) / 360) * GRID) | 0;
  let y = Math.min(GRID - 1, ((lat + 90) / 180) * GRID) | 0;
  let position = 0;
  for (let bit = 15; bit >= 0; bit--) {
    const east = (x >> bit) & 1;
    const north = (y >> bit) & 1;
    position = (position << 2) | ((3 * east) ^ north);
    // In the southern quadrants the curve is transposed, and in the south-east mirrored too. Masks spare the branches.
    const south = north - 1;
    const change = ((x ^ y) & south) ^ (south & -east);
    x ^= change;
    y ^= change;
  }
  return position;
}

export interface DistinctHomes {
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  /** For each home given, its position among the distinct ones. */
  readonly points: Int32Array;
}

/** Merges equal homes, and orders them so that homes near on the ground are near in memory. */
export function distinctHomes(homeLat: Float64Array, homeLon: Float64Array): DistinctHomes {
  const order = countingNumbers(homeLat.length);
  sortByKey(
    order,
    0,
    order.length,
    (home) => hilbertPosition(homeLat[home], homeLon[home]),
    (start, end) => order.subarray(start, end).sort((a, b) => homeLat[a] - homeLat[b] || homeLon[a] - homeLon[b]),
  );
  const [lat, lon] = [new Float64Array(order.length), new Float64Array(order.length)];
  const points = new Int32Array(order.length);
  let count = 0;
  for (const home of order) {
    if (count === 0 || homeLat[home] !== lat[count - 1] || homeLon[home] !== lon[count - 1]) {
      lat[count] = homeLat[home];
      lon[count++] = homeLon[home];
    }
    points[home] = count - 1;
  }
  return { lat: lat.subarray(0, count), lon: lon.subarray(0, count), points };
}
