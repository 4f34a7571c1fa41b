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
import type { Post, Reference } from '../records.ts';
import { distinctReferences, twitterMentionsIn } from '../values/mentions.ts';
import { handleOf, plainApp, unescapeText } from '../values/text.ts';
import type { Findings } from './findings.ts';
import { boxOfPolygon, namedBox, pointOf } from './places.ts';
import { idsOf } from './twitter-notices.ts';

export const TWEET_KEYS: readonly string[] = [
  ...['id', 'id_str', 'created_at', 'timestamp_ms', 'source', 'lang', 'text', 'full_text', 'extended_tweet'],
  ...['user', 'screen_name', 'protected', 'location', 'description', 'time_zone', 'entities', 'user_mentions'],
  ...['in_reply_to_user_id', 'in_reply_to_user_id_str', 'in_reply_to_screen_name', 'retweeted_status', 'quoted_status'],
  ...['coordinates', 'geo', 'place', 'bounding_box', 'full_name', 'place_type', 'edit_history', 'edit_tweet_ids'],
];

const reference = (kind: Reference['kind'], id: unknown, name: unknown, findings: Findings): Reference => ({
  kind,
  id: spareIdOf(id, 'a user id', findings),
  handle: handleOf(textOf(name)),
});

function referenceTo(kind: Reference['kind'], value: unknown, findings: Findings): Reference {
  const account = objectOf(value);
  return reference(kind, account.id_str ?? account.id, account.screen_name, findings);
}

function referencesOf(tweet: JsonObject, entities: JsonObject, text: string, findings: Findings): Post['references'] {
  const { user_mentions: mentions } = entities;
  const references = mentions === undefined ? twitterMentionsIn(text) : [];
  for (const account of listOf(mentions)) references.push(referenceTo('mention', account, findings));
  const repliedId = tweet.in_reply_to_user_id_str ?? tweet.in_reply_to_user_id;
  if (repliedId) {
    const repliedTo = reference('mention', repliedId, tweet.in_reply_to_screen_name, findings);
    // One whose id was rounded gives way to the same account among the mentions.
    if (repliedTo.id) references.unshift(repliedTo);
    else references.push(repliedTo);
  }
  if (isObject(tweet.quoted_status)) references.push(referenceTo('quote', tweet.quoted_status.user, findings));
  return distinctReferences(references);
}

/** Reads a tweet, and the tweets inside it as posts of their own authors. */
export function readTweet(tweet: JsonObject, findings: Findings, isEmbedded?: true): void {
  const user = objectOf(tweet.user);
  const userId = idOf(user.id_str ?? user.id, 'user.id');
  if (!userId) throw new BadRecord('the tweet has no user id');
  const screenName = handleOf(textOf(user.screen_name));
  const postId = spareIdOf(tweet.id_str ?? tweet.id, "the tweet's id", findings);
  if (obey({ isProtected: user.protected }, userId, postId, findings)) return;
  const timeMs = timeOf(tweet.timestamp_ms || tweet.created_at, findings);
  const app = plainApp(textOf(tweet.source));
  const [location, bio, timeZone] = [statedIn(user, 'location'), statedIn(user, 'description'), textOf(user.time_zone)];
  if ((location ?? bio ?? timeZone) !== undefined) findings.profile({ userId, screenName, location, timeZone, bio });

  const { retweeted_status: original, quoted_status: quoted } = tweet;
  if (isObject(tweet.edit_history)) {
    dropEarlierVersions(idsOf(tweet.edit_history.edit_tweet_ids), { userId, postId }, findings);
  }
  if (isObject(original)) {
    const references = distinctReferences([referenceTo('repost', original.user, findings)]);
    findings.posts.push({ kind: 'repost', userId, postId, screenName, timeMs, app, references, isEmbedded });
  } else {
    const whole = isObject(tweet.extended_tweet) ? tweet.extended_tweet : tweet;
    const text = unescapeText(textOf(whole.full_text) ?? textOf(tweet.text) ?? '');
    const point = isObject(tweet.coordinates)
      ? pointOf(tweet.coordinates, 'lon,lat', findings)
      : pointOf(tweet.geo, 'lat,lon', findings);
    const place = objectOf(tweet.place);
    findings.posts.push({
      kind: 'post',
      userId,
      postId,
      screenName,
      text: text || undefined,
      timeMs,
      lat: point?.lat,
      lon: point?.lon,
      box: namedBox(boxOfPolygon(place.bounding_box, findings), place),
      app,
      references: referencesOf(tweet, objectOf(whole.entities), text, findings),
      language: textOf(tweet.lang),
      isEmbedded,
    });
  }
  // A retweet of a quote repeats the quoted tweet beside the original.
  readEmbedded(original, findings);
  if (!isObject(objectOf(original).quoted_status)) readEmbedded(quoted, findings);
}

function readEmbedded(tweet: unknown, findings: Findings): void {
  if (!isObject(tweet)) return;
  const user = objectOf(tweet.user);
  if (user.id_str ?? user.id) readTweet(tweet, findings, true);
}
