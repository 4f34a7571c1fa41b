import type { LatLon } from '../geo/vectors.ts';
import { latLonOf } from '../geo/vectors.ts';
import { LEVEL } from './area-levels.ts';
import { lazyAsset } from './asset.ts';
import { localityIdsAt } from './locality.ts';
import { loadTowns } from './towns.ts';

/** The root of the tree, and the area of a point at sea. */
export const WORLD = 0;
/** A node's shape is five numbers: its people's centre in km from the Earth's, their typical squared distance from it, and the farthest. */
export const SHAPE = 5;
export const [SPREAD_OF, REACH_OF] = [3, 4];

/**
 * The inhabited world as a tree: countries, their regions, US counties, and as leaves the part of a town that lies in
 * one of those, with the countryside around it. Unnamed nodes group near siblings, so that a walk can pass over the
 * distant ones together. Nodes are in preorder: those inside a node follow it, up to its entry in `ends`.
 */
export interface AreaTree {
  readonly ends: Int32Array;
  /** The nearest named node above, or `WORLD`. */
  readonly parents: Int32Array;
  readonly levels: Uint8Array;
  readonly shapes: Float32Array;
  readonly people: Float32Array;
  /** For `zoneOf` and `placeName`; -1 for none. */
  readonly zones: Int16Array;
  readonly places: Int32Array;
  /** A town near the node's centre whose own point lies in the node; -1 where it has none. */
  readonly seats: Int32Array;
  /** The node of each zone, and the leaf of each town's own point. */
  readonly zoneNodes: Int32Array;
  readonly townNodes: Int32Array;
  /** For a leaf, the next leaf of the same place, in a ring. New York has one for each borough. */
  readonly nextOfPlace: Int32Array;
}

export const loadAreaTree = lazyAsset<AreaTree>('area-tree.bin');

export const liesWithin = ({ ends }: AreaTree, inner: number, outer: number): boolean =>
  inner >= outer && inner < ends[outer];

/** The smallest area that holds a point. */
export function areaAt(lat: number, lon: number): number {
  const { place, zone } = localityIdsAt(lat, lon);
  return areaOf(place, zone);
}

export function areaOf(place: number, zone: number): number {
  const { zoneNodes, townNodes, zones, places, nextOfPlace } = loadAreaTree();
  if (zone < 0) return WORLD;
  if (place < 0) return zoneNodes[zone];
  const first = townNodes[place];
  let leaf = first;
  while (zones[leaf] !== zone && nextOfPlace[leaf] !== first) leaf = nextOfPlace[leaf];
  return zones[leaf] === zone && places[leaf] === place ? leaf : zoneNodes[zone];
}

/** The named area around a node, or the node itself, that is no finer than a level. */
export function widenTo({ parents, levels }: AreaTree, node: number, level: number): number {
  let area = node;
  while (area !== WORLD && levels[area] > level) area = parents[area];
  return area;
}

/** A point that stands for an area, and lies in it if the area has a town. */
export function seatOf(node: number): LatLon {
  const { seats, shapes } = loadAreaTree();
  if (seats[node] < 0) return latLonOf(shapes[node * SHAPE], shapes[node * SHAPE + 1], shapes[node * SHAPE + 2]);
  const { lat, lon } = loadTowns();
  return { lat: lat[seats[node]], lon: lon[seats[node]] };
}

/** Areas by their seats and levels, which mean the same under a later gazetteer, as the numbers of nodes would not. */
export interface StoredAreas {
  readonly areaLat: Float32Array;
  readonly areaLon: Float32Array;
  readonly areaLevels: Uint8Array;
}

export function storeAreas(nodes: Int32Array): StoredAreas {
  const { levels } = loadAreaTree();
  const seats = Array.from(nodes, seatOf);
  return {
    areaLat: Float32Array.from(seats, ({ lat }) => lat),
    areaLon: Float32Array.from(seats, ({ lon }) => lon),
    areaLevels: Uint8Array.from(nodes, (node) => levels[node]),
  };
}

export function storedArea({ areaLat, areaLon, areaLevels }: StoredAreas, at: number): number {
  if (areaLevels[at] === LEVEL.unnamed) return WORLD;
  return widenTo(loadAreaTree(), areaAt(areaLat[at], areaLon[at]), areaLevels[at]);
}
