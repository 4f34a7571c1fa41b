import type { Notice } from '../records.ts';

/** An edited tweet has a new id, and lists the ids of all its versions, oldest first. Those before its own are gone. */
export function dropEarlierVersions(
  versionIds: readonly string[],
  { userId, postId = '' }: { readonly userId?: string; readonly postId?: string },
  out: { notice(notice: Notice): void },
): void {
  const own = versionIds.indexOf(postId);
  for (let at = 0; at < own; at++) out.notice({ kind: 'deletion', userId, postId: versionIds[at] });
}
