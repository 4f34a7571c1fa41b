import { isAscii, isUtf8 } from 'node:buffer';
import { BadRecord, errorAt } from '../bad-record.ts';
import { LINE_TOO_LONG, MAX_LINE_BYTES } from '../limits.ts';
import type { OnRecord, Piece } from '../piece.ts';
import { COLLECTION_KEYS, Findings } from '../platforms/findings.ts';
import { type Platform, platformOf, serves } from '../platforms/shapes.ts';
import type { InputKind, PostSink, RecordSink } from '../records.ts';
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

/** Each line is judged by its own shape, so captures of several kinds may be joined in one file. */
class LineReader {
  /** Where the last line ended. */
  end = 0;
  private readonly file: string;
  private readonly kind: InputKind;
  private readonly bytes: Buffer;
  private readonly sink: RecordSink;
  private readonly tally: Tally;
  private readonly out: PostSink;
  private readonly readRow: ReturnType<typeof jsonRowReader>;
  private readonly mayHoldPlatforms: boolean;
  private readonly isAscii: boolean;
  private readonly isUtf8: boolean;
  /** Once one line needs a second parse, so will the rest, and they are spared the first. */
  private idsAreLong = false;
  private skimming: Skimming | undefined;

  constructor(piece: Piece, bytes: Buffer, sink: RecordSink, tally: Tally) {
    [this.file, this.kind, this.bytes, this.sink, this.tally] = [piece.file, piece.kind, bytes, sink, tally];
    [this.readRow, this.out] = [jsonRowReader(piece, sink, tally), postSink(sink, tally)];
    this.mayHoldPlatforms =
      !piece.layout?.isFlattened && (piece.kind === 'posts' || piece.kind === 'profiles' || piece.suits !== undefined);
    this.isAscii = isAscii(bytes);
    this.isUtf8 = this.isAscii || isUtf8(bytes);
  }

  private servingPlatform(value: JsonObject): Platform | undefined {
    const platform = this.mayHoldPlatforms ? platformOf(value) : undefined;
    return platform && serves(platform, this.kind) ? platform : undefined;
  }

  /** Reads a platform's record, or those in a wrapping. Gives their shape, or nothing for a plain row. */
  private readRecords(value: JsonObject, line: number, found: Findings, platform?: Platform): string | undefined {
    if (platform) {
      found.take(value, platform.read);
      return platform.name;
    }
    const records = this.mayHoldPlatforms ? unwrap(value) : undefined;
    if (records?.length === 0) found.skipLine('pages with no posts');
    let shape = records && ROWS;
    for (const record of records ?? []) {
      const inner = this.readRecords(record, line, found, this.servingPlatform(record));
      if (inner) shape = inner;
      else found.hasRows = this.readRow(record, line, found) || found.hasRows;
    }
    return shape;
  }

  private readValue(value: JsonObject, line: number, platform: Platform | undefined): void {
    const found = new Findings();
    const shape = this.readRecords(value, line, found, platform);
    if (shape ? found.deliver(this.kind, this.sink, this.out) : this.readRow(value, line, this.out))
      this.tally.records++;
    this.tally.saw(found.shape ?? shape ?? ROWS);
  }

  private readWhole(start: number, line: number): boolean {
    const text = this.bytes.toString(this.isAscii ? 'latin1' : 'utf8', start, this.end).trim();
    if (text === '') return false;
    const value = parseJson(this.idsAreLong ? quoteLongNumbers(text) : text);
    if (!isObject(value)) throw new BadRecord('the line is not a JSON object');
    const platform = this.servingPlatform(value);
    let skimmed: unknown;
    if (platform?.keys && !this.idsAreLong) {
      if (platform !== this.skimming?.platform) this.skimming = startSkimming(platform, platform.keys);
      skimmed = this.skimming.skimmer.skim(this.bytes, start);
      if (skimmed) this.skimming.layouts.add(this.skimming.skimmer.layout);
    }
    // A reader that meets only skimmed objects is compiled for their one shape.
    this.readValue(isObject(skimmed) ? skimmed : value, line, platform);
    return true;
  }

  /** Says whether it was no blank line. */
  private readOnce(start: number, line: number): boolean {
    const { bytes, skimming } = this;
    const skimmed = this.idsAreLong ? undefined : skimming?.skimmer.skim(bytes, start);
    this.end = skimming && skimmed ? skimming.skimmer.end : lineEnd(bytes, start);
    if (this.end - start > MAX_LINE_BYTES) throw errorAt(this.file, line, LINE_TOO_LONG);
    if (!this.isUtf8 && !isUtf8(bytes.subarray(start, this.end))) throw new BadRecord(NOT_UTF8);
    if (!(isObject(skimmed) && skimming?.layouts.has(skimming.skimmer.layout) && skimming.platform.matches(skimmed)))
      return this.readWhole(start, line);
    this.readValue(skimmed, line, skimming.platform);
    return true;
  }

  read(start: number, line: number): boolean {
    this.end = start;
    if (this.bytes[start] === LF) return false;
    try {
      return this.readOnce(start, line);
    } catch (error) {
      if (!(error instanceof InexactId)) throw error;
      this.idsAreLong = true;
      return this.readOnce(start, line);
    }
  }
}

export function readJsonLines(piece: Piece, bytes: Buffer, sink: RecordSink, tally: Tally, onRecord?: OnRecord): void {
  const reader = new LineReader(piece, bytes, sink, tally);
  let blankLines = 0;
  for (let start = 0, line = piece.firstLine; start < bytes.length; start = reader.end + 1, line++) {
    try {
      if (reader.read(start, line)) onRecord?.(start, reader.end, line);
      else blankLines++;
    } catch (error) {
      tally.reject(line, error);
    }
  }
  tally.skip('blank lines', blankLines);
}
