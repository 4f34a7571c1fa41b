import type { Skips } from '../bad-record.ts';
import type { PlaceBox } from '../records.ts';
import { numbersInCell } from './points.ts';

const UNREAD_BOX = 'empty or impossible place boxes';

/** From west, south, east and north. */
export function boxWithSides(sides: readonly number[], skips: Skips): PlaceBox | undefined {
  if (sides.length === 0) return undefined;
  const { 0: west, 1: south, 2: east, 3: north } = sides;
  const inRange = Math.abs(west) <= 180 && Math.abs(east) <= 180 && -90 <= south && south <= north && north <= 90;
  if (inRange && sides.some((side) => side !== 0)) return { south, west, north, east };
  skips.skip(UNREAD_BOX);
  return undefined;
}

/** The box around lon,lat pairs. One that starts at its greater longitude and spans over half the world wraps instead. */
export function boxAround(corners: readonly (readonly number[])[], skips: Skips): PlaceBox | undefined {
  if (corners.length === 0) return undefined;
  let { 0: west, 1: south } = corners[0];
  let { 0: east, 1: north } = corners[0];
  for (const { 0: lon, 1: lat } of corners) {
    west = Math.min(west, lon);
    east = Math.max(east, lon);
    south = Math.min(south, lat);
    north = Math.max(north, lat);
  }
  const wraps = corners[0][0] === east && east - west > 180;
  return boxWithSides(wraps ? [east, south, west, north] : [west, south, east, north], skips);
}

/** A box in one cell: its four sides; its corners as lon,lat pairs; or, as R writes them, all lons and then all lats. */
export function boxIn(cell: string, skips: Skips): PlaceBox | undefined {
  const numbers = numbersInCell(cell);
  if (numbers.length !== 8 && numbers.length !== 10) {
    return boxWithSides(numbers.length % 4 === 0 ? numbers : [Number.NaN], skips);
  }
  const [first, second] = [numbers.slice(0, numbers.length / 2), numbers.slice(numbers.length / 2)];
  const isByAxis = new Set(first).size <= 2 && !first.some((number) => second.includes(number));
  return boxAround(
    first.map((lon, at) => (isByAxis ? [lon, second[at]] : numbers.slice(2 * at, 2 * at + 2))),
    skips,
  );
}
