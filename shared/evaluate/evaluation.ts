// What `evaluate` finds, as plain JSON: `--json` prints it, `evaluation.json` stores it and the report draws it.
// Shares run from 0 to 1, and a figure that the data cannot give is null. Nothing here is about one individual.

export const EVALUATION_FORMAT = 1;

export const WITHIN_KM = ['10', '25', '30', '100', '161'] as const;
export type WithinKm<Value> = Readonly<Record<(typeof WITHIN_KM)[number], Value>>;

/** A 95% bootstrap interval. */
export type Interval = readonly [low: number, high: number];

export interface Accuracy {
  readonly users: number;
  readonly located: number;
  readonly coverage: number;
  /** Over the located users; null if they are too few. */
  readonly median_km: number | null;
  readonly mean_km: number | null;
  /** Over all the users: one who is not located is a miss. */
  readonly within_km: WithinKm<number>;
  /** The area under the share-within curve, on a log axis from 1 km to the antipodes. Higher is better. */
  readonly auc: number;
}

export interface Intervals {
  readonly coverage: Interval;
  readonly median_km: Interval | null;
  readonly mean_km: Interval | null;
  readonly within_km: WithinKm<Interval>;
  readonly auc: Interval;
}

export interface RadiusGroup {
  readonly users: number;
  readonly median_radius_km: number;
  readonly median_km: number;
  /** The share whose true home lies within their radius. The aim is 0.68. */
  readonly held: number;
}

export interface RadiusCalibration extends RadiusGroup {
  readonly surer_half: RadiusGroup;
  readonly less_sure_half: RadiusGroup;
  /** Up to ten groups of equal size, from the narrowest radii to the widest. */
  readonly bins: readonly RadiusGroup[];
}

export const BREAKDOWNS = [
  'round',
  'source',
  'neighbours',
  'posts',
  'country',
  'region',
  'county',
  'area',
  'layer',
  'home',
  'urban',
] as const;
export type Breakdown = (typeof BREAKDOWNS)[number];

export interface Group extends Accuracy {
  readonly group: string;
  /** For `country`, `region`, `county` and `area`: the share of the group whom the method put in that same one. */
  readonly same_area?: number;
}

export const SCORED_LEVELS = ['country', 'region', 'county', 'area'] as const;
export type ScoredLevel = (typeof SCORED_LEVELS)[number];

export interface MethodScore extends Accuracy {
  readonly method: string;
  /** An oracle is told the true home, so it is no method. Nor is it a bound: it uses only one neighbour. */
  readonly kind: 'method' | 'baseline' | 'oracle';
  readonly intervals: Intervals;
  /** Null where the method gave too few users a radius. */
  readonly radius: RadiusCalibration | null;
  /** Of all posts, the share whose author is located, seeds included; the mean over folds. */
  readonly posts_located: number | null;
  /** Of the users whose true home lies in an area of that level, the share put in the right one. */
  readonly same_area: Readonly<Partial<Record<ScoredLevel, number>>>;
  /** The share of users within each of `Evaluation.curve_km`. */
  readonly curve: readonly number[];
  /** Graph methods only: all scored users as they stood after each round. `by.round` groups them by their first. */
  readonly after_round: readonly (Accuracy & { readonly round: number; readonly curve: readonly number[] })[];
  /** Small groups are pooled as "other". A breakdown that the data does not have is absent. */
  readonly by: Readonly<Partial<Record<Breakdown, readonly Group[]>>>;
}

export interface NearestNeighbourAnalysis {
  /** Users with a home who have a neighbour with one. */
  readonly users: number;
  readonly median_km: number;
  readonly within_km: WithinKm<number>;
  /** The share whose nearest neighbour is within each of `Evaluation.curve_km`. */
  readonly curve: readonly number[];
}

export interface TriangleAnalysis {
  /** Users in at least one triangle whose three homes are known. */
  readonly users: number;
  /** Between a user's number of neighbours and the mean length of their triangles. */
  readonly spearman: number | null;
  readonly by_neighbours: readonly { readonly group: string; readonly users: number; readonly median_km: number }[];
}

export interface LayerAnalysis {
  readonly layer: string;
  /** Located people with accounts on both this layer and another. */
  readonly joining: number;
  /** Users of this layer alone who were located with no seed but those of the other layers. */
  readonly located: number;
  readonly method: string;
  /** Over those of this layer's own users whose home is known; null if they are too few. */
  readonly accuracy: Accuracy | null;
  /** Between the two lists of shares below. */
  readonly pearson: number | null;
  readonly countries: readonly { readonly country: string; readonly joining: number; readonly located: number }[];
}

export interface AlphaAnalysis {
  readonly words: number;
  readonly local_words: number;
  /** From rank 1, the highest α; thinned on a log axis. */
  readonly by_rank: readonly { readonly rank: number; readonly alpha: number }[];
}

export interface PlaceWordAnalysis {
  /** Local words that name a place in the gazetteer. */
  readonly words: number;
  readonly median_km: number;
  readonly within_km: WithinKm<number>;
  /** The share whose centre is within each of `Evaluation.curve_km` of that place. */
  readonly curve: readonly number[];
}

export interface LanguageAnalysis {
  readonly ego_networks: number;
  /** Pearson's r between a pair's measure and their distance, averaged over ego networks through Fisher's z. */
  readonly cosine_r: number | null;
  readonly jensen_shannon_r: number | null;
}

/** The papers' analyses. One that the data cannot support is absent. */
export interface Analyses {
  readonly nearest_neighbour?: NearestNeighbourAnalysis;
  readonly triangles?: TriangleAnalysis;
  readonly layers?: readonly LayerAnalysis[];
  readonly alpha?: AlphaAnalysis;
  readonly place_words?: PlaceWordAnalysis;
  readonly language?: LanguageAnalysis;
}

export interface AgreementGroup {
  readonly group: string;
  readonly users: number;
  /** Over the located: the distance from the answer to the town that was hidden. */
  readonly median_km: number | null;
  /** Over all of the group. */
  readonly within_161_km: number;
  /** The yardstick: the same if everyone were put in the one town that is near the most of the hidden ones. */
  readonly one_town_within_161_km: number;
  /** Of those with a radius. The hidden town may be wrong too, so a true 68% shows as less. */
  readonly in_radius: number | null;
}

/** One kind of self-report hidden, and predicted by fusion from all else. It is no accuracy: what is hidden may be wrong. */
export interface Agreement extends AgreementGroup {
  /** By what placed the user, and by the smallest kind of area named for them. */
  readonly by_source: readonly AgreementGroup[];
  readonly by_level: readonly AgreementGroup[];
}

/** A table of `aggregate` under fusion, against the true one. Each figure is the mean over folds. */
export interface Misplacement {
  readonly by: ScoredLevel;
  /** The located authors with a known home in an area of that level, whether it was hidden or not. */
  readonly users: number;
  /** Half the summed absolute difference between the two tables' shares. */
  readonly misplaced: number;
  /** The same for a table of the visible seeds only. */
  readonly seeds_alone: number | null;
}

export interface Evaluation {
  readonly product: 'whereabouts';
  readonly format: number;
  readonly version: string;
  readonly design: {
    /** `agreement` where too few homes are known to score any method. */
    readonly kind: 'folds' | 'seed-share' | 'truth' | 'agreement';
    readonly folds: number;
    /** The share of the known homes that a method saw; the mean over folds. */
    readonly seed_share: number;
    readonly seed: number;
    /** Who was hidden and who was scored, in a sentence or two. */
    readonly description: string;
  };
  /** The options that every method ran with, and the files read, so that the evaluation can be repeated. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly inputs: readonly {
    readonly name: string;
    readonly kind: string;
    readonly layer: string;
    readonly sha256: string;
    readonly records: number;
    /** Lines and values left out, by reason. */
    readonly skipped: Readonly<Record<string, number>>;
  }[];
  readonly counts: {
    readonly users: number;
    readonly posts: number;
    /** Known homes in the input, and how many of them a method saw (the mean over folds). */
    readonly homes: number;
    readonly visible_seeds: number;
    /** Distinct users hidden: `scored` plus `no_evidence`. */
    readonly hidden: number;
    readonly scored: number;
    /** Hidden users with no tie, text or profile, whom no method could place. They are not scored. */
    readonly no_evidence: number;
    /** Homes that came from a profile. They may be seeds, and are never taken as the truth. */
    readonly profile_homes: number;
  };
  /** The distances at which every curve is sampled, ascending. */
  readonly curve_km: readonly number[];
  readonly methods: readonly MethodScore[];
  readonly misplacement: readonly Misplacement[];
  /** A group is the kind that was hidden: `places`, `profile` or `words`. */
  readonly agreement: readonly Agreement[];
  readonly analyses: Analyses;
  readonly warnings: readonly string[];
}
