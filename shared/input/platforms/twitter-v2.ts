import { BadRecord } from '../bad-record.ts';
import { dropEarlierVersions, obey } from '../consent.ts';
import {
  idOf,
  isObject,
  type JsonObject,
  listOf,
  objectOf,
  spareIdOf,
  statedIn,
  textOf,
  timeOf,
} from '../json/values.ts';
import type { Reference } from '../records.ts';
import { distinctReferences, repostedIn, twitterMentionsIn } from '../values/mentions.ts';
import { handleOf, plainApp, unescapeText } from '../values/text.ts';
import type { Findings } from './findings.ts';
import { boxOf, namedBox, pointOf } from './places.ts';
import { idsOf, noticeIn, readNotice } from './twitter-notices.ts';

type ById = ReadonlyMap<string | undefined, JsonObject>;

/** A page's expansions. A flattened post has none, as twarc has copied each to where it is referred to. */
interface Includes {
  readonly users: ById;
  readonly usersByHandle: ById;
  readonly tweets: ById;
  readonly places: ById;
}

const NONE: ById = new Map();
const NO_INCLUDES: Includes = { users: NONE, usersByHandle: NONE, tweets: NONE, places: NONE };
const NO_AUTHOR = 'the tweet has no author_id; collect with expansions=author_id';

const ownId = (item: JsonObject): string | undefined => idOf(item.id, 'an id');
const authorId = (tweet: JsonObject): string | undefined =>
  idOf(tweet.author_id ?? objectOf(tweet.author).id, 'author_id');

function index(items: readonly unknown[], keyOf: (item: JsonObject) => string | undefined): ById {
  const byKey = new Map(items.filter(isObject).map((item) => [keyOf(item), item]));
  byKey.delete(undefined);
  return byKey;
}

function readUser(user: JsonObject, findings: Findings): void {
  const userId = ownId(user);
  const screenName = handleOf(textOf(user.username));
  const bio = statedIn(user, 'description');
  // The API leaves out an empty location, but not an empty description.
  const location = textOf(user.location) ?? (bio === undefined ? undefined : '');
  if (userId && (screenName ?? location) !== undefined) findings.profile({ userId, screenName, location, bio });
}

function referenceTo(kind: Reference['kind'], id: string | undefined, name: unknown, includes: Includes): Reference {
  const handle = handleOf(textOf(name) ?? textOf(includes.users.get(id)?.username));
  return { kind, id: id ?? ownId(objectOf(includes.usersByHandle.get(handle?.toLowerCase()))), handle };
}

/** The author of the tweet that this one retweets or quotes. Outside a page, its expansion may lie in another file. */
function referencedAuthor(
  tweet: JsonObject,
  type: string,
  kind: Reference['kind'],
  includes: Includes,
): Reference | undefined {
  const link = listOf(tweet.referenced_tweets).find((item) => objectOf(item).type === type);
  if (!isObject(link)) return undefined;
  const other = includes.tweets.get(ownId(link)) ?? link;
  const author = referenceTo(kind, authorId(other), objectOf(other.author).username, includes);
  return (author.id ?? author.handle) || includes !== NO_INCLUDES ? author : { kind, postId: ownId(link) };
}

function mentionsOf(entities: unknown, text: string, includes: Includes): Reference[] {
  // twarc-csv lists only their handles.
  const accounts = isObject(entities)
    ? listOf(entities.mentions).map((item) => (isObject(item) ? item : { username: item }))
    : twitterMentionsIn(text).map(({ handle }) => ({ username: handle }));
  return accounts.map((account) => referenceTo('mention', ownId(account), account.username, includes));
}

function readTweet(tweet: JsonObject, includes: Includes, findings: Findings, isEmbedded?: true): void {
  const userId = authorId(tweet);
  if (!userId) throw new BadRecord(NO_AUTHOR);
  const author = includes.users.get(userId) ?? objectOf(tweet.author);
  const screenName = handleOf(textOf(author.username));
  const postId = spareIdOf(tweet.id, "the tweet's id", findings);
  if (obey({ isProtected: author.protected }, userId, postId, findings)) return;
  if (listOf(tweet.edit_history_tweet_ids).length > 1) {
    dropEarlierVersions(idsOf(tweet.edit_history_tweet_ids), { userId, postId }, findings);
  }
  const timeMs = timeOf(tweet.created_at, findings);
  const app = plainApp(textOf(tweet.source));
  const whole = textOf(objectOf(tweet.note_tweet).text) ? objectOf(tweet.note_tweet) : tweet;
  const text = unescapeText(textOf(whole.text) ?? '');
  const mentions = mentionsOf(whole.entities, text, includes);

  const reposted = referencedAuthor(tweet, 'retweeted', 'repost', includes);
  if (reposted) {
    // Where the original was not expanded, the text still names its author.
    const handle = repostedIn(text);
    const id = handle && mentions.find((mention) => mention.handle?.toLowerCase() === handle.toLowerCase())?.id;
    const references = distinctReferences([
      reposted.id || !handle ? reposted : referenceTo('repost', id, handle, includes),
    ]);
    findings.posts.push({ kind: 'repost', userId, postId, screenName, timeMs, app, references, isEmbedded });
    return;
  }
  const repliedTo = spareIdOf(tweet.in_reply_to_user_id, 'in_reply_to_user_id', findings);
  if (repliedTo)
    mentions.unshift(referenceTo('mention', repliedTo, objectOf(tweet.in_reply_to_user).username, includes));
  const quoted = referencedAuthor(tweet, 'quoted', 'quote', includes);
  const geo = objectOf(tweet.geo);
  const place = includes.places.get(textOf(geo.place_id)) ?? geo;
  const point = pointOf(geo.coordinates, 'lon,lat', findings);
  const box = namedBox(boxOf(objectOf(place.geo).bbox, findings), place);
  const [id, name] = [textOf(geo.place_id), textOf(place.full_name)];
  findings.posts.push({
    kind: 'post',
    userId,
    postId,
    screenName,
    text: text || undefined,
    timeMs,
    lat: point?.lat,
    lon: point?.lon,
    box,
    tag: !box && (id || name) ? { id, name, type: textOf(place.place_type) } : undefined,
    app,
    references: distinctReferences(quoted ? [...mentions, quoted] : mentions),
    language: textOf(tweet.lang),
    isEmbedded,
  });
}

export const FLATTENED_KEYS: readonly string[] = [
  ...[
    'id',
    'created_at',
    'source',
    'lang',
    'text',
    'note_tweet',
    'edit_history_tweet_ids',
    'referenced_tweets',
    'type',
  ],
  ...['author_id', 'author', 'username', 'protected', 'location', 'description', 'entities', 'mentions'],
  ...['in_reply_to_user_id', 'in_reply_to_user', 'geo', 'coordinates', 'bbox', 'place_id', 'full_name', 'place_type'],
];

/** One of twarc's flattened posts, with the users and tweets that were copied into it. */
export function readFlattened(tweet: JsonObject, findings: Findings, isEmbedded?: true): void {
  readTweet(tweet, NO_INCLUDES, findings, isEmbedded);
  readUser(objectOf(tweet.author), findings);
  for (const user of [tweet.in_reply_to_user, ...listOf(objectOf(tweet.entities).mentions)].map(objectOf))
    if (textOf(user.location ?? user.description)) readUser(user, findings);
  for (const inner of listOf(tweet.referenced_tweets)) {
    if (isObject(inner) && textOf(inner.text) && authorId(inner)) readFlattened(inner, findings, true);
  }
}

/** A row of twarc-csv, which has a column for each type of referenced tweet, and writes a line break as `\n`. */
export function readTwarcRow(row: JsonObject, findings: Findings): void {
  const links = ['retweeted', 'quoted']
    .filter((type) => objectOf(row.referenced_tweets)[type] ?? row[`${type}_user_id`])
    .map((type) => ({ type, author: { id: row[`${type}_user_id`], username: row[`${type}_username`] } }));
  const { id, username, location, description, protected: isProtected } = objectOf(row.author);
  const { created_at, source, lang, geo, in_reply_to_user_id, edit_history_tweet_ids, note_tweet } = row;
  const tweet = {
    id: row.id,
    created_at,
    source,
    lang,
    geo,
    in_reply_to_user_id,
    edit_history_tweet_ids,
    note_tweet,
    author: { id: row.author_id ?? id, username, location, description, protected: isProtected },
    text: textOf(row.text)?.replaceAll('\\n', '\n'),
    entities: listOf(objectOf(row.entities).mentions).length > 0 ? row.entities : undefined,
    in_reply_to_user: row.in_reply_to_user ?? { username: row.in_reply_to_username },
    referenced_tweets: links.length > 0 ? links : row.referenced_tweets,
  };
  readFlattened(tweet, findings);
}

export const itemsOf = ({ data }: JsonObject): JsonObject[] => (Array.isArray(data) ? data : [data]).filter(isObject);

/** twarc notes the address that it asked, which alone says whose follows a page or a flattened user is among. */
export function followsIn({ __twarc }: JsonObject): { userId: string; list: string } | undefined {
  const match = /\/users\/(\d+)\/(following|followers)\b/.exec(textOf(objectOf(__twarc).url) ?? '');
  return match ? { userId: match[1], list: match[2] } : undefined;
}

export function readUsers(line: JsonObject, findings: Findings): void {
  const follows = followsIn(line);
  for (const user of 'username' in line ? [line] : itemsOf(line)) {
    readUser(user, findings);
    const other = ownId(user);
    if (!follows || !other) continue;
    findings.follows.push(follows.list === 'following' ? [follows.userId, other] : [other, follows.userId]);
  }
}

function indexIncludes({ users, tweets, places }: JsonObject, ownTweets: readonly JsonObject[]): Includes {
  return {
    users: index(listOf(users), ownId),
    usersByHandle: index(listOf(users), (user) => textOf(user.username)?.toLowerCase()),
    tweets: index([...listOf(tweets), ...ownTweets], ownId),
    places: index(listOf(places), (place) => textOf(place.id)),
  };
}

function readPage(tweets: readonly JsonObject[], expansions: JsonObject, findings: Findings): Includes {
  const includes = indexIncludes(expansions, tweets);
  for (const user of includes.users.values()) readUser(user, findings);
  for (const [at, tweet] of [...tweets, ...listOf(expansions.tweets).filter(isObject)].entries()) {
    if (authorId(tweet)) readTweet(tweet, includes, findings, at >= tweets.length || undefined);
    else findings.skip('posts with no author');
  }
  return includes;
}

/** A page's `includes` alone. The tweets that refer to its places and tweets are in another file. */
export function readIncludes(expansions: JsonObject, findings: Findings): void {
  const first = findings.posts.length;
  for (const [id, place] of readPage([], expansions, findings).places) {
    const box = namedBox(boxOf(objectOf(place.geo).bbox, findings), place);
    if (id && box) findings.places.push([id, box]);
  }
  for (const post of findings.posts.splice(first)) findings.post({ ...post, isAddressable: true });
}

/** A response of the API: a page of results, or one event of a stream. */
export function readResponse(response: JsonObject, findings: Findings): void {
  const data = itemsOf(response);
  const tweets = data.filter((item) => 'text' in item || 'author_id' in item);
  if (tweets.length === 0 && data.some(noticeIn)) {
    for (const notice of data.filter(noticeIn)) readNotice(notice, findings);
  } else if (tweets.length === 0) {
    findings.skipLine(data.some((item) => 'tweet_count' in item) ? 'pages of tweet counts' : 'pages with no posts');
  } else {
    if (!tweets.some(authorId)) throw new BadRecord(NO_AUTHOR);
    readPage(tweets, objectOf(response.includes), findings);
  }
}
