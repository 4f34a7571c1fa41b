import { csvCell } from '../../bytes/csv.ts';
import type { AreaRow, MappedTable } from './rows.ts';

const lines = (texts: readonly string[]): string => texts.map((text) => `${text}\n`).join('');

const csvLine = (row: AreaRow): string =>
  Object.values(row)
    .map((value) => (typeof value === 'string' ? csvCell(value) : (value ?? '')))
    .join(',');

/** A table as the text of a file, by the file's extension. */
export const TABLE_WRITERS = {
  csv: async ({ table }) => lines([table.columns.join(','), ...table.rows.map(csvLine)]),
  jsonl: async ({ table }) => lines(table.rows.map((row) => JSON.stringify(row))),
  async geojson({ table: { rows, basis, notes }, shapes }) {
    const geometries = await shapes();
    const features = rows.map((properties, at) =>
      JSON.stringify({ type: 'Feature', properties, geometry: geometries[at] }),
    );
    const head = JSON.stringify({ type: 'FeatureCollection', basis, notes }).slice(0, -1);
    return `${head},"features":[\n${features.join(',\n')}\n]}\n`;
  },
} satisfies Record<string, (mapped: MappedTable) => Promise<string>>;
