import type { Geometry, Position } from 'geojson';
import { roundCoordinate } from '../../geo/round.ts';
import { LEVEL } from '../../places/area-levels.ts';
import { type Areas, areaOutline } from '../../places/areas.ts';
import { localityIdsAt } from '../../places/locality.ts';
import { outlineOf } from '../../places/outlines.ts';
import { ownerAt } from '../../places/polygons.ts';
import { loadTowns } from '../../places/towns.ts';
import { type Zone, zoneOf } from '../../places/zones.ts';
import { type Area, currentZone } from './areas.ts';

/** An area's polygons, or a town's point in the gazetteer. Null where a run of an earlier version has neither. */
export function shapeOf({ zone, level, town, district }: Area, districts?: Areas): Geometry | null {
  if (district >= 0) return districts ? areaOutline(districts, district) : null;
  if (level < LEVEL.place) return currentZone(zone, level) < 0 ? null : outlineOf(currentZone(zone, level));
  if (town < 0) return null;
  const { lat, lon } = loadTowns();
  return { type: 'Point', coordinates: [roundCoordinate(lon[town], 3), roundCoordinate(lat[town], 3)] };
}

const wrapped = (lon: number): number => ((lon + 540) % 360) - 180;
const GRID = Array.from({ length: 7 }, (_, at) => (at + 0.5) / 7);

/** The zones at a grid of points on a district's land, or failing those at its corners. */
export function zonesOfDistrict(districts: Areas, district: number): Zone[] {
  const rings = areaOutline(districts, district).coordinates.map(([outer]) => outer);
  const zonesAt = (positions: readonly Position[]): Zone[] =>
    positions.map(([lon, lat]) => zoneOf(localityIdsAt(lat, wrapped(lon)).zone)).filter(({ country }) => country);
  const largest = rings.reduce((most, ring) => (ring.length > most.length ? ring : most), []);
  const [lons, lats] = [0, 1].map((axis) => {
    const sorted = Float64Array.from(largest, (position) => position[axis]).sort();
    return GRID.map((share) => sorted[0] + share * (sorted[sorted.length - 1] - sorted[0]));
  });
  const grid = lons.flatMap((lon) => lats.map((lat) => [lon, lat]));
  const inside = zonesAt(grid.filter(([lon, lat]) => ownerAt(districts, lat, wrapped(lon)) === district));
  return inside.length > 0 ? inside : zonesAt(largest);
}
