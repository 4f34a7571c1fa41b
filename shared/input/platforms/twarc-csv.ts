import { parseJson, quoteLongNumbers } from '../json/parse.ts';
import { cellOf, type JsonObject, listOf } from '../json/values.ts';
import type { RecordSink } from '../records.ts';
import { simplify } from '../table/names.ts';
import { postSink, type RowReader } from '../table/read-row.ts';
import type { Tally } from '../tally.ts';
import { Findings } from './findings.ts';
import { readFlattened } from './twitter-v2.ts';

const OWN_COLUMNS = [
  'referenced_tweets.retweeted.id',
  'geo.coordinates.coordinates',
  'geo.geo.bbox',
  'entities.mentions',
];

export function isTwarcTable(names: readonly string[]): boolean {
  return names.some((name) => OWN_COLUMNS.includes(name.toLowerCase()));
}

/** twarc-csv spreads a flattened post over columns named by their paths. This puts the post together again. */
function toFlattened(cell: (name: string) => string): JsonObject {
  const json = (name: string): unknown => (cell(name) ? parseJson(quoteLongNumbers(cell(name))) : undefined);
  const links = ['retweeted', 'quoted']
    .filter((type) => cell(`referenced_tweets.${type}.id`) || cell(`${type}_user_id`))
    .map((type) => ({ type, author: { id: cell(`${type}_user_id`), username: cell(`${type}_username`) } }));
  const mentions = listOf(json('entities.mentions')).map((item) =>
    typeof item === 'string' ? { username: item } : item,
  );
  const authorId = cell('author_id') || cell('author.id');
  return {
    id: cell('id'),
    author_id: authorId,
    author: {
      id: authorId,
      username: cell('author.username'),
      location: cell('author.location'),
      description: cell('author.description'),
    },
    created_at: cell('created_at'),
    source: cell('source'),
    lang: cell('lang'),
    edit_history_tweet_ids: cell('edit_history_tweet_ids').match(/\d+/g),
    // twarc-csv writes a line break as a backslash and an n.
    text: cell('text').replaceAll('\\n', '\n'),
    entities: mentions.length > 0 ? { mentions } : undefined,
    in_reply_to_user_id: cell('in_reply_to_user_id'),
    in_reply_to_user: { username: cell('in_reply_to_username') },
    referenced_tweets: links.length > 0 ? links : json('referenced_tweets'),
    geo: {
      coordinates: { coordinates: json('geo.coordinates.coordinates') },
      geo: { bbox: json('geo.geo.bbox') },
      full_name: cell('geo.full_name'),
      place_type: cell('geo.place_type'),
    },
  };
}

/** A twarc-csv row that was saved as JSON or Parquet. */
export function readTwarcObject(row: JsonObject, findings: Findings): void {
  const cell = (name: string): string =>
    Array.isArray(row[name]) ? JSON.stringify(row[name]) : cellOf(row[name], name);
  readFlattened(toFlattened(cell), findings);
}

export function twarcReader(names: readonly string[], sink: RecordSink, tally: Tally): RowReader {
  const simple = names.map(simplify);
  const columns = new Map<string, number>();
  const out = postSink(sink, tally);
  return (cells) => {
    const cell = (name: string): string => {
      const column = columns.get(name) ?? simple.indexOf(simplify(name));
      columns.set(name, column);
      return column < 0 ? '' : cells.text(column);
    };
    const findings = new Findings();
    readFlattened(toFlattened(cell), findings);
    return findings.deliver('posts', sink, out);
  };
}
