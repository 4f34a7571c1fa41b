import type { Piece } from './piece.ts';
import { QUIET_SINK } from './quiet-sink.ts';
import { readPiece } from './read-piece.ts';
import type { Columns, Keys } from './table/names.ts';

const PROBED_POINTS = 25;
const IN_TOWN_KM = 25;
const AT_SEA_KM = 100;
/** Few posts have a point, so a column of them is looked at for longer. */
const [PAIR_OF_COLUMNS_BYTES, ONE_COLUMN_BYTES] = [2 ** 16, 2 ** 20];

type Pair = readonly [lat: number, lon: number];
type Renaming = <T extends Columns | Keys>(fields: T) => T;

function renamed(piece: Piece, rename: Renaming): Piece {
  const { table, keys } = piece;
  return table
    ? { ...piece, table: { ...table, columns: rename(table.columns) } }
    : { ...piece, keys: rename(keys ?? {}) };
}

/** The distinct points in some rows, and how many rows could not be read. */
async function pointsIn(piece: Piece, rows: Uint8Array): Promise<{ points: Pair[]; badLineCount: number }> {
  const points = new Map<string, Pair>();
  const add = (lat?: number, lon?: number): void => {
    if (lat !== undefined && lon !== undefined) points.set(`${lat},${lon}`, [lat, lon]);
  };
  const { badLineCount } = await readPiece(
    piece,
    rows,
    { ...QUIET_SINK, seed: (_, _id, _end, lat, lon) => add(lat, lon), post: ({ lat, lon }) => add(lat, lon) },
    { skipBadRows: true },
  );
  return { points: [...points.values()], badLineCount };
}

/** Whether most of these points lie in towns, and would lie off the globe or `emptyKm` from any town if swapped. */
async function areInOrder(piece: Piece, rows: Uint8Array, emptyKm: number): Promise<boolean> {
  const { points, badLineCount } = await pointsIn(piece, rows);
  // Most tables stop here for one order, as their longitudes make no latitudes, and never load the gazetteer.
  if (points.length <= badLineCount) return false;
  const { nearestTownKm } = await import('../places/locality.ts');
  const step = Math.ceil(points.length / PROBED_POINTS);
  const probed = points.filter((_, at) => at % step === 0);
  const telling = probed.filter(
    ([lat, lon]) => (Math.abs(lon) > 90 || nearestTownKm(lon, lat) > emptyKm) && nearestTownKm(lat, lon) < IN_TOWN_KM,
  );
  return telling.length > probed.length / 2;
}

/**
 * Looks at a table's first points, since in Europe or Africa a swapped latitude is still a latitude. It notes whether
 * `lat` and `lon` seem swapped, and settles the order of points that fill one cell, where the map shows it.
 */
export async function judgePoints(piece: Piece, firstRows: (bytes: number) => Promise<Uint8Array>): Promise<Piece> {
  const fields = piece.table?.columns ?? piece.keys;
  if (fields?.lat !== undefined) {
    const exchanged = renamed(piece, (all) => ({ ...all, lat: all.lon, lon: all.lat }));
    return (await areInOrder(exchanged, await firstRows(PAIR_OF_COLUMNS_BYTES), AT_SEA_KM))
      ? { ...piece, swapped: true }
      : piece;
  }
  if (fields?.point === undefined || (fields.lat_lon ?? fields.lon_lat) !== undefined) return piece;
  const rows = await firstRows(ONE_COLUMN_BYTES);
  for (const order of ['lat_lon', 'lon_lat']) {
    const ordered = renamed(piece, (all) => ({ ...all, point: undefined, [order]: all.point }));
    if (await areInOrder(ordered, rows, IN_TOWN_KM))
      return { ...ordered, readAs: `${piece.readAs}; points are ${order.replace('_', ',')}` };
  }
  return piece;
}
