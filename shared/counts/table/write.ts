import type { TableFormat } from '../request.ts';
import { TABLE_WRITERS } from './formats.ts';
import type { MappedTable } from './rows.ts';

export async function writeTable(mapped: MappedTable, format: TableFormat, measure?: string): Promise<string> {
  if (format !== 'html') return TABLE_WRITERS[format](mapped);
  return (await import('../../report/choropleth.ts')).renderChoropleth(mapped, measure);
}
