import type { Geometry } from 'geojson';
import { roundCoordinate } from '../../geo/round.ts';
import { areaOutline } from '../../places/areas.ts';
import { metroOf } from '../../places/official-codes.ts';
import { outlineOf } from '../../places/outlines.ts';
import { loadTowns } from '../../places/towns.ts';
import { loadZones, zoneOf } from '../../places/zones.ts';
import { type Area, currentZone, levelOfKind, type TableAreas } from './areas.ts';

/** A metro area is drawn as its counties. In Connecticut, where it follows towns, as those that mostly live in it. */
function metroOutline(code: string): Geometry | null {
  const counties = Array.from({ length: loadZones().counties }, (_, zone) => zone);
  const own = counties.filter((zone) => metroOf(zoneOf(zone).countyCode)?.code === code);
  return own.length === 0
    ? null
    : { type: 'MultiPolygon', coordinates: own.flatMap((zone) => outlineOf(zone).coordinates) };
}

/** An area's polygons, or a town's point in the gazetteer. Null where a run of an earlier version has neither. */
export function shapeOf({ kind, zone, code, town, district }: Area, { districts }: TableAreas): Geometry | null {
  if (kind === 'area') return districts ? areaOutline(districts.areas, district) : null;
  if (kind === 'metro') return metroOutline(code);
  if (kind !== 'place')
    return currentZone(zone, levelOfKind(kind)) < 0 ? null : outlineOf(currentZone(zone, levelOfKind(kind)));
  if (town < 0) return null;
  const { lat, lon } = loadTowns();
  return { type: 'Point', coordinates: [roundCoordinate(lon[town], 3), roundCoordinate(lat[town], 3)] };
}
