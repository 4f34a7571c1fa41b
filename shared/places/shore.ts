import { KM_PER_DEGREE, narrowingAt } from './cells.ts';
import { ownerAt, type PolygonIndex } from './polygons.ts';

const DIRECTIONS = Array.from({ length: 8 }, (_, step) => ({
  north: Math.cos((step * Math.PI) / 4),
  east: Math.sin((step * Math.PI) / 4),
}));

/** The owners of the land met `km` from a point, with a mention for each of eight directions that meets them. */
export function ownersAround(borders: PolygonIndex, lat: number, lon: number, km: number): number[] {
  const degrees = km / KM_PER_DEGREE;
  const across = Math.min(180, degrees / narrowingAt(lat));
  const owners: number[] = [];
  for (const { north, east } of DIRECTIONS) {
    const owner = ownerAt(borders, lat + north * degrees, ((lon + east * across + 540) % 360) - 180);
    if (owner >= 0) owners.push(owner);
  }
  return owners;
}

export function commonest<T>(values: readonly T[]): T | undefined {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

const SHORE_STEPS_KM = [0.5, 1.5, 4];

/** Like `ownerAt`, but a point just off a simplified coast belongs to the land beside it. */
export function ownerNear(borders: PolygonIndex, lat: number, lon: number): number {
  const owner = ownerAt(borders, lat, lon);
  if (owner >= 0) return owner;
  for (const km of SHORE_STEPS_KM) {
    const owners = ownersAround(borders, lat, lon, km);
    if (owners.length > 0) return commonest(owners) ?? -1;
  }
  return -1;
}
