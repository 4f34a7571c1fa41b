// What the readers of district files share.
import { UserError } from '../../errors.ts';

/** A part of a JSON document that has not been checked yet. */
export type Unchecked = Readonly<Record<string, unknown>> | null | undefined;

export interface Layer {
  /** For messages: the file's name, and the member's after it if the file is an archive. */
  readonly name: string;
  /** As in GeoJSON. */
  readonly features: readonly Unchecked[];
  /** The coordinate system that the file names: "EPSG:27700", a URN, or well-known text. */
  readonly system?: string;
}

/** Reads the file that has a shapefile's name and another ending, such as "dbf"; nothing if there is none. */
export type ReadCompanion = (ending: string) => Promise<Uint8Array | undefined>;

export const describe = (value: unknown): string => (typeof value === 'string' ? `a ${value.slice(0, 40)}` : 'no type');

const forShell = (word: string): string =>
  /^[\w./][\w./:=-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** GDAL's command that makes a file readable. It opens an archive's members by a path of its own. */
export function conversion(flags: string, fileName: string, layer = ''): string {
  const words = [/\.zip(\/|$)/i.test(fileName) ? `/vsizip/${fileName}` : fileName, layer].filter(Boolean).map(forShell);
  return ['ogr2ogr', flags, '-t_srs EPSG:4326 converted.geojson', ...words].filter(Boolean).join(' ');
}

const MAX_BYTES = 64 * 2 ** 20;

/** `bytes` are those of the file, or of its largest member if it is an archive. */
export function checkSize(fileName: string, bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  const [actual, most] = [bytes, MAX_BYTES].map((each) => Math.ceil(each / 2 ** 20));
  const command = `npx mapshaper ${forShell(fileName)} -simplify 10% keep-shapes -proj wgs84 -o converted.geojson`;
  throw new UserError(
    `${fileName}: ${actual} MB of areas, expected at most ${most} MB (simplify them with: ${command}).`,
  );
}
