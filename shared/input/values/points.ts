import type { Skips } from '../bad-record.ts';
import type { Point } from '../records.ts';
import { isLocation } from './coordinates.ts';
import { isMissing } from './numbers.ts';

export const UNREAD_POINT = 'unreadable points';
export const UNORDERED_POINT = 'points that could be lat,lon or lon,lat';

export type PointOrder = 'lat_lon' | 'lon_lat';

const NUMBER = String.raw`[-+]?\d{1,20}(?:\.\d{1,30})?(?:e-\d+)?`;
const NUMBERS = new RegExp(NUMBER, 'gi');
const PAIR = `"?(${NUMBER})"?(?: ?[,;|] ?| )"?(${NUMBER})"?`;
/** Alone in its cell; or in the innermost brackets of GeoJSON, a Python dict or R's `c()`. */
const BARE_PAIR = new RegExp(String.raw`^${PAIR}$|[[(] ?${PAIR} ?[\])]`, 'i');
const WELL_KNOWN_TEXT = /^(SRID=\d+;)?POINT ?\(/i;
const [NAMED_LAT, NAMED_LON] = ['lat(?:itude)?', '(?:lon|lng|long|longitude)'].map(
  (name) => new RegExp(String.raw`\b${name}['"]? ?[:=] ?['"]?(${NUMBER})`, 'i'),
);
const LONGEST_POINT = 400;

export const numbersInCell = (cell: string): number[] =>
  (cell.slice(0, LONGEST_POINT).match(NUMBERS) ?? []).map(Number);

function pairIn(cell: string, order: PointOrder | undefined, skips: Skips): [lat: number, lon: number] | undefined {
  const [lat, lon] = [NAMED_LAT.exec(cell), NAMED_LON.exec(cell)];
  if (lat && lon) return [+lat[1], +lon[1]];
  const pair = BARE_PAIR.exec(cell);
  if (!pair) {
    // R writes no point as "NA NA", and a dict may hold only the id of a place.
    if (!/^(c\()?NA\b|^\{[^[]*$/.test(cell)) skips.skip(UNREAD_POINT);
    return undefined;
  }
  const [first, second] = [+(pair[1] ?? pair[3]), +(pair[2] ?? pair[4])];
  if (WELL_KNOWN_TEXT.test(cell) || order === 'lon_lat') return [second, first];
  if (order === 'lat_lon' || Math.abs(second) > 90 || first === second) return [first, second];
  if (Math.abs(first) > 90) return [second, first];
  skips.skip(UNORDERED_POINT);
  return undefined;
}

/** A point in one cell. Without an `order`, the cell itself must show which number is the longitude. */
export function pointIn(cell: string, order: PointOrder | undefined, skips: Skips): Point | undefined {
  const pair = isMissing(cell) ? undefined : pairIn(cell.slice(0, LONGEST_POINT), order, skips);
  return pair && isLocation(pair[0], pair[1], skips) ? { lat: pair[0], lon: pair[1] } : undefined;
}
