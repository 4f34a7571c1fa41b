import { tableAround, tableOver } from './area-tables';
import { endOf, parentOf } from './area-tree';
import {
  componentBandwidths,
  componentBounds,
  componentIsArea,
  componentSites,
  componentWeights,
  touchedAreas,
  touches,
} from './buffers.generated';
import { MOST_TABLES, SCALES, WORLD } from './layout.generated';
import { areaOf } from './sites';

// The probability of each named area: P(area) = Σ_c w_c · P(area | c)

type Ints = StaticArray<i32>;
type Floats = StaticArray<f32>;

/** A component adds nothing to an area for less than this. */
const LEAST_PART: f32 = 1 / f32(MOST_TABLES - 1);

const listedTables: usize = memory.data(4 * MOST_TABLES + 16, 16);
const listedWeights: usize = memory.data(4 * MOST_TABLES + 16, 16);

/** Adds a multiple of a table's probabilities, for the areas inside one. */
function addTable(masses: usize, table: usize, factor: f32, within: i32): void {
  const nodes = endOf(within) - within - 1;
  let count = load<i32>(touches);
  for (let entry = table + 4; factor * load<f32>(entry, 4) >= LEAST_PART; entry += 8) {
    const area = load<i32>(entry);
    if (u32(area - within - 1) >= u32(nodes)) continue;
    // Whether an area has been met before is too random to branch on.
    changetype<Ints>(touchedAreas)[count] = area;
    count += i32(changetype<Ints>(masses)[area] === 0);
    changetype<Floats>(masses)[area] += factor * load<f32>(entry, 4);
  }
  store<i32>(touches, count);
}

/** Adds a kernel that is known not to leave an area. */
function addWithin(masses: usize, table: usize, weight: f32, bound: i32): void {
  for (let node = bound; node !== WORLD; node = parentOf(node)) {
    if (changetype<Ints>(masses)[node] === 0) changetype<Ints>(touchedAreas)[changetype<Ints>(touches)[0]++] = node;
    changetype<Floats>(masses)[node] += weight;
  }
  for (let entry = table + 4; load<i32>(entry) !== WORLD; entry += 8)
    if (load<i32>(entry) === bound) addTable(masses, table, weight / load<f32>(entry, 4), bound);
}

/** Near components share their tables, so each is added only once, with the weight that its first word has gathered. */
function addListed(masses: usize, count: i32): void {
  const tables = changetype<Ints>(listedTables);
  for (let at = 0; at < count; at++) tables[at] = i32(tableAround(tables[at] >> 3, tables[at] & 7));
  let distinct = 0;
  for (let at = 0; at < count; at++) {
    const table = tables[at];
    tables[distinct] = table;
    distinct += i32(load<i32>(table) === 0);
    store<f32>(table, load<f32>(table) + changetype<Floats>(listedWeights)[at]);
  }
  for (let at = 0; at < distinct; at++) {
    addTable(masses, tables[at], load<f32>(tables[at]), WORLD);
    store<f32>(tables[at], 0);
  }
}

/** Replaces the last sums in `masses`, which has a float for each node. Gives the weight of the components that are at sea. */
export function sumAreas(masses: usize, size: i32, remainder: f32): f32 {
  for (let at = 0; at < load<i32>(touches); at++) changetype<Floats>(masses)[changetype<Ints>(touchedAreas)[at]] = 0;
  store<i32>(touches, 0);
  addTable(masses, tableOver(WORLD), remainder, WORLD);
  let atSea: f32 = 0;
  let count = 0;
  for (let component = 0; component < size; component++) {
    const area = areaOf(changetype<Ints>(componentSites)[component]);
    const weight = changetype<Floats>(componentWeights)[component];
    const bound = changetype<Ints>(componentBounds)[component];
    const bandwidths = changetype<Floats>(componentBandwidths + 4 * SCALES * component);
    if (area === WORLD) atSea += weight;
    else if (changetype<Ints>(componentIsArea)[component]) addTable(masses, tableOver(area), weight, WORLD);
    else if (bound !== WORLD) {
      for (let scale = 0; scale < SCALES; scale++)
        if (weight * bandwidths[scale] >= LEAST_PART)
          addWithin(masses, tableAround(area, scale), weight * bandwidths[scale], bound);
    } else {
      for (let scale = 0; scale < SCALES; scale++) {
        changetype<Ints>(listedTables)[count] = (area << 3) | scale;
        changetype<Floats>(listedWeights)[count] = weight * bandwidths[scale];
        count += i32(weight * bandwidths[scale] >= LEAST_PART);
      }
    }
  }
  addListed(masses, count);
  return atSea;
}
