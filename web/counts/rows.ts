import type { AreaRow as Row, AreaTable as Table } from '../../shared/counts/table/rows.ts';

// The columns of differences, and the rows of the whole table, which a table has only with a rate or with periods.

type Difference = `${'excess' | 'change'}${'' | '_low' | '_high'}`;

export type AreaRow = Row & { readonly [Column in Difference]?: number | null };

export interface AreaTable extends Table {
  readonly rows: readonly AreaRow[];
  readonly totals: Table['totals'] & { readonly matched?: number };
  readonly overall?: readonly AreaRow[];
}
