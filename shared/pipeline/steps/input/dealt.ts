import { exchange } from '../../../run/exchange.ts';

// What `read` deals to a shard and `index` takes up. Keys are streams of words (see `KeyWords.appendTo`).

/** A tie as one of its two ends sees it. */
export const END = { edge: 0, follows: 1, followedBy: 2, aliasOf: 3, personOf: 4 } as const;

/** An end's mark is its weight and its `END` kind; its tag is the mark and the shard of the other end. */
export const markOf = (kind: number, weight: number): number => (weight << 3) | kind;
export const kindInMark = (mark: number): number => mark & 7;
export const weightInMark = (mark: number): number => mark >> 3;
export const PLAIN_MARK = markOf(END.edge, 1);

/** All else that is known of a user is a note: a key tagged with one of these, then the numbers listed. */
export const NOTE = {
  /** Nothing: the user was pointed at. */
  seen: 0,
  /** Nothing: the user is listed in their own right. */
  listed: 1,
  excluded: 2,
  alias: 3,
  /** lat, lon. */
  seed: 4,
  truth: 5,
  /** The handle's name, and its `NAME_RANK`. */
  name: 6,
  /** The post's id. */
  deletion: 7,
  /** The zone's hash. */
  timeZone: 8,
  /** The length of its text. */
  location: 9,
  /** id, content, timeMs, lat, lon, halfLat, halfLon, flags, the text's length, the references' length, the references. */
  post: 10,
} as const;

/** A handle is matched to a screen name first, and only then to an id. */
export const NAME_RANK = { screenName: 0, id: 1 } as const;

export interface Dealt {
  /** Both ends of a tie are dealt at the same moment, so two shards list the ties between them in the same order. */
  readonly ends: Int32Array;
  readonly notes: Int32Array;
  readonly numbers: Float64Array;
  readonly texts: Uint8Array;
  /** Whether this part dealt, to any shard, a tie that is no plain edge; and any reference. */
  readonly hasMarks: boolean;
  readonly hasReferences: boolean;
}

export const BUCKETS = exchange<Dealt>('input', 'buckets');
