import type { Skips } from '../bad-record.ts';
import type { Collector } from '../collectors.ts';
import type { Notice, Point, Post, Profile, Reference } from '../records.ts';
import { boxIn } from '../values/boxes.ts';
import { isLocation } from '../values/coordinates.ts';
import { dropEarlierVersions } from '../values/edits.ts';
import { spareId } from '../values/ids.ts';
import { distinctReferences, mentionsIn, redditMentionsIn, repostedIn } from '../values/mentions.ts';
import { isMissing, numberIn } from '../values/numbers.ts';
import { pointIn } from '../values/points.ts';
import { handleOf, plainApp, unescapeText, withoutMarkup } from '../values/text.ts';
import { readTime } from '../values/time.ts';
import type { Row } from './cells.ts';
import { POST_JOINER } from './layout.ts';
import type { Columns } from './names.ts';

export const NOBODY = 'posts of deleted accounts';
export const CORNER_POINT = 'points that may be only the corner of a place';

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

const REPOST_FLAG = /^(1(\.0)?|t|true|y|yes|retweet(ed)?|repost|share)$/i;
const itemsIn = (list: string | undefined): string[] => list?.replace(/^c\(/, '').match(/[^\s,;|[\]()'"]+/g) ?? [];
const NO_PLACE = {};

/** Reads the cells of one layout's rows by field. */
class Fields {
  readonly columns: Columns;
  readonly collector: Partial<Collector>;

  constructor({ columns, collector }: PostLayout) {
    this.columns = columns;
    this.collector = collector ?? {};
  }

  optional(row: Row, column: number | undefined): string | undefined {
    if (column === undefined) return undefined;
    const text = row.text(column);
    return isMissing(text) || this.collector.missing?.includes(text) ? undefined : text;
  }

  bare(id: string): string {
    return this.collector.idPrefix ? id.replace(this.collector.idPrefix, '') : id;
  }

  plain(text: string): string {
    return this.collector.markup === 'html' ? withoutMarkup(text) : unescapeText(text);
  }

  /** A text such as "NA" is what somebody wrote. */
  text(row: Row): string {
    const { columns, collector } = this;
    const body = this.optional(row, columns.long_text) ?? row.text(columns.text);
    const headline = this.optional(row, columns.headline);
    const kept = collector.missing?.includes(body) && body.startsWith('[') ? '' : body;
    return this.plain(headline ? `${headline}\n${kept}`.trim() : kept);
  }

  timeMs(row: Row, skips: Skips): number | undefined {
    const time = this.optional(row, this.columns.created_at);
    const offset = this.optional(row, this.columns.utc_offset_of_time);
    const isOffset = offset !== undefined && /^[+-]\d\d:?\d\d$/.test(offset);
    return readTime(isOffset ? time?.replace(/(:\d\d:\d\d).*/, `$1${offset}`) : time, skips);
  }

  /** An id that is written like its row's user id, as pandas writes both or neither with `.0`, is kept so. */
  account(
    kind: Reference['kind'],
    id: string | undefined,
    name: string | undefined,
    userId: string,
    skips: Skips,
  ): Reference {
    const isAlike = userId.endsWith('.0') && id !== undefined && /^\d{1,15}(\.0)?$/.test(id);
    return { kind, id: isAlike ? `${+id}.0` : spareId(id && this.bare(id), 'an id', skips), handle: handleOf(name) };
  }

  place(row: Row, skips: Skips): Pick<Post, 'lat' | 'lon' | 'box' | 'tag'> {
    const { columns } = this;
    const point = this.point(row, skips);
    const [cell, type] = [this.optional(row, columns.place_name), this.optional(row, columns.place_type)];
    const name = cell && (/fullName['"]?[=:] ?['"]([^'"]+)/.exec(cell)?.[1] ?? cell);
    const sides = this.optional(row, columns.place_box);
    const box = sides === undefined ? undefined : boxIn(sides, skips);
    const mayBeCorner =
      this.collector.pointMayBeCorner ||
      row.text(columns.point ?? columns.lat_lon ?? columns.lon_lat).includes('Coordinates');
    if (point && mayBeCorner && columns.place_name === undefined) {
      skips.skip(CORNER_POINT);
      return NO_PLACE;
    }
    if (name && mayBeCorner) return { tag: { name, type, near: point } };
    if (box) return { ...point, box: { ...box, name, type } };
    return point ?? (name ? { tag: { name, type } } : NO_PLACE);
  }

  point(row: Row, skips: Skips): Point | undefined {
    const { columns, collector } = this;
    if (!collector.missing || this.optional(row, columns.lat) !== undefined) {
      const [lat, lon] = [numberIn(row, columns.lat, 'lat'), numberIn(row, columns.lon, 'lon')];
      if (isLocation(lat, lon, skips)) return { lat, lon } as Point;
    }
    return pointInCells(row, columns, skips);
  }

  profile(row: Row, userId: string): Profile {
    const { columns } = this;
    const bio = this.optional(row, columns.bio);
    return {
      userId,
      screenName: handleOf(this.optional(row, columns.screen_name)),
      location: this.optional(row, columns.location),
      timeZone: this.optional(row, columns.time_zone),
      bio: bio && this.plain(bio),
    };
  }
}

/** The point in the first of a row's one-cell columns that has one. */
export function pointInCells(row: Row, columns: Columns, skips: Skips): Point | undefined {
  const at = (column: number | undefined, order?: 'lat_lon' | 'lon_lat'): Point | undefined => {
    const cell = row.text(column);
    return isMissing(cell) ? undefined : pointIn(cell, order, skips);
  };
  if ((columns.lon_lat ?? columns.lat_lon ?? columns.point) === undefined) return undefined;
  return at(columns.lon_lat, 'lon_lat') ?? at(columns.lat_lon, 'lat_lon') ?? at(columns.point);
}

/** What a row's columns say of the accounts that its post points at. The text is asked only if they list no mention. */
function referenceReader(fields: Fields): {
  reposted(row: Row, text: string, userId: string, skips: Skips): Reference | undefined;
  referenced(row: Row, text: string, userId: string, skips: Skips): readonly Reference[];
} {
  const { columns, collector } = fields;
  const inText = collector.markup === 'reddit' ? redditMentionsIn : mentionsIn;
  // Where users go by their handles, an id would be a second user.
  const hasIds = columns.user_id !== columns.screen_name;
  const linked = (
    kind: Reference['kind'],
    row: Row,
    id: number | undefined,
    name: number | undefined,
    userId: string,
    skips: Skips,
  ): Reference =>
    fields.account(kind, hasIds ? fields.optional(row, id) : undefined, fields.optional(row, name), userId, skips);
  const { is_repost, repost_user_id, repost_user, reply_user_id, reply_user, quote_user_id, quote_user } = columns;
  const { mention_ids, mention_names, parent_id } = columns;
  const hasColumns = [reply_user_id, reply_user, quote_user_id, quote_user, mention_ids, mention_names, parent_id].some(
    (column) => column !== undefined,
  );
  return {
    reposted(row, text, userId, skips) {
      const handle = repostedIn(text);
      const isFlagged =
        is_repost === undefined
          ? (fields.optional(row, repost_user_id) ?? fields.optional(row, repost_user)) !== undefined
          : REPOST_FLAG.test(row.text(is_repost));
      if (!isFlagged) return handle === undefined ? undefined : { kind: 'repost', handle };
      const original = linked('repost', row, repost_user_id, repost_user, userId, skips);
      return { ...original, handle: original.handle ?? handle };
    },
    referenced(row, text, userId, skips) {
      if (!hasColumns) return inText(text);
      const ids = hasIds ? itemsIn(fields.optional(row, mention_ids)).filter((id) => !isMissing(id)) : [];
      const names = itemsIn(fields.optional(row, mention_names));
      const listed = ids.map((id, at) =>
        fields.account('mention', id, names.length === ids.length ? names[at] : undefined, userId, skips),
      );
      return [
        linked('mention', row, reply_user_id, reply_user, userId, skips),
        { kind: 'mention', postId: spareId(fields.optional(row, parent_id), 'parent_id', skips) },
        ...(listed.length > 0 && listed.every(({ id, handle }) => id ?? handle) ? listed : inText(text)),
        linked('quote', row, quote_user_id, quote_user, userId, skips),
      ];
    },
  };
}

export function profileReader(layout: PostLayout, userOf: UserOf): PostReader {
  const fields = new Fields(layout);
  const { language, community } = layout.columns;
  return (row, line, out) => {
    const profile = fields.profile(row, fields.bare(userOf(row, line)));
    out.profile({ ...profile, language: fields.optional(row, language), community: fields.optional(row, community) });
    return true;
  };
}

/** Reads rows of posts, whether they are delimited text, JSON or Parquet, and whichever tool wrote them. */
export function postReader(layout: PostLayout, userOf: UserOf): PostReader {
  const { columns, collector, joinedPosts } = layout;
  const fields = new Fields(layout);
  const { reposted, referenced } = referenceReader(fields);
  const hasProfile = (columns.location ?? columns.bio ?? columns.time_zone) !== undefined;
  const isAddressable = columns.parent_id !== undefined || collector?.postIdPrefix !== undefined || undefined;

  function postIdOf(row: Row, skips: Skips): string | undefined {
    const given = fields.optional(row, columns.post_id);
    const id = spareId(given && fields.bare(given), 'post_id', skips);
    const prefix = collector?.postIdPrefix ?? '';
    return id === undefined || id.startsWith(prefix) ? id : prefix + id;
  }

  return (row, line, out, isEmbedded) => {
    const userId = fields.bare(userOf(row, line));
    if (userId === '[deleted]') {
      out.skip(NOBODY);
      return false;
    }
    const postId = postIdOf(row, out);
    const { lat, lon, box, tag } = fields.place(row, out);
    const screenName = handleOf(fields.optional(row, columns.screen_name));
    const timeMs = fields.timeMs(row, out);
    const editedMs = readTime(fields.optional(row, columns.edited_at), out);
    const app = plainApp(fields.optional(row, columns.app));
    const [language, community] = [fields.optional(row, columns.language), fields.optional(row, columns.community)];
    const postOf = (text: string, postId: string | undefined): Post => {
      const original = reposted(row, text, userId, out);
      if (original) {
        const references = distinctReferences([original]);
        return { kind: 'repost', userId, postId, screenName, timeMs, app, references, isEmbedded };
      }
      const references = distinctReferences(referenced(row, text, userId, out));
      // biome-ignore format: one shape for every post
      return { kind: 'post', userId, postId, screenName, text: text || undefined, timeMs, editedMs, lat, lon, box, tag,
        app, references, language, community, isEmbedded, isAddressable };
    };
    const text = fields.text(row);
    if (!joinedPosts) out.post(postOf(text, postId));
    else
      for (const [at, part] of text.split(POST_JOINER).entries()) out.post(postOf(part, postId && `${postId}/${at}`));
    if (columns.version_ids !== undefined) {
      dropEarlierVersions(itemsIn(row.text(columns.version_ids)), { userId, postId }, out);
    }
    const profile = hasProfile ? fields.profile(row, userId) : undefined;
    if (profile && (profile.location ?? profile.bio ?? profile.timeZone)) out.profile(profile);
    return true;
  };
}
