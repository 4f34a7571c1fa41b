import { stringReader } from '../bytes/string-table.ts';
import { placeName } from '../places/towns.ts';
import { zoneOf } from '../places/zones.ts';
import type { Location, ResultLayout, ResultRow, RowNaming } from '../run/columns.ts';
import { toResultRow } from '../run/columns.ts';
import { type Rows, roundRadiusKm } from '../run/rows.ts';

const ROWS_PER_CHUNK = 4096;

function locationOf(rows: Rows, row: number): Location | undefined {
  if (Number.isNaN(rows.lat[row])) return undefined;
  return {
    lat: rows.lat[row],
    lon: rows.lon[row],
    source: rows.sources[row],
    round: rows.rounds[row],
    radiusKm: roundRadiusKm(rows.radiusKm[row]) || null,
    support: rows.support[row],
    place: rows.places[row],
    zone: rows.zones[row],
    area: rows.areas[row],
    percents: rows.percents[row],
  };
}

async function* textChunks(
  layout: ResultLayout,
  shards: AsyncIterable<Rows>,
  toText: (row: ResultRow) => string,
): AsyncIterable<Uint8Array> {
  const naming: RowNaming = { ...layout, placeName, zoneOf };
  for await (const rows of shards) {
    const keyOf = stringReader(rows);
    for (let first = 0; first < rows.lat.length; first += ROWS_PER_CHUNK) {
      const count = Math.min(ROWS_PER_CHUNK, rows.lat.length - first);
      const texts = Array.from({ length: count }, (_, at) =>
        toText(
          toResultRow(
            naming,
            keyOf(first + at),
            rows.flags[first + at],
            rows.posts[first + at],
            locationOf(rows, first + at),
          ),
        ),
      );
      yield Buffer.from(texts.join(''));
    }
  }
}

export function jsonLinesChunks(layout: ResultLayout, shards: AsyncIterable<Rows>): AsyncIterable<Uint8Array> {
  return textChunks(layout, shards, (row) => `${JSON.stringify(row)}\n`);
}

/** One feature a line. A user who is not located has a null geometry. */
export async function* geoJsonChunks(layout: ResultLayout, shards: AsyncIterable<Rows>): AsyncIterable<Uint8Array> {
  yield Buffer.from('{"type":"FeatureCollection","features":[');
  let separator = '\n';
  yield* textChunks(layout, shards, (properties) => {
    const geometry = properties.lat === null ? null : { type: 'Point', coordinates: [properties.lon, properties.lat] };
    const text = separator + JSON.stringify({ type: 'Feature', properties, geometry });
    separator = ',\n';
    return text;
  });
  yield Buffer.from('\n]}\n');
}
