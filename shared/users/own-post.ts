/** A post as its author's shard sees it. */
export interface OwnPost {
  /** A fingerprint of the post's id; NaN if it has none. */
  readonly id: number;
  /** A fingerprint of its text. */
  readonly content: number;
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
  /** Pairs: a position in `REFERENCE_KINDS`, then the name of the account. */
  readonly references: Float64Array;
}

export const POST = {
  /** In the author's own words, as against a repost or a follow. */
  own: 1,
  gps: 2,
  box: 4,
  feedApp: 8,
} as const;

export const REFERENCE_KINDS = ['mention', 'quote', 'repost', 'follow'] as const;

/** How much a copy of a post holds: one capture may lack the place or the full text that another has. */
function richerFirst(a: OwnPost, b: OwnPost): number {
  return (
    (b.flags & POST.gps) - (a.flags & POST.gps) ||
    (b.flags & POST.box) - (a.flags & POST.box) ||
    b.text.length - a.text.length ||
    b.references.length - a.references.length ||
    // The rest only makes the order total. A difference with NaN is falsy, so unknown values pass to the next test.
    a.content - b.content ||
    a.lat - b.lat ||
    a.lon - b.lon ||
    a.halfLat - b.halfLat ||
    a.halfLon - b.halfLon ||
    b.area - a.area ||
    (a.timeMs || 0) - (b.timeMs || 0) ||
    a.flags - b.flags
  );
}

/** One user's posts in a canonical order, each id once, without the deleted. */
export function distinctPosts(posts: OwnPost[], deleted: ReadonlySet<number>): OwnPost[] {
  const sortable = (post: OwnPost): number => (Number.isNaN(post.id) ? -1 : post.id);
  posts.sort((a, b) => sortable(a) - sortable(b) || richerFirst(a, b));
  return posts.filter((post, i) => post.id !== posts[i - 1]?.id && !deleted.has(post.id));
}
