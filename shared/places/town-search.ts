import { cellOf, findCell, narrowingAt, squaredKm, visitCells } from './cells.ts';
import type { Towns } from './towns.ts';

/** A town's outskirts end at this many times its radius. */
export const REACH = 2;
/** A town's point is only about its middle, which matters most for the smallest. */
const DOUBT_KM = 1;

/** How much farther than it is a town should seem: 1 for no change, up to Infinity to pass it over. */
export type Handicap = (town: number) => number;

/**
 * The town that a point lies deepest within, or -1 if it is in none's outskirts. Depth is distance over the town's
 * radius, so a city keeps its edges and a village in its midst holds only its own few streets.
 */
export function enclosingTown(towns: Towns, lat: number, lon: number, handicap: Handicap): number {
  const { reachedCells, reachingTowns, radiusKm } = towns;
  const cell = cellOf(lat, lon);
  const narrowing = narrowingAt(lat);
  let best = -1;
  let least = Number.POSITIVE_INFINITY;
  const first = findCell(reachedCells, towns.reachedBlocks, cell);
  for (let at = first; at < reachedCells.length && reachedCells[at] === cell; at++) {
    const town = reachingTowns[at];
    const km = Math.sqrt(squaredKm(towns.lat[town] - lat, towns.lon[town] - lon, narrowing));
    if (km > REACH * radiusKm[town]) continue;
    const depth = (km + DOUBT_KM) / radiusKm[town];
    const score = depth < least ? depth * handicap(town) : least;
    if (score < least) {
      best = town;
      least = score;
    }
  }
  return best;
}

/** Visits the towns within `km` of a point. */
export function visitTowns(
  towns: Towns,
  lat: number,
  lon: number,
  km: number,
  visit: (town: number, km: number) => void,
): void {
  const { cells } = towns;
  const narrowing = narrowingAt(lat);
  visitCells(lat, lon, km, (first, last) => {
    for (let town = findCell(cells, towns.blocks, first); town < cells.length && cells[town] <= last; town++) {
      const squared = squaredKm(towns.lat[town] - lat, towns.lon[town] - lon, narrowing);
      if (squared <= km * km) visit(town, Math.sqrt(squared));
    }
  });
}

const FIRST_SEARCH_KM = 12;

/** The nearest town within `limitKm`, or -1 at an infinite distance. */
export function nearestTown(
  towns: Towns,
  lat: number,
  lon: number,
  limitKm: number,
  handicap: Handicap,
): { town: number; km: number } {
  const nearest = { town: -1, km: Number.POSITIVE_INFINITY };
  const consider = (town: number, km: number): void => {
    if (km >= nearest.km) return;
    const seemsKm = km * handicap(town);
    if (seemsKm < nearest.km) {
      nearest.town = town;
      nearest.km = seemsKm;
    }
  };
  for (let km = FIRST_SEARCH_KM; ; km = Math.min(nearest.km, km * 3)) {
    visitTowns(towns, lat, lon, Math.min(km, limitKm), consider);
    if (nearest.km <= km || km >= limitKm) return nearest;
  }
}
