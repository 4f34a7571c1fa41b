import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { MultiPolygon } from 'geojson';
import { lowerBound } from '../bytes/search.ts';
import { UserError } from '../errors.ts';
import { labelAreas } from './areas/labels.ts';
import { checkSize, conversion, describe, type ReadCompanion, type Unchecked } from './areas/layer.ts';
import { readLayer } from './areas/read-layer.ts';
import { indexPolygons, type Polygon } from './index-polygons.ts';
import { toMultiPolygon } from './multi-polygon.ts';
import type { PolygonIndex } from './polygons.ts';
import type { Ring } from './rings.ts';

/** A user's own districts. Owners, as `ownerAt` gives them, are positions in `names` and in the lists beside it. */
export interface Areas extends PolygonIndex {
  readonly names: readonly string[];
  /** The file's own code for each; empty where it has none. A run of format 2 kept neither these nor `properties`. */
  readonly codes?: readonly string[];
  /** Of an area that is several features, those on which they agree. */
  readonly properties?: readonly Readonly<Record<string, unknown>>[];
}

const MAX_NAME_LENGTH = 200;

function checkRing(where: string, ring: unknown): Ring {
  if (!Array.isArray(ring) || ring.length < 3) throw new UserError(`${where}: a ring needs at least 3 positions.`);
  for (const position of ring) {
    if (!Array.isArray(position) || typeof position[0] !== 'number' || typeof position[1] !== 'number') {
      throw new UserError(`${where}: a position is not a pair of numbers.`);
    }
  }
  return ring;
}

function readOutlines(where: string, geometry: Unchecked): Ring[][] {
  if (geometry === null) return [];
  const { type, coordinates, geometries } = geometry ?? {};
  // Repairing or clipping a polygon can leave stray lines and points beside it.
  if (type === 'GeometryCollection' && Array.isArray(geometries)) {
    return geometries.flatMap((part) => (/Polygon$/.test(part?.type) ? readOutlines(where, part) : []));
  }
  if (type !== 'Polygon' && type !== 'MultiPolygon') {
    throw new UserError(`${where}: found ${describe(type)}, expected a Polygon or MultiPolygon.`);
  }
  const parts = type === 'Polygon' ? [coordinates] : coordinates;
  if (!Array.isArray(parts) || !parts.every(Array.isArray)) {
    throw new UserError(`${where}: its coordinates are not lists of rings.`);
  }
  return parts.map((rings: unknown[]) => rings.map((ring) => checkRing(where, ring)));
}

const isInDegrees = ({ rings }: Polygon): boolean =>
  rings.every((ring) => ring.every(([lon, lat]) => Math.abs(lon) <= 360 && Math.abs(lat) <= 90.001));

/** These are WGS 84, or within two metres of it: ETRS89 and NAD83. */
const PLAIN_DEGREES =
  /CRS84$|EPSG\b.*\b(4326|4258|4269)$|^GEOGCS\["(GCS_)?(WGS.1?9?84|ETRS|North_American_1983|NAD83)/i;

async function toDegrees(fileName: string, polygons: readonly Polygon[], system?: string): Promise<readonly Polygon[]> {
  const unproject =
    system === undefined || PLAIN_DEGREES.test(system)
      ? undefined
      : (await import('./areas/projection.ts')).unprojection(fileName, system, polygons.every(isInDegrees));
  const plain = unproject
    ? polygons.map(({ owner, rings }) => ({ owner, rings: rings.map((ring) => ring.map(unproject)) }))
    : polygons;
  if (plain.every(isInDegrees)) return plain;
  const command = conversion('-s_srs EPSG:CODE', fileName);
  throw new UserError(
    `${fileName}: a position is out of range, expected longitude then latitude in degrees, or the name of the file's coordinate system (with its EPSG code, convert it with: ${command}).`,
  );
}

type Properties = Readonly<Record<string, unknown>>;

const agreed = (one: Properties, other: Properties): Properties =>
  Object.fromEntries(Object.entries(one).filter(([key, value]) => isDeepStrictEqual(value, other[key])));

/**
 * Reads GeoJSON, TopoJSON or a shapefile, any of them zipped, in any coordinate system that the file names. Features
 * with the same label are one area.
 */
export async function parseAreas(
  fileName: string,
  bytes: Uint8Array,
  readCompanion: ReadCompanion = async () => undefined,
): Promise<Required<Areas>> {
  checkSize(fileName, bytes.length);
  const { name: layerName, features, system } = await readLayer(fileName, bytes, readCompanion);
  if (features.length === 0) throw new UserError(`${fileName}: found no features, expected at least one area.`);
  const { labels, codes: featureCodes } = labelAreas(features);
  const owners = new Map<string, number>();
  const codes: string[] = [];
  const properties: Properties[] = [];
  const polygons = labels.flatMap((name, at): Polygon[] => {
    const where = `${fileName}, feature ${at + 1}`;
    if (name.length > MAX_NAME_LENGTH) {
      throw new UserError(`${where}: its name has ${name.length} characters, expected at most ${MAX_NAME_LENGTH}.`);
    }
    const [owner, own] = [owners.get(name) ?? owners.size, { ...(features[at]?.properties as Properties) }];
    owners.set(name, owner);
    codes[owner] ||= featureCodes[at];
    properties[owner] = owner < properties.length ? agreed(properties[owner], own) : own;
    return readOutlines(where, features[at]?.geometry as Unchecked).map((rings) => ({ owner, rings }));
  });
  if (polygons.length === 0) throw new UserError(`${fileName}: no feature has a geometry, expected polygons.`);
  const index = indexPolygons(fileName, await toDegrees(layerName, polygons, system));
  return { ...index, names: [...owners.keys()], codes, properties };
}

/** The same for a file on this machine, where a shapefile's other parts lie beside it. */
export async function readAreas(fileName: string, path: string): Promise<Required<Areas>> {
  const read = async (each: string): Promise<Uint8Array> => {
    checkSize(fileName, statSync(each).size);
    return readFile(each);
  };
  return parseAreas(fileName, await read(path), async (ending) => {
    const stem = path.replace(/\.shp$/i, '');
    const companion = [`${stem}.${ending}`, `${stem}.${ending.toUpperCase()}`].find(existsSync);
    return companion === undefined ? undefined : read(companion);
  });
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
