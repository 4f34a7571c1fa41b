export const INPUT_KINDS = [
  'posts',
  'edges',
  'follows',
  'seeds',
  'profiles',
  'exclude',
  'identities',
  'truth',
] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

/** A platform's place, in degrees. `west` is greater than `east` where the box crosses the date line. */
export interface PlaceBox {
  readonly south: number;
  readonly west: number;
  readonly north: number;
  readonly east: number;
  /** As the platform gives them: "Ames, IA" or "Iowa, USA"; and `city`, `admin`, `country`, `poi` or `neighborhood`. */
  readonly name?: string;
  readonly type?: string;
}

/** An account that a post points at. Replies count as mentions. The id is used if given, else the handle. */
export interface Reference {
  readonly kind: 'mention' | 'quote' | 'repost' | 'follow';
  readonly id?: string;
  readonly handle?: string;
}

/**
 * Something that a user did. A repost or a follow has references, and no text or place; a follow is here when the
 * platform gives it an id by which it may later be deleted.
 */
export interface Post {
  readonly kind: 'post' | 'repost' | 'follow';
  readonly userId: string;
  readonly postId?: string;
  readonly screenName?: string;
  readonly text?: string;
  readonly timeMs?: number;
  readonly lat?: number;
  readonly lon?: number;
  readonly box?: PlaceBox;
  /** The posting app's name, without markup. */
  readonly app?: string;
  readonly references?: readonly Reference[];
  /** The platform's code for the text's language, such as `pt`. */
  readonly language?: string;
  /** Where on the platform it was posted: a subreddit's name, or a server's host. */
  readonly community?: string;
  /** Seen only inside another's quote, repost or reply. It is evidence, but the collector did not sample its author. */
  readonly isEmbedded?: boolean;
}

export interface Profile {
  readonly userId: string;
  readonly screenName?: string;
  readonly location?: string;
  readonly timeZone?: string;
  /** What the user says of themselves, as plain text. */
  readonly bio?: string;
}

export interface Account {
  /** Empty for inputs that have no layer tag. */
  readonly layer: string;
  readonly userId: string;
}

/** The text of a table whose only columns are a tie's source and target. */
export interface PlainRows {
  readonly directed: boolean;
  readonly bytes: Uint8Array;
  readonly separator: number;
  readonly header: Uint8Array;
}

/** Takes as ties the rows from `start` on, for as long as they are plainly two sound ids. */
export type PlainRowTaker = (start: number) => { readonly end: number; readonly rows: number };

/**
 * Where readers put what they find. Ties and seeds come by the hundred million, so their ids are ranges of a buffer,
 * valid during the call only. An id is 1 to `MAX_ID_BYTES` of valid UTF-8 with no control character.
 */
export interface RecordSink {
  tie(
    directed: boolean,
    bytes: Uint8Array,
    from: number,
    fromEnd: number,
    to: number,
    toEnd: number,
    weight: number,
  ): void;
  /** A quicker way to the same ties, if the sink has one. */
  plainRowTaker?(rows: PlainRows): PlainRowTaker | undefined;
  seed(bytes: Uint8Array, id: number, idEnd: number, lat: number, lon: number): void;
  post(post: Post): void;
  deletion(userId: string, postId: string): void;
  profile(profile: Profile): void;
  exclusion(userId: string): void;
  identity(first: Account, second: Account): void;
}

export const MAX_ID_BYTES = 512;
