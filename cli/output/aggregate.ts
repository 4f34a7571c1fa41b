import { extname } from 'node:path';
import { aggregate } from '../../local/aggregate.ts';
import { openRun } from '../../local/open-run.ts';
import { TABLE_FORMATS, type TableFormat } from '../../shared/counts/request.ts';
import { describeTotals } from '../../shared/counts/table/totals.ts';
import { writeTable } from '../../shared/counts/table/write.ts';
import { UserError } from '../../shared/errors.ts';
import type { RunReader } from '../../shared/stored/reader.ts';
import type { AggregateFlags } from '../commands/aggregate.ts';
import { destination } from './destination.ts';

const EXTENSIONS: Readonly<Record<string, string>> = { ndjson: 'jsonl', htm: 'html' };

function chooseFormat({ format, json, out }: AggregateFlags): TableFormat {
  if (json && format !== undefined && format !== 'jsonl')
    throw new UserError(`Got both --json and --format ${format}, expected one.`);
  if (json || format !== undefined || out === undefined) return format ?? (json ? 'jsonl' : 'csv');
  const extension = extname(out).slice(1).toLowerCase();
  const named = TABLE_FORMATS.find((known) => known === (EXTENSIONS[extension] ?? extension));
  if (named === undefined)
    throw new UserError(`${out}: expected a name that ends in .${TABLE_FORMATS.join(', .')}, or --format.`);
  return named;
}

export async function printTable(run: RunReader, flags: AggregateFlags): Promise<void> {
  const [format, { write }] = [chooseFormat(flags), destination(flags.out)];
  const mapped = await aggregate(run, { ...flags, format }, console.error);
  await write(writeTable(mapped, format, flags.match));
  console.error([describeTotals(mapped.table), ...mapped.table.notes].join('\n'));
}

export async function printAggregate(folder: string, flags: AggregateFlags): Promise<void> {
  const run = await openRun(folder, console.error);
  await printTable(run, flags).finally(run.close);
}
