import type { Columns } from './names.ts';

/** How a table's bytes fall into rows and cells. */
export interface Dialect {
  /** One character. A space stands for any run of spaces and tabs. */
  readonly separator: string;
  readonly width: number;
  /** The first column is free text, so a row may begin with `#` and a space. */
  readonly textFirst?: boolean;
  /** Under a header that is no comment itself, a row of full width is data even if it begins with `#`. */
  readonly isUnderHeader?: boolean;
}

export interface TableLayout extends Dialect {
  readonly columns: Columns;
  /** The header line, which joining files repeats. */
  readonly header?: string;
  /** For identities with one column a layer. */
  readonly layers?: readonly string[];
  /** GeoText keeps all of a user's posts in one cell. */
  readonly joinedPosts?: boolean;
  /** All column names, if twarc-csv wrote the table. */
  readonly twarcNames?: readonly string[];
}

/** What it takes to read a table's rows, besides knowing its columns. */
export interface RowRules {
  /** The position in `COLLECTORS` of the tool that wrote the table. */
  readonly collector?: number;
  /** The end of a tie whose cell lists many users. */
  readonly listed?: 'source' | 'target';
  /** Each tie goes both ways, even among follows. */
  readonly isSymmetric?: boolean;
}

export const POST_JOINER = ' ||| ';
