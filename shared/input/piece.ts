import type { InputKind } from './records.ts';
import type { ByteRange } from './source.ts';
import type { Cells } from './table/cells.ts';
import type { Dialect, Layout } from './table/layout.ts';

/** The reason completes "line 7: ...", and holds no post text and no coordinate. */
export interface BadLine {
  readonly line: number;
  readonly reason: string;
}

/** What is decided once for a whole file. */
export interface FileFormat {
  /** A few words on what the file was taken for. */
  readonly readAs: string;
  /** Absent for JSON Lines, where each line tells its own shape. */
  readonly table?: Dialect;
  /** Absent where JSON Lines hold no rows of a table. */
  readonly layout?: Layout;
  /** The kind of input that a platform's records are best given as. */
  readonly suits?: InputKind;
  /** It lists the places that posts in other files name by id. */
  readonly holdsPlaces?: boolean;
  /** Its accounts have an `address`, by which one that has several ids is known. */
  readonly isFederated?: boolean;
  /** Doubts that the start of the file raised. */
  readonly warnings?: readonly string[];
}

/** Whole records of a file as UTF-8, with all that is needed to read them alone. Plain JSON. */
export interface Piece extends FileFormat {
  readonly file: string;
  readonly kind: InputKind;
  readonly layer?: string;
  readonly isErasure?: true;
  /** From 1. In Parquet, a line is a row. */
  readonly firstLine: number;
  /** Set when the piece's bytes are exactly this range of the original file. */
  readonly range?: ByteRange;
  /** The bytes before this offset are whole records too, and serve as a sample. */
  readonly headBytes: number;
  /** The file's first points would move from the open sea to towns if lat and lon changed places. */
  readonly swapped?: boolean;
  /** Where a compressed file broke off, after this piece's last record. `readPiece` reports it. */
  readonly cutOff?: BadLine;
}

/** Called once the sink has had a sound line or row, with its range in the piece, and a table's cells. */
export type OnRecord = (start: number, end: number, line: number, cells?: Cells) => void;

export interface PieceReport {
  /** Lines or rows that gave the sink something. */
  readonly records: number;
  /** Whether any post or profile held text, a place or a tie. */
  readonly hasEvidence: boolean;
  /** What was left out on purpose, by reason. */
  readonly skipped: Record<string, number>;
  /** Lines that were read, records or not, by what they held. JSON only. */
  readonly shapes: Record<string, number>;
  readonly badLineCount: number;
  /** The first `MAX_LISTED_LINES`. */
  readonly badLines: readonly BadLine[];
}

export const MAX_LISTED_LINES = 100;
