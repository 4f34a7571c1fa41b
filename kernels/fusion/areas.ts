import {
  componentBandwidths,
  componentBounds,
  componentIsArea,
  componentSites,
  componentWeights,
  touchedAreas,
  touches,
} from './buffers.generated';
import { MOST_TABLES, SCALES } from './layout.generated';
import { areaOf } from './sites';

// Sums tables of areas' probabilities, for shared/fusion/apply/area-masses.ts, which lays them out.

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

let directory: usize = 0;
let tables: usize = 0;
let masses: usize = 0;
let leastPart: f32 = 0;

const listedTables: usize = memory.data(4 * MOST_TABLES, 16);
const listedWeights: usize = memory.data(4 * MOST_TABLES, 16);

export function useAreaTables(directoryAt: usize, tablesAt: usize, massesAt: usize, least: f32): void {
  directory = directoryAt;
  tables = tablesAt;
  masses = massesAt;
  leastPart = least;
}

/** Adds a multiple of a table's probabilities, for the areas after `first` and before `end`. */
export function addTable(table: i32, factor: f32, first: i32, end: i32): void {
  const sums = changetype<Floats>(masses);
  const least = leastPart;
  let count = load<i32>(touches);
  for (let entry = tables + 4 * (table + 1); factor * load<f32>(entry, 4) >= least; entry += 8) {
    const area = load<i32>(entry);
    if (u32(area - first - 1) >= u32(end - first - 1)) continue;
    // Whether an area has been met before is too random to branch on.
    changetype<Ints>(touchedAreas)[count] = area;
    count += i32(changetype<Ints>(masses)[area] === 0);
    sums[area] += factor * load<f32>(entry, 4);
  }
  store<i32>(touches, count);
}

/**
 * Starts the sums anew with the components that are unbounded kernels. If one needs a table that the directory lacks,
 * it stops and gives that place in the directory; else -1.
 */
export function addKernels(size: i32): i32 {
  let count = 0;
  for (let component = 0; component < size; component++) {
    const area = areaOf(changetype<Ints>(componentSites)[component]);
    if (
      area === 0 ||
      (changetype<Ints>(componentIsArea)[component] | changetype<Ints>(componentBounds)[component]) !== 0
    )
      continue;
    for (let scale = 0; scale < SCALES; scale++) {
      const weight =
        changetype<Floats>(componentWeights)[component] *
        changetype<Floats>(componentBandwidths)[SCALES * component + scale];
      changetype<Ints>(listedTables)[count] = SCALES * area + scale;
      changetype<Floats>(listedWeights)[count] = weight;
      count += i32(weight >= leastPart);
    }
  }
  for (let at = 0; at < count; at++) {
    const table = changetype<Ints>(directory)[changetype<Ints>(listedTables)[at]];
    if (table === 0) return changetype<Ints>(listedTables)[at];
    changetype<Ints>(listedTables)[at] = table;
  }
  // Near components share their tables, so each is added only once, with the weight that its first word has gathered.
  const weights = changetype<Floats>(tables);
  let distinct = 0;
  for (let at = 0; at < count; at++) {
    const table = changetype<Ints>(listedTables)[at];
    changetype<Ints>(listedTables)[distinct] = table;
    distinct += i32(changetype<Ints>(tables)[table] === 0);
    weights[table] += changetype<Floats>(listedWeights)[at];
  }
  for (let at = 0; at < load<i32>(touches); at++) changetype<Floats>(masses)[changetype<Ints>(touchedAreas)[at]] = 0;
  store<i32>(touches, 0);
  for (let at = 0; at < distinct; at++) {
    const table = changetype<Ints>(listedTables)[at];
    addTable(table, weights[table], 0, i32.MAX_VALUE);
    weights[table] = 0;
  }
  return -1;
}
