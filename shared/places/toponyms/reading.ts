/** One place that some words may mean. */
export interface Reading {
  /** A position in `Towns` or, past their end, a zone; -1 for a point. */
  readonly entity: number;
  /** For a zone, the town nearest the middle of its people. */
  readonly lat: number;
  readonly lon: number;
  /** A town's radius; for a zone, the distance that holds 68% of its people. */
  readonly radiusKm: number;
  /** A US county is a region here. */
  readonly level: 'point' | 'town' | 'region' | 'country';
  /**
   * The chance that a resident of `entity` would write it this way, relative to its usual name. It leaves out how
   * many residents there are.
   */
  readonly weight: number;
  /**
   * Whether the words name only a part of the zone, as Kent is of England. The position and the radius are then the
   * part's, and the weight includes its share of the zone's people.
   */
  readonly isPart: boolean;
}

/** What stands beside a name: "I live in", "here in", "from", or with none of these its own region or country. */
export type Cue = 'home' | 'here' | 'origin' | 'address' | 'none';

export interface Toponym<Kind extends Reading = Reading> {
  /** The `nameKey` of the words. */
  readonly key: string;
  /** The namesakes that fit, the largest first: at most 12, but for a continent's countries. */
  readonly readings: readonly Kind[];
  readonly cue: Cue;
  /** The chance that the words are here only a plain word, or the name of a person, a team or the like. */
  readonly wordiness: number;
}

/** The wordiness of a name that its own region or country confirms. */
export const ADDRESS_WORDINESS = 0.02;

/** A toponym that is likelier than this to be a word is left out. */
export const MOST_WORDINESS = 0.9;

export const chanceOf = (odds: number): number => odds / (1 + odds);

export const asAddress = <Kind extends Reading>(key: string, readings: readonly Kind[]): Toponym<Kind> => ({
  key,
  readings,
  cue: 'address',
  wordiness: ADDRESS_WORDINESS,
});

/** Whether there is a toponym, and it is at least as likely a place as a word. */
export const isLikely = <Kind extends Reading>(found?: Toponym<Kind>): found is Toponym<Kind> =>
  found !== undefined && found.wordiness <= 0.5;
