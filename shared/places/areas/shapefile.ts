import { read } from 'shapefile';
import { UserError } from '../../errors.ts';
import { conversion, type Layer, type ReadCompanion } from './layer.ts';

/** Windows' code pages, by the byte of a table's header that stands for each. */
const LANGUAGE_DRIVERS: Readonly<Record<number, string>> = {
  3: '1252',
  87: '1252',
  88: '1252',
  89: '1252',
  19: '932',
  77: '936',
  78: '949',
  79: '950',
  200: '1250',
  201: '1251',
};
const LANGUAGE_BYTE = 29;
/** The code pages whose names for a `TextDecoder` are not "windows-" and their number. */
const ENCODINGS: Readonly<Record<string, string>> = {
  932: 'shift_jis',
  936: 'gbk',
  950: 'big5',
  65001: 'utf-8',
  88591: 'latin1',
};

/** What the .cpg file declares, or else the table's header; with neither, UTF-8. */
function encodingOf(table: Uint8Array, declared = LANGUAGE_DRIVERS[table[LANGUAGE_BYTE]] ?? 'utf-8'): string {
  const [, page] = /^(?:ANSI |CP|MS)?(\d+)$/i.exec(declared) ?? [];
  return page === undefined ? declared : (ENCODINGS[page] ?? `windows-${page}`);
}

/** A cell as JSON would hold it. Some writers pad a text with zeros. The library gives a day as its local midnight. */
function toJson(cell: unknown): unknown {
  if (typeof cell === 'string') return cell.replaceAll('\0', '') || null;
  if (!(cell instanceof Date)) return cell;
  const day = new Date(Date.UTC(cell.getFullYear(), cell.getMonth(), cell.getDate()));
  return day.getUTCFullYear() >= 1900 ? day.toISOString().slice(0, 10) : null;
}

/** Whether both files are as long as their headers say. That of the shapes counts in 16-bit words. */
function areWhole(shapes: Uint8Array, table: Uint8Array): boolean {
  if (shapes.length < 100 || table.length < 32) return false;
  const [shp, dbf] = [shapes, table].map((bytes) => new DataView(bytes.buffer, bytes.byteOffset));
  const tableBytes = dbf.getUint16(8, true) + dbf.getUint32(4, true) * dbf.getUint16(10, true);
  return 2 * shp.getInt32(24) <= shapes.length && tableBytes <= table.length;
}

export async function readShapefile(
  fileName: string,
  shapes: Uint8Array,
  readCompanion: ReadCompanion,
): Promise<Layer> {
  const [table, ...texts] = await Promise.all(['dbf', 'prj', 'cpg'].map(readCompanion));
  const [system, codePage] = texts.map((text) => new TextDecoder().decode(text).trim() || undefined);
  if (table === undefined) {
    throw new UserError(
      `${fileName}: found no .dbf file with it, which names the areas (give a zip archive of the .shp, .dbf, .prj and .cpg files).`,
    );
  }
  const encoding = encodingOf(table, codePage);
  const layer = areWhole(shapes, table) ? await read(shapes, table, { encoding }).catch(() => undefined) : undefined;
  if (layer === undefined || layer.features.length !== Buffer.from(table.subarray(0, 8)).readUInt32LE(4)) {
    throw new UserError(
      `${fileName}: found a damaged .shp, .dbf or .cpg file, expected a row for each shape, in a known encoding.`,
    );
  }
  if (layer.features.some(({ properties }) => JSON.stringify(properties).includes('\ufffd'))) {
    const command = conversion('--config SHAPE_ENCODING CP949', fileName);
    throw new UserError(
      `${fileName}: its names are not in ${encoding}, expected a .cpg file that gives their encoding (or, if it is Korea's CP949, convert it with: ${command}).`,
    );
  }
  const features = layer.features.map(({ geometry, properties }) => ({
    geometry,
    properties: Object.fromEntries(Object.entries(properties ?? {}).map(([key, cell]) => [key, toJson(cell)])),
  }));
  return { name: fileName, features, system };
}
