import { MAX_LINE_BYTES } from '../limits.ts';
import type { Backlog } from '../stream/backlog.ts';
import { LF, QUOTE, SPACE } from '../stream/lines.ts';
import { BACKSLASH, closesContainer, opensContainer } from './parse.ts';

const OPEN_ARRAY = 91;
const COMMA = 44;
const BEFORE_VALUE = Buffer.from(':,[');
const BREAKS = Buffer.alloc(4096, LF);

const startOf = (head: Buffer): string => head.toString('utf8', 0, 64 * 1024).trimStart();

export const isEncodedTwice = (head: Buffer): boolean => startOf(head).startsWith('"{\\"');

export const isEventStream = (head: Buffer): boolean =>
  /^event: ?[\w.]+\s*\ndata:/m.test(startOf(head).slice(0, 16 * 1024));

/** Rewrites each line in place, so that all keep their numbers. Latin-1 passes any bytes through. */
async function* rewritten(
  text: Backlog,
  encoding: 'utf8' | 'latin1',
  rewrite: (line: string) => string,
): AsyncGenerator<Uint8Array> {
  while ((await text.fill(MAX_LINE_BYTES)) || text.bytes.length > 0) {
    const lines = text.take(text.bytes.lastIndexOf(LF) + 1 || text.bytes.length);
    yield Buffer.from(lines.toString(encoding).split('\n').map(rewrite).join('\n'), encoding);
  }
  if (text.cutOff) throw text.cutOff;
}

/** Where each line is a string that holds the JSON of a record, gives that JSON. Any other line is left as it is. */
export const decodedOnce = (text: Backlog): AsyncGenerator<Uint8Array> =>
  rewritten(text, 'utf8', (line) => {
    try {
      return line.trimStart().startsWith('"') ? JSON.parse(line.trim()).replaceAll('\n', ' ') : line;
    } catch {
      return line;
    }
  });

/** Gives server-sent events as Mastodon's WebSocket would have sent them. */
export function eventsAsJson(text: Backlog): AsyncGenerator<Uint8Array> {
  let event = 'update';
  return rewritten(text, 'latin1', (line) => {
    const [start, field] = /^(event|data|id|retry|):/.exec(line) ?? [];
    if (field === 'event') event = line.slice(start?.length).trim();
    if (field !== 'data') return start ? '' : line;
    return `{"event":${JSON.stringify(event)},"payload":${
      line
        .slice(start?.length)
        .replace(/^ ?undefined/, '')
        .trim() || null
    }}`;
  });
}

/** A capture may begin in the middle of a line, or with a collector's log, so the first line alone does not decide. */
export function isJson(head: Buffer): boolean {
  const text = startOf(head);
  if (/^(\{\s*["}]|\[\s*[{\]])/.test(text) || isEncodedTwice(head)) return true;
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const objects = lines.filter((line) => /^\s*\{\s*"/.test(line)).length;
  return objects > 0 && objects >= lines.length / 2;
}

/** An array of records, indented objects, or objects with no line break between them, rather than JSON Lines. */
export function isJsonDocument(head: Buffer): boolean {
  const text = startOf(head);
  return (
    /^(\[\s*[{\]]|\{[ \t\r]*\n\s*")/.test(text) || /^\{.*?\} ?\{"/.test(text.split('\n', 1)[0]) || couchPrefix(head) > 0
  );
}

/** The length of what CouchDB writes before its rows. Without it they are a list, and of any length. */
export function couchPrefix(head: Buffer): number {
  return /^\{"total_rows": ?\d+,[^[]{0,200}"rows": ?/.exec(head.toString('latin1', 0, 256))?.[0].length ?? 0;
}

/**
 * Rewrites JSON documents as JSON Lines: an outermost array is dropped, and each value in it takes one line.
 * The line breaks within a value follow it instead, so that it keeps the number of its first line.
 */
export async function* oneValueALine(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let depth = 0;
  let inString = false;
  let escaped = false;
  let lineHoldsValue = false;
  let heldBreaks = 0;
  let previous = 0;
  for await (const chunk of chunks) {
    let output = Buffer.allocUnsafe(2 * chunk.length);
    let length = 0;
    for (const byte of chunk) {
      // A string holds no line break, and a value follows a colon, a comma or a bracket. Otherwise one was cut off.
      if (inString ? byte === LF : opensContainer(byte) && heldBreaks > 0 && !BEFORE_VALUE.includes(previous)) {
        depth = 0;
        inString = escaped = false;
      }
      if (depth === 0 && heldBreaks > 0) {
        yield output.subarray(0, length);
        for (; heldBreaks > 0; heldBreaks = Math.max(0, heldBreaks - BREAKS.length))
          yield BREAKS.subarray(0, heldBreaks);
        output = output.subarray(length);
        length = 0;
        lineHoldsValue = false;
      }
      if (inString) {
        inString = escaped || byte !== QUOTE;
        escaped = !escaped && byte === BACKSLASH;
        output[length++] = byte;
      } else if (depth > 0) {
        if (byte === QUOTE) inString = true;
        else if (opensContainer(byte)) depth++;
        else if (closesContainer(byte)) depth--;
        if (byte === LF) heldBreaks++;
        else if (byte > SPACE) output[length++] = previous = byte;
      } else if (opensContainer(byte) && byte !== OPEN_ARRAY) {
        if (lineHoldsValue) output[length++] = LF;
        output[length++] = previous = byte;
        lineHoldsValue = true;
        depth = 1;
      } else if (byte !== OPEN_ARRAY && byte !== COMMA && !closesContainer(byte)) {
        output[length++] = byte;
        if (byte === LF) lineHoldsValue = false;
      }
    }
    yield output.subarray(0, length);
  }
}
