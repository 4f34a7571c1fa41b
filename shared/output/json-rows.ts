import { stringReader } from '../bytes/string-table.ts';
import { placeName } from '../geo/gazetteer/towns.ts';
import { zoneOf } from '../geo/gazetteer/zones.ts';
import { accountOf } from '../input/account-key.ts';
import type { Column, ResultLayout } from '../run/columns.ts';
import { type Rows, roundRadiusKm } from '../run/rows.ts';
import { SOURCES, USER } from '../run/shards.ts';

/** Null for an empty cell; undefined for a column that the run does not have. */
type JsonRow = Record<Column, string | number | null | undefined>;

const ROWS_PER_CHUNK = 4096;

function toJsonRow({ layered, areaNames }: ResultLayout, rows: Rows, row: number, key: string): JsonRow {
  const { userId, layer } = accountOf(key);
  const located = !Number.isNaN(rows.lat[row]);
  const zone = zoneOf(rows.zones[row]);
  const has = (flag: number): number => (rows.flags[row] & flag ? 1 : 0);
  return {
    user_id: userId,
    lat: located ? rows.lat[row] : null,
    lon: located ? rows.lon[row] : null,
    source: located ? SOURCES[rows.sources[row]] : null,
    radius_km: roundRadiusKm(rows.radiusKm[row]) || null,
    support: located ? rows.support[row] : null,
    place: placeName(rows.places[row]) || null,
    region: zone.region || null,
    country: zone.country || null,
    posts: rows.posts[row],
    author: has(USER.author),
    feed: has(USER.feed),
    country_code: zone.countryCode || null,
    region_code: zone.regionCode || null,
    county: zone.county || null,
    county_code: zone.countyCode || null,
    layer: layered ? layer || null : undefined,
    alias: layered ? has(USER.alias) : undefined,
    area: areaNames.length > 0 ? (areaNames[rows.areas[row]] ?? null) : undefined,
  };
}

async function* textChunks(
  layout: ResultLayout,
  shards: AsyncIterable<Rows>,
  toText: (row: JsonRow) => string,
): AsyncIterable<Uint8Array> {
  for await (const rows of shards) {
    const keyOf = stringReader(rows);
    for (let first = 0; first < rows.lat.length; first += ROWS_PER_CHUNK) {
      const count = Math.min(ROWS_PER_CHUNK, rows.lat.length - first);
      const texts = Array.from({ length: count }, (_, at) =>
        toText(toJsonRow(layout, rows, first + at, keyOf(first + at))),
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
