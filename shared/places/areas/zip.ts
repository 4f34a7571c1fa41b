import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry } from 'yauzl';
import { UserError } from '../../errors.ts';
import { checkSize, conversion, type ReadCompanion } from './layer.ts';

const HIDDEN = /(^|\/)(\.|__MACOSX\/)/;

function chooseLayer(fileName: string, names: readonly string[]): string {
  const [shapefiles, others] = [/\.shp$/i, /\.(geo|topo)?json$/i].map((ending) =>
    names.filter((name) => ending.test(name)),
  );
  const layers = shapefiles.length > 0 ? shapefiles : others;
  if (layers.length === 1) return layers[0];
  if (layers.length === 0) {
    const command = conversion('', fileName);
    throw new UserError(`${fileName}: found no shapefile or GeoJSON in it (convert other formats with: ${command}).`);
  }
  const command = conversion('', `${fileName}/${layers.at(-1)}`);
  const listed = layers.slice(0, 8).join(', ');
  throw new UserError(
    `${fileName}: found ${layers.length} layers (${listed}), expected one (choose it with: ${command}).`,
  );
}

/** The one layer in a zip archive, and the files that go with it. */
export async function unzipLayer(
  fileName: string,
  bytes: Uint8Array,
): Promise<[name: string, Uint8Array, ReadCompanion]> {
  try {
    const zip = await yauzl.fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    const entries = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) if (!HIDDEN.test(entry.fileName)) entries.set(entry.fileName, entry);
    const layer = chooseLayer(fileName, [...entries.keys()]);
    const members = new Map<string, Uint8Array>();
    const stem = layer.slice(0, layer.lastIndexOf('.') + 1).toLowerCase();
    for (const [name, entry] of entries) {
      const ending = name === layer ? '' : name.toLowerCase().replace(stem, '');
      if (!['', 'dbf', 'prj', 'cpg'].includes(ending)) continue;
      checkSize(fileName, entry.uncompressedSize);
      const member = await buffer(await zip.openReadStreamPromise(entry));
      if (crc32(member) !== entry.crc32) throw new Error(`${name} fails its checksum`);
      members.set(ending, member);
    }
    return [`${fileName}/${layer}`, members.get('') as Uint8Array, async (ending) => members.get(ending)];
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`${fileName} is a damaged zip archive (${(error as Error).message}).`);
  }
}
