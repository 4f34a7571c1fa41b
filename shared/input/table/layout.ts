import type { DateOrder } from '../values/time.ts';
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
  /** The header line, which joining files repeats. */
  readonly header?: string;
}

/** What a table's columns mean, whether it is delimited text, JSON or Parquet. */
export interface Layout {
  readonly columns: Columns;
  /** The header's cells, or the keys of JSON rows. Those of nested objects are joined by dots. */
  readonly names?: readonly string[];
  /** For identities with one column a layer. */
  readonly layers?: readonly string[];
  /** The position in `COLLECTORS` of the tool that wrote the table. */
  readonly collector?: number;
  /** Its rows are a platform's records, spread over the columns. */
  readonly isFlattened?: boolean;
  readonly dateOrder?: DateOrder;
  /** GeoText keeps all of a user's posts in one cell. */
  readonly joinedPosts?: boolean;
  /** A comment's id is its place in its thread: `2_1` is the first reply to `2`. */
  readonly isOutline?: boolean;
  /** The end of a tie whose cell lists many users. */
  readonly listed?: 'source' | 'target';
  /** Each tie goes both ways, even among follows. */
  readonly isSymmetric?: boolean;
}

/** A layout as it was just found. */
export interface Naming extends Layout {
  /** A known layout's name. */
  readonly name?: string;
  readonly warnings?: readonly string[];
  readonly isFederated?: boolean;
}

/** The cells of a table's first rows. */
export type Rows = readonly (readonly string[])[];

export const POST_JOINER = ' ||| ';
