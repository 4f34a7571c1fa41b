import { judgeFile } from '../../input/judge-file.ts';
import type { Piece, PieceReport } from '../../input/piece.ts';
import { QUIET_SINK } from '../../input/quiet-sink.ts';
import { readPiece } from '../../input/read-piece.ts';
import type { Notice, Post } from '../../input/records.ts';
import type { ReadOptions, Source } from '../../input/source.ts';
import { splitFile } from '../../input/split.ts';
import { asBuffer } from '../../input/stream/lines.ts';
import type { UserRow } from '../../stored/answers.ts';

/** One line or row of a posts file. */
export interface PostRecord {
  readonly bytes: Buffer;
  readonly line: number;
  /** A table's cells, where its bytes cannot simply be continued: it is ragged, or spaces separate it. */
  readonly cells?: readonly string[];
  /** The record's own author first, then those of the posts inside it. None for a notice. */
  readonly authorIds: readonly string[];
  readonly posts: readonly Post[];
}

export interface Batch {
  readonly piece: Piece;
  readonly records: readonly PostRecord[];
  /** How many records are left out, as their posts were withdrawn or are not public. */
  readonly withdrawn: number;
  readonly authors: ReadonlyMap<string, UserRow | undefined>;
}

export interface Reading {
  readonly options: ReadOptions;
  isWithdrawn(post: Post): boolean;
  findUsers(ids: readonly string[]): Promise<(UserRow | undefined)[]>;
  onBatch(batch: Batch): void;
  onWarning(warning: string): void;
}

const PIECE_BYTES = 4 * 2 ** 20;

/** Streams a file through the same readers as `infer`, so that the two agree on who wrote each post. */
export async function* readBatches(source: Source, reading: Reading): AsyncIterable<Batch> {
  const [pieces, reports]: [Piece[], PieceReport[]] = [[], []];
  for await (const { piece, bytes } of splitFile(source, reading.options, PIECE_BYTES)) {
    const text = asBuffer(bytes);
    const records: PostRecord[] = [];
    let posts: Post[] = [];
    let [hasLostPost, withdrawn] = [false, 0];
    const sink = {
      ...QUIET_SINK,
      post(post: Post): void {
        if (!reading.isWithdrawn(post)) posts.push(post);
        else hasLostPost ||= !post.isEmbedded;
      },
      notice(notice: Notice): void {
        hasLostPost ||= notice.kind === 'withheld';
      },
    };
    const report = await readPiece(piece, bytes, sink, reading.options, (start, end, line, cells) => {
      const isRegular = cells === undefined || (cells.count === piece.table?.width && piece.table.separator !== ' ');
      const authorIds = posts.map(({ userId }) => userId);
      if (hasLostPost && posts.every(({ isEmbedded }) => isEmbedded)) withdrawn++;
      else
        records.push({
          bytes: text.subarray(start, end),
          line,
          cells: isRegular ? undefined : cells.texts(),
          authorIds,
          posts,
        });
      [posts, hasLostPost] = [[], false];
    });
    pieces.push(piece);
    reports.push(report);
    const ids = [...new Set(records.flatMap((record) => record.authorIds))];
    const rows = await reading.findUsers(ids);
    const batch = { piece, records, withdrawn, authors: new Map(ids.map((id, at) => [id, rows[at]])) };
    reading.onBatch(batch);
    if (records.length > 0) yield batch;
  }
  for (const warning of judgeFile(pieces, reports)) reading.onWarning(warning);
}
