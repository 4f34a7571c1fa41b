import type { Skips } from '../bad-record.ts';
import type { Reference } from '../records.ts';
import { addressIn, isDid } from '../values/addresses.ts';
import { spareId } from '../values/ids.ts';
import { linkedMentionsIn, mentionsIn, redditMentionsIn, repostedIn } from '../values/mentions.ts';
import { isMissing, isTrue } from '../values/numbers.ts';
import { handleOf, isHtml } from '../values/text.ts';
import type { Row } from './cells.ts';
import { itemsIn, type PostFields } from './post-fields.ts';

const REPOST_TYPE = /^(retweet(ed)?|repost|share)$/i;
/** Twitter's, or one with a domain. */
const HANDLE = /^@?(?!\d+(\.0)?$)(\w{1,15}|.*[@.:].*)$/;

type Column = number | undefined;

/** Finds the accounts that a row's post points at, in its columns and in its text. */
export class RowReferences {
  private readonly fields: PostFields;
  private readonly isOutline: boolean;
  private readonly hasColumns: boolean;

  constructor(fields: PostFields, isOutline = false) {
    this.fields = fields;
    this.isOutline = isOutline;
    this.hasColumns =
      isOutline || Object.keys(fields.columns).some((field) => /^(reply|quote|mention|parent|thread)_/.test(field));
  }

  private inText(row: Row, text: string): Reference[] {
    const { isReddit, postIdPrefix } = this.fields.collector;
    if (isReddit) return postIdPrefix ? redditMentionsIn(text) : [...redditMentionsIn(text), ...mentionsIn(text)];
    const source = text.includes('@') ? row.text(this.fields.columns.text) : '';
    const linked = isHtml(source) ? linkedMentionsIn(source) : [];
    return linked.length > 0 ? linked : mentionsIn(text);
  }

  /** An id is of use only if it is written like the ids of the table's own users. */
  private idOf(cell: string | undefined, userId: string, skips: Skips): string | undefined {
    const { fields } = this;
    if (cell === undefined || isMissing(cell) || fields.columns.user_id === fields.columns.screen_name)
      return undefined;
    const id = spareId(fields.bare(cell), 'an id', skips);
    if (isDid(id)) return isDid(userId) ? id : undefined;
    if (id === undefined || !/^\d+$/.test(id)) return id;
    if (!HANDLE.test(userId)) return userId.endsWith('.0') ? `${id}.0` : id;
    skips.skip('numeric ids among users who go by handles');
    return undefined;
  }

  private linked(kind: Reference['kind'], row: Row, id: Column, name: Column, userId: string, skips: Skips): Reference {
    const { fields } = this;
    const handle = handleOf(fields.optional(row, name));
    if (isDid(handle)) return { kind, id: this.idOf(handle, userId, skips) };
    return {
      kind,
      id: this.idOf(fields.optional(row, id), userId, skips),
      handle: handle?.startsWith('[') ? undefined : handle,
    };
  }

  /** The author of the post whose address or id this is. */
  private authorOf(kind: Reference['kind'], cell: string | undefined, userId: string, skips: Skips): Reference {
    const { author, key, postId } = addressIn(cell ?? '') ?? {};
    if (isDid(author)) return isDid(userId) ? { kind, id: author } : { kind, postId: key };
    if (key) return author ? { kind, handle: author } : { kind, postId };
    const id = spareId(cell, 'parent_id', skips);
    // Some of Reddit's dumps give the number that an id writes in base 36.
    return { kind, postId: id && this.fields.collector.isReddit && /^\d{9,15}$/.test(id) ? (+id).toString(36) : id };
  }

  private repliedTo(row: Row, userId: string, skips: Skips): Reference {
    const { fields } = this;
    const { reply_user_id, reply_user, parent_id, thread_id, thread_user, post_id, post_url } = fields.columns;
    if (this.isOutline) {
      const place = `${addressIn(row.text(post_url))?.postId}/${row.text(post_id)}`;
      return { kind: 'mention', postId: place.replace(/[/_]\d+$/, '') };
    }
    const account = this.linked('mention', row, reply_user_id, reply_user, userId, skips);
    const parent = fields.optional(row, parent_id);
    if (account.id ?? account.handle) return account;
    const isTopLevel =
      thread_user !== undefined && (!parent || parent.startsWith('t3_') || parent === row.text(thread_id));
    return isTopLevel
      ? this.linked('mention', row, undefined, thread_user, userId, skips)
      : this.authorOf('mention', parent, userId, skips);
  }

  /** Whom the row reposts, if its columns say that it is a repost: by a flag, or else by naming an original. */
  flaggedOriginal(row: Row, text: string, userId: string, skips: Skips): Reference | undefined {
    const { fields } = this;
    const { is_repost, repost_user_id, repost_user } = fields.columns;
    const isFlagged =
      is_repost === undefined
        ? (fields.optional(row, repost_user_id) ?? fields.optional(row, repost_user)) !== undefined
        : isTrue(row.text(is_repost)) || REPOST_TYPE.test(row.text(is_repost));
    if (!isFlagged) return undefined;
    const { id, handle } = this.linked('repost', row, repost_user_id, repost_user, userId, skips);
    return { kind: 'repost', id, handle: handle ?? repostedIn(text) };
  }

  /** The text is asked for mentions only if no column lists them. */
  referenced(row: Row, text: string, userId: string, skips: Skips): readonly Reference[] {
    if (!this.hasColumns) return this.inText(row, text);
    const { fields } = this;
    const { columns } = fields;
    const ids = itemsIn(fields.optional(row, columns.mention_ids));
    const names = itemsIn(fields.optional(row, columns.mention_names));
    const listed = ids.map((id, at): Reference => {
      const handle = names.length === ids.length ? handleOf(names[at]) : undefined;
      return { kind: 'mention', id: this.idOf(id, userId, skips), handle };
    });
    const quoted = this.linked('quote', row, columns.quote_user_id, columns.quote_user, userId, skips);
    return [
      this.repliedTo(row, userId, skips),
      ...(listed.length > 0 && listed.every(({ id, handle }) => id ?? handle) ? listed : this.inText(row, text)),
      (quoted.id ?? quoted.handle)
        ? quoted
        : this.authorOf('quote', fields.optional(row, columns.quote_id), userId, skips),
    ];
  }
}
