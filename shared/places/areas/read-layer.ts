// The features of a district file, whatever its format. A format's library is loaded only for a file that needs it.
import type { Topology } from 'topojson-specification';
import { UserError } from '../../errors.ts';
import { conversion, describe, type Layer, type ReadCompanion, type Unchecked } from './layer.ts';

/** GeoJSON of 2008 could name a coordinate system, and statistical offices still do. */
function systemOf(holder: Unchecked): string | undefined {
  const { name, code } = ((holder?.crs as Unchecked)?.properties as Unchecked) ?? {};
  return typeof name === 'string' ? name : code === undefined ? undefined : `EPSG:${code}`;
}

type GeometryObject = Topology['objects'][string];

const partsOf = (object: GeometryObject): readonly GeometryObject[] =>
  object.type === 'GeometryCollection' ? object.geometries : [object];

/** Of several layers the finest is meant, if the others only merge its areas, as states do counties. */
function chooseLayer(fileName: string, { objects }: Topology): GeometryObject {
  const layers = Object.entries(objects)
    .map(([name, object]) => {
      const polygons = partsOf(object).filter((part) => part.type === 'Polygon' || part.type === 'MultiPolygon');
      const arcs = new Set(polygons.flatMap(({ arcs }) => arcs.flat(2)).map((arc) => (arc < 0 ? ~arc : arc)));
      return { name, object, arcs };
    })
    .sort((a, b) => b.arcs.size - a.arcs.size);
  const [finest] = layers;
  if (layers.every(({ arcs }) => [...arcs].every((arc) => finest.arcs.has(arc)))) return finest.object;
  const names = layers.map(({ name }) => name).join(', ');
  const command = conversion('-s_srs EPSG:4326', fileName, finest.name);
  throw new UserError(`${fileName}: found the layers ${names}, expected one (choose it with: ${command}).`);
}

async function readTopology(fileName: string, topology: Topology): Promise<Layer> {
  const { feature } = await import('topojson-client');
  try {
    const layer = chooseLayer(fileName, topology);
    // The library gives no geometry for a type that it does not know, which would pass for an empty one.
    const features = partsOf(layer).map((part) => {
      const read = feature(topology, part) as unknown as Unchecked;
      return { ...read, geometry: read?.geometry ?? (part.type === null ? null : { type: part.type }) };
    });
    return {
      name: fileName,
      features,
      system: systemOf(layer as unknown as Unchecked) ?? systemOf(topology as unknown as Unchecked),
    };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new UserError(`${fileName}: its objects or arcs are missing or damaged, expected a whole TopoJSON file.`);
  }
}

async function readJson(fileName: string, bytes: Uint8Array): Promise<Layer> {
  let document: Unchecked;
  try {
    document = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    const command = conversion('', fileName);
    throw new UserError(
      `${fileName}: not valid JSON in UTF-8, expected GeoJSON, TopoJSON or a shapefile (convert other formats with: ${command}).`,
    );
  }
  if (document?.type === 'Topology') return readTopology(fileName, document as unknown as Topology);
  const features = document?.type === 'Feature' ? [document] : document?.features;
  if (Array.isArray(features)) return { name: fileName, features, system: systemOf(document) };
  throw new UserError(`${fileName}: found ${describe(document?.type)}, expected a GeoJSON FeatureCollection.`);
}

/** How a zip archive and a shapefile start. */
const [ZIP, SHAPEFILE] = ['504b0304', '0000270a'];

const startOf = (bytes: Uint8Array): string => Buffer.from(bytes.subarray(0, 4)).toString('hex');

export async function readLayer(fileName: string, bytes: Uint8Array, readCompanion: ReadCompanion): Promise<Layer> {
  const [name, main, companion] =
    startOf(bytes) === ZIP
      ? await (await import('./zip.ts')).unzipLayer(fileName, bytes)
      : [fileName, bytes, readCompanion];
  if (startOf(main) !== SHAPEFILE) return readJson(name, main);
  return (await import('./shapefile.ts')).readShapefile(name, main, companion);
}
