import type { Skips } from '../bad-record.ts';
import type { Reference } from '../records.ts';
import { spareId } from '../values/ids.ts';
import { mentionsIn, redditMentionsIn, repostedIn } from '../values/mentions.ts';
import { isMissing } from '../values/numbers.ts';
import { handleOf } from '../values/text.ts';
import type { Row } from './cells.ts';
import { itemsIn, type PostFields } from './post-fields.ts';

const REPOST_FLAG = /^(1(\.0)?|t|true|y|yes|retweet(ed)?|repost|share)$/i;
const TWITTER_HANDLE = /^@?(?!\d+$)\w{1,15}$/;

type Column = number | undefined;

/** Finds the accounts that a row's post points at, in its columns and in its text. */
export class RowReferences {
  private readonly fields: PostFields;
  private readonly inText: (text: string) => Reference[];
  private readonly hasColumns: boolean;

  constructor(fields: PostFields) {
    this.fields = fields;
    this.inText = fields.collector.markup === 'reddit' ? redditMentionsIn : mentionsIn;
    const { reply_user_id, reply_user, quote_user_id, quote_user, mention_ids, parent_id } = fields.columns;
    this.hasColumns =
      (reply_user_id ?? reply_user ?? quote_user_id ?? quote_user ?? mention_ids ?? parent_id) !== undefined;
  }

  /** An id is of use only if it is written like the ids of the table's own users. */
  private idOf(cell: string | undefined, userId: string, skips: Skips): string | undefined {
    const { fields } = this;
    if (cell === undefined || isMissing(cell) || fields.columns.user_id === fields.columns.screen_name)
      return undefined;
    const id = spareId(fields.bare(cell), 'an id', skips);
    if (id === undefined || !/^\d+$/.test(id)) return id;
    if (!TWITTER_HANDLE.test(userId)) return userId.endsWith('.0') ? `${id}.0` : id;
    skips.skip('numeric ids among users who go by handles');
    return undefined;
  }

  private linked(kind: Reference['kind'], row: Row, id: Column, name: Column, userId: string, skips: Skips): Reference {
    const { fields } = this;
    return {
      kind,
      id: this.idOf(fields.optional(row, id), userId, skips),
      handle: handleOf(fields.optional(row, name)),
    };
  }

  /** Whom the row reposts, if its columns say that it is a repost: by a flag, or else by naming an original. */
  flaggedOriginal(row: Row, text: string, userId: string, skips: Skips): Reference | undefined {
    const { fields } = this;
    const { is_repost, repost_user_id, repost_user } = fields.columns;
    const isFlagged =
      is_repost === undefined
        ? (fields.optional(row, repost_user_id) ?? fields.optional(row, repost_user)) !== undefined
        : REPOST_FLAG.test(row.text(is_repost));
    if (!isFlagged) return undefined;
    const { id, handle } = this.linked('repost', row, repost_user_id, repost_user, userId, skips);
    return { kind: 'repost', id, handle: handle ?? repostedIn(text) };
  }

  /** The text is asked for mentions only if no column lists them. */
  referenced(row: Row, text: string, userId: string, skips: Skips): readonly Reference[] {
    if (!this.hasColumns) return this.inText(text);
    const { fields } = this;
    const { columns } = fields;
    const ids = itemsIn(fields.optional(row, columns.mention_ids));
    const names = itemsIn(fields.optional(row, columns.mention_names));
    const listed = ids.map((id, at): Reference => {
      const handle = names.length === ids.length ? handleOf(names[at]) : undefined;
      return { kind: 'mention', id: this.idOf(id, userId, skips), handle };
    });
    return [
      this.linked('mention', row, columns.reply_user_id, columns.reply_user, userId, skips),
      { kind: 'mention', postId: spareId(fields.optional(row, columns.parent_id), 'parent_id', skips) },
      ...(listed.length > 0 && listed.every(({ id, handle }) => id ?? handle) ? listed : this.inText(text)),
      this.linked('quote', row, columns.quote_user_id, columns.quote_user, userId, skips),
    ];
  }
}
