import { BadRecord } from '../bad-record.ts';
import { idOf, isObject, type JsonObject, listOf, objectOf, textOf } from '../json/values.ts';
import type { Reference } from '../records.ts';
import { handleOf, mentionsIn, plainApp, unescapeText } from '../values/text.ts';
import { readTime } from '../values/time.ts';
import { distinctReferences, type Findings } from './findings.ts';
import { boxAround, namedBox, pointOf } from './places.ts';

export const NOTICES = ['delete', 'limit', 'scrub_geo', 'status_withheld', 'user_withheld', 'disconnect', 'warning'];

function referenceTo(kind: Reference['kind'], account: unknown): Reference {
  const { id_str, id, screen_name } = objectOf(account);
  return { kind, id: idOf(id_str ?? id, 'a user id'), handle: handleOf(textOf(screen_name)) };
}

function referencesOf(tweet: JsonObject, entities: unknown, text: string): Reference[] | undefined {
  const references = isObject(entities)
    ? listOf(entities.user_mentions).map((account) => referenceTo('mention', account))
    : (mentionsIn(text) ?? []);
  const repliedTo = idOf(tweet.in_reply_to_user_id_str ?? tweet.in_reply_to_user_id, 'in_reply_to_user_id');
  if (repliedTo) {
    references.unshift({ kind: 'mention', id: repliedTo, handle: handleOf(textOf(tweet.in_reply_to_screen_name)) });
  }
  if (isObject(tweet.quoted_status)) references.push(referenceTo('quote', tweet.quoted_status.user));
  return distinctReferences(references);
}

/** Reads a tweet, and the tweets inside it as posts of their own authors. */
export function readTweet(tweet: JsonObject, findings: Findings, isEmbedded?: true): void {
  const user = objectOf(tweet.user);
  const userId = idOf(user.id_str ?? user.id, 'user.id');
  if (!userId) throw new BadRecord('the tweet has no user id');
  const screenName = handleOf(textOf(user.screen_name));
  const postId = idOf(tweet.id_str ?? tweet.id, "the tweet's id");
  const timeMs = readTime(textOf(tweet.timestamp_ms) ?? textOf(tweet.created_at), findings);
  const app = plainApp(textOf(tweet.source));
  const location = textOf(user.location);
  const timeZone = textOf(user.time_zone);
  const bio = textOf(user.description);
  if (location || timeZone || bio) findings.profiles.push({ userId, screenName, location, timeZone, bio });

  const { retweeted_status: original, quoted_status: quoted } = tweet;
  if (isObject(original)) {
    const references = distinctReferences([referenceTo('repost', original.user)]);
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
      box: namedBox(boxAround(objectOf(tweet.place).bounding_box, findings), objectOf(tweet.place)),
      app,
      references: referencesOf(tweet, whole.entities, text),
      language: textOf(tweet.lang),
      isEmbedded,
    });
  }
  // A retweet of a quote repeats the quoted tweet beside the original.
  for (const inner of [original, isObject(objectOf(original).quoted_status) ? undefined : quoted]) {
    if (isObject(inner) && referenceTo('quote', inner.user).id) readTweet(inner, findings, true);
  }
}

/** A page of the search API. */
export function readStatuses(page: JsonObject, findings: Findings): void {
  for (const tweet of listOf(page.statuses)) readTweet(objectOf(tweet), findings);
  if (findings.posts.length === 0) findings.skipLine('pages with no posts');
}

export function readNotice(notice: JsonObject, findings: Findings): void {
  findings.skipLine(`${NOTICES.find((name) => name in notice)} notices`);
  const status = objectOf(objectOf(notice.delete).status);
  const userId = idOf(status.user_id_str ?? status.user_id, 'user_id');
  const postId = idOf(status.id_str ?? status.id, "the tweet's id");
  if (userId && postId) findings.deletions.push({ userId, postId });
}
