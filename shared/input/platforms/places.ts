import type { Skips } from '../bad-record.ts';
import type { JsonObject } from '../json/values.ts';
import { listOf, numbersOf, objectOf, textOf } from '../json/values.ts';
import type { PlaceBox } from '../records.ts';
import { isLocation } from '../values/coordinates.ts';

export interface Point {
  readonly lat: number;
  readonly lon: number;
}

/** Reads an object with a `coordinates` pair. GeoJSON puts the longitude first; v1.1's older `geo` does not. */
export function pointOf(value: unknown, order: 'lon,lat' | 'lat,lon', skips: Skips): Point | undefined {
  const [first, second] = numbersOf(objectOf(value).coordinates);
  const [lat, lon] = order === 'lat,lon' ? [first, second] : [second, first];
  return isLocation(lat, lon, skips) ? { lat, lon } : undefined;
}

/** Reads GeoJSON's `[west, south, east, north]`. */
export function boxOf(bbox: unknown, skips: Skips): PlaceBox | undefined {
  const sides = numbersOf(bbox);
  if (sides.length === 0) return undefined;
  const [west, south, east, north] = sides;
  const inRange = Math.abs(west) <= 180 && Math.abs(east) <= 180 && -90 <= south && south <= north && north <= 90;
  if (inRange && sides.some((side) => side !== 0)) return { south, west, north, east };
  skips.skip('empty or impossible place boxes');
  return undefined;
}

/** The box around a polygon. One that starts at its greater longitude and spans over half the world wraps instead. */
export function boxAround(polygon: unknown, skips: Skips): PlaceBox | undefined {
  const corners = listOf(listOf(objectOf(polygon).coordinates)[0]).map(numbersOf);
  if (corners.length === 0) return undefined;
  let [west, south] = corners[0];
  let [east, north] = corners[0];
  for (const [lon, lat] of corners) {
    west = Math.min(west, lon);
    east = Math.max(east, lon);
    south = Math.min(south, lat);
    north = Math.max(north, lat);
  }
  if (Number.isNaN(west + south)) return undefined;
  const wraps = corners[0][0] === east && east - west > 180;
  return boxOf(wraps ? [east, south, west, north] : [west, south, east, north], skips);
}

/** A box with the name and type that Twitter's place object gives it. */
export function namedBox(box: PlaceBox | undefined, place: JsonObject): PlaceBox | undefined {
  if (box === undefined) return undefined;
  const { south, west, north, east } = box;
  return { south, west, north, east, name: textOf(place.full_name), type: textOf(place.place_type) };
}
