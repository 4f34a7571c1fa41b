import { roundTotal } from '../counts/table/rounding.ts';
import type { AreaTable } from '../counts/table/rows.ts';
import type { InputRecord, RunRecord } from '../run/record.ts';
import type { WordProfile } from '../words/word-table.ts';

// What a page is given, as JSON. The long lists are tuples, to keep the file small. Nothing in a report is about one user.

/** No place, on the map or in a list, is shown with fewer users. */
export const MIN_GROUP_USERS = 5;
export const MAPPED_RADIUS_KM = 50;

/** As in a table of counts, or an exact group taken from the exact total around it could leave one person. */
export const rounded = (users: number): number => roundTotal(users, MIN_GROUP_USERS);

/** `side` is that of the cell that the users lie in, in cells of the finest grid. */
export type MapGroup = readonly [lat: number, lon: number, users: number, side: number];

export type PlaceLabel = readonly [name: string, lat: number, lon: number];

export interface UserMap {
  readonly cellDegrees: number;
  readonly leastUsers: number;
  readonly groups: readonly MapGroup[];
  /** Users too far from others to be in any group. Every count here is `rounded`. */
  readonly unmapped: number;
  /** Users with no town and a radius over `MAPPED_RADIUS_KM`. They would pile up in the middle of their regions. */
  readonly vague: number;
}

export interface Ranking {
  readonly level: 'places' | 'regions' | 'countries' | 'areas';
  /** A plain count is its own interval. */
  readonly entries: readonly (readonly [name: string, authors: number, low: number, high: number])[];
}

/** A table of `aggregate`, to be drawn. A shape is rings of longitude and latitude; a point is a ring of one. */
export interface Choropleth {
  readonly table: AreaTable;
  readonly shapes: readonly number[][][][];
  readonly shapeOfRow: readonly number[];
}

export interface CountsPage extends Choropleth {
  /** The pattern of a topic. */
  readonly match?: string;
  readonly labels: readonly PlaceLabel[];
  readonly version: string;
}

export interface AreaFigures {
  readonly rankings: readonly Ranking[];
  /** Null for a run without posteriors, or with no area to show. */
  readonly choropleth: Choropleth | null;
}

export interface RadiusSpread {
  readonly medianKm: number;
  readonly bins: readonly {
    readonly source: string;
    readonly fromKm: number;
    readonly toKm: number;
    readonly users: number;
  }[];
}

export interface LocalWord extends WordProfile {
  readonly word: string;
  readonly lat: number;
  readonly lon: number;
  /** The town where most of its users are, if enough of them are close together. */
  readonly near: string;
  readonly alpha: number;
  readonly c: number;
  readonly users: number;
  readonly posts: number;
}

export interface RunFigures {
  readonly map: UserMap;
  /** The most important first. */
  readonly labels: readonly PlaceLabel[];
  /** Authors by what located them and in which round, and those who are not located. */
  readonly bySource: readonly number[];
  readonly byRound: readonly number[];
  readonly unlocated: number;
  /** Of authors who are not seeds. Null if too few have a radius. */
  readonly radii: RadiusSpread | null;
  /** The first local words, and how many there are in all. */
  readonly words: readonly LocalWord[];
  readonly localWordCount: number;
}

export interface RunReport extends Omit<RunRecord, 'inputs' | 'steps'>, RunFigures, AreaFigures {
  /** The first files, and how many there are in all. */
  readonly inputs: readonly InputRecord[];
  readonly inputCount: number;
}

export interface ExplorerData extends Pick<RunRecord, 'finishedAt' | 'options' | 'counts' | 'authors' | 'calibration'> {
  readonly layers: readonly string[];
  readonly labels: readonly PlaceLabel[];
  /** Those of the API's downloads that the run wrote. */
  readonly files: readonly string[];
  /** Someone of this run to look up. */
  readonly exampleUser?: string;
  /** The first of `words.csv`, to offer as an example or in place of one that was typed otherwise. */
  readonly words: readonly string[];
}
