import type { Post, PostSink } from './records.ts';
import { isTrue } from './values/numbers.ts';

export const NOT_PUBLIC = 'posts that are not public';
export const DELETED_LATER = 'posts that were deleted later';

/** What a record says of its author's wishes, as its platform writes it. Every reader hands over those that it has. */
export interface Signs {
  readonly visibility?: unknown;
  readonly isProtected?: unknown;
  readonly wasDeleted?: unknown;
  /** Mastodon's and Bluesky's ways to ask that an account be kept from outsiders. */
  readonly noindex?: unknown;
  readonly labels?: string;
}

const PRIVATE = /^(private|direct|limited|local|list|followers.*)$/i;

/** Passes on what the signs ask of an account or of one post, and says whether the post is withheld. */
export function obey(signs: Signs, userId: string, postId: string | undefined, out: PostSink): boolean {
  const { visibility, isProtected, wasDeleted, noindex, labels } = signs;
  if (isTrue(noindex) || labels?.includes('!no-unauthenticated'))
    out.notice({ kind: 'account', userId, way: 'opt_out', isClosed: true });
  const isPrivate = isTrue(isProtected) || (typeof visibility === 'string' && PRIVATE.test(visibility));
  if (!isPrivate && !isTrue(wasDeleted)) return false;
  out.notice({ kind: 'withheld', userId, postId });
  out.skip(isPrivate ? NOT_PUBLIC : DELETED_LATER);
  return true;
}

/**
 * Of the notices on one way of closing an account, that of the highest rank holds: the latest, and at one time the one
 * that closes. Without times, nothing shows that an account was opened again after it was closed.
 */
export const rankOf = ({ isClosed, timeMs }: { readonly isClosed: boolean; readonly timeMs?: number }): number =>
  timeMs === undefined ? (isClosed ? Number.POSITIVE_INFINITY : 0) : 2 * timeMs + Number(isClosed);

/** An edited tweet has a new id, and lists the ids of all its versions, oldest first. Those before its own are gone. */
export function dropEarlierVersions(versionIds: readonly string[], post: Partial<Post>, out: PostSink): void {
  const own = versionIds.indexOf(post.postId ?? '');
  for (let at = 0; at < own; at++) out.notice({ kind: 'deletion', userId: post.userId, postId: versionIds[at] });
}
