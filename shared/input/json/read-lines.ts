import { isAscii, isUtf8 } from 'node:buffer';
import { BadRecord, errorAt } from '../bad-record.ts';
import { LINE_TOO_LONG, MAX_LINE_BYTES } from '../limits.ts';
import type { OnRecord, Piece } from '../piece.ts';
import { Findings } from '../platforms/findings.ts';
import { platformOf, serves, skimTweet, TWITTER_V1 } from '../platforms/shapes.ts';
import type { RecordSink } from '../records.ts';
import { LF, lineEnd } from '../stream/lines.ts';
import { postSink } from '../table/read-row.ts';
import { NOT_UTF8, type Tally } from '../tally.ts';
import { parseJson, quoteLongNumbers } from './parse.ts';
import { jsonRowReader } from './read-row.ts';
import { InexactId, isObject, type JsonObject } from './values.ts';
import { unwrap } from './wrappers.ts';

const ROWS = 'table rows';

/** Reads JSON Lines. Each line is judged by its own shape, so captures of several kinds may be joined in one file. */
export function readJsonLines(piece: Piece, bytes: Buffer, sink: RecordSink, tally: Tally, onRecord?: OnRecord): void {
  const { kind } = piece;
  const [readRow, out] = [jsonRowReader(piece, sink, tally), postSink(sink, tally)];
  const mayHoldPlatforms =
    !piece.layout?.isFlattened && (kind === 'posts' || kind === 'profiles' || piece.suits !== undefined);
  const ascii = isAscii(bytes);
  const allUtf8 = ascii || isUtf8(bytes);
  // Once one line needs a second parse, so will the rest, and they are spared the first.
  let idsAreLong = false;
  let hasTweets = false;
  let blankLines = 0;

  /** Reads a platform's record, or those in a wrapping. Gives their shape, or nothing for a plain row. */
  function readRecords(value: JsonObject, line: number, findings: () => Findings): string | undefined {
    const platform = mayHoldPlatforms ? platformOf(value) : undefined;
    if (platform && serves(platform, kind)) {
      findings().take(value, platform.read);
      return platform.name;
    }
    const records = mayHoldPlatforms ? unwrap(value) : undefined;
    if (records?.length === 0) findings().skipLine('pages with no posts');
    let shape = records && ROWS;
    for (const record of records ?? []) {
      const inner = readRecords(record, line, findings);
      if (inner) shape = inner;
      else findings().hasRows = readRow(record, line, findings()) || findings().hasRows;
    }
    return shape;
  }

  function deliver(found: Findings, shape = ROWS): void {
    if (found.deliver(kind, sink, out)) tally.records++;
    tally.saw(found.shape ?? shape);
  }

  function readValue(value: unknown, line: number): void {
    if (!isObject(value)) throw new BadRecord('the line is not a JSON object');
    let found: Findings | undefined;
    const shape = readRecords(value, line, () => (found ??= new Findings()));
    hasTweets ||= shape === TWITTER_V1.name && 'id_str' in value;
    if (found) deliver(found, shape);
    else {
      if (readRow(value, line, out)) tally.records++;
      tally.saw(shape ?? ROWS);
    }
  }

  /** Says whether it was no blank line. */
  function readLine(start: number, end: number, line: number): boolean {
    const tweet = hasTweets && !idsAreLong ? skimTweet(bytes, start, end) : undefined;
    const text = tweet ? '' : bytes.toString(ascii ? 'latin1' : 'utf8', start, end).trim();
    try {
      if (tweet) deliver(new Findings().take(tweet, TWITTER_V1.read), TWITTER_V1.name);
      else if (text === '') return false;
      else readValue(parseJson(idsAreLong ? quoteLongNumbers(text) : text), line);
      return true;
    } catch (error) {
      if (!(error instanceof InexactId) || idsAreLong) throw error;
      idsAreLong = true;
      return readLine(start, end, line);
    }
  }

  for (let start = 0, end = 0, line = piece.firstLine; start < bytes.length; start = end + 1, line++) {
    end = bytes[start] === LF ? start : lineEnd(bytes, start);
    if (end - start > MAX_LINE_BYTES) throw errorAt(piece.file, line, LINE_TOO_LONG);
    try {
      if (!allUtf8 && !isUtf8(bytes.subarray(start, end))) throw new BadRecord(NOT_UTF8);
      if (end > start && readLine(start, end, line)) onRecord?.(start, end, line);
      else blankLines++;
    } catch (error) {
      tally.reject(line, error);
    }
  }
  tally.skip('blank lines', blankLines);
}
