import type { TableFormat } from '../request.ts';
import { TABLE_WRITERS } from './formats.ts';
import type { MappedTable } from './rows.ts';

export async function* writeTable(mapped: MappedTable, format: TableFormat, measure?: string): AsyncIterable<string> {
  if (format !== 'html') yield* TABLE_WRITERS[format](mapped);
  else yield (await import('../../report/choropleth.ts')).renderChoropleth(mapped, measure);
}
