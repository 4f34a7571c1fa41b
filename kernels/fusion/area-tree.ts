import { LEVEL_UNNAMED, REACH_OF, SHAPE, SPREAD_OF, WORLD } from './layout.generated';

// The tree of shared/places/area-tree.ts, and the prior over it.

/** Those who name only a region live where its people do, more than where the collection's finer reports are. */
const OWN_PRIOR_SHARE: f32 = 0.2;

let ends: usize = 0;
let parents: usize = 0;
let levels: usize = 0;
let shapes: usize = 0;
let places: usize = 0;
let townNodes: usize = 0;
let nextOfPlace: usize = 0;
let shares: usize = 0;
let background: usize = 0;

export function useAreaTree(
  endsAt: usize,
  parentsAt: usize,
  levelsAt: usize,
  shapesAt: usize,
  placesAt: usize,
  townNodesAt: usize,
  nextOfPlaceAt: usize,
  sharesAt: usize,
  backgroundAt: usize,
): void {
  ends = endsAt;
  parents = parentsAt;
  levels = levelsAt;
  shapes = shapesAt;
  places = placesAt;
  townNodes = townNodesAt;
  nextOfPlace = nextOfPlaceAt;
  shares = sharesAt;
  background = backgroundAt;
}

export function endOf(node: i32): i32 {
  return load<i32>(ends + 4 * node);
}

export function parentOf(node: i32): i32 {
  return load<i32>(parents + 4 * node);
}

export function isNamed(node: i32): bool {
  return load<u8>(levels + node) !== LEVEL_UNNAMED;
}

export function shapeOf(node: i32): usize {
  return shapes + 4 * SHAPE * node;
}

export function areaSpreadOf(node: i32): f32 {
  return load<f32>(shapeOf(node), 4 * SPREAD_OF);
}

export function reachOf(node: i32): f32 {
  return load<f32>(shapeOf(node), 4 * REACH_OF);
}

export function placeOf(node: i32): i32 {
  return load<i32>(places + 4 * node);
}

export function shareOf(node: i32): f32 {
  return load<f32>(shares + 4 * node);
}

export function backgroundOf(node: i32): f32 {
  return load<f32>(background + 4 * node);
}

export function liesWithin(inner: i32, outer: i32): bool {
  return u32(inner - outer) < u32(endOf(outer) - outer);
}

/** A town's own leaf stands for the whole town, in whatever counties. */
function isWholeTown(area: i32): bool {
  return placeOf(area) >= 0 && load<i32>(townNodes + 4 * placeOf(area)) === area;
}

export function holds(outer: i32, inner: i32): bool {
  return liesWithin(inner, outer) || (placeOf(inner) === placeOf(outer) && isWholeTown(outer));
}

/** The parts of an area form a ring: the leaves of a town that spans counties, or else the area alone. */
export function nextPart(area: i32, part: i32): i32 {
  return isWholeTown(area) ? load<i32>(nextOfPlace + 4 * part) : area;
}

/** The share of a node among those who are known only to be in an area around it. */
export function shareWithin(node: i32, area: i32): f32 {
  const own = area === WORLD ? f32(1) : OWN_PRIOR_SHARE;
  return (own * shareOf(node)) / shareOf(area) + ((1 - own) * backgroundOf(node)) / backgroundOf(area);
}
