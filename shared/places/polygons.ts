/**
 * Polygons cut into bands of latitude. Within a band, edges whose longitudes overlap form a run. No edge passes
 * between runs, so the same polygons hold a whole gap; inside a run, only that run's few edges need a ray test.
 */
export interface PolygonIndex {
  readonly south: number;
  readonly bandsPerDegree: number;
  /** Closed rings, end to end. Edge `i` joins vertex `i` to vertex `i + 1`. */
  readonly lat: Float32Array;
  readonly lon: Float32Array;
  /** Ring `r` has the vertices from `firstVertex[r]` up to `firstVertex[r + 1]`. */
  readonly firstVertex: Int32Array;
  /** The polygon of each vertex. */
  readonly polygons: Int32Array;
  /** What each polygon stands for. */
  readonly owners: Int32Array;
  /** Band `b` has the runs from `firstRun[b]` up to `firstRun[b + 1]`, from west to east. */
  readonly firstRun: Int32Array;
  readonly runEast: Float32Array;
  readonly runWest: Float32Array;
  /** Each run's edges, ascending, as a range of `edges`. */
  readonly firstEdge: Int32Array;
  readonly edges: Int32Array;
  /** The polygons that hold the gap west of each run, ascending, as a range of `holders`. */
  readonly firstHolder: Int32Array;
  readonly holders: Int32Array;
}

function crossesToTheWest({ lat, lon }: PolygonIndex, edge: number, atLat: number, atLon: number): boolean {
  if (lat[edge] > atLat === lat[edge + 1] > atLat) return false;
  // Measuring from the southern end gives two neighbours the very same crossing on the border that they share.
  const from = lat[edge] < lat[edge + 1] ? edge : edge + 1;
  const to = 2 * edge + 1 - from;
  return lon[from] + ((atLat - lat[from]) * (lon[to] - lon[from])) / (lat[to] - lat[from]) <= atLon;
}

function firstRunReaching({ firstRun, runEast }: PolygonIndex, band: number, lon: number): number {
  let low = firstRun[band];
  let high = firstRun[band + 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (runEast[middle] < lon) low = middle + 1;
    else high = middle;
  }
  return low;
}

const NO_POLYGON = 2 ** 30;

/** The owner of the first polygon that holds a point, or -1. */
export function ownerAt(index: PolygonIndex, pointLat: number, pointLon: number): number {
  const { firstRun, firstEdge, edges, firstHolder, holders, polygons, owners } = index;
  // Rounded like the vertices, a point given on a border stays on it, and belongs to the side north or east of it.
  const lat = Math.fround(pointLat);
  const lon = Math.fround(pointLon) >= 180 ? Math.fround(pointLon - 360) : Math.fround(pointLon);
  const band = Math.floor((lat - index.south) * index.bandsPerDegree);
  if (!(band >= 0 && band < firstRun.length - 1)) return -1;
  const run = firstRunReaching(index, band, lon);
  if (run === firstRun[band + 1]) return -1;

  let holder = firstHolder[run];
  let edge = firstEdge[run];
  const holderEnd = firstHolder[run + 1];
  const edgeEnd = lon < index.runWest[run] ? edge : firstEdge[run + 1];
  while (holder < holderEnd || edge < edgeEnd) {
    const held = holder < holderEnd ? holders[holder] : NO_POLYGON;
    const polygon = Math.min(held, edge < edgeEnd ? polygons[edges[edge]] : NO_POLYGON);
    let inside = held === polygon;
    if (inside) holder++;
    for (; edge < edgeEnd && polygons[edges[edge]] === polygon; edge++) {
      if (crossesToTheWest(index, edges[edge], lat, lon)) inside = !inside;
    }
    if (inside) return owners[polygon];
  }
  return -1;
}
