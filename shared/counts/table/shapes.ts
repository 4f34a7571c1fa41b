import type { Geometry } from 'geojson';
import { roundCoordinate } from '../../geo/round.ts';
import type { LatLon } from '../../geo/vectors.ts';
import { seatOf, WORLD } from '../../places/area-tree.ts';
import { areaOutline } from '../../places/areas.ts';
import { metroOf } from '../../places/official-codes.ts';
import { outlineOf } from '../../places/outlines.ts';
import { loadTowns } from '../../places/towns.ts';
import { loadZones, zoneOf } from '../../places/zones.ts';
import { GAZETTEER } from '../tally/geography.ts';
import { type Area, type TableAreas, zoneNumberOf } from './areas.ts';
import { nodesByArea } from './scope.ts';

const pointAt = ({ lat, lon }: LatLon): Geometry => ({
  type: 'Point',
  coordinates: [roundCoordinate(lon, 3), roundCoordinate(lat, 3)],
});

/** A metro area is drawn as its counties. In Connecticut, where it follows towns, as those that mostly live in it, or as its chief town. */
function metroOutline(metro: Area, areas: TableAreas): Geometry {
  const counties = Array.from({ length: loadZones().counties }, (_, zone) => zone);
  const own = counties.filter((zone) => metroOf(zoneOf(zone).countyCode)?.code === metro.code);
  if (own.length > 0) return { type: 'MultiPolygon', coordinates: own.flatMap((zone) => outlineOf(zone).coordinates) };
  const towns = nodesByArea(areas, WORLD).get(metro) as number[];
  return pointAt(seatOf(towns.reduce((a, b) => (GAZETTEER.peopleOf(b) > GAZETTEER.peopleOf(a) ? b : a))));
}

/** An area's polygons, or a town's point in the gazetteer. Null where a run of an earlier version has neither. */
export function shapeOf(area: Area, areas: TableAreas): Geometry | null {
  const [{ kind, town, district }, { districts }] = [area, areas];
  if (kind === 'area') return districts ? areaOutline(districts.areas, district) : null;
  if (kind === 'metro') return metroOutline(area, areas);
  if (kind !== 'place') return zoneNumberOf(area) < 0 ? null : outlineOf(zoneNumberOf(area));
  if (town < 0) return null;
  const { lat, lon } = loadTowns();
  return pointAt({ lat: lat[town], lon: lon[town] });
}
