import { exchange } from '../../run/exchange.ts';

// What `read` sends to a shard and `index` takes up. Keys are streams of words (see `KeyWords.appendTo`).

/** A tie as one of its two ends sees it. */
export const END = { edge: 0, follows: 1, followedBy: 2, aliasOf: 3, personOf: 4 } as const;

/** An end's mark is its weight and its `END` kind; its tag is the mark and the shard of the other end. */
export const markOf = (kind: number, weight: number): number => (weight << 3) | kind;
export const kindInMark = (mark: number): number => mark & 7;
export const weightInMark = (mark: number): number => mark >> 3;
export const PLAIN_MARK = markOf(END.edge, 1);

/** In place of a profile's name, for a text that has no time, and neither replaces another nor is replaced. */
export const NO_VERSION = -1;

/** Each number's position in a record. One that has `textBytes` has a text, and `listLength` numbers follow one that has that. */
type Fields<Name extends string> = Readonly<Record<Name, number>>;

function fields<Name extends string>(...names: Name[]): Fields<Name> {
  return Object.fromEntries(names.map((name, at) => [name, at])) as Fields<Name>;
}

export const HOME_FIELD = fields('lat', 'lon');
/** `kind` is a position in `HOME_KINDS`. */
export const ORIGIN_FIELD = fields('lat', 'lon', 'kind', 'radiusKm');
export const NAME_FIELD = fields('name', 'rank');
export const DELETION_FIELD = fields('post');
/** `serial` is that of the last post whose place is to go. */
export const SCRUB_FIELD = fields('serial');
/** `way` is a position in `WAYS_TO_CLOSE`, and `rank` is the notice's `rankOf`. */
export const ACCOUNT_FIELD = fields('way', 'isClosed', 'rank');
/** The fingerprint of what was typed; NaN for an erasure. */
export const EXCLUSION_FIELD = fields('entry');
/** `kind` is a position in `ATTRIBUTES`. */
export const ATTRIBUTE_FIELD = fields('kind', 'textBytes');
/**
 * The text is that of the first `ATTRIBUTES` in turn, whose lengths come first, -1 for one that is not stated. It is a
 * version of the `profile` with that `profileName`, or `NO_VERSION`.
 */
export const PROFILE_FIELD = fields('location', 'bio', 'timeZone', 'profile', 'timeMs', 'textBytes');
/**
 * `id` is a fingerprint, or NaN. The list is its details, if it has the flag for them, and then its references: each a
 * `referenceCode` and the name of an account.
 */
export const POST_FIELD = fields('id', 'timeMs', 'flags', 'textBytes', 'listLength');
/** What most posts lack. `serial` is its id as a number, if that is one; `editedMs` and the fingerprint `uri` may be 0. */
export const DETAIL_FIELD = fields('lat', 'lon', 'halfLat', 'halfLon', 'area', 'serial', 'editedMs', 'uri');
export const HAS_DETAILS = 1 << 16;

/** All else that is known of a user is a record: its type, their key unless the record before has the same, then that type's fields. */
const FIELDS_OF = {
  /** The user was pointed at. */
  seen: fields(),
  /** The user is listed in their own right. */
  listed: fields(),
  excluded: EXCLUSION_FIELD,
  account: ACCOUNT_FIELD,
  scrub: SCRUB_FIELD,
  alias: fields(),
  seed: HOME_FIELD,
  /** A home from an earlier run's table. */
  earlierSeed: ORIGIN_FIELD,
  truth: HOME_FIELD,
  name: NAME_FIELD,
  /** A screen name or a post that serves no reference. Its owner may be left out by it all the same. */
  idleName: NAME_FIELD,
  /** From the earlier run: what its user went by; an outsider whom they mentioned; and a celebrity, under any key. */
  earlierName: NAME_FIELD,
  earlierMention: NAME_FIELD,
  celebrity: NAME_FIELD,
  deletion: DELETION_FIELD,
  attribute: ATTRIBUTE_FIELD,
  profile: PROFILE_FIELD,
  post: POST_FIELD,
  embeddedPost: POST_FIELD,
};

export const RECORD = fields(...(Object.keys(FIELDS_OF) as (keyof typeof FIELDS_OF)[]));

/** By type of record, what it takes to step over one. -1 for a field that it lacks. */
export const RECORD_SHAPES = Object.values(FIELDS_OF).map((own: Partial<Fields<string>>) => ({
  size: Object.keys(own).length,
  textBytes: own.textBytes ?? -1,
  listLength: own.listLength ?? -1,
}));

/** A handle is matched to a screen name first, and only then to an id. */
export const NAME_RANK = { screenName: 0, id: 1, otherSpelling: 2, celebrity: 3 } as const;

export const NEW_KEY = 0x80;

export interface Bucket {
  /** Both ends of a tie are sent at the same moment, so two shards list the ties between them in the same order. */
  readonly ends: Int32Array;
  /** Each record's type, with `NEW_KEY` if it takes the next of `keys`. */
  readonly types: Uint8Array;
  readonly keys: Int32Array;
  readonly numbers: Float64Array;
  readonly texts: Uint8Array;
  /** Whether this part sent, to any shard, a tie that is no plain edge; and any reference. */
  readonly hasMarks: boolean;
  readonly hasReferences: boolean;
  /** Whether it met a screen name that `isWideHandle`; and whether it stored a `Broadcast`. */
  readonly hasWideHandles: boolean;
  readonly hasBroadcast: boolean;
}

export const BUCKETS = exchange<Bucket>('input', 'buckets');
