import type { StringTable } from '../bytes/string-table.ts';

// What the input steps leave for each shard. Users are numbered across the run in the byte order of their account
// keys, and a shard is a range of those numbers. So numbers, and any sum taken in their order, do not depend on how
// many shards there are. A "row" is a user's position within their shard.

export interface Census {
  readonly shards: number;
  /** Shard `s` holds the users from `firstUser[s]` up to `firstUser[s + 1]`. */
  readonly firstUser: readonly number[];
  readonly users: number;
  readonly homes: number;
  readonly posts: number;
  readonly postsWithText: number;
  /** Posts with a point or a box. */
  readonly postsWithPlace: number;
  readonly references: number;
  /** The locations in profiles, whether or not they name a place. */
  readonly profiles: number;
  /** Accounts joined to another by `--identities`. */
  readonly aliases: number;
  /** Whether every tie is an unweighted edge, in which case graphs have no `kinds` or `counts`. */
  readonly plainEdges: boolean;
}

export const USER = {
  /** Has posts, ties of their own or a home in the input, as against being only mentioned, quoted or reposted. */
  author: 1,
  /** A bot or feed: its posts make no home, and are not among `Posts`. */
  feed: 2,
  /** Its evidence counts under another account of the same person; it has no ties or posts here. */
  alias: 4,
  /** Only the run of `--model` knew them. They serve as a friend, and are in no result. */
  borrowed: 8,
} as const;

/** The table's strings are account keys (see `accountKey`), in order. */
export interface Users extends StringTable {
  /** Of the key and `--seed`: the source of every choice that must look random. */
  readonly hashes: Int32Array;
  readonly posts: Uint32Array;
  readonly flags: Uint8Array;
}

/** What placed a user. The first four are kinds of home. */
export const SOURCES = [
  'given',
  'gps',
  'box',
  'profile',
  'ties',
  'words',
  'friend-words',
  'own-places',
  'own-profile',
  'prior',
] as const;
export type SourceName = (typeof SOURCES)[number];
export const SOURCE = Object.fromEntries(SOURCES.map((name, code) => [name, code])) as Record<SourceName, number>;

/** Known homes, by ascending row. */
export interface Homes {
  readonly rows: Int32Array;
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  /** A `SOURCE` code. */
  readonly kinds: Uint8Array;
  /** How loosely the home is known: the reach of its box or town, or of its GPS points. */
  readonly radiusKm: Float32Array;
  /** 1 for a home that fusion does not take as one: see `Home`. */
  readonly isBrief: Uint8Array;
  /** 1 for a home that the run of `--model` knew. Its model has learnt from that, so it is no test. */
  readonly isRecalled?: Uint8Array;
}

/** Users' own posts, each once, in an order that does not depend on the input's. The table's strings are texts. */
export interface Posts extends StringTable {
  /** Row `i` wrote the posts from `firstPost[i]` up to `firstPost[i + 1]`. */
  readonly firstPost: Uint32Array;
}

/** Where each of `Posts` was made. */
export interface PostPlaces {
  readonly firstPost: Uint32Array;
  /** The point, or the box's centre; NaN for neither. This and the columns after it are empty where no post has a place. */
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  /** Half the box's height and width in degrees; 0 for a point. */
  readonly halfLat: Float32Array;
  readonly halfLon: Float32Array;
  /** As in `OwnPost`. */
  readonly areas: Int32Array;
  /** 1 where the place counts as a point: GPS, or a box no larger than a city. */
  readonly isPoint: Uint8Array;
  /** See `dayOf`. */
  readonly days: Float32Array;
}

/** Accounts, in the data or outside it, that a shard's users mention and that at least one other user mentions too. */
export interface MentionedAccounts {
  /** Ascending, with an entry for each account that the row mentions. */
  readonly rows: Int32Array;
  /** A 52-bit hash that stands for the account; ascending within a row. */
  readonly accounts: Float64Array;
  /** How many distinct users mention it. */
  readonly audiences: Int32Array;
}

/** A shard's alias accounts, by ascending row, each with the run-wide number of its person. */
export interface Aliases {
  readonly rows: Int32Array;
  readonly persons: Int32Array;
}

/** The seeds that a trial may see, across all shards. */
export interface Seeds {
  /** Run-wide numbers, ascending. */
  readonly users: Int32Array;
  /** Each seed's home, as a position in `lat` and `lon`. A label is such a position. */
  readonly points: Int32Array;
  readonly kinds: Uint8Array;
  /** The distinct homes, along a space-filling curve, so that near homes lie near in memory. */
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  /** How loosely each of those is known: the widest radius of the seeds there. */
  readonly radiusKm: Float32Array;
  /** For calibration, each seed's held-out group, or -1. A method estimates a group as if its seeds had no places. */
  readonly heldOutGroups: Int8Array;
  readonly heldOutGroupCount: number;
  /** How many of the seeds have posts. */
  readonly withPosts: number;
}

/** A method's answer for each row of a shard. What it says of seeds is ignored, unless it has `Verdicts` on them. */
export interface Estimates {
  /** -1 for none; else a position in the seeds' homes or, past their end, in `extraLat` and `extraLon`. */
  readonly points: Int32Array;
  readonly extraLat: Float64Array;
  readonly extraLon: Float64Array;
  readonly sources: Uint8Array;
  /** The neighbours and words behind the answer. */
  readonly support: Uint32Array;
  /** The round that first placed the user; 0 if no round was needed. */
  readonly rounds: Uint8Array;
  /** `featureCount` finite numbers a row, from which calibration predicts the logarithm of the error. */
  readonly features: Float32Array;
  readonly featureCount: number;
}

export function emptyEstimates(rows: number, featureCount: number): Estimates {
  return {
    points: new Int32Array(rows).fill(-1),
    extraLat: new Float64Array(rows),
    extraLon: new Float64Array(rows),
    sources: new Uint8Array(rows),
    support: new Uint32Array(rows),
    rounds: new Uint8Array(rows),
    features: new Float32Array(rows * featureCount),
    featureCount,
  };
}

/** For `Verdicts.zones`: the row takes the names of its point. */
export const BY_POINT = -2;

/** What a posterior says of each row, beside its point. */
export interface Verdicts {
  /** NaN where there are too few seeds to know. */
  readonly radiusKm: Float32Array;
  /** As in `Rows`: only the areas that are likelier than not. */
  readonly places: Int32Array;
  readonly zones: Int32Array;
  readonly areas: Int32Array;
  readonly percents: Int32Array;
}

export function emptyVerdicts(rows: number): Verdicts {
  return {
    radiusKm: new Float32Array(rows).fill(Number.NaN),
    places: new Int32Array(rows).fill(-1),
    zones: new Int32Array(rows).fill(BY_POINT),
    areas: new Int32Array(rows).fill(-1),
    percents: new Int32Array(rows),
  };
}

/** The method's answers for those of a shard's held-out seeds that it placed, by ascending user. */
export interface Predictions {
  /** Run-wide numbers. */
  readonly users: Int32Array;
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  readonly features: Float32Array;
  readonly featureCount: number;
}

/** A trial's final word on each row: seeds at home, radii calibrated, `--max-radius` applied. Not yet rounded. */
export interface Located extends Verdicts {
  /** NaN for a user who is not located. */
  readonly lat: Float64Array;
  readonly lon: Float64Array;
  /** The position in the seeds' homes, or -1 where the answer is not one of them. */
  readonly points: Int32Array;
  readonly sources: Uint8Array;
  readonly support: Uint32Array;
  readonly rounds: Uint8Array;
}
