import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quoteCell } from '../../bytes/csv.ts';
import { COLUMNS, columnsOf } from '../../run/columns.ts';
import type { StepWork } from '../../run/step.ts';
import { csvChunks } from '../csv-rows.ts';
import { csvScan, parquetChunks } from '../parquet.ts';
import { loadLayout, streamRows } from './load.ts';

/** DuckDB converts a scratch copy of the table, one without the formula guard, so that ids are exact. */
export const writeParquet: StepWork = (run) =>
  run.store.withScratch(async (folder) => {
    const layout = await loadLayout(run);
    const path = join(folder, 'table.csv');
    await writeFile(path, csvChunks(quoteCell, layout, streamRows(run)));
    const types = Object.fromEntries(columnsOf(layout).map((column) => [column, COLUMNS[column].type]));
    await run.store.putResult('locations.parquet', parquetChunks(`FROM ${csvScan(path, types)}`, folder));
    return {};
  });
