import { isAscii, isUtf8 } from 'node:buffer';
import { BadRecord, errorAt } from '../bad-record.ts';
import { LINE_TOO_LONG, MAX_LINE_BYTES } from '../limits.ts';
import type { OnRecord, Piece } from '../piece.ts';
import { COLLECTION_KEYS, Findings } from '../platforms/findings.ts';
import { type Platform, platformOf, serves } from '../platforms/shapes.ts';
import type { RecordSink } from '../records.ts';
import { LF, lineEnd } from '../stream/lines.ts';
import { postSink } from '../table/read-row.ts';
import { NOT_UTF8, type Tally } from '../tally.ts';
import { parseJson, quoteLongNumbers } from './parse.ts';
import { jsonRowReader } from './read-row.ts';
import { Skimmer } from './skim.ts';
import { InexactId, isObject, type JsonObject } from './values.ts';
import { unwrap } from './wrappers.ts';

const ROWS = 'table rows';

/** A platform whose lines are skimmed, and the layouts of the lines that a whole parse has shown to be its own. */
interface Skimming {
  readonly platform: Platform;
  readonly skimmer: Skimmer;
  readonly layouts: Set<number>;
}

const skimmers = new Map<Platform, Skimmer>();

function startSkimming(platform: Platform, keys: readonly string[]): Skimming {
  const skimmer = skimmers.get(platform) ?? new Skimmer([...keys, ...COLLECTION_KEYS]);
  skimmers.set(platform, skimmer);
  return { platform, skimmer, layouts: new Set() };
}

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
  let skimming: Skimming | undefined;
  let blankLines = 0;

  function servingPlatform(value: JsonObject): Platform | null {
    const platform = mayHoldPlatforms ? platformOf(value) : undefined;
    return platform && serves(platform, kind) ? platform : null;
  }

  /** Reads a platform's record, or those in a wrapping. Gives their shape, or nothing for a plain row. */
  function readRecords(
    value: JsonObject,
    line: number,
    findings: () => Findings,
    platform = servingPlatform(value),
  ): string | undefined {
    if (platform) {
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

  function readValue(value: JsonObject, line: number, platform: Platform | null): void {
    let found: Findings | undefined;
    const shape = readRecords(value, line, () => (found ??= new Findings()), platform);
    if (found ? found.deliver(kind, sink, out) : readRow(value, line, out)) tally.records++;
    tally.saw(found?.shape ?? shape ?? ROWS);
  }

  /** Says whether it was no blank line. */
  function readLine(start: number, end: number, line: number): boolean {
    const skimmed = idsAreLong ? undefined : skimming?.skimmer.skim(bytes, start, end);
    if (isObject(skimmed) && skimming?.layouts.has(skimming.skimmer.layout) && skimming.platform.matches(skimmed)) {
      readValue(skimmed, line, skimming.platform);
      return true;
    }
    const text = bytes.toString(ascii ? 'latin1' : 'utf8', start, end).trim();
    if (text === '') return false;
    const value = parseJson(idsAreLong ? quoteLongNumbers(text) : text);
    if (!isObject(value)) throw new BadRecord('the line is not a JSON object');
    const platform = servingPlatform(value);
    if (platform?.keys && platform !== skimming?.platform) skimming = startSkimming(platform, platform.keys);
    else if (platform?.keys && skimmed) skimming?.layouts.add(skimming.skimmer.layout);
    readValue(value, line, platform);
    return true;
  }

  function readExactly(start: number, end: number, line: number): boolean {
    try {
      return readLine(start, end, line);
    } catch (error) {
      if (!(error instanceof InexactId)) throw error;
      idsAreLong = true;
      return readLine(start, end, line);
    }
  }

  for (let start = 0, end = 0, line = piece.firstLine; start < bytes.length; start = end + 1, line++) {
    end = bytes[start] === LF ? start : lineEnd(bytes, start);
    if (end - start > MAX_LINE_BYTES) throw errorAt(piece.file, line, LINE_TOO_LONG);
    try {
      if (!allUtf8 && !isUtf8(bytes.subarray(start, end))) throw new BadRecord(NOT_UTF8);
      if (end > start && readExactly(start, end, line)) onRecord?.(start, end, line);
      else blankLines++;
    } catch (error) {
      tally.reject(line, error);
    }
  }
  tally.skip('blank lines', blankLines);
}
