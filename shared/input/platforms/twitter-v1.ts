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

function referenceTo(kind: Reference['kind'], account: unknown, findings: Findings): Reference {
  const { id_str, id, screen_name } = objectOf(account);
  return { kind, id: spareIdOf(id_str ?? id, 'a user id', findings), handle: handleOf(textOf(screen_name)) };
}

function referencesOf(tweet: JsonObject, entities: JsonObject, text: string, findings: Findings): Post['references'] {
  const references =
    'user_mentions' in entities
      ? listOf(entities.user_mentions).map((account) => referenceTo('mention', account, findings))
      : twitterMentionsIn(text);
  const { in_reply_to_user_id_str: id_str, in_reply_to_user_id: id, in_reply_to_screen_name: screen_name } = tweet;
  if (id_str ?? id) {
    const repliedTo = referenceTo('mention', { id_str, id, screen_name }, findings);
    // One whose id was rounded gives way to the same account among the mentions.
    references[repliedTo.id ? 'unshift' : 'push'](repliedTo);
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
    findings.posts.push({
      kind: 'post',
      userId,
      postId,
      screenName,
      text: text || undefined,
      timeMs,
      lat: point?.lat,
      lon: point?.lon,
      box: namedBox(boxOfPolygon(objectOf(tweet.place).bounding_box, findings), objectOf(tweet.place)),
      app,
      references: referencesOf(tweet, objectOf(whole.entities), text, findings),
      language: textOf(tweet.lang),
      isEmbedded,
    });
  }
  // A retweet of a quote repeats the quoted tweet beside the original.
  for (const inner of [original, isObject(objectOf(original).quoted_status) ? undefined : quoted]) {
    if (isObject(inner) && (objectOf(inner.user).id_str ?? objectOf(inner.user).id)) readTweet(inner, findings, true);
  }
}
