import { lowerBound } from '../bytes/search.ts';
import { toStringTable } from '../bytes/string-table.ts';
import {
  EVIDENCE_KINDS,
  type Explanation,
  explainRow,
  type Reasons,
  RUNNERS_UP,
  TOP_WORDS,
} from '../fusion/reasons.ts';
import { roundCoordinate } from '../geo/round.ts';
import type { Rows } from '../run/rows.ts';
import type { Links } from './links.ts';
import type { WriteValue } from './pages.ts';
import { type ByteReader, type ByteWriter, folded, MAX_NUMBER_BYTES, putUnsigned } from './varint.ts';

// A user's value in a page, some fifteen bytes without reasons. Its first byte says which parts follow: the user's
// posts (always), their location, their other accounts, and the reasons for it. Coordinates are whole numbers of the
// last decimal place, so a page cannot hold a finer one than the run may publish.

const FLAG_BITS = 3;
const HAS = { links: 1 << FLAG_BITS, location: 2 << FLAG_BITS, reasons: 4 << FLAG_BITS } as const;
/** A source and a round share a byte for all but late rounds. */
const SOURCE_BITS = 4;
/** In the first byte, the posts and the location. */
const MAX_NUMBERS = 10;

export interface UserRecord {
  /** `USER` bits. */
  readonly flags: number;
  readonly posts: number;
  readonly linkedKeys: readonly string[];
  readonly location?: {
    readonly lat: number;
    readonly lon: number;
    readonly source: number;
    readonly round: number;
    readonly radiusKm: number | null;
    readonly support: number;
    readonly place: number;
    readonly zone: number;
    readonly area: number;
  };
  readonly explanation?: Explanation;
}

function writeReasons(out: ByteWriter, reasons: Reasons, row: number, decimals: number): void {
  const { percents, runnerLat, runnerLon, weights, words, wordWeights, bytes, offsets } = reasons;
  const scale = 10 ** decimals;
  out.unsigned(percents[row * (1 + RUNNERS_UP)]);
  for (let rank = 0; rank < RUNNERS_UP; rank++) {
    const percent = percents[row * (1 + RUNNERS_UP) + 1 + rank];
    out.unsigned(percent);
    if (percent === 0) continue;
    out.signed(Math.round(roundCoordinate(runnerLat[row * RUNNERS_UP + rank], decimals) * scale));
    out.signed(Math.round(roundCoordinate(runnerLon[row * RUNNERS_UP + rank], decimals) * scale));
  }
  out.copy(weights, row * EVIDENCE_KINDS.length, (row + 1) * EVIDENCE_KINDS.length);
  for (let at = row * TOP_WORDS; at < Math.min(words.length, (row + 1) * TOP_WORDS); at++) {
    if (words[at] < 0) continue;
    out.text(bytes, offsets[words[at]], offsets[words[at] + 1]);
    out.unsigned(wordWeights[at]);
  }
  out.unsigned(0);
}

function readReasons(value: ByteReader, scale: number): Explanation | undefined {
  const percents = new Uint8Array(1 + RUNNERS_UP);
  const [runnerLat, runnerLon] = [new Float32Array(RUNNERS_UP), new Float32Array(RUNNERS_UP)];
  percents[0] = value.unsigned();
  for (let rank = 0; rank < RUNNERS_UP; rank++) {
    percents[1 + rank] = value.unsigned();
    if (percents[1 + rank] > 0) [runnerLat[rank], runnerLon[rank]] = [value.signed() / scale, value.signed() / scale];
  }
  const weights = Uint8Array.from(EVIDENCE_KINDS, () => value.unsigned());
  const [texts, words, wordWeights] = [[] as string[], new Int32Array(TOP_WORDS).fill(-1), new Uint8Array(TOP_WORDS)];
  for (let word = value.text(); word !== ''; word = value.text()) {
    words[texts.length] = texts.length;
    wordWeights[texts.push(word) - 1] = value.unsigned();
  }
  return explainRow({ ...toStringTable(texts), percents, runnerLat, runnerLon, weights, words, wordWeights }, 0);
}

function writeLinks(out: ByteWriter, { rows, bytes, offsets }: Links, row: number): void {
  const [first, end] = [lowerBound(rows, row), lowerBound(rows, row + 1)];
  out.unsigned(end - first);
  for (let link = first; link < end; link++) out.text(bytes, offsets[link], offsets[link + 1]);
}

/** Writes the values of a shard's rows. */
export function userWriter(rows: Rows, decimals: number, links: Links, reasons?: Reasons): WriteValue {
  const { lat, lon, sources, rounds, radiusKm, support, posts, flags, places, zones, areas } = rows;
  const scale = 10 ** decimals;
  const parts = flags.slice();
  for (const row of links.rows) parts[row] |= HAS.links;
  return (row, out) => {
    const isLocated = !Number.isNaN(lat[row]);
    const hasReasons = isLocated && reasons !== undefined && reasons.percents[row * (1 + RUNNERS_UP)] > 0;
    out.reserve(MAX_NUMBERS * MAX_NUMBER_BYTES);
    const { bytes } = out;
    bytes[out.length] = parts[row] | (isLocated ? HAS.location : 0) | (hasReasons ? HAS.reasons : 0);
    let at = putUnsigned(bytes, out.length + 1, posts[row]);
    if (isLocated) {
      at = putUnsigned(bytes, at, folded(Math.floor(lat[row] * scale + 0.5)));
      at = putUnsigned(bytes, at, folded(Math.floor(lon[row] * scale + 0.5)));
      at = putUnsigned(bytes, at, sources[row] | (rounds[row] << SOURCE_BITS));
      // An unknown radius is NaN, which this makes 0.
      at = putUnsigned(bytes, at, (radiusKm[row] * 10 + 0.5) | 0);
      at = putUnsigned(bytes, at, support[row]);
      at = putUnsigned(bytes, at, places[row] + 1);
      at = putUnsigned(bytes, at, zones[row] + 1);
      at = putUnsigned(bytes, at, areas[row] + 1);
    }
    out.length = at;
    if (parts[row] & HAS.links) writeLinks(out, links, row);
    if (hasReasons) writeReasons(out, reasons, row, decimals);
  };
}

function readLocation(value: ByteReader, scale: number): UserRecord['location'] {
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
  };
}

export function readUser(value: ByteReader, decimals: number, explain: boolean): UserRecord {
  const scale = 10 ** decimals;
  const parts = value.unsigned();
  return {
    flags: parts & ((1 << FLAG_BITS) - 1),
    posts: value.unsigned(),
    location: parts & HAS.location ? readLocation(value, scale) : undefined,
    linkedKeys: parts & HAS.links ? Array.from({ length: value.unsigned() }, () => value.text()) : [],
    explanation: explain && parts & HAS.reasons ? readReasons(value, scale) : undefined,
  };
}
