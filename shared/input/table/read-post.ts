import type { Skips } from '../bad-record.ts';
import { dropEarlierVersions, obey } from '../consent.ts';
import type { Post, PostSink } from '../records.ts';
import { addressIn, type PostAddress } from '../values/addresses.ts';
import { spareId } from '../values/ids.ts';
import { commentIn, distinctReferences, namedInRepost, repostedIn } from '../values/mentions.ts';
import { isTrue } from '../values/numbers.ts';
import { handleOf, plainApp } from '../values/text.ts';
import type { Row } from './cells.ts';
import { type Layout, POST_JOINER } from './layout.ts';
import { itemsIn, PostFields } from './post-fields.ts';
import { RowReferences } from './row-references.ts';

export type PostReader = (row: Row, line: number, out: PostSink, isEmbedded?: true) => boolean;

/** What a post has whether it is a repost or not. */
type Common = Pick<Post, 'userId' | 'postId' | 'screenName' | 'address' | 'uri' | 'timeMs' | 'app' | 'isEmbedded'>;

/** The author's `name@host`, if the row shows one. Beside a boost, the URL may be that of the original. */
function addressOf(handle: string, url: PostAddress | undefined): string | undefined {
  if (url?.author?.startsWith(`${handle.split('@')[0]}@`)) return url.author;
  return handle.indexOf('@') > 0 ? handle : undefined;
}

const hasSignsOfConsent = ({ columns }: Layout): boolean =>
  (columns.visibility ?? columns.is_protected ?? columns.was_deleted ?? columns.noindex ?? columns.labels) !==
  undefined;

/** Whether a row of posts can say that a post is withheld, deleted or edited, or that an account is closed. */
export const mayWithdraw = (layout: Layout): boolean =>
  layout.isFlattened ||
  hasSignsOfConsent(layout) ||
  (layout.columns.edited_at ?? layout.columns.version_ids) !== undefined;

export function profileReader(layout: Layout, file: string): PostReader {
  const { columns } = layout;
  const fields = new PostFields(layout);
  return (row, line, out) => {
    const userId = fields.user(row, addressIn(row.text(columns.post_url)), file, line, out);
    if (userId === undefined) return false;
    obey(fields.signs(row), userId, undefined, out);
    out.profile({ ...fields.profile(row, userId), language: fields.optional(row, columns.language) });
    return true;
  };
}

/** Reads rows of posts, whether they are delimited text, JSON or Parquet, and whichever tool wrote them. */
export function postReader(layout: Layout, file = ''): PostReader {
  const { columns, joinedPosts, isOutline } = layout;
  const fields = new PostFields(layout);
  const references = new RowReferences(fields, isOutline);
  const { postIdPrefix = '', isReddit } = fields.collector;
  const hasProfile = (columns.location ?? columns.bio ?? columns.time_zone) !== undefined;
  const hasSigns = hasSignsOfConsent(layout);
  const hasOwnId = (columns.post_id ?? columns.post_url) !== undefined;
  const isAddressable = (hasOwnId && (isReddit || (columns.parent_id ?? columns.quote_id) !== undefined)) || undefined;
  const hasLooseId = (file !== '' && (hasOwnId || columns.thread_id !== undefined)) || undefined;

  function postIdOf(row: Row, address: PostAddress | undefined, skips: Skips): string | undefined {
    const given =
      fields.optional(row, columns.post_id) ?? (address ? undefined : fields.optional(row, columns.thread_id));
    if (given === undefined) return address?.postId;
    if (isOutline) return address && `${address.postId}/${given}`;
    const id = spareId(fields.bare(given), 'post_id', skips);
    return id === undefined || postIdPrefix === '' || /^t\d_/.test(id) ? id : postIdPrefix + id;
  }

  function postOf(row: Row, common: Common, whole: string, skips: Skips): Post {
    const { userId, postId, screenName, address, uri, timeMs, app, isEmbedded } = common;
    const original = references.flaggedOriginal(row, whole, userId, skips);
    const handle = original ? undefined : repostedIn(whole);
    const text = handle === undefined ? whole : commentIn(whole);
    if (original || text === undefined)
      return {
        kind: 'repost',
        userId,
        postId,
        screenName,
        address,
        uri,
        timeMs,
        app,
        isEmbedded,
        references: distinctReferences(original ? [original] : namedInRepost(whole)),
      };
    const referenced = references.referenced(row, text, userId, skips);
    const { lat, lon, box, tag } = fields.place(row, skips);
    return {
      kind: 'post',
      userId,
      postId,
      hasLooseId,
      screenName,
      address,
      uri,
      text: text || undefined,
      timeMs,
      editedMs: fields.timeMs(row, columns.edited_at, skips),
      lat,
      lon,
      box,
      tag,
      app,
      isAutomated: isTrue(row.text(columns.is_bot)) || undefined,
      references: distinctReferences(
        handle === undefined
          ? referenced
          : [{ kind: 'quote', handle }, ...referenced, ...namedInRepost(whole).slice(1)],
      ),
      language: fields.optional(row, columns.language),
      community: fields.optional(row, columns.community),
      isEmbedded,
      isAddressable,
    };
  }

  return (row, line, out, isEmbedded) => {
    const url = columns.post_url === undefined ? undefined : addressIn(row.text(columns.post_url));
    const userId = fields.user(row, url, file, line, out);
    if (userId === undefined) return false;
    const postId = postIdOf(row, url, out);
    if (hasSigns && obey(fields.signs(row), userId, postId, out)) return false;
    const screenName = handleOf(fields.optional(row, columns.screen_name));
    const timeMs = fields.timeMs(row, columns.created_at, out);
    const address = addressOf(screenName ?? userId, url);
    const uri = address && address === url?.author ? row.text(columns.post_url) : undefined;
    const common = {
      userId,
      postId,
      screenName,
      address,
      uri,
      timeMs,
      app: plainApp(fields.optional(row, columns.app)),
      isEmbedded,
    };
    const text = fields.text(row);
    if (!joinedPosts) out.post(postOf(row, common, text, out));
    else {
      const parts = text.split(POST_JOINER);
      const posts = parts.map((part, at) => postOf(row, { ...common, postId: postId && `${postId}/${at}` }, part, out));
      for (const post of posts) out.post(post);
    }
    if (columns.version_ids !== undefined) dropEarlierVersions(itemsIn(row.text(columns.version_ids)), common, out);
    const profile = hasProfile ? fields.profile(row, userId, timeMs === undefined ? undefined : '') : undefined;
    if (profile && (profile.location ?? profile.bio ?? profile.timeZone) !== undefined)
      out.profile(address ? { ...profile, address } : profile, timeMs);
    return true;
  };
}
