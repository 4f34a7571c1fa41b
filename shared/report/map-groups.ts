import { type MapGroup, MIN_GROUP_USERS } from './data.ts';
import type { Counted } from './tally.ts';

// The map shows groups, never people. Users are counted on a fine grid; a cell with enough of them is a group, and the
// rest pass up to a grid of twice the side, and so on. Each user is in one group only, so no two figures can be
// subtracted to leave an individual, as the levels of an ordinary map pyramid can.

export const MAX_GROUPS = 20_000;

/** Users who find no company within a cell of this side are left off the map. */
const WIDEST_CELL_DEGREES = 11;
const COLUMN_BITS = 15;
const COLUMN_MASK = (1 << COLUMN_BITS) - 1;

/** Two steps of the published rounding, and at least 0.02°: each cell then holds as many possible values as the next. */
export const cellDegrees = (decimals: number): number => 2 / 10 ** Math.min(decimals, 2);

/** Half a step is added so that a rounded coordinate never falls on a cell's edge. */
export function cellOf(lat: number, lon: number, cellsADegree: number): number {
  return (((lat + 90) * cellsADegree + 0.25) << COLUMN_BITS) | ((lon + 180) * cellsADegree + 0.25);
}

/** Cells with the sums of their users' finest rows and columns. Whole numbers, so their order does not matter. */
interface Level extends Counted {
  readonly rowSums: Float64Array;
  readonly columnSums: Float64Array;
}

function passUp({ keys, counts, rowSums, columnSums }: Level, least: number): Level {
  const { length } = keys;
  const [parentKeys, parentCounts] = [new Int32Array(length), new Int32Array(length)];
  const [parentRows, parentColumns] = [new Float64Array(length), new Float64Array(length)];
  const positions = new Map<number, number>();
  for (let cell = 0; cell < length; cell++) {
    if (counts[cell] >= least) continue;
    const key = ((keys[cell] >> (COLUMN_BITS + 1)) << COLUMN_BITS) | ((keys[cell] & COLUMN_MASK) >> 1);
    const parent = positions.get(key) ?? positions.size;
    positions.set(key, parent);
    parentKeys[parent] = key;
    parentCounts[parent] += counts[cell];
    parentRows[parent] += rowSums[cell];
    parentColumns[parent] += columnSums[cell];
  }
  return {
    keys: parentKeys.subarray(0, positions.size),
    counts: parentCounts,
    rowSums: parentRows,
    columnSums: parentColumns,
  };
}

/** Undefined as soon as there are too many. */
function groupsOfAtLeast(finest: Level, least: number, degrees: number): MapGroup[] | undefined {
  const groups: MapGroup[] = [];
  let level = finest;
  for (let side = 1; side * degrees <= WIDEST_CELL_DEGREES; side *= 2, level = passUp(level, least)) {
    // A group stands at its users' mean, to a quarter of its cell's side.
    const step = Math.max(1, side / 4);
    const middle = (sum: number, users: number, origin: number): number =>
      Math.round(((Math.round(sum / users / step) * step + 0.25) * degrees - origin) * 1000) / 1000;
    for (let cell = 0; cell < level.keys.length; cell++) {
      const users = level.counts[cell];
      if (users < least) continue;
      const [lat, lon] = [middle(level.rowSums[cell], users, 90), middle(level.columnSums[cell], users, 180)];
      if (groups.push([Math.min(lat, 90), Math.min(lon, 180), users, side]) > MAX_GROUPS) return undefined;
    }
  }
  return groups;
}

/** Groups of `leastUsers` or more, largest first. That least grows with the data, to bound the report's size. */
export function groupCells(cells: Counted, degrees: number): { groups: MapGroup[]; leastUsers: number } {
  const { keys, counts } = cells;
  const finest = { keys, counts, rowSums: new Float64Array(keys.length), columnSums: new Float64Array(keys.length) };
  for (let cell = 0; cell < keys.length; cell++) {
    finest.rowSums[cell] = (keys[cell] >> COLUMN_BITS) * counts[cell];
    finest.columnSums[cell] = (keys[cell] & COLUMN_MASK) * counts[cell];
  }
  for (let leastUsers = MIN_GROUP_USERS; ; leastUsers *= 2) {
    const groups = groupsOfAtLeast(finest, leastUsers, degrees);
    if (groups) return { leastUsers, groups: groups.sort((a, b) => b[2] - a[2] || a[0] - b[0] || a[1] - b[1]) };
  }
}
