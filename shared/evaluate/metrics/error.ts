import { EQUATOR_RADIUS_KM, fineDistance, writePosition } from '../../geo/ellipsoid.ts';

/** Scratch, filled afresh by each call. */
const ends = new Float64Array(6);

/** The WGS84 geodesic between a true home and an answer, to two parts in ten million. NaN, no answer, gives Infinity. */
export function errorKm(homeLat: number, homeLon: number, lat: number, lon: number): number {
  if (Number.isNaN(lat)) return Number.POSITIVE_INFINITY;
  writePosition(homeLat, homeLon, ends, 0);
  writePosition(lat, lon, ends, 3);
  return fineDistance(ends, 0, ends, 3) * EQUATOR_RADIUS_KM;
}
