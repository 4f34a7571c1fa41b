import { RADIANS_PER_DEGREE } from './distance.ts';

export interface LatLon {
  readonly lat: number;
  readonly lon: number;
}

/** The direction of a place from the centre of a spherical Earth. */
export function unitVector(lat: number, lon: number): [x: number, y: number, z: number] {
  const ring = Math.cos(lat * RADIANS_PER_DEGREE);
  const east = lon * RADIANS_PER_DEGREE;
  return [ring * Math.cos(east), ring * Math.sin(east), Math.sin(lat * RADIANS_PER_DEGREE)];
}

/** The place that a vector of any length points at. */
export function latLonOf(x: number, y: number, z: number): LatLon {
  return {
    lat: Math.atan2(z, Math.sqrt(x * x + y * y)) / RADIANS_PER_DEGREE,
    lon: Math.atan2(y, x) / RADIANS_PER_DEGREE,
  };
}
