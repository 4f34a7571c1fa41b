import { TABLE_WRITERS } from '../../counts/formats.ts';
import type { MappedTable } from '../../counts/rows.ts';
import type { TableFormat } from './settings.ts';

export async function writeTable(mapped: MappedTable, format: TableFormat, measure?: string): Promise<string> {
  if (format !== 'html') return TABLE_WRITERS[format](mapped);
  return (await import('../../report/choropleth.ts')).renderChoropleth(mapped, measure);
}
