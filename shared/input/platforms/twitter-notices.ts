import { dropEarlierVersions } from '../consent.ts';
import { idOf, isObject, type JsonObject, listOf, objectOf, timeOf } from '../json/values.ts';
import { WAYS_TO_CLOSE } from '../records.ts';
import type { Findings } from './findings.ts';

// The streams of API v1.1 and the compliance streams of v2 have the same notices, with their ids in different places.

const ACCOUNT_NOTICES = WAYS_TO_CLOSE.flatMap((way) => [`user_${way}`, `user_un${way}`]);
const OBEYED_NOTICES = ['delete', 'scrub_geo', 'tweet_edit', 'user_profile_modification', ...ACCOUNT_NOTICES];
const WITHHELD_NOTICES = ['status_withheld', 'user_withheld', 'withheld'];
const NOTICES = [...OBEYED_NOTICES, ...WITHHELD_NOTICES, 'limit', 'drop', 'undrop', 'disconnect', 'warning'];

export const noticeIn = (line: JsonObject): string | undefined => NOTICES.find((name) => isObject(line[name]));

export const idsOf = (list: unknown): string[] => listOf(list).flatMap((id) => idOf(id, "a tweet's id") ?? []);

export function readNotice(line: JsonObject, findings: Findings): void {
  const name = noticeIn(line) ?? '';
  const notice = objectOf(line[name]);
  const tweet = objectOf(notice.status ?? notice.tweet);
  const user = notice.user_id_str ?? notice.user_id ?? objectOf(notice.user).id;
  const way = WAYS_TO_CLOSE.find((way) => name === `user_${way}` || name === `user_un${way}`);
  findings.skipLine(`${way ? 'account' : name} notices`);
  const timeMs = timeOf(notice.event_at ?? notice.timestamp_ms, findings);
  if (way) {
    const userId = idOf(user ?? notice.id_str ?? notice.id, 'user_id');
    if (userId) findings.notice({ kind: 'account', userId, way, isClosed: name === `user_${way}`, timeMs });
  } else if (name === 'scrub_geo') {
    const userId = idOf(user, 'user_id');
    const last = notice.up_to_status_id_str ?? notice.up_to_status_id ?? notice.up_to_tweet_id;
    if (userId) findings.notice({ kind: 'scrub', userId, lastPostId: idOf(last, "a tweet's id") });
  } else if (name === 'user_profile_modification') {
    const field = { 'profile.location': 'location', 'profile.description': 'bio' }[`${notice.profile_field}`];
    const userId = idOf(user, 'user_id');
    if (userId && field) findings.profile({ userId, [field]: '' }, timeMs);
  } else if (name === 'tweet_edit') {
    const versions = idsOf(notice.edit_tweet_ids);
    dropEarlierVersions(versions, { postId: versions.at(-1) }, findings);
  } else if (name === 'delete') {
    const userId = idOf(tweet.user_id_str ?? tweet.user_id ?? tweet.author_id, 'user_id');
    const postId = idOf(tweet.id_str ?? tweet.id, "a tweet's id");
    if (postId) findings.notice({ kind: 'deletion', userId, postId });
  }
}

/**
 * A line of a batch compliance job's results. It does not say whether its id is a tweet's or a user's; no id is both.
 * Where a tweet is to go because its account was protected, suspended or deactivated, so is that account.
 */
export function readComplianceResult({ id: given, action, reason }: JsonObject, findings: Findings): void {
  const isScrub = action === 'scrub_geo' || reason === 'scrub_geo';
  const id = isScrub || action === 'delete' ? idOf(given, 'id') : undefined;
  findings.skipLine(id ? 'delete notices' : 'other compliance notices');
  if (!id) return;
  findings.notice({ kind: 'deletion', postId: id, closesAccount: /protected|suspended|deactivated/.test(`${reason}`) });
  if (isScrub) findings.notice({ kind: 'scrub', userId: id });
  else findings.notice({ kind: 'account', userId: id, way: 'delete', isClosed: true });
}
