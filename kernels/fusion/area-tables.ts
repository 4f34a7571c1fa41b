import { all, firstLanes, LANES, minus, plus, times, total } from '../simd';
import {
  areaSpreadOf,
  backgroundOf,
  endOf,
  isNamed,
  liesWithin,
  nextPart,
  parentOf,
  reachOf,
  shapeOf,
  shareOf,
  shareWithin,
} from './area-tree';
import { scaleKms } from './buffers.generated';
import { SCALE_STRIDE, SCALES, WORLD } from './layout.generated';

// What a component of a posterior means in terms of named areas. Around a site, at a scale h, it is
//
//   P(area) = Σ_{x in area} prior(x) · K_h(x − site) / Z,      K_h(d) = (1 + d²/h²)^-2
//
// and over a whole area it is the prior within that area. Both are sums over the area tree, made when first needed.
// A table is a free word, then entries of an area and its probability, the likeliest first, then an entry of zeros.

/** A table lists the areas with at least this probability. */
const LEAST_ENTRY: f32 = 0.015;
/** A node is opened while it might hold this share of the sum, if all of it lay at its nearest edge. */
const LEAST_OPENED: f32 = 0.025;
/** Keeps Z above zero at sea, for each km² of a kernel. */
const EMPTY_MASS: f32 = 1e-11;
/** An area whose spread is under this share of a kernel's scale is as good as a point. */
const MOST_BLUR: f32 = 0.6;

/** An area's record has Z for each scale and then for the whole area, and after those their tables. */
const TABLES: i32 = 4 * SCALE_STRIDE;
const RECORD_BYTES: i32 = 2 * TABLES;
/** More than the tables of any one posterior take, with a walk's list. */
const SPARE_BYTES: usize = 1 << 24;

/** For each node, its record or 0. Records and tables follow each other in the pool. */
let directory: usize = 0;
let pool: usize = 0;
let poolEnd: usize = 0;
let used: usize = 0;

function forgetTables(): void {
  memory.fill(directory, 0, 4 * endOf(WORLD));
  used = pool;
}

export function useAreaTables(directoryAt: usize, poolAt: usize, poolBytes: usize): void {
  directory = directoryAt;
  pool = poolAt;
  poolEnd = poolAt + poolBytes;
  forgetTables();
}

/** A full pool starts anew, which `tableAround` never causes: a caller may hold many of its tables at once. */
function makeRoom(): void {
  if (used + SPARE_BYTES > poolEnd) forgetTables();
}

function recordOf(area: i32): usize {
  if (load<u32>(directory + 4 * area) === 0) {
    for (let at = 0; at < RECORD_BYTES; at += 16) v128.store(used + at, i32x4.splat(0));
    let whole = shareOf(area);
    for (let part = nextPart(area, area); part !== area; part = nextPart(area, part)) whole += shareOf(part);
    store<f32>(used, whole, 4 * SCALES);
    store<u32>(directory + 4 * area, used);
    used += RECORD_BYTES;
  }
  return load<u32>(directory + 4 * area);
}

/** A table is written at the end of the pool: this is where its next entry goes. */
let next: usize = 0;

function addEntry(node: i32, mass: f32): void {
  store<i32>(next, node);
  store<f32>(next, mass, 4);
  next += 8;
}

/** Keeps the likely entries as shares of a sum, in order. */
function closeTable(sum: f32): usize {
  const table = used;
  let end = table + 4;
  for (let entry = table + 4; entry < next; entry += 8) {
    const node = load<i32>(entry);
    const share = load<f32>(entry, 4) / sum;
    if (!(share >= LEAST_ENTRY)) continue;
    let to = end;
    for (; to > table + 4 && load<f32>(to - 4) < share; to -= 8) store<u64>(to, load<u64>(to - 8));
    store<i32>(to, node);
    store<f32>(to, share, 4);
    end += 8;
  }
  store<i32>(table, 0);
  store<u64>(end, 0);
  used = end + 8;
  return table;
}

/** The nodes that a walk lists, each with a vector of masses after it, lie at the pool's far end. */
const FOUND_BYTES: i32 = 20;
let found: usize = 0;
/** For the four scales of a walk: h²; h² + s₀²; and the least mass that counts. */
let squaredScales: v128 = f32x4(0, 0, 0, 0);
let nearest: v128 = f32x4(0, 0, 0, 0);
let least: v128 = f32x4(0, 0, 0, 0);
const lanes: usize = memory.data(16, 16);

/**
 * Sums four kernels over a node, and lists the named areas in it that have `least` or hold the kernels' own area.
 * A node of squared spread s², seen from a site blurred by s₀², adds share · h²/w · (1 + d²/w)^-2, for w = h² + s² + s₀².
 */
function walk(node: i32, area: i32): v128 {
  const way = f32x4.replace_lane(minus(v128.load(shapeOf(node)), v128.load(shapeOf(area))), 3, 0);
  const squared = total(times(way, way));
  const width = plus(nearest, all(areaSpreadOf(node)));
  const apart = plus(width, all(squared));
  const share = times(all(shareOf(node)), squaredScales);
  let masses = f32x4.div(times(share, width), times(apart, apart));
  const gap = max<f32>(0, sqrt(squared) - reachOf(node));
  const edge = plus(nearest, all(gap * gap));
  const mightCount = v128.any_true(f32x4.ge(times(share, nearest), times(least, times(edge, edge))));
  if (!(mightCount || liesWithin(area, node))) return masses;
  const end = endOf(node);
  if (end > node + 1) {
    masses = all(0);
    for (let child = node + 1; child < end; child = endOf(child)) masses = plus(masses, walk(child, area));
  }
  if (isNamed(node)) {
    found -= FOUND_BYTES;
    store<i32>(found, node);
    v128.store(found, masses, 4);
  }
  return masses;
}

/** The blur is doubt about where the site is, but it is surely in its own area, which a short step seldom leaves. */
function keepInside(area: i32, km: f32, sum: f32): void {
  let inside: f32 = 0;
  for (let entry = used + 4; entry < next; entry += 8) if (load<i32>(entry) === area) inside = load<f32>(entry, 4);
  const was = inside / sum;
  const now = max<f32>(was, 1 / (1 + km / sqrt<f32>(3 * areaSpreadOf(area))));
  const outside: f32 = was < 1 ? (1 - now) / (1 - was) : 0;
  for (let entry = used + 4; entry < next; entry += 8) {
    const node = load<i32>(entry);
    const mass = load<f32>(entry, 4);
    if (liesWithin(node, area)) store<f32>(entry, (mass / inside) * now * sum, 4);
    else store<f32>(entry, liesWithin(area, node) ? (mass - inside) * outside + now * sum : mass * outside, 4);
  }
}

/** A kernel much wider than the area around this one is the same from anywhere in that. */
function isWide(area: i32, scale: i32): bool {
  const parent = parentOf(area);
  return parent !== WORLD && sqrt(areaSpreadOf(parent)) < MOST_BLUR * load<f32>(scaleKms + 4 * scale);
}

/** Fills in an area's record for up to four scales. */
function sumKernels(area: i32, first: i32, count: i32): void {
  const record = recordOf(area) + 4 * first;
  const kms = v128.load(scaleKms + 4 * first);
  squaredScales = times(kms, kms);
  nearest = plus(squaredScales, all(areaSpreadOf(area)));
  let sums = times(all(EMPTY_MASS), squaredScales);
  found = poolEnd;
  if (area !== WORLD) {
    // A first walk opens only the nodes around the area, and tells roughly what the sums will be.
    least = all(f32.POSITIVE_INFINITY);
    least = v128.bitselect(times(all(LEAST_OPENED), walk(WORLD, area)), least, firstLanes(count));
    found = poolEnd;
    sums = plus(sums, walk(WORLD, area));
  }
  v128.store(lanes, sums);
  for (let at = 0; at < 4 * count; at += 4) {
    const sum = load<f32>(lanes + at);
    next = used + 4;
    for (let entry = found; entry < poolEnd; entry += FOUND_BYTES) addEntry(load<i32>(entry), load<f32>(entry + at, 4));
    keepInside(area, load<f32>(scaleKms + 4 * first + at), sum);
    store<f32>(record + at, sum);
    store<u32>(record + at, closeTable(sum), TABLES);
  }
}

/** An area's record, with Z and the table of every scale. */
function withKernels(area: i32): usize {
  const record = recordOf(area);
  if (load<u32>(record, TABLES) !== 0) return record;
  let own = SCALES;
  for (; own > 0 && isWide(area, own - 1); own--) {
    const wider = withKernels(parentOf(area)) + 4 * (own - 1);
    store<f32>(record + 4 * (own - 1), load<f32>(wider));
    store<u32>(record + 4 * (own - 1), load<u32>(wider, TABLES), TABLES);
  }
  for (let first = 0; first < own; first += LANES) sumKernels(area, first, min(LANES, own - first));
  return record;
}

/** The table for a kernel around some point of an area. */
export function tableAround(area: i32, scale: i32): usize {
  return load<u32>(withKernels(area) + 4 * scale, TABLES);
}

/** The table for a whole area. */
export function tableOver(area: i32): usize {
  makeRoom();
  const at = recordOf(area) + 4 * SCALES;
  if (load<u32>(at, TABLES) !== 0) return load<u32>(at, TABLES);
  next = used + 4;
  for (let node = area + 1; node < endOf(area); ) {
    const share = shareWithin(node, area);
    if (share >= LEAST_ENTRY && isNamed(node)) addEntry(node, share);
    node = share >= LEAST_ENTRY ? node + 1 : endOf(node);
  }
  let whole = backgroundOf(area);
  for (let part = nextPart(area, area); part !== area; part = nextPart(area, part)) whole += backgroundOf(part);
  let part = area;
  do {
    for (let node = part; node !== WORLD; node = parentOf(node)) {
      let entry = used + 4;
      while (entry < next && load<i32>(entry) !== node) entry += 8;
      if (entry === next) addEntry(node, 0);
      store<f32>(entry, load<f32>(entry, 4) + backgroundOf(part) / whole, 4);
    }
    part = nextPart(area, part);
  } while (part !== area);
  store<u32>(at, closeTable(1), TABLES);
  return load<u32>(at, TABLES);
}

/** The prior's mass in an area. */
export function massIn(area: i32): f32 {
  makeRoom();
  return load<f32>(recordOf(area), 4 * SCALES);
}

/** Where an area has Z for each scale. */
export function massesAround(area: i32): usize {
  makeRoom();
  return withKernels(area);
}
