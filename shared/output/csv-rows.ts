import { writeFixed, writeWhole } from '../bytes/digits.ts';
import { stringReader } from '../bytes/string-table.ts';
import { accountOf } from '../input/account-key.ts';
import { LEVEL } from '../places/area-levels.ts';
import { placeName } from '../places/towns.ts';
import { zoneOf } from '../places/zones.ts';
import { columnsOf, type ResultLayout } from '../run/columns.ts';
import type { Rows } from '../run/rows.ts';
import { percentAt } from '../run/rows.ts';
import { SOURCES, USER } from '../run/shards.ts';
import { Snippets } from './snippets.ts';

const [COMMA, NEWLINE, ZERO] = Buffer.from(',\n0');
const CHUNK_BYTES = 2 ** 20;
/** Room for the longest row: an id of 512 quotation marks, an area's name of 200 characters, and the gazetteer's names. */
const ROW_BYTES = 4096;

/** Bytes that may make an id need quoting or guarding, and the NUL before a layer. */
const NEEDS_CARE = new Uint8Array(256);
for (const byte of Buffer.from('\0",')) NEEDS_CARE[byte] = 1;
const FORMULA_START = new Uint8Array(256);
for (const byte of Buffer.from("=+-@'")) FORMULA_START[byte] = 1;

/** Copies an id that is a cell as it stands, and gives the position after it; -1 if it is not. */
function copyPlainId(out: Uint8Array, start: number, { bytes, offsets }: Rows, row: number): number {
  if (FORMULA_START[bytes[offsets[row]]] === 1) return -1;
  let at = start;
  for (let from = offsets[row], end = offsets[row + 1]; from < end; from++) {
    const byte = bytes[from];
    if (NEEDS_CARE[byte] === 1) return byte === 0 ? at : -1;
    out[at++] = byte;
  }
  return at;
}

function copyLayer(out: Uint8Array, start: number, { bytes, offsets }: Rows, row: number): number {
  const end = offsets[row + 1];
  let from = offsets[row];
  while (from < end && bytes[from] !== 0) from++;
  let at = start;
  while (++from < end) out[at++] = bytes[from];
  return at;
}

/**
 * Makes a function from a shard's rows to its lines, in the order of `COLUMNS`. No string is made for a row:
 * numbers are written digit by digit, and names are copied ready-made. `cell` escapes a text.
 */
function createCsvWriter(
  { decimals, layered, areaNames }: ResultLayout,
  cell: (text: string) => string,
): (rows: Rows) => Iterable<Uint8Array> {
  const cells = (...texts: string[]): string => texts.map((text) => `,${cell(text)}`).join('');
  const scale = 10 ** decimals;
  const sources = new Snippets((source) => (source < 0 ? ',,,,,' : `,${SOURCES[source]},`));
  const places = new Snippets((place) => cells(placeName(place)));
  const zoneNames = new Snippets((zone) => `${cells(zoneOf(zone).region, zoneOf(zone).country)},`);
  const flags = new Snippets((bits) => (bits & USER.author ? ',1' : ',0') + (bits & USER.feed ? ',1' : ',0'));
  const areas = new Snippets((area) => cells(areaNames[area] ?? ''));
  const probabilities = new Snippets((percent) => `,${percent / 100 || ''}`);
  const zoneCodes = new Snippets((zone) => {
    const { countryCode, regionCode, county, countyCode } = zoneOf(zone);
    return cells(countryCode, regionCode, county, countyCode);
  });

  function writeEstimate(out: Buffer, view: DataView, start: number, rows: Rows, row: number): number {
    if (Number.isNaN(rows.lat[row])) return sources.write(view, start, -1);
    out[start] = COMMA;
    let at = writeFixed(out, start + 1, rows.lat[row], decimals, scale);
    out[at++] = COMMA;
    at = writeFixed(out, at, rows.lon[row], decimals, scale);
    at = sources.write(view, at, rows.sources[row]);
    if (!Number.isNaN(rows.radiusKm[row])) at = writeFixed(out, at, rows.radiusKm[row], 1, 10);
    out[at++] = COMMA;
    return writeWhole(out, at, rows.support[row]);
  }

  function writeRow(out: Buffer, view: DataView, start: number, rows: Rows, row: number): number {
    let at = copyPlainId(out, start, rows, row);
    if (at < 0) at = start + out.write(cell(accountOf(stringReader(rows)(row)).userId), start);
    at = writeEstimate(out, view, at, rows, row);
    at = places.write(view, at, rows.places[row]);
    at = zoneNames.write(view, at, rows.zones[row]);
    at = writeWhole(out, at, rows.posts[row]);
    at = flags.write(view, at, rows.flags[row]);
    at = zoneCodes.write(view, at, rows.zones[row]);
    if (layered) {
      out[at++] = COMMA;
      at = copyLayer(out, at, rows, row);
      out[at++] = COMMA;
      out[at++] = rows.flags[row] & USER.alias ? ZERO + 1 : ZERO;
    }
    if (areaNames.length > 0) at = areas.write(view, at, rows.areas[row]);
    for (let level = LEVEL.place; level >= 0; level--)
      at = probabilities.write(view, at, percentAt(rows.percents[row], level));
    out[at++] = NEWLINE;
    return at;
  }

  return function* (rows) {
    for (let row = 0; row < rows.lat.length; ) {
      const out = Buffer.allocUnsafeSlow(CHUNK_BYTES + ROW_BYTES);
      const view = new DataView(out.buffer);
      let at = 0;
      while (row < rows.lat.length && at < CHUNK_BYTES) at = writeRow(out, view, at, rows, row++);
      yield out.subarray(0, at);
    }
  };
}

export async function* csvChunks(
  cell: (text: string) => string,
  layout: ResultLayout,
  shards: AsyncIterable<Rows>,
): AsyncIterable<Uint8Array> {
  yield Buffer.from(`${columnsOf(layout).join(',')}\n`);
  const write = createCsvWriter(layout, cell);
  for await (const rows of shards) yield* write(rows);
}
