import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { topology } from 'topojson-server';
import { expect, onTestFinished, test } from 'vitest';
import { unpack } from '../../shared/bytes/pack.ts';
import { UserError } from '../../shared/errors.ts';
import { areaOutline, parseAreas, readAreas } from '../../shared/places/areas.ts';
import { ownerAt } from '../../shared/places/polygons.ts';
import { zipOf } from '../input/packed.ts';
import { collection, feature, square } from './geojson.ts';

const parse = (content, name = 'wards.zip') => parseAreas(name, Buffer.from(content));
const WARDS = [
  feature({ code: 'A1', name: 'Süd' }, square(0, 50, 3), square(1, 51, 1)),
  feature({ code: 'A2', name: 'Ost' }, square(3, 50, 3)),
];
const layerOf = (features) => JSON.parse(collection(...features));

/** A polygon file as ESRI's technical description lays it out: outlines run clockwise, and holes the other way. */
function shapesOf(features) {
  const records = features.map(({ geometry }, at) => {
    const rings = geometry.coordinates.map((ring, position) => (position === 0 ? ring.toReversed() : ring));
    const starts = rings.map((_, ring) => rings.slice(0, ring).flat().length);
    const counts = Int32Array.of(5, ...Array(8).fill(0), rings.length, rings.flat().length, ...starts);
    const body = Buffer.concat([counts, Float64Array.from(rings.flat(2))].map(({ buffer }) => Buffer.from(buffer)));
    return Buffer.concat([Buffer.from(Int32Array.of(at + 1, body.length / 2).buffer).swap32(), body]);
  });
  const file = Buffer.concat([Buffer.alloc(100), ...records]);
  file.writeInt32BE(9994, 0);
  file.writeInt32BE(file.length / 2, 24);
  file.writeInt32LE(5, 32);
  return file;
}

/** A dBASE table of text fields that are ten bytes wide. */
function tableOf(features, encoding = 'utf8', languageDriver = 0) {
  const keys = Object.keys(features[0].properties);
  const header = Buffer.alloc(33 + 32 * keys.length);
  header.writeUInt32LE(features.length, 4);
  header.writeUInt16LE(header.length, 8);
  header.writeUInt16LE(1 + 10 * keys.length, 10);
  header[29] = languageDriver;
  header[header.length - 1] = 0x0d;
  keys.forEach((key, at) => {
    header.write(`${key.padEnd(11, '\0')}C\0\0\0\0\n`, 32 + 32 * at);
  });
  const cellOf = (text) => Buffer.concat([Buffer.from(text, encoding), Buffer.alloc(10, ' ')], 10);
  return Buffer.concat([
    header,
    ...features.flatMap(({ properties }) => [Buffer.from(' '), ...Object.values(properties).map(cellOf)]),
  ]);
}

const shapefile = (features = WARDS) => ({ 'in/w.shp': shapesOf(features), 'in/w.dbf': tableOf(features) });

function expectWards(areas) {
  expect(areas).toMatchObject({
    names: ['Süd', 'Ost'],
    codes: ['A1', 'A2'],
    properties: WARDS.map((each) => each.properties),
  });
  expect([0.5, 1.5, 4, 7].map((lon) => ownerAt(areas, 51.5, lon))).toEqual([0, -1, 1, -1]);
}

/** The closed form of Web Mercator. */
const toMercator = ([lon, lat]) =>
  [(lon * Math.PI) / 180, Math.asinh(Math.tan((lat * Math.PI) / 180))].map((part) => part * 6_378_137);
const PROJECTED = WARDS.map(({ properties, geometry }) =>
  feature(properties, ...geometry.coordinates.map((ring) => ring.map(toMercator))),
);
const inSystem = (features, name) =>
  JSON.stringify({ ...layerOf(features), crs: { type: 'name', properties: { name } } });
const MERCATOR = `PROJCS["WGS_1984_Web_Mercator_Auxiliary_Sphere",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Mercator_Auxiliary_Sphere"],PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",0.0],PARAMETER["Standard_Parallel_1",0.0],PARAMETER["Auxiliary_Sphere_Type",0.0],UNIT["Meter",1.0]]`;
const TOKYO = `GEOGCS["GCS_Tokyo",DATUM["D_Tokyo",SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]`;

test.each([
  ['TopoJSON', JSON.stringify(topology({ wards: layerOf(WARDS) }, 1e5))],
  [
    'the finest layer of a TopoJSON',
    JSON.stringify(topology({ east: layerOf(WARDS.slice(1)), wards: layerOf(WARDS) })),
  ],
  ['zipped GeoJSON', zipOf({ 'w.geojson': collection(...WARDS), 'README.txt': 'hello' })],
  ['a zipped shapefile', zipOf({ '__MACOSX/in/._w.shp': 'x', ...shapefile() })],
  ['a shapefile with a .cpg', zipOf({ ...shapefile(), 'in/w.dbf': tableOf(WARDS, 'latin1'), 'in/W.CPG': '1252\r\n' })],
  ["a shapefile with its table's code page", zipOf({ ...shapefile(), 'in/w.dbf': tableOf(WARDS, 'latin1', 87) })],
  ['a projected shapefile', zipOf({ ...shapefile(PROJECTED), 'in/w.prj': MERCATOR })],
  ['projected GeoJSON', inSystem(PROJECTED, 'urn:ogc:def:crs:EPSG::3857')],
  ['GeoJSON in degrees that still names its old grid', inSystem(WARDS, 'EPSG:27700')],
])('%s gives the same areas', async (_, content) => {
  expectWards(await parse(content));
});

test("a shapefile's other parts are found beside it", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'areas-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = { 'w.shp': shapesOf(PROJECTED), 'w.DBF': tableOf(WARDS), 'w.prj': MERCATOR };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  expectWards(await readAreas('w.shp', join(folder, 'w.shp')));
});

test("Britain's grid is shifted from its old datum", async () => {
  // Greenwich's old meridian, 102 m west of today's zero, is at 538,885 m east and 177,320 m north.
  const { lat, lon } = await parse(inSystem([feature({}, square(538_885, 177_320, 100))], 'EPSG:27700'));
  expect([lat[0], lon[0]]).toEqual([expect.closeTo(51.4778, 3.5), expect.closeTo(-0.0015, 3.5)]);
});

test.each([
  [zipOf({ 'w.shp': shapesOf(WARDS) }), /wards.zip\/w.shp: found no .dbf/],
  [zipOf({ ...shapefile(), 'in/w.shp': shapesOf(WARDS).subarray(0, 300) }), /damaged/],
  [zipOf({ ...shapefile(), 'in/w.dbf': tableOf(WARDS.slice(1)) }), /a row for each shape/],
  [zipOf({ ...shapefile(), 'in/w.dbf': tableOf(WARDS, 'latin1') }), /not in utf-8, expected a .cpg/],
  [zipOf(shapefile(PROJECTED)), /-s_srs EPSG:CODE -t_srs EPSG:4326 converted.geojson \/vsizip\/wards.zip\/in\/w.shp/],
  [zipOf({ ...shapefile(), 'in/w.prj': TOKYO }), /GCS_Tokyo is not known \(convert it with: ogr2ogr/],
  [zipOf({ ...shapefile(), "it's.shp": 'x' }), /found 2 layers.* '\/vsizip\/wards.zip\/it'\\''s.shp'/],
  [zipOf({ 'w.gpkg': 'x' }), /no shapefile or GeoJSON/],
  [zipOf(shapefile()).subarray(0, 200), /damaged zip/],
  [JSON.stringify(topology({ a: layerOf(WARDS) })).replace('Polygon', 'polygon'), /feature 1: found a polygon/],
  [inSystem(PROJECTED, 'EPSG:1'), /EPSG:1 is not known/],
  [JSON.stringify(topology({ a: layerOf([feature({}, square(9, 9, 1))]), b: layerOf(WARDS) })), /the layers b, a/],
])('a file that would be misread is refused with its cause (%#)', async (content, message) => {
  await expect(parse(content)).rejects.toThrow(UserError);
  await expect(parse(content)).rejects.toThrow(message);
});

test('the areas of a run of format 2 still open', () => {
  const areas = unpack(readFileSync(new URL('../stored/format-2/run/areas.bin', import.meta.url)));
  const [[ring]] = areaOutline(areas, 0).coordinates;
  const [lon, lat] = [0, 1].map(
    (axis) => ring.slice(1).reduce((sum, position) => sum + position[axis], 0) / (ring.length - 1),
  );
  expect([ownerAt(areas, lat, lon), areas.codes]).toEqual([0, undefined]);
});
