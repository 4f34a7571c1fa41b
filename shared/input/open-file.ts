import { UserError } from '../errors.ts';
import { archiveIn, tarMembers, zipMembers } from './archives.ts';
import { errorAt } from './bad-record.ts';
import { decideJson } from './json/decide.ts';
import {
  couchPrefix,
  decodedOnce,
  eventsAsJson,
  isEncodedTwice,
  isEventStream,
  isJson,
  isJsonDocument,
  oneValueALine,
} from './json/documents.ts';
import { LINE_TOO_LONG, MAX_ARCHIVE_DEPTH, MAX_LINE_BYTES } from './limits.ts';
import { isParquet, openParquet } from './parquet/open.ts';
import type { FileFormat } from './piece.ts';
import type { ReadOptions, Source } from './source.ts';
import { Backlog } from './stream/backlog.ts';
import { LF, lineEnd } from './stream/lines.ts';
import { onDisk } from './stream/on-disk.ts';
import { decompressed, Expansion, HEAD_BYTES, openText } from './stream/open-text.ts';
import { decideTable } from './table/decide.ts';
import { WANTED } from './table/names.ts';

/** Any input as lines of UTF-8, with its format decided. */
export interface OpenFile {
  /** A member of an archive is named like a file in a folder. */
  readonly name: string;
  readonly text: Backlog;
  readonly format: FileFormat;
  /** The bytes of titles and header. */
  readonly dataStart: number;
  /** The text is the file's own bytes. */
  readonly verbatim: boolean;
}

/** The whole lines among the first bytes, or the first line if it is longer. */
async function readHead(text: Backlog, file: string): Promise<Buffer> {
  if (!(await text.fill(HEAD_BYTES + 1)) && !text.cutOff) return text.bytes;
  const end = text.bytes.lastIndexOf(LF, HEAD_BYTES - 1) + 1;
  if (end > 0) return text.bytes.subarray(0, end);
  await text.fill(MAX_LINE_BYTES + 1);
  const firstEnd = lineEnd(text.bytes, 0);
  if (firstEnd > MAX_LINE_BYTES) throw errorAt(file, 1, LINE_TOO_LONG);
  if (text.cutOff && firstEnd === text.bytes.length) throw errorAt(file, 1, text.cutOff.message);
  return text.bytes.subarray(0, firstEnd);
}

interface Opening {
  readonly source: Source;
  readonly options: ReadOptions;
  readonly expansion: Expansion;
  /** How many archives the file lies in. */
  readonly depth: number;
}

async function openLines(bytes: Backlog, verbatim: boolean, { source, options }: Opening): Promise<OpenFile> {
  let text = await openText(bytes, source, options);
  await text.fill(HEAD_BYTES);
  const start = text.bytes.subarray(0, HEAD_BYTES);
  const json = isJson(start) || isEventStream(start);
  if (isEventStream(start)) text = new Backlog(eventsAsJson(text));
  else if (isEncodedTwice(start)) text = new Backlog(decodedOnce(text));
  else if (json && isJsonDocument(start)) {
    text.take(couchPrefix(start));
    text = new Backlog(oneValueALine(text.rest()));
  }
  const head = await readHead(text, source.name);
  const decided = json
    ? { format: decideJson(head, source, options), dataStart: 0 }
    : decideTable(head, source, options);
  return { name: source.name, text, ...decided, verbatim: verbatim && text === bytes };
}

async function* openRows(
  bytes: Backlog,
  verbatim: boolean,
  { source, options, expansion }: Opening,
): AsyncGenerator<OpenFile> {
  const { format: planned, lines, close } = await openParquet(bytes, verbatim, source, options);
  try {
    const text = new Backlog(expansion.limit(lines));
    const found = planned ?? decideJson(await readHead(text, source.name), source, options);
    const format = { ...found, readAs: `Parquet: ${found.readAs}` };
    yield { name: source.name, text, format, dataStart: 0, verbatim: false };
  } finally {
    await close();
  }
}

async function* openMembers(bytes: Backlog, verbatim: boolean, opening: Opening): AsyncGenerator<OpenFile> {
  const { source, expansion, depth } = opening;
  const archive = archiveIn(bytes.bytes);
  if (depth === MAX_ARCHIVE_DEPTH) {
    throw new UserError(
      `${source.name} is an archive within ${depth} others, which is past the limit; unpack those first.`,
    );
  }
  const zip = archive === 'zip' ? await onDisk(bytes, verbatim, source) : undefined;
  let isEmpty = true;
  try {
    for await (const { path, chunks } of zip ? zipMembers(zip.path, source) : tarMembers(bytes, source)) {
      const member = { ...source, name: `${source.name}/${path.replace(/^\.\//, '').replace(/\p{Cc}/gu, '?')}` };
      for await (const file of openStream(zip ? expansion.limit(chunks) : chunks, {
        ...opening,
        source: member,
        depth: depth + 1,
      })) {
        isEmpty = false;
        yield { ...file, format: { ...file.format, readAs: `${file.format.readAs}, in a ${archive} archive` } };
      }
    }
  } finally {
    await zip?.release();
  }
  if (isEmpty) throw new UserError(`${source.name} is an empty archive; expected ${WANTED[source.kind]}.`);
}

async function* openStream(chunks: AsyncIterable<Uint8Array>, opening: Opening): AsyncGenerator<OpenFile> {
  const raw = new Backlog(chunks);
  let bytes = raw;
  try {
    bytes = await decompressed(raw, opening.source.name, opening.expansion);
    await bytes.fill(HEAD_BYTES);
    const verbatim = bytes === raw && opening.depth === 0;
    if (archiveIn(bytes.bytes)) yield* openMembers(bytes, verbatim, opening);
    else if (isParquet(bytes.bytes)) yield* openRows(bytes, verbatim, opening);
    else yield await openLines(bytes, verbatim, opening);
  } finally {
    await bytes.close();
    await raw.close();
  }
}

/**
 * Opens a file, or each member of an archive in turn, until the next is asked for. Compression and format are told by
 * the content; a name is never trusted.
 */
export function openFiles(source: Source, options: ReadOptions): AsyncGenerator<OpenFile> {
  return openStream(source.open(), { source, options, expansion: new Expansion(source), depth: 0 });
}
