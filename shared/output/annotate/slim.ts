import { guardFormula, quoteCell } from '../../bytes/csv.ts';
import { addedName, type Field } from './fields.ts';
import type { Batch } from './records.ts';
import { rowEnd } from './text.ts';

// A row for each post, with no text and none of its own coordinates: enough to join to, or to count by time and place.

export const slimHeader = (fields: readonly Field[], separator: string): string =>
  `${['post_id', 'created_at', 'user_id', ...fields.map(addedName)].join(separator)}\n`;

/** A post that is only quoted or reposted inside another has no row. */
export function slimRows({ records, authors }: Batch, fields: readonly Field[], separator: string): string {
  const ends = new Map(Array.from(authors, ([id, author]) => [id, rowEnd(fields, author, separator)]));
  const cell = (text = ''): string => quoteCell(guardFormula(text), separator);
  return records
    .flatMap(({ posts }) => posts.filter(({ kind, isEmbedded }) => kind !== 'follow' && !isEmbedded))
    .map(({ postId, timeMs, userId }) => {
      const time = timeMs === undefined ? '' : new Date(timeMs).toISOString();
      return [cell(postId), time, cell(userId)].join(separator) + ends.get(userId);
    })
    .join('');
}
