import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quoteCell } from '../../bytes/csv.ts';
import { sqlPath } from '../../input/duckdb.ts';
import { COLUMNS } from '../../run/columns.ts';
import { csvScan, parquetChunks } from '../parquet.ts';
import { addedName, addedValues, type Field } from './fields.ts';
import type { Batch } from './records.ts';

/** A line for each row of the file, the unreadable ones included, so that the two can be joined by position. */
async function* addedColumns(batches: AsyncIterable<Batch>, fields: readonly Field[]): AsyncIterable<string> {
  yield `${fields.map(addedName).join(',')}\n`;
  const emptyLine = `${','.repeat(fields.length - 1)}\n`;
  let lastLine = 0;
  for await (const { records, authors } of batches) {
    const lines = records.map(({ line, authorIds }) => {
      const cells = addedValues(fields, authors.get(authorIds[0])).map((value) => quoteCell(`${value ?? ''}`));
      const gap = emptyLine.repeat(line - lastLine - 1);
      lastLine = line;
      return `${gap}${cells.join(',')}\n`;
    });
    yield lines.join('');
  }
}

/** Parquet stays Parquet, with all its own columns and their types. */
export async function* annotateParquet(
  path: string,
  batches: AsyncIterable<Batch>,
  fields: readonly Field[],
  scratchFolder: string,
): AsyncIterable<Uint8Array> {
  const added = join(scratchFolder, 'added.csv');
  await writeFile(added, addedColumns(batches, fields));
  const types = Object.fromEntries(fields.map((field) => [addedName(field), COLUMNS[field].type]));
  const posts = `read_parquet(${sqlPath(path)}, hive_partitioning = false)`;
  yield* parquetChunks(`FROM ${posts} POSITIONAL JOIN ${csvScan(added, types)}`, scratchFolder);
}
