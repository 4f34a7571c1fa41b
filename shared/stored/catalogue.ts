import { pack, packChunks, unpack } from '../bytes/pack.ts';
import { lowerBound } from '../bytes/search.ts';
import { type StringTable, stringReader, toStringTable } from '../bytes/string-table.ts';
import type { StoredNodes } from '../counts/tally/summary.ts';
import type { PageIndex } from './page-index.ts';
import { PAGE_FOLDER } from './pages.ts';

export const CATALOGUE_FILE = `${PAGE_FOLDER}/index.bin`;

/** The text behind some of the gazetteer's numbers, by ascending number. */
export interface Names extends StringTable {
  readonly ids: Int32Array;
}

/**
 * What a reader loads once, to find any page and make sense of it. Pages hold numbers for places, which keeps them
 * small; the names that the run used are kept here, so that a later gazetteer cannot change an answer.
 */
export interface Catalogue {
  readonly decimals: number;
  /** The inputs' tags, with '' for inputs that have none. */
  readonly layers: readonly string[];
  /** None without `--areas`. */
  readonly areas: readonly string[];
  readonly users: PageIndex;
  readonly words: PageIndex;
  readonly places: Names;
  /** Each is a `Zone` as JSON. */
  readonly zones: Names;
  /** Absent in format 1, which has no posteriors. */
  readonly likelyAreas?: LikelyAreas;
}

/** The areas that the posteriors list. */
export type LikelyAreas = StoredNodes;

/** Tables of their own, each packed whole inside the catalogue. */
const NESTED = ['users', 'words', 'places', 'zones', 'likelyAreas'] as const;

export function packCatalogue(catalogue: Catalogue): Uint8Array[] {
  const nested = NESTED.flatMap((name) => (catalogue[name] ? [[name, pack(catalogue[name])]] : []));
  return packChunks({ ...catalogue, ...Object.fromEntries(nested) });
}

export function unpackCatalogue(bytes: Uint8Array): Catalogue {
  const packed = unpack<Partial<Record<(typeof NESTED)[number], Uint8Array>>>(bytes);
  return {
    ...packed,
    ...Object.fromEntries(NESTED.flatMap((name) => (packed[name] ? [[name, unpack(packed[name])]] : []))),
  } as object as Catalogue;
}

export function toNames(ids: Int32Array, nameOf: (id: number) => string): Names {
  return { ids, ...toStringTable(Array.from(ids, nameOf)) };
}

/** Gives what a stored number stands for, decoding each name when it is first asked for. */
export function nameReader<T>(names: Names, decode: (text: string) => T): (id: number) => T {
  const textAt = stringReader(names);
  const decoded = new Map<number, T>();
  return (id) => {
    let value = decoded.get(id);
    if (value === undefined) {
      value = decode(textAt(lowerBound(names.ids, id)));
      decoded.set(id, value);
    }
    return value;
  };
}
