import type { Piece } from './piece.ts';
import { QUIET_SINK } from './quiet-sink.ts';
import { readPiece } from './read-piece.ts';
import type { Layout } from './table/layout.ts';
import { UNREAD_TIME } from './values/time.ts';

// What no single value shows, such as the order of its numbers, is found by reading a table's first rows each way.

const PROBED_POINTS = 25;
const IN_TOWN_KM = 25;
const AT_SEA_KM = 100;
/** Few posts have a point, so a column of them is looked at for longer. */
const [PAIR_OF_COLUMNS_BYTES, ONE_COLUMN_BYTES] = [2 ** 16, 2 ** 20];
/** A collection in order of time may take long to reach the 13th of a month. */
const DATES_BYTES = 2 ** 24;

type Pair = readonly [lat: number, lon: number];
type FirstRows = (bytes: number) => Promise<Buffer>;

const changed = (piece: Piece, change: Partial<Layout>): Piece => ({
  ...piece,
  layout: { columns: {}, ...piece.layout, ...change },
});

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
export async function judgePoints(piece: Piece, firstRows: FirstRows): Promise<Piece> {
  const fields = piece.layout?.columns;
  if (fields?.lat !== undefined) {
    const exchanged = changed(piece, { columns: { ...fields, lat: fields.lon, lon: fields.lat } });
    return (await areInOrder(exchanged, await firstRows(PAIR_OF_COLUMNS_BYTES), AT_SEA_KM))
      ? { ...piece, swapped: true }
      : piece;
  }
  if (fields?.point === undefined || (fields.lat_lon ?? fields.lon_lat) !== undefined) return piece;
  const rows = await firstRows(ONE_COLUMN_BYTES);
  for (const order of ['lat_lon', 'lon_lat']) {
    const ordered = changed(piece, { columns: { ...fields, point: undefined, [order]: fields.point } });
    if (await areInOrder(ordered, rows, IN_TOWN_KM))
      return { ...ordered, readAs: `${piece.readAs}; points are ${order.replace('_', ',')}` };
  }
  return piece;
}

/** Settles whether `03/04/2020` begins with the day or the month, where other dates in its column show it. */
export async function judgeDates(piece: Piece, firstRows: FirstRows): Promise<Piece> {
  const start = piece.layout && piece.kind === 'posts' ? await firstRows(PAIR_OF_COLUMNS_BYTES) : '';
  if (!/(^|[^\w/.-])\d\d?\\?[/-]\d\d?\\?[/-]\d\d/.test(start.toString('latin1'))) return piece;
  const orders = [changed(piece, { dateOrder: 'day' }), changed(piece, { dateOrder: 'month' })];
  const unreadIn = async (trial: Piece, rows: Buffer): Promise<number> =>
    (await readPiece(trial, rows, QUIET_SINK, { skipBadRows: true })).skipped[UNREAD_TIME] ?? 0;
  if ((await unreadIn(piece, start as Buffer)) === 0) return piece;
  const rows = await firstRows(DATES_BYTES);
  const unread = [await unreadIn(orders[0], rows), await unreadIn(orders[1], rows)];
  const best = orders.find((_, at) => 10 * unread[at] < unread[1 - at]);
  return best ? { ...best, readAs: `${piece.readAs}; dates begin with the ${best.layout?.dateOrder}` } : piece;
}
