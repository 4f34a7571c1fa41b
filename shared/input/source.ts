import type { InputKind } from './records.ts';

export interface ByteRange {
  readonly start: number;
  /** Exclusive. */
  readonly end: number;
}

/** A user's file, wherever it lies. */
export interface Source {
  /** As the user would know it, for messages. */
  readonly name: string;
  readonly kind: InputKind;
  readonly bytes: number;
  /** As in `InputFile`. */
  readonly layer?: string;
  readonly isErasure?: true;
  /** Without a range, a chunk may last only until the next is asked for. */
  open(range?: ByteRange): AsyncIterable<Uint8Array>;
  /** Lends the file as a path on this machine, for libraries that read nothing else. */
  withPath<T>(use: (path: string) => Promise<T>): Promise<T>;
}

export interface ReadOptions {
  readonly encoding?: string;
  /** Column names in file order, by kind of input, for files whose first row does not name them. */
  readonly columns?: Partial<Record<InputKind, readonly string[]>>;
  readonly skipBadRows: boolean;
}
