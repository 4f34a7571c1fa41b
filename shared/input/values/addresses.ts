/** What a post's URL or `at://` address says. */
export interface PostAddress {
  /** A DID, a handle or `name@host`. Reddit's addresses name none. */
  readonly author?: string;
  /** The post's id among its author's or its server's. */
  readonly key: string;
  /** The id that its platform's reader gives it. */
  readonly postId: string;
}

const BLUESKY = /^(?:at:\/\/|https:\/\/bsky\.app\/profile\/)([^/\s]+)\/(?:app\.bsky\.feed\.)?post\/([\w.~:-]+)$/;
const TWITTER = /^https?:\/\/(?:\w+\.)?(?:twitter|x)\.com\/(\w{2,15})\/status(?:es)?\/(\d+)\S*$/;
const MASTODON = /^https:\/\/([^/\s]+)\/(?:@|users\/)([\w.-]+)(?:@([^/\s]+))?\/(?:statuses\/)?(\d+)$/;
const REDDIT = /^(?:https?:\/\/(?:\w+\.)?reddit\.com)?(?:\/r\/\w+)?\/comments\/(\w+)(?:\/[^/\s]*\/(\w+))?\S*$/;

export const isDid = (id = ''): boolean => id.startsWith('did:');

export function addressIn(cell: string): PostAddress | undefined {
  if (!cell.includes('/')) return undefined;
  const [, author, key] = BLUESKY.exec(cell) ?? TWITTER.exec(cell) ?? [];
  if (author) return { author, key, postId: isDid(author) ? `${author}/post/${key}` : key };
  const [, server, name, host = server, status] = MASTODON.exec(cell) ?? [];
  if (status) return { author: `${name}@${host.toLowerCase()}`, key: status, postId: status };
  const [, thread, comment] = REDDIT.exec(cell) ?? [];
  return thread ? { key: comment ?? thread, postId: comment ? `t1_${comment}` : `t3_${thread}` } : undefined;
}
