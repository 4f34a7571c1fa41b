import { lowerBound } from '../bytes/search.ts';

// A grid of tenths of a degree, numbered row by row, and the flat geometry that serves over a few cells.

const CELLS_PER_DEGREE = 10;
const COLUMNS = 360 * CELLS_PER_DEGREE;
export const KM_PER_DEGREE = 111.195;

const rowOf = (lat: number): number => Math.floor((lat + 90) * CELLS_PER_DEGREE);
const columnOf = (lon: number): number => Math.floor((lon + 540) * CELLS_PER_DEGREE) % COLUMNS;

export const cellOf = (lat: number, lon: number): number => rowOf(lat) * COLUMNS + columnOf(lon);

/** How much shorter a degree of longitude is than one of latitude. */
export const narrowingAt = (lat: number): number => Math.cos((lat * Math.PI) / 180);

/** The squared distance, on a plane that touches the globe where the narrowing was taken. */
export function squaredKm(latDifference: number, lonDifference: number, narrowing: number): number {
  const across = Math.abs(lonDifference);
  const east = (across > 180 ? 360 - across : across) * narrowing;
  return (latDifference * latDifference + east * east) * KM_PER_DEGREE * KM_PER_DEGREE;
}

/** Visits the cells within `km` of a point, as inclusive ranges. */
export function visitCells(lat: number, lon: number, km: number, visit: (first: number, last: number) => void): void {
  const degrees = km / KM_PER_DEGREE;
  const across = Math.min(179.9, degrees / narrowingAt(lat));
  const west = columnOf(lon - across);
  const east = columnOf(lon + across);
  const lastRow = rowOf(Math.min(90, lat + degrees));
  for (let row = rowOf(Math.max(-90, lat - degrees)); row <= lastRow; row++) {
    const start = row * COLUMNS;
    visit(start + west, start + (west <= east ? east : COLUMNS - 1));
    if (west > east) visit(start, start + east);
  }
}

const BLOCK_BITS = 5;
const BLOCKS = ((rowOf(90) + 1) * COLUMNS) >> BLOCK_BITS;

/** Where each block of cells starts in an ascending list of cells. It spares a search most of its cache misses. */
export function listBlocks(cells: Int32Array): Int32Array {
  return new Int32Array(BLOCKS + 2).map((_, block) => lowerBound(cells, block << BLOCK_BITS));
}

/** The first position in a list of cells that holds `cell` or a later one. */
export function findCell(cells: Int32Array, blocks: Int32Array, cell: number): number {
  let low = blocks[cell >> BLOCK_BITS];
  let high = blocks[(cell >> BLOCK_BITS) + 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (cells[middle] < cell) low = middle + 1;
    else high = middle;
  }
  return low;
}
