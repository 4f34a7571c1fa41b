import { UserError } from '../errors.ts';
import { errorAt } from './bad-record.ts';
import { LINE_TOO_LONG, MAX_LINE_BYTES, MAX_WHOLE_FILE_BYTES, MEGABYTE } from './limits.ts';
import { type OpenFile, openFiles } from './open-file.ts';
import type { FileFormat, Piece } from './piece.ts';
import { judgeDates, judgePoints } from './probe.ts';
import type { ReadOptions, Source } from './source.ts';
import type { Backlog } from './stream/backlog.ts';
import { countLines, LF, lineEnd } from './stream/lines.ts';
import { rowBoundary } from './table/quoting.ts';

const MIN_HEAD_BYTES = 64 * 1024;

type Pieces = AsyncGenerator<{ piece: Piece; bytes: Uint8Array }>;

/** The end of the first record that reaches `target`. */
function boundary(bytes: Buffer, target: number, { table }: FileFormat, final = true): number {
  if (target >= bytes.length) return bytes.length;
  return table ? rowBoundary(bytes, target, table, final) : Math.min(bytes.length, lineEnd(bytes, target - 1) + 1);
}

/** Reads on until a boundary is certain, however the stream goes on. */
async function nextBoundary(text: Backlog, target: number, format: FileFormat): Promise<number> {
  await text.fill(target + MIN_HEAD_BYTES);
  for (;;) {
    const end = boundary(text.bytes, target, format, text.ended);
    if (text.ended || end < text.bytes.length || end - target > 2 * MAX_LINE_BYTES) return end;
    await text.fill(text.bytes.length + 4 * MEGABYTE);
  }
}

async function* splitText(
  { name: file, text, dataStart, verbatim, ...open }: OpenFile,
  source: Source,
  pieceBytes: number,
): Pieces {
  const { kind, layer, isErasure } = source;
  let firstLine = 1 + countLines(text.take(dataStart));
  let start = dataStart;
  const firstRows = async (length: number): Promise<Buffer> => {
    const end = await nextBoundary(text, length, open.format);
    return text.bytes.subarray(0, end);
  };
  const named = { file, kind, ...open.format, firstLine, headBytes: 0 };
  const format = await judgeDates(await judgePoints(named, firstRows), firstRows);
  const whole = format.layout?.columns.person !== undefined;
  do {
    let end = await nextBoundary(text, whole ? MAX_WHOLE_FILE_BYTES : pieceBytes, format);
    const last = text.ended && end === text.bytes.length;
    if (whole && !last) {
      throw new UserError(
        `${file} is over the limit of ${MAX_WHOLE_FILE_BYTES / MEGABYTE} MB for a table of person, layer and user_id; give one column a layer instead.`,
      );
    }
    const lastLineStart = end < 2 ? 0 : text.bytes.lastIndexOf(LF, end - 2) + 1;
    if (end - lastLineStart > MAX_LINE_BYTES + 1) {
      throw errorAt(file, firstLine + countLines(text.bytes.subarray(0, lastLineStart)), LINE_TOO_LONG);
    }
    const broken = last ? text.cutOff : undefined;
    if (broken && text.bytes[end - 1] !== LF) end = lastLineStart;
    const bytes = text.take(end);
    const nextLine = firstLine + countLines(bytes);
    const piece: Piece = {
      ...format,
      ...(layer && { layer }),
      ...(isErasure && { isErasure }),
      firstLine,
      // A table's rows are shorter than JSON's records, so less of it gives as many ids.
      headBytes: boundary(bytes, Math.max(MIN_HEAD_BYTES, end >>> 6) >>> (format.table ? 2 : 0), format),
      ...(verbatim && { range: { start, end: start + end } }),
      ...(broken && { cutOff: { line: nextLine, reason: broken.message } }),
    };
    yield { piece, bytes };
    if (last) return;
    text.recycle();
    firstLine = nextLine;
    start += end;
  } while (text.bytes.length > 0);
}

/**
 * Streams a file once and cuts it, or each member of an archive, into at least one piece of whole records, each of
 * about `pieceBytes`. A piece's bytes last until the next is asked for.
 */
export async function* splitFile(source: Source, options: ReadOptions, pieceBytes: number): Pieces {
  for await (const file of openFiles(source, options)) yield* splitText(file, source, pieceBytes);
}
