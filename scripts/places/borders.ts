import { sphereKm } from '../../shared/geo/distance.ts';
import { KM_PER_DEGREE, narrowingAt } from '../../shared/places/cells.ts';
import { indexPolygons } from '../../shared/places/index-polygons.ts';
import type { PolygonIndex } from '../../shared/places/polygons.ts';
import { ownerNear, ownersAround } from '../../shared/places/shore.ts';
import type { Piece } from './atlas.ts';
import { indexPoints } from './point-index.ts';
import type { Settlement } from './sources.ts';
import { radiusKmOf } from './towns.ts';
import { hasCounties, lineage, statedZone, type ZoneList } from './zone-list.ts';

/** The atlases' lines are off by up to about this much. */
const BORDER_ERROR_KM = [1, 2, 3];
const PATCH_KM = 0.75;
const NEARBY_DEGREES = 0.3;

function octagon(zone: number, { lat, lon }: Settlement, km: number): Piece {
  const degrees = km / KM_PER_DEGREE;
  const ring = Array.from({ length: 9 }, (_, corner) => [
    lon + (degrees * Math.sin(((corner % 8) * Math.PI) / 4)) / narrowingAt(lat),
    lat + degrees * Math.cos(((corner % 8) * Math.PI) / 4),
  ]);
  return { zone, parts: [[ring]] };
}

/** Gives its centre back to a town that a simplified line leaves on the wrong side, up to halfway to a town across it. */
function patchTowns(list: ZoneList, borders: PolygonIndex, settlements: readonly Settlement[]): Piece[] {
  const stated = settlements.map((town) => statedZone(list, town));
  const isStray = (town: Settlement, owner: number): boolean => {
    const drawn = ownerNear(borders, town.lat, town.lon);
    if (drawn < 0 || lineage(list, drawn).includes(owner)) return false;
    if (!hasCounties(town.countryCode)) return true;
    // GeoNames' county is sometimes out of date, so it is believed only where that county is close by.
    return BORDER_ERROR_KM.some((km) => ownersAround(borders, town.lat, town.lon, km).includes(owner));
  };
  const index = indexPoints(settlements);
  return settlements.flatMap((town, at) => {
    if (!isStray(town, stated[at])) return [];
    const across = index.within(town.lon, town.lat, NEARBY_DEGREES).filter((other) => stated[other] !== stated[at]);
    const halves = across.map(
      (other) => sphereKm(settlements[other].lat, settlements[other].lon, town.lat, town.lon) / 2,
    );
    const km = hasCounties(town.countryCode) ? PATCH_KM : Math.max(PATCH_KM, radiusKmOf(town));
    return [octagon(stated[at], town, Math.min(km, ...halves))];
  });
}

/** Land for each zone that has towns but none of the atlas's: a little around each town. */
export function isletsOf(list: ZoneList, pieces: readonly Piece[], settlements: readonly Settlement[]): Piece[] {
  const drawn = new Set(pieces.flatMap(({ zone, parts }) => (parts.length > 0 ? lineage(list, zone) : [])));
  return settlements.flatMap((town) => {
    const zone = statedZone(list, town);
    return drawn.has(zone) ? [] : [octagon(zone, town, PATCH_KM)];
  });
}

const toIndex = (pieces: readonly Piece[]): PolygonIndex =>
  indexPolygons(
    'borders',
    pieces.flatMap(({ zone, parts }) => parts.map((rings) => ({ owner: zone, rings }))),
  );

export function buildBorders(
  list: ZoneList,
  pieces: readonly Piece[],
  settlements: readonly Settlement[],
): PolygonIndex {
  return toIndex([...patchTowns(list, toIndex(pieces), settlements), ...pieces]);
}
