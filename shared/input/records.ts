import type { Skips } from './bad-record.ts';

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

/** A place tag that came without its box. */
export interface PlaceTag {
  /** The platform's id for it, where another file holds the places. */
  readonly id?: string;
  readonly name?: string;
  readonly type?: string;
  /** A point in the place or on its box. */
  readonly near?: Point;
}

export interface Point {
  readonly lat: number;
  readonly lon: number;
}

/** An account that a post points at. Replies count as mentions. The first of `id`, `postId` and `handle` is used. */
export interface Reference {
  readonly kind: 'mention' | 'quote' | 'repost' | 'follow';
  readonly id?: string;
  /** The account is whoever wrote this post. */
  readonly postId?: string;
  readonly handle?: string;
  /** `@bob.ray` is `bob.ray` where handles may hold more than ASCII letters, digits and `_`, and `bob` elsewhere. */
  readonly onlyIf?: 'wide handles' | 'plain handles';
}

/**
 * Something that a user did. A repost or a follow has references, and no text or place; a follow is here when the
 * platform gives it an id by which it may later be deleted.
 */
export interface Post {
  readonly kind: 'post' | 'repost' | 'follow';
  readonly userId: string;
  readonly postId?: string;
  /** Its id may be its thread's, so another row with that id and other words is another post. */
  readonly hasLooseId?: boolean;
  readonly screenName?: string;
  /** Where each server has its own ids: the author's `name@host` and the post's URI, which are the same on all. */
  readonly address?: string;
  readonly uri?: string;
  readonly text?: string;
  readonly timeMs?: number;
  readonly lat?: number;
  readonly lon?: number;
  /** When it was last edited. Of the copies of one post, the latest is the post. */
  readonly editedMs?: number;
  readonly box?: PlaceBox;
  readonly tag?: PlaceTag;
  /** The posting app's name, without markup. */
  readonly app?: string;
  /** Its author says that the account is a bot. */
  readonly isAutomated?: boolean;
  readonly references?: readonly Reference[];
  /** The platform's code for the text's language, such as `pt`. */
  readonly language?: string;
  /** Where on the platform it was posted: a subreddit's name, or a server's host. */
  readonly community?: string;
  /** Seen only inside another's quote, repost or reply. It is evidence, but the collector did not sample its author. */
  readonly isEmbedded?: boolean;
  /** Other posts may point at its author by its `postId`. */
  readonly isAddressable?: boolean;
}

/** An empty `location` or `bio` says that the user has none, and a missing one says nothing. */
export interface Profile {
  readonly userId: string;
  readonly screenName?: string;
  readonly location?: string;
  readonly timeZone?: string;
  /** What the user says of themselves, as plain text. */
  readonly bio?: string;
  /** As in `Post`. */
  readonly address?: string;
  readonly language?: string;
  readonly community?: string;
}

/** What a platform asks of those who hold its data. */
export type Notice =
  /** Some notices do not name the author, even if it is their whole account that was closed. */
  | { readonly kind: 'deletion'; readonly userId?: string; readonly postId: string; readonly closesAccount?: boolean }
  /** The record is itself a post that may not be used, nor may any copy of it. */
  | { readonly kind: 'withheld'; readonly userId: string; readonly postId?: string }
  /** The places of the user's posts are to go: up to and including this post, or all. */
  | { readonly kind: 'scrub'; readonly userId: string; readonly lastPostId?: string }
  /** The account was closed in some way, or opened again. For each way, the latest notice holds. */
  | {
      readonly kind: 'account';
      readonly userId: string;
      readonly way: (typeof WAYS_TO_CLOSE)[number];
      readonly isClosed: boolean;
      readonly timeMs?: number;
    };

export const WAYS_TO_CLOSE = ['delete', 'protect', 'suspend', 'opt_out'] as const;

/** How a home is known. An earlier run's table says so of each of its seeds. */
export const HOME_KINDS = ['given', 'gps', 'box', 'profile'] as const;

export interface HomeOrigin {
  readonly kind: (typeof HOME_KINDS)[number];
  readonly radiusKm: number;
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

/** Where a reader of posts puts what a record holds. */
export interface PostSink extends Skips {
  post(post: Post): void;
  /** A profile as it was at this time. It replaces the earlier ones, and one without a time replaces none. */
  profile(profile: Profile, timeMs?: number): void;
  notice(notice: Notice): void;
}

/**
 * Where readers put what they find. Ties and seeds come by the hundred million, so their ids are ranges of a buffer,
 * valid during the call only. An id is 1 to `MAX_ID_BYTES` of valid UTF-8 with no control character.
 */
export interface RecordSink extends Omit<PostSink, 'skip'> {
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
  seed(bytes: Uint8Array, id: number, idEnd: number, lat: number, lon: number, origin?: HomeOrigin): void;
  /** A place that posts in other files name by its id. */
  place(id: string, box: PlaceBox): void;
  /** An id or a handle, as it was typed. */
  exclusion(entry: string): void;
  identity(first: Account, second: Account): void;
}

export const MAX_ID_BYTES = 512;
