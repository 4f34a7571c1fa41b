import type { MultiPolygon } from 'geojson';
import { type StringTable, stringReader } from '../bytes/string-table.ts';
import { lazyAsset } from './asset.ts';
import { toMultiPolygon } from './multi-polygon.ts';

/**
 * The zones' outlines for maps, as arcs that neighbours share. Each of the table's strings is a zone's polygons in
 * TopoJSON's form: rings are lists of arcs, and `~arc` is that arc backwards.
 */
export interface Outlines extends StringTable {
  /** Arc `a` has the positions from `firstPosition[a]` up to `firstPosition[a + 1]`. */
  readonly firstPosition: Int32Array;
  readonly lon: Float32Array;
  readonly lat: Float32Array;
}

const loadOutlines = lazyAsset<Outlines>('outlines.bin');

/** About 100 m, which is finer than the atlases are. */
const DECIMALS = 3;

/** The land of a county, a region or a country, simplified for a map. Neighbours meet without gaps. */
export function outlineOf(zone: number): MultiPolygon {
  const outlines = loadOutlines();
  const { firstPosition, lon, lat } = outlines;
  const positionsOf = (arc: number): number[][] => {
    if (arc < 0) return positionsOf(~arc).reverse();
    const first = firstPosition[arc];
    return Array.from({ length: firstPosition[arc + 1] - first }, (_, at) => [lon[first + at], lat[first + at]]);
  };
  const polygons: number[][][] = JSON.parse(stringReader(outlines)(zone));
  return toMultiPolygon(
    polygons.map((rings) => rings.map((arcs) => arcs.flatMap(positionsOf))),
    DECIMALS,
  );
}
