import { COLLECTORS } from '../collectors.ts';
import { isObject, type JsonObject, objectOf, textOf } from '../json/values.ts';
import type { FileFormat } from '../piece.ts';
import type { InputKind } from '../records.ts';
import { readActor, readEvent, readFeedItem, readFollows, readPostView } from './bluesky.ts';
import { collectedJson } from './collected.ts';
import type { Findings } from './findings.ts';
import { readAccount, readStatus, readStreamEvent, STATUS_KEYS } from './mastodon.ts';
import { noticeIn, readComplianceResult, readNotice } from './twitter-notices.ts';
import { readTweet, TWEET_KEYS } from './twitter-v1.ts';
import {
  FLATTENED_KEYS,
  followsIn,
  itemsOf,
  readFlattened,
  readIncludes,
  readResponse,
  readTwarcRow,
  readUsers,
} from './twitter-v2.ts';

export interface Platform {
  readonly name: string;
  /** By what is particular to the format. A line that merely resembles it is read as a table's row. */
  matches(line: JsonObject): boolean;
  read(line: JsonObject, findings: Findings): void;
  /** All that `read` looks at, at any depth, if that is a small part of a line. Lines are then skimmed for those. */
  readonly keys?: readonly string[];
  /** What it is best given as, if not posts. Any platform's lines may also be given as posts or as profiles. */
  readonly suits?: 'profiles' | 'follows';
  readonly holdsPlaces?: true;
  readonly isFederated?: true;
}

const MASTODON = { name: 'Mastodon', isFederated: true } as const;
const MASTODON_EVENT =
  /^(update|delete|status\.update|notification|conversation|filters_changed|announcement|heartbeat)/;
/** Keys that a table of posts has, and Bluesky's profiles lack. */
const OF_POST = /text|content|body|message|comment|uri|^post$|^location$/i;

const has = (line: JsonObject, ...keys: string[]): boolean => keys.some((key) => key in line);
const hasOwnPoint = (line: JsonObject): boolean => 'lat' in line || 'latitude' in line;
const isTableRow = (line: JsonObject): boolean => 'user_id' in line || hasOwnPoint(line);
const isAtUri = (value: unknown): boolean => textOf(objectOf(value).uri)?.startsWith('at://') === true;

function isV1Tweet(line: JsonObject): boolean {
  if (!isObject(line.user) || (hasOwnPoint(line) && !has(line, 'entities', 'coordinates'))) return false;
  if ('id_str' in line) return true;
  return (
    has(line, 'text', 'full_text') &&
    (has(line.user, 'id_str', 'screen_name') || has(line, 'entities', 'retweeted_status'))
  );
}

function isV2Tweet(line: JsonObject): boolean {
  if (!('text' in line) || isTableRow(line)) return false;
  const hasOwnKeys = has(
    line,
    'conversation_id',
    'edit_history_tweet_ids',
    'referenced_tweets',
    'in_reply_to_user_id',
    'note_tweet',
    '__twarc',
  );
  if ('author_id' in line) return hasOwnKeys || [line.author, line.entities, line.geo].some(isObject);
  return hasOwnKeys && (isObject(line.author) || !has(line, 'author', 'user', 'username', 'screen_name'));
}

/** The first of the things in a response of API v2, which is nothing in a page without results. */
function firstInResponse(line: JsonObject): JsonObject | undefined {
  if (has(line, 'id', 'text') || isTableRow(line)) return undefined;
  const isEmpty = !line.data && (isObject(line.meta) || Array.isArray(line.errors)) && !has(line, 'users', 'body');
  return isEmpty || isObject(line.data) || Array.isArray(line.data) ? objectOf(itemsOf(line)[0]) : undefined;
}

function isV2Response(line: JsonObject): boolean {
  const first = firstInResponse(line);
  if (!first || isTableRow(first) || has(first, 'user', 'created_utc')) return false;
  return (
    Object.keys(first).length === 0 || has(first, 'text', 'author_id', 'tweet_count') || noticeIn(first) !== undefined
  );
}

const isV2Users = (line: JsonObject): boolean =>
  has(firstInResponse(line) ?? {}, 'username') && !has(firstInResponse(line) ?? {}, 'text', 'body', 'content');

const isComplianceResult = (line: JsonObject): boolean =>
  'reason' in line
    ? /^(delete|scrub_geo|rehydrate)$/.test(`${line.action}`)
    : 'error' in line && Object.keys(line).sort().join() === 'error,id';

const isActor = (line: JsonObject): boolean =>
  'did' in line && 'handle' in line && !isTableRow(line) && !Object.keys(line).some((key) => OF_POST.test(key));

/** Only a table has these as columns, and so only a rebuilt row is offered to it. */
export const TWARC_CSV: Platform = {
  name: 'twarc-csv',
  matches: (row) =>
    ['referenced_tweets.retweeted.id', 'geo.coordinates.coordinates', 'geo.geo.bbox', 'entities.mentions'].some(
      (key) => key in row,
    ),
  read: readTwarcRow,
};

const PLATFORMS: readonly Platform[] = [
  // The others find some of their fields by name, as a table does.
  ...COLLECTORS.filter(({ fields }) => fields.user_id && fields.text).map((collector): Platform => {
    const { matches, read } = collectedJson(collector);
    return { name: collector.name, matches: (line) => matches(line) && !hasOwnPoint(line), read };
  }),
  { name: 'Twitter v1.1', matches: isV1Tweet, read: readTweet, keys: TWEET_KEYS },
  {
    name: 'Bluesky Jetstream',
    matches: (line) =>
      ('did' in line && has(line, 'time_us', 'commit')) ||
      (typeof line.$type === 'string' && /^(message|error)$|subscribeEvents#/.test(line.$type)),
    read: readEvent,
  },
  { name: 'Twitter v1.1', matches: (line) => !line.text && noticeIn(line) !== undefined, read: readNotice },
  { name: 'Twitter compliance results', matches: isComplianceResult, read: readComplianceResult },
  { name: 'Twitter v2 follows', matches: (line) => followsIn(line) !== undefined, read: readUsers, suits: 'follows' },
  { name: 'Twitter v2 users', matches: isV2Users, read: readUsers, suits: 'profiles' },
  { name: 'Twitter v2', matches: isV2Response, read: readResponse },
  {
    name: "Twitter v2's includes, as academictwitteR saves them",
    matches: (line) => Array.isArray(line.users) && 'username' in objectOf(line.users[0]) && !has(line, 'id', 'text'),
    read: readIncludes,
    holdsPlaces: true,
  },
  { name: 'Twitter v2 flattened', matches: isV2Tweet, read: readFlattened, keys: FLATTENED_KEYS },
  {
    name: 'Bluesky AppView',
    matches: (line) => isAtUri(line) && isObject(line.record ?? line.value),
    read: readPostView,
  },
  { name: 'Bluesky AppView', matches: (line) => isAtUri(line.post), read: readFeedItem },
  {
    name: 'Bluesky follows',
    matches: (line) => 'did' in objectOf(line.subject) && Array.isArray(line.follows ?? line.followers),
    read: readFollows,
    suits: 'follows',
  },
  { name: 'Bluesky profiles', matches: isActor, read: readActor, suits: 'profiles' },
  {
    ...MASTODON,
    matches: (line) => 'content' in line && objectOf(line.account).acct !== undefined,
    read: readStatus,
    keys: STATUS_KEYS,
  },
  { ...MASTODON, matches: (line) => 'payload' in line && MASTODON_EVENT.test(`${line.event}`), read: readStreamEvent },
  {
    ...MASTODON,
    name: 'Mastodon accounts',
    matches: (line) => 'acct' in line && has(line, 'note', 'fields') && !has(line, 'content', 'text'),
    read: readAccount,
    suits: 'profiles',
  },
];

/** Nothing for a row of a plain table. */
export const platformOf = (line: JsonObject): Platform | undefined =>
  PLATFORMS.find((platform) => platform.matches(line));

/** What a file of these platforms' records holds. */
export function formatFor(platforms: readonly Platform[]): Pick<FileFormat, 'suits' | 'holdsPlaces' | 'isFederated'> {
  return {
    suits: (platforms.every(({ suits }) => suits) && platforms[0]?.suits) || 'posts',
    holdsPlaces: platforms.some(({ holdsPlaces }) => holdsPlaces),
    isFederated: platforms.some(({ isFederated }) => isFederated),
  };
}

export function serves({ suits }: Platform, kind: InputKind): boolean {
  return kind === 'posts' || kind === 'profiles' || (suits === 'follows' && (kind === 'follows' || kind === 'edges'));
}
