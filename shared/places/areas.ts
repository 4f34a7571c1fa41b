import type { MultiPolygon } from 'geojson';
import { lowerBound } from '../bytes/search.ts';
import { UserError } from '../errors.ts';
import { labelAreas, type Unchecked } from './area-labels.ts';
import { indexPolygons, type Polygon } from './index-polygons.ts';
import { toMultiPolygon } from './multi-polygon.ts';
import type { PolygonIndex } from './polygons.ts';
import type { Ring } from './rings.ts';

/** A user's own districts. Owners, as `ownerAt` gives them, are positions in `names`. */
export interface Areas extends PolygonIndex {
  readonly names: readonly string[];
}

export const MAX_AREAS_BYTES = 64 * 2 ** 20;
const MAX_NAME_LENGTH = 200;

const describe = (value: unknown): string => (typeof value === 'string' ? `a ${value.slice(0, 40)}` : 'no type');

function readFeatures(fileName: string, bytes: Uint8Array): Unchecked[] {
  let document: Unchecked;
  try {
    document = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw new UserError(`${fileName}: not valid JSON in UTF-8, expected GeoJSON (ogr2ogr converts other formats).`);
  }
  const features = document?.type === 'Feature' ? [document] : document?.features;
  if (!Array.isArray(features)) {
    throw new UserError(`${fileName}: found ${describe(document?.type)}, expected a GeoJSON FeatureCollection.`);
  }
  if (features.length === 0) throw new UserError(`${fileName}: found no features, expected at least one area.`);
  return features;
}

function checkRing(where: string, ring: unknown): Ring {
  if (!Array.isArray(ring) || ring.length < 3) throw new UserError(`${where}: a ring needs at least 3 positions.`);
  for (const position of ring) {
    if (!Array.isArray(position) || typeof position[0] !== 'number' || typeof position[1] !== 'number') {
      throw new UserError(`${where}: a position is not a pair of numbers.`);
    }
    if (Math.abs(position[0]) > 360 || Math.abs(position[1]) > 90.001) {
      throw new UserError(
        `${where}: a position is out of range, expected longitude then latitude in degrees (reproject to EPSG:4326).`,
      );
    }
  }
  return ring;
}

function readOutlines(where: string, geometry: Unchecked): Ring[][] {
  if (geometry === null) return [];
  const { type, coordinates } = geometry ?? {};
  if (type !== 'Polygon' && type !== 'MultiPolygon') {
    throw new UserError(`${where}: found ${describe(type)}, expected a Polygon or MultiPolygon.`);
  }
  const parts = type === 'Polygon' ? [coordinates] : coordinates;
  if (!Array.isArray(parts) || !parts.every(Array.isArray)) {
    throw new UserError(`${where}: its coordinates are not lists of rings.`);
  }
  return parts.map((rings: unknown[]) => rings.map((ring) => checkRing(where, ring)));
}

/** Features with the same label are one area. */
export function parseAreas(fileName: string, bytes: Uint8Array): Areas {
  const features = readFeatures(fileName, bytes);
  const owners = new Map<string, number>();
  const polygons = labelAreas(features).flatMap((name, at): Polygon[] => {
    const where = `${fileName}, feature ${at + 1}`;
    if (name.length > MAX_NAME_LENGTH) {
      throw new UserError(`${where}: its name has ${name.length} characters, expected at most ${MAX_NAME_LENGTH}.`);
    }
    const owner = owners.get(name) ?? owners.size;
    owners.set(name, owner);
    return readOutlines(where, features[at]?.geometry as Unchecked).map((rings) => ({ owner, rings }));
  });
  if (polygons.length === 0) throw new UserError(`${fileName}: no feature has a geometry, expected polygons.`);
  return { ...indexPolygons(fileName, polygons), names: [...owners.keys()] };
}

/** About a metre, as the index keeps it. */
const DECIMALS = 5;

function ringsOf({ lat, lon, firstVertex, polygons }: Areas, polygon: number): Ring[] {
  const rings: Ring[] = [];
  for (
    let ring = lowerBound(firstVertex, lowerBound(polygons, polygon));
    polygons[firstVertex[ring]] === polygon;
    ring++
  ) {
    const first = firstVertex[ring];
    rings.push(Array.from({ length: firstVertex[ring + 1] - first }, (_, at) => [lon[first + at], lat[first + at]]));
  }
  // The index holds a ring that crosses the date line a second time, 360° away.
  const isOverOutline = ([[x]]: Ring): boolean =>
    rings[0].some(([lon]) => lon <= x) && rings[0].some(([lon]) => lon >= x);
  return rings.filter(isOverOutline);
}

/** The polygons of the area at a position in `names`. One that crosses the date line runs on past ±180°. */
export function areaOutline(areas: Areas, position: number): MultiPolygon {
  const { owners } = areas;
  const polygons: Ring[][] = [];
  for (let at = owners.indexOf(position); at >= 0; at = owners.indexOf(position, at + 1))
    polygons.push(ringsOf(areas, at));
  return toMultiPolygon(polygons, DECIMALS);
}
