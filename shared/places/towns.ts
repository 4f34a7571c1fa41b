import { type StringTable, stringReader } from '../bytes/string-table.ts';
import { lazyAsset } from './asset.ts';

/** GeoNames' settlements of 500 people or more, and its seats of government. The table's strings are their names. */
export interface Towns extends StringTable {
  readonly lat: Float32Array;
  readonly lon: Float32Array;
  /** 0 where GeoNames has no figure. */
  readonly population: Uint32Array;
  /** Of a round town of that population in that country. */
  readonly radiusKm: Float32Array;
  /** For `zoneOf`. */
  readonly zones: Uint16Array;
  /** 1 for a district of a larger city, whose population counts its people too. */
  readonly isSection: Uint8Array;
  /** The city that a district belongs to; else the town itself. */
  readonly cities: Int32Array;
  /** Each town's grid cell. Towns are in this order. */
  readonly cells: Int32Array;
  /** Pairs of a cell and a town whose outskirts reach into it, by ascending cell. */
  readonly reachedCells: Int32Array;
  readonly reachingTowns: Int32Array;
  /** What `listBlocks` gives for `cells` and for `reachedCells`. */
  readonly blocks: Int32Array;
  readonly reachedBlocks: Int32Array;
}

export const loadTowns = lazyAsset<Towns>('towns.bin');

let readName: ((town: number) => string) | undefined;

/** Empty for -1. */
export function placeName(town: number): string {
  if (town < 0) return '';
  readName ??= stringReader(loadTowns());
  return readName(town);
}
