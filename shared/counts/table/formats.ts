import { csvCell } from '../../bytes/csv.ts';
import type { AreaRow, MappedTable } from './rows.ts';

const ROWS_A_CHUNK = 1000;

function* inChunks<T>(items: readonly T[], lineOf: (item: T, at: number) => string): Iterable<string> {
  for (let first = 0; first < items.length; first += ROWS_A_CHUNK)
    yield items
      .slice(first, first + ROWS_A_CHUNK)
      .map((item, at) => lineOf(item, first + at))
      .join('');
}

const csvLine = (row: AreaRow): string =>
  `${Object.values(row)
    .map((value) => (typeof value === 'string' ? csvCell(value) : (value ?? '')))
    .join(',')}\n`;

/** A table as the text of a file, piece by piece, by the file's extension. */
export const TABLE_WRITERS = {
  async *csv({ table }) {
    yield `${table.columns.join(',')}\n`;
    yield* inChunks(table.rows, csvLine);
  },
  async *jsonl({ table }) {
    yield* inChunks(table.rows, (row) => `${JSON.stringify(row)}\n`);
  },
  async *geojson({ table: { rows, basis, notes }, shapes, propertiesOf }) {
    const geometries = await shapes();
    yield `${JSON.stringify({ type: 'FeatureCollection', basis, notes }).slice(0, -1)},"features":[`;
    for (const [at, row] of rows.entries()) {
      // Where the file of districts has a property of the same name, the table's stands.
      const properties = { ...row, ...propertiesOf(at), ...row };
      yield `${at > 0 ? ',' : ''}\n${JSON.stringify({ type: 'Feature', properties, geometry: geometries[at] })}`;
    }
    yield '\n]}\n';
  },
} satisfies Record<string, (mapped: MappedTable) => AsyncIterable<string>>;

/** A row of GeoJSON repeats its area's outline, and a page must open in a browser. */
export const MOST_ROWS = { csv: 2_000_000, jsonl: 2_000_000, geojson: 200_000, html: 200_000 };

/** Nothing, once it is longer than `mostBytes`. */
export async function wholeText(
  chunks: AsyncIterable<string> | Iterable<string>,
  mostBytes: number,
): Promise<string | undefined> {
  let [text, bytes] = ['', 0];
  for await (const chunk of chunks) {
    bytes += Buffer.byteLength(chunk);
    if (bytes > mostBytes) return undefined;
    text += chunk;
  }
  return text;
}
