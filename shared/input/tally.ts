import { BadRecord, errorAt, RefusedRecord } from './bad-record.ts';
import { type BadLine, MAX_LISTED_LINES, type Piece, type PieceReport } from './piece.ts';
import { NO_LATITUDE, SWAP_WOULD_HELP } from './values/coordinates.ts';

export const HASHED_ROWS = 'rows that begin with #';
export const NOT_UTF8 = 'the line is not valid UTF-8; if the file is in another encoding, name that with --encoding';

/** Counts what becomes of a piece's lines, and decides which faults stop the run. */
export class Tally {
  records = 0;
  hasEvidence = false;
  readonly #skipped: Record<string, number> = {};
  readonly #shapes: Record<string, number> = {};
  readonly #badLines: BadLine[] = [];
  #badLineCount = 0;
  readonly #piece: Piece;
  readonly #skipBadRows: boolean;

  constructor(piece: Piece, skipBadRows: boolean) {
    this.#piece = piece;
    this.#skipBadRows = skipBadRows;
  }

  skip(reason: string, count = 1): void {
    if (count > 0) this.#skipped[reason] = (this.#skipped[reason] ?? 0) + count;
  }

  saw(shape: string): void {
    this.#shapes[shape] = (this.#shapes[shape] ?? 0) + 1;
  }

  /** Takes what a reader threw. Anything but a `BadRecord` is passed on. */
  reject(line: number, error: unknown): void {
    if (!(error instanceof BadRecord)) throw error;
    const tolerated = this.#piece.kind === 'posts' && !(error instanceof RefusedRecord);
    if (!tolerated && !this.#skipBadRows) {
      const swapped = this.#piece.swapped && error.message === NO_LATITUDE;
      const advice = swapped ? SWAP_WOULD_HELP : '--skip-bad-rows lists and skips such rows';
      throw errorAt(this.#piece.file, line, `${error.message} (${advice})`);
    }
    if (this.#badLineCount++ < MAX_LISTED_LINES) this.#badLines.push({ line, reason: error.message });
  }

  report(): PieceReport {
    return {
      records: this.records,
      hasEvidence: this.hasEvidence,
      skipped: this.#skipped,
      shapes: this.#shapes,
      badLineCount: this.#badLineCount,
      badLines: this.#badLines,
    };
  }
}
