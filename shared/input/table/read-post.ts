import type { Skips } from '../bad-record.ts';
import type { Collector } from '../collectors.ts';
import type { Notice, Post, Profile } from '../records.ts';
import { dropEarlierVersions } from '../values/edits.ts';
import { spareId } from '../values/ids.ts';
import { commentIn, distinctReferences, namedInRepost, repostedIn } from '../values/mentions.ts';
import { handleOf, plainApp } from '../values/text.ts';
import { readTime } from '../values/time.ts';
import type { Row } from './cells.ts';
import { POST_JOINER } from './layout.ts';
import type { Columns } from './names.ts';
import { itemsIn, PostFields } from './post-fields.ts';
import { RowReferences } from './row-references.ts';

/** Where a reader of posts puts what a row holds. */
export interface PostSink extends Skips {
  post(post: Post): void;
  profile(profile: Profile): void;
  notice(notice: Notice): void;
}

export interface PostLayout {
  readonly columns: Columns;
  readonly collector?: Collector;
  readonly joinedPosts?: boolean;
}

type UserOf = (row: Row, line: number) => string;
export type PostReader = (row: Row, line: number, out: PostSink, isEmbedded?: true) => boolean;

/** Reddit's name for every author who has left. */
const NOBODY = '[deleted]';

export function profileReader({ columns, collector }: PostLayout, userOf: UserOf): PostReader {
  const fields = new PostFields(columns, collector);
  return (row, line, out) => {
    const profile = fields.profile(row, fields.bare(userOf(row, line)));
    const [language, community] = [fields.optional(row, columns.language), fields.optional(row, columns.community)];
    out.profile({ ...profile, language, community });
    return true;
  };
}

/** Reads rows of posts, whether they are delimited text, JSON or Parquet, and whichever tool wrote them. */
export function postReader({ columns, collector, joinedPosts }: PostLayout, userOf: UserOf): PostReader {
  const fields = new PostFields(columns, collector);
  const references = new RowReferences(fields);
  const hasProfile = (columns.location ?? columns.bio ?? columns.time_zone) !== undefined;
  const prefix = collector?.postIdPrefix ?? '';
  const isAddressable = columns.parent_id !== undefined || prefix !== '' || undefined;

  function postIdOf(row: Row, skips: Skips): string | undefined {
    const given = fields.optional(row, columns.post_id);
    const id = spareId(given && fields.bare(given), 'post_id', skips);
    return id === undefined || id.startsWith(prefix) ? id : prefix + id;
  }

  function postOf(
    row: Row,
    userId: string,
    postId: string | undefined,
    whole: string,
    skips: Skips,
    isEmbedded?: true,
  ): Post {
    const screenName = handleOf(fields.optional(row, columns.screen_name));
    const timeMs = fields.timeMs(row, skips);
    const app = plainApp(fields.optional(row, columns.app));
    const original = references.flaggedOriginal(row, whole, userId, skips);
    const handle = original ? undefined : repostedIn(whole);
    const text = handle === undefined ? whole : commentIn(whole);
    if (original || text === undefined) {
      const reposted = distinctReferences(original ? [original] : namedInRepost(whole));
      return { kind: 'repost', userId, postId, screenName, timeMs, app, references: reposted, isEmbedded };
    }
    const referenced = references.referenced(row, text, userId, skips);
    const { lat, lon, box, tag } = fields.place(row, skips);
    return {
      kind: 'post',
      userId,
      postId,
      screenName,
      text: text || undefined,
      timeMs,
      editedMs: readTime(fields.optional(row, columns.edited_at), skips),
      lat,
      lon,
      box,
      tag,
      app,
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
    const userId = fields.bare(userOf(row, line));
    if (userId === NOBODY) {
      out.skip('posts of deleted accounts');
      return false;
    }
    const postId = postIdOf(row, out);
    const text = fields.text(row);
    if (!joinedPosts) out.post(postOf(row, userId, postId, text, out, isEmbedded));
    else {
      const parts = text.split(POST_JOINER);
      for (const post of parts.map((part, at) => postOf(row, userId, postId && `${postId}/${at}`, part, out)))
        out.post(post);
    }
    if (columns.version_ids !== undefined)
      dropEarlierVersions(itemsIn(row.text(columns.version_ids)), { userId, postId }, out);
    const profile = hasProfile ? fields.profile(row, userId) : undefined;
    if (profile && (profile.location ?? profile.bio ?? profile.timeZone)) out.profile(profile);
    return true;
  };
}
