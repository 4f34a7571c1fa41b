import type { Skips } from '../bad-record.ts';
import type { JsonObject } from '../json/values.ts';
import { listOf, numbersOf, objectOf, textOf } from '../json/values.ts';
import type { PlaceBox, Point } from '../records.ts';
import { boxAround, boxWithSides } from '../values/boxes.ts';
import { isLocation } from '../values/coordinates.ts';

/** Reads an object with a `coordinates` pair. GeoJSON puts the longitude first; v1.1's older `geo` does not. */
export function pointOf(value: unknown, order: 'lon,lat' | 'lat,lon', skips: Skips): Point | undefined {
  const pair = numbersOf(objectOf(value).coordinates);
  if (pair.length === 0) return undefined;
  const lat = pair[order === 'lat,lon' ? 0 : 1];
  const lon = pair[order === 'lat,lon' ? 1 : 0];
  return isLocation(lat, lon, skips) ? { lat, lon } : undefined;
}

/** Reads GeoJSON's `[west, south, east, north]`. */
export const boxOf = (bbox: unknown, skips: Skips): PlaceBox | undefined => boxWithSides(numbersOf(bbox), skips);

export const boxOfPolygon = (polygon: unknown, skips: Skips): PlaceBox | undefined =>
  boxAround(listOf(listOf(objectOf(polygon).coordinates)[0]).map(numbersOf), skips);

/** A box with the name and type that Twitter's place object gives it. */
export function namedBox(box: PlaceBox | undefined, place: JsonObject): PlaceBox | undefined {
  if (box === undefined) return undefined;
  const { south, west, north, east } = box;
  return { south, west, north, east, name: textOf(place.full_name), type: textOf(place.place_type) };
}
