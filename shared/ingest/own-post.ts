import { compareBytes } from '../bytes/string-table.ts';
import type { Reference } from '../input/records.ts';

/** A post as its author's shard sees it. */
export interface OwnPost {
  /** A fingerprint of the post's URI, or else of its id; NaN if it has neither. */
  readonly id: number;
  /** Its id as a number, if it has a place and that id is one. */
  readonly serial: number;
  /** 0 if it is not known to have been edited. */
  readonly editedMs: number;
  /** NaN where unknown, as are `lat` and `lon`. */
  readonly timeMs: number;
  readonly lat: number;
  readonly lon: number;
  /** Half the size of its box, in degrees. */
  readonly halfLat: number;
  readonly halfLon: number;
  /** The town, county, region or country that its tag stands for, as a node of the `AreaTree`; else -1. */
  readonly area: number;
  readonly flags: number;
  readonly text: Uint8Array;
  /** Pairs: a `referenceCode`, then the name of the account. */
  readonly references: Float64Array;
}

export const POST = {
  /** In the author's own words, as against a repost or a follow. */
  own: 1,
  gps: 2,
  box: 4,
  feedApp: 8,
  automated: 16,
  looseId: 32,
} as const;

export const REFERENCE_KINDS = ['mention', 'quote', 'repost', 'follow'] as const;
export const CONDITION = { 'wide handles': 1, 'plain handles': 2, 'parent is there': 3 } as const;

/** A position in `REFERENCE_KINDS`, and a `CONDITION` or 0. */
export const referenceCode = ({ kind, onlyIf, id, postId }: Reference): number => {
  const condition = kind === 'mention' && id === undefined && postId !== undefined ? 'parent is there' : onlyIf;
  return REFERENCE_KINDS.indexOf(kind) | (condition ? CONDITION[condition] << 2 : 0);
};
export const kindIn = (code: number): number => code & 3;
export const conditionIn = (code: number): number => code >> 2;

/** The post without its place, unless it is known to come after the last whose place is to go. */
export function scrubbed(post: OwnPost, lastSerial: number): OwnPost {
  if (post.serial > lastSerial) return post;
  const flags = post.flags & ~(POST.gps | POST.box);
  return { ...post, lat: Number.NaN, lon: Number.NaN, halfLat: 0, halfLon: 0, area: -1, flags };
}

/** The last version is the post. After that, how much a copy holds: one capture may lack the place or the full text that another has. */
function richerFirst(a: OwnPost, b: OwnPost): number {
  return (
    b.editedMs - a.editedMs ||
    (b.flags & POST.gps) - (a.flags & POST.gps) ||
    (b.flags & POST.box) - (a.flags & POST.box) ||
    b.text.length - a.text.length ||
    b.references.length - a.references.length ||
    // The rest only makes the order total. A difference with NaN is falsy, so unknown values pass to the next test.
    compareBytes(a.text, 0, a.text.length, b.text, 0, b.text.length) ||
    a.lat - b.lat ||
    a.lon - b.lon ||
    a.halfLat - b.halfLat ||
    a.halfLon - b.halfLon ||
    b.area - a.area ||
    (a.timeMs || 0) - (b.timeMs || 0) ||
    a.flags - b.flags
  );
}

const byIdThenRicher = (a: OwnPost, b: OwnPost): number =>
  (a.id >= 0 ? a.id : -1) - (b.id >= 0 ? b.id : -1) || richerFirst(a, b);

const decoder = new TextDecoder();
/** Collectors differ in links, line breaks and punctuation. */
const lettersOf = (text: string): string => text.replace(/https?:\S*|\\n|[\s\p{P}]/gu, '');
const CUT_SHORT = /^$|^.{50,}(…|\.\.\.)( https?:\S+)?$/s;
const isStartOf = (cut: string, whole: string): boolean =>
  CUT_SHORT.test(cut) && lettersOf(whole).startsWith(lettersOf(cut));

/** Whether a row of a table says something else than those before it with its id, the first of which is the richest. */
function isAnotherPost(post: OwnPost, first: OwnPost, seen: Set<string>): boolean {
  if (!(post.flags & first.flags & POST.looseId) || first.editedMs > 0) return false;
  if (compareBytes(post.text, 0, post.text.length, first.text, 0, first.text.length) === 0) return false;
  const [text, richest] = [decoder.decode(post.text), decoder.decode(first.text)];
  const letters = lettersOf(text);
  if (
    letters === lettersOf(richest) ||
    isStartOf(text, richest) ||
    (richest !== '' && isStartOf(richest, text)) ||
    seen.has(letters)
  )
    return false;
  seen.add(letters);
  return true;
}

/** One user's posts in a canonical order, each once, without the deleted. */
export function distinctPosts(posts: OwnPost[], isDeleted: (id: number) => boolean): OwnPost[] {
  posts.sort(byIdThenRicher);
  let seen: Set<string> | undefined;
  let first: OwnPost | undefined;
  return posts.filter((post) => {
    if (isDeleted(post.id)) return false;
    // No id is equal to NaN, so posts without one are all kept.
    if (post.id !== first?.id) {
      first = post;
      seen = undefined;
      return true;
    }
    seen ??= new Set();
    return isAnotherPost(post, first, seen);
  });
}
