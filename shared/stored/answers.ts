import type { Cause, Grounds } from '../fusion/reasons.ts';
import type { AreaLevel } from '../places/area-levels.ts';
import type { Probabilities, ResultRow } from '../run/columns.ts';

// What lookups give, on the command line, in the library and over HTTP. Fields are named as the columns of
// locations.csv and words.csv are, and an empty cell is null.

export interface Spot {
  readonly lat: number;
  readonly lon: number;
  readonly place: string | null;
  readonly region: string | null;
  readonly country: string | null;
}

/** An area of a posterior. Its point is a town in it, and it has no name finer than its level. */
export interface LikelyArea extends Spot {
  readonly level: AreaLevel;
  readonly county: string | null;
  readonly probability: number;
}

/** Why fusion chose a place. Shares run from 0 to 1. */
export interface Reasoning extends Grounds {
  /** Of the answer's own area, at the finest level at which that is the likeliest. */
  readonly probability: number;
  /** The next likeliest areas of that level. */
  readonly runners_up: readonly (Spot & { readonly probability: number })[];
  /** The posterior: the likely areas of every level, each before those inside it. Empty for a run of format 1. */
  readonly areas: readonly LikelyArea[];
  /** The probability of living where no seed does, which no area has. */
  readonly unseeded: number;
}

export interface UserRow extends ResultRow {
  /** With `explain`: the round that first placed the user, or 0 if no round was needed. */
  readonly round?: number | null;
  /** With `explain`: null unless fusion placed the user, or their home is known only loosely. */
  readonly explanation?: Reasoning | null;
  /** With `explain`: why the user is not located, if the run recorded it. */
  readonly cause?: Cause;
}

/** Where a word was really used, by groups of at least 5 users. */
export interface WordUsage {
  /** The towns of the groups that are close together, most users first. */
  readonly places: readonly (Spot & { readonly users: number })[];
  /** The largest groups. A group's users are all within that many degrees of its position. */
  readonly groups: readonly Readonly<Record<'lat' | 'lon' | 'users' | 'reach_degrees', number>>[];
  /** For a local word, posts by their distance from the centre. */
  readonly rings: readonly Readonly<Record<'from_km' | 'to_km' | 'mean_km' | 'posts' | 'with_word', number>>[];
}

/** The spot is the word's centre of mass, where it may be that nobody used it. */
export interface WordRow extends Spot {
  readonly word: string;
  readonly alpha: number;
  readonly c: number;
  readonly users: number;
  readonly posts: number;
  readonly local: 0 | 1;
  /** Absent in a run of format 1, and for words far down `words.csv`. */
  readonly usage?: WordUsage;
}

/** Someone who was not in the run. */
export interface Person {
  /** What they wrote, a post a line. */
  readonly text?: string;
  /** Their profile's location field, and their bio. */
  readonly location?: string;
  readonly bio?: string;
  /** Ids of users who were in the run, on this layer. */
  readonly friends?: readonly string[];
  readonly layer?: string;
}

/** Where their words, their profile and their friends point. */
export interface UnseenAnswer {
  /** Null when none gave any evidence. */
  readonly estimate:
    | (Spot &
        Probabilities & {
          readonly county: string | null;
          readonly radius_km: number | null;
          readonly source: string;
          readonly support: number;
          readonly explanation: Reasoning;
        })
    | null;
  /** How many of the friends the run has located. */
  readonly friends_located: number;
}
