import type { MultiPolygon } from 'geojson';
import { roundCoordinate } from '../geo/round.ts';
import { type Ring, signedArea } from './rings.ts';

function tidyRing(ring: Ring, decimals: number, isHole: boolean): number[][] {
  const rounded = ring.map(([lon, lat]) => [roundCoordinate(lon, decimals), roundCoordinate(lat, decimals)]);
  const distinct = rounded.filter(([lon, lat], at) => lon !== rounded[at - 1]?.[0] || lat !== rounded[at - 1][1]);
  const area = distinct.length < 4 ? 0 : signedArea(distinct);
  if (Math.abs(area) < 0.01 ** decimals / 4) return [];
  return area < 0 === isHole ? distinct : distinct.reverse();
}

/**
 * Rounds polygons of closed rings, and winds them as RFC 7946 asks: outlines anticlockwise, holes clockwise. A ring
 * that encloses nothing is left out.
 */
export function toMultiPolygon(polygons: readonly (readonly Ring[])[], decimals: number): MultiPolygon {
  const coordinates = polygons
    .map((rings) => rings.map((ring, at) => tidyRing(ring, decimals, at > 0)))
    .filter(([outline]) => outline?.length > 0)
    .map((rings) => rings.filter((ring) => ring.length > 0));
  return { type: 'MultiPolygon', coordinates };
}
