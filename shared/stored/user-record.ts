import { bytesOf } from '../bytes/pack.ts';
import { lowerBound } from '../bytes/search.ts';
import type { Author } from '../counts/tally/author.ts';
import type { Cause, Grounds, Reasons, StoredPosterior } from '../fusion/reasons.ts';
import { CAUSES, EVIDENCE_KINDS, FIRST_DISTRICT, SELF_REPORTS, TOP_WORDS, weightsOf } from '../fusion/reasons.ts';
import type { Graph } from '../graph/adjacency.ts';
import type { Location } from '../run/columns.ts';
import type { Rows } from '../run/rows.ts';
import { USER } from '../run/shards.ts';
import type { Links } from './links.ts';
import type { WriteValue } from './pages.ts';
import { type ByteReader, type ByteWriter, folded, MAX_NUMBER_BYTES, putUnsigned } from './varint.ts';

// A user's value in a page, some fifteen bytes without a posterior. Its first byte says which parts follow: the user's
// posts (always), their ties with the names that they keep, their location, its probabilities, their other accounts,
// and the reasons for it. Coordinates are whole numbers of the last decimal place, so a page cannot hold a finer one than
// the run may publish.
// The reasons begin with the posterior where there are probabilities; format 1 had runners-up there instead.
// For a user with no location, the reasons are its cause.

const FLAG_BITS = 3;
const HAS = {
  links: 1 << FLAG_BITS,
  location: 2 << FLAG_BITS,
  reasons: 4 << FLAG_BITS,
  percents: 8 << FLAG_BITS,
  ties: 16 << FLAG_BITS,
} as const;
/** A source and a round share a byte for all but late rounds. */
const SOURCE_BITS = 4;
/** The position of the point's own area shares a byte with the number of self-reports. */
const OWN_BITS = 4;
/** In the first byte, the posts and the location. */
const MAX_NUMBERS = 13;
const NO_NAMES = new Float64Array(0);
const FORMAT_1_RUNNERS_UP = 2;

export interface UserRecord {
  /** `USER` bits. */
  readonly flags: number;
  readonly posts: number;
  /** How many a located user has, since format 3. */
  readonly ties?: number;
  readonly linkedKeys: readonly string[];
  readonly location?: Location;
  /** Only when asked to explain. */
  readonly reasons?: { readonly grounds: Grounds } & ({ readonly posterior: StoredPosterior } | Format1Choice);
  readonly cause?: Cause;
}

interface Format1Choice {
  readonly probability: number;
  readonly runnersUp: readonly { readonly lat: number; readonly lon: number; readonly probability: number }[];
}

function writeReasons(out: ByteWriter, reasons: Reasons, row: number): void {
  const { firstArea, areas, percents, weights, words, wordWeights, firstReport, reports } = reasons;
  const { bytes: texts, offsets } = reasons;
  const [first, end] = [firstArea[row], firstArea[row + 1]];
  out.reserve((end - first + 3) * MAX_NUMBER_BYTES);
  const { bytes } = out;
  let at = putUnsigned(bytes, out.length, end - first);
  for (let entry = first, before = 0; entry < end; before = areas[entry++]) {
    at = putUnsigned(bytes, at, areas[entry] - before);
    bytes[at++] = percents[entry];
  }
  bytes[at++] = reasons.unseeded[row];
  bytes[at++] = (reasons.own[row] + 1) | ((firstReport[row + 1] - firstReport[row]) << OWN_BITS);
  out.length = at;
  out.copy(weights, row * EVIDENCE_KINDS.length, (row + 1) * EVIDENCE_KINDS.length);
  for (let word = row * TOP_WORDS; word < Math.min(words.length, (row + 1) * TOP_WORDS); word++) {
    if (words[word] < 0) continue;
    out.text(texts, offsets[words[word]], offsets[words[word] + 1]);
    out.unsigned(wordWeights[word]);
  }
  out.unsigned(0);
  for (let report = 3 * firstReport[row]; report < 3 * firstReport[row + 1]; report += 3) {
    out.unsigned(reports[report]);
    out.text(texts, offsets[reports[report + 1]], offsets[reports[report + 1] + 1]);
    out.unsigned(reports[report + 2]);
  }
}

function readPosterior(value: ByteReader): StoredPosterior & { readonly reportCount: number } {
  const [areas, percents]: number[][] = [[], []];
  for (let left = value.unsigned(), area = 0; left > 0; left--) {
    area += value.unsigned();
    areas.push(area);
    percents.push(value.unsigned());
  }
  const unseeded = value.unsigned();
  const packed = value.unsigned();
  return { areas, percents, unseeded, own: (packed & ((1 << OWN_BITS) - 1)) - 1, reportCount: packed >> OWN_BITS };
}

function readFormat1Choice(value: ByteReader, scale: number): Format1Choice {
  const probability = value.unsigned() / 100;
  const runnersUp = Array.from({ length: FORMAT_1_RUNNERS_UP }).flatMap(() => {
    const percent = value.unsigned();
    return percent === 0
      ? []
      : [{ lat: value.signed() / scale, lon: value.signed() / scale, probability: percent / 100 }];
  });
  return { probability, runnersUp };
}

function readReasons(value: ByteReader, hasPosterior: boolean, scale: number): UserRecord['reasons'] {
  const choice = hasPosterior ? { posterior: readPosterior(value) } : readFormat1Choice(value, scale);
  const weights = weightsOf(() => value.unsigned());
  const words: Grounds['words'][number][] = [];
  for (let word = value.text(); word !== ''; word = value.text()) words.push({ word, weight: value.unsigned() / 100 });
  const reports = Array.from({ length: 'posterior' in choice ? choice.posterior.reportCount : 0 }, () => ({
    kind: SELF_REPORTS[value.unsigned()],
    area: value.text(),
    weight: value.unsigned() / 100,
  }));
  return { ...choice, grounds: { weights, words, self_reports: reports } };
}

function writeLinks(out: ByteWriter, { rows, bytes, offsets }: Links, row: number): void {
  const [first, end] = [lowerBound(rows, row), lowerBound(rows, row + 1)];
  out.unsigned(end - first);
  for (let link = first; link < end; link++) out.text(bytes, offsets[link], offsets[link + 1]);
}

/** A position in `CAUSES` for a row with no location, or -1. One that had a source has lost its place to `--max-radius`. */
function causeOf({ sources, flags }: Rows, row: number, reasons?: Reasons): number {
  if (sources[row] > 0) return CAUSES.indexOf('radius');
  if (reasons === undefined) return CAUSES.indexOf('out-of-reach');
  // The evidence of a further account went to the person's first.
  return flags[row] & USER.alias ? -1 : reasons.causes[row];
}

/** Writes the values of a shard's rows. Only fusion has `reasons`. */
export function userWriter(
  rows: Rows,
  decimals: number,
  links: Links,
  { offsets }: Graph,
  reasons?: Reasons,
  namesOf?: (row: number) => Float64Array,
): WriteValue {
  const { lat, lon, sources, rounds, radiusKm, support, posts, flags, places, zones, areas, percents } = rows;
  const scale = 10 ** decimals;
  const parts = flags.slice();
  for (const row of links.rows) parts[row] |= HAS.links;
  const whenLocated = HAS.ties | HAS.location | (reasons ? HAS.percents : 0);
  return (row, out) => {
    const isLocated = !Number.isNaN(lat[row]);
    const hasReasons = isLocated && reasons?.hasPosterior[row] === 1;
    const cause = isLocated ? -1 : causeOf(rows, row, reasons);
    const names = isLocated && namesOf ? namesOf(row) : NO_NAMES;
    out.reserve(MAX_NUMBERS * MAX_NUMBER_BYTES + names.byteLength);
    const { bytes } = out;
    bytes[out.length] = parts[row] | (isLocated ? whenLocated : 0) | (hasReasons || cause >= 0 ? HAS.reasons : 0);
    let at = putUnsigned(bytes, out.length + 1, posts[row]);
    if (isLocated) {
      at = putUnsigned(bytes, at, offsets[row + 1] - offsets[row]);
      at = putUnsigned(bytes, at, names.length);
      if (names.length > 0) bytes.set(bytesOf(names), at);
      at += names.byteLength;
      at = putUnsigned(bytes, at, folded(Math.floor(lat[row] * scale + 0.5)));
      at = putUnsigned(bytes, at, folded(Math.floor(lon[row] * scale + 0.5)));
      at = putUnsigned(bytes, at, sources[row] | (rounds[row] << SOURCE_BITS));
      // An unknown radius is NaN, which this makes 0.
      at = putUnsigned(bytes, at, (radiusKm[row] * 10 + 0.5) | 0);
      at = putUnsigned(bytes, at, support[row]);
      at = putUnsigned(bytes, at, places[row] + 1);
      at = putUnsigned(bytes, at, zones[row] + 1);
      at = putUnsigned(bytes, at, areas[row] + 1);
      if (reasons) at = putUnsigned(bytes, at, percents[row]);
    }
    out.length = at;
    if (parts[row] & HAS.links) writeLinks(out, links, row);
    if (hasReasons) writeReasons(out, reasons, row);
    if (cause >= 0) out.unsigned(cause);
  };
}

function readLocation(value: ByteReader, scale: number, hasPercents: boolean): Location {
  const lat = value.signed() / scale;
  const lon = value.signed() / scale;
  const sourceAndRound = value.unsigned();
  return {
    lat,
    lon,
    source: sourceAndRound & ((1 << SOURCE_BITS) - 1),
    round: sourceAndRound >> SOURCE_BITS,
    radiusKm: value.unsigned() / 10 || null,
    support: value.unsigned(),
    place: value.unsigned() - 1,
    zone: value.unsigned() - 1,
    area: value.unsigned() - 1,
    percents: hasPercents ? value.unsigned() : 0,
  };
}

/** Gives their number, and steps over the names. */
function readTies(value: ByteReader, parts: number): number | undefined {
  if (!(parts & HAS.ties)) return undefined;
  const ties = value.unsigned();
  const names = value.unsigned();
  value.at += names * NO_NAMES.BYTES_PER_ELEMENT;
  return ties;
}

/** The names that a user's record keeps: see kept-names.ts. */
export function readNames(value: ByteReader): number[] {
  if (!(value.bytes[value.at++] & HAS.ties)) return [];
  const [_posts, _ties, length] = [value.unsigned(), value.unsigned(), value.unsigned()];
  const view = new DataView(value.bytes.buffer, value.bytes.byteOffset + value.at);
  return Array.from({ length }, (_, at) => view.getFloat64(at * NO_NAMES.BYTES_PER_ELEMENT, true));
}

const readLinks = (value: ByteReader, parts: number): string[] =>
  parts & HAS.links ? Array.from({ length: value.unsigned() }, () => value.text()) : [];

/** Reads a user as counts see them into `author`, and gives their other accounts. `scale` is ten to the run's decimals. */
export function readAuthor(
  value: ByteReader,
  scale: number,
  author: Author,
  current: (node: number) => number,
): readonly string[] {
  const parts = value.bytes[value.at++];
  const hasPercents = (parts & HAS.percents) !== 0;
  author.flags = parts & ((1 << FLAG_BITS) - 1);
  author.posts = value.unsigned();
  readTies(value, parts);
  author.source = -1;
  if (parts & HAS.location) {
    const { source, lat, lon, radiusKm, place, zone, area } = readLocation(value, scale, hasPercents);
    author.source = source;
    author.lat = lat;
    author.lon = lon;
    author.radiusKm = radiusKm ?? Number.NaN;
    author.place = place;
    author.zone = zone;
    author.district = area;
  }
  const linkedKeys = readLinks(value, parts);
  author.hasPosterior = hasPercents && (parts & HAS.reasons) !== 0;
  author.size = 0;
  if (!author.hasPosterior) return linkedKeys;
  for (let left = value.unsigned(), area = 0; left > 0; left--) {
    area += value.unsigned();
    const percent = value.unsigned();
    if (area < FIRST_DISTRICT) author.list(current(area), percent);
  }
  author.unseeded = value.unsigned();
  return linkedKeys;
}

export function readUser(value: ByteReader, decimals: number, explain: boolean): UserRecord {
  const scale = 10 ** decimals;
  const parts = value.bytes[value.at++];
  const hasPercents = (parts & HAS.percents) !== 0;
  const [hasReasons, isLocated] = [explain && (parts & HAS.reasons) !== 0, (parts & HAS.location) !== 0];
  return {
    flags: parts & ((1 << FLAG_BITS) - 1),
    posts: value.unsigned(),
    ties: readTies(value, parts),
    location: isLocated ? readLocation(value, scale, hasPercents) : undefined,
    linkedKeys: readLinks(value, parts),
    reasons: hasReasons && isLocated ? readReasons(value, hasPercents, scale) : undefined,
    cause: hasReasons && !isLocated ? CAUSES[value.unsigned()] : undefined,
  };
}
