import { BadRecord } from '../bad-record.ts';
import { obey } from '../consent.ts';
import { idOf, isObject, type JsonObject, listOf, objectOf, textOf, timeOf } from '../json/values.ts';
import type { Post, Reference } from '../records.ts';
import { distinctReferences } from '../values/mentions.ts';
import { handleOf } from '../values/text.ts';
import type { Findings } from './findings.ts';

// Users are DIDs. A record lies at `at://DID/COLLECTION/KEY`, and its key is unique only within its collection.

const KINDS = new Map<unknown, Post['kind']>([
  ['app.bsky.feed.post', 'post'],
  ['app.bsky.feed.repost', 'repost'],
  ['app.bsky.graph.follow', 'follow'],
]);
const PROFILE = 'app.bsky.actor.profile';
/** An account may also be inactive because its server lags or is throttled, which is no wish of its owner. */
const CLOSED = /^(deleted|deactivated|takendown|suspended)$/;

interface Address {
  readonly did?: string;
  readonly collection?: unknown;
  readonly key?: string;
}

function addressOf(link: unknown): Address {
  const [, did, collection, key] = /^at:\/\/(did:[^/]+)\/([^/]+)\/(.+)/.exec(textOf(objectOf(link).uri) ?? '') ?? [];
  return { did: idOf(did, 'a DID'), collection, key };
}

/** A feed or a list may be embedded too, and is no post. */
function authorOf(kind: Reference['kind'], link: unknown): Reference {
  const { did, collection } = addressOf(link);
  return { kind, id: KINDS.get(collection) === 'post' ? did : undefined };
}

/** A quote with pictures wraps its link once more. */
function quotedIn(embed: unknown): JsonObject {
  const embedded = objectOf(objectOf(embed).record);
  return isObject(embedded.record) ? embedded.record : embedded;
}

function referencesOf(kind: Post['kind'], record: JsonObject): Reference[] {
  if (kind === 'follow') return [{ kind, id: idOf(record.subject, 'subject') }];
  if (kind === 'repost') return [authorOf(kind, record.subject)];
  const mentions = listOf(record.facets)
    .flatMap((facet) => listOf(objectOf(facet).features))
    .map((feature): Reference => ({ kind: 'mention', id: idOf(objectOf(feature).did, 'a DID') }));
  return [authorOf('mention', objectOf(record.reply).parent), ...mentions, authorOf('quote', quotedIn(record.embed))];
}

function postIdOf({ did, collection, key }: Address): string | undefined {
  return idOf(key && `${did}/${KINDS.get(collection)}/${key}`, 'rkey');
}

/** A record holds its own labels under `values`, and the AppView lists them. */
function obeyLabels({ labels }: JsonObject, userId: string, findings: Findings): void {
  const held = listOf(objectOf(labels).values ?? labels).filter((label) => !objectOf(label).neg);
  if (held.length > 0) obey({ labels: held.map((label) => objectOf(label).val).join() }, userId, undefined, findings);
}

function readRecord(address: Address, record: JsonObject, findings: Findings, more?: Partial<Post>): void {
  const { did: userId, collection } = address;
  if (!userId) throw new BadRecord('the record has no did');
  const kind = KINDS.get(collection);
  obeyLabels(record, userId, findings);
  if (collection === PROFILE) findings.profile({ userId, bio: textOf(record.description) ?? '' });
  else if (!kind) findings.skipLine(collection === 'app.bsky.feed.like' ? 'likes' : 'other Bluesky events');
  else {
    findings.post({
      kind,
      userId,
      postId: postIdOf(address),
      text: kind === 'post' ? textOf(record.text) : undefined,
      // The Python client writes its keys in snake case.
      timeMs: timeOf(record.createdAt ?? record.created_at, findings),
      references: distinctReferences(referencesOf(kind, record)),
      language: textOf(listOf(record.langs)[0]),
      ...more,
    });
  }
}

/** An account as the AppView shows it, or as an identity event names it. */
export function readActor(actor: JsonObject, findings: Findings): string | undefined {
  const userId = idOf(actor.did, 'did');
  const screenName = handleOf(textOf(actor.handle));
  // Only a whole profile has the time of its last change. Beside a post, the bio is left out.
  const changed = actor.indexedAt ?? actor.indexed_at;
  const bio = textOf(actor.description) ?? (changed ? '' : undefined);
  if (!userId) return undefined;
  obeyLabels(actor, userId, findings);
  if (screenName || bio !== undefined) findings.profile({ userId, screenName, bio }, timeOf(changed, findings));
  return userId;
}

/** An event of Jetstream. Its newer frames wrap the event in `payload`, and a commit's fields are then the event's. */
export function readEvent(frame: JsonObject, findings: Findings): void {
  const event = isObject(frame.payload) ? frame.payload : frame;
  const did = idOf(event.did, 'did');
  if (!did && event === frame && !('$type' in frame)) throw new BadRecord('the event has no did');
  const commit = isObject(event.commit) ? event.commit : event;
  const address = { did, collection: commit.collection, key: textOf(commit.rkey) };
  const { active, status = 'deactivated' } = objectOf(event.account);
  const eventMs = (): number | undefined => timeOf(event.time_us ?? event.time, findings);
  if (did && (active === true || (active === false && CLOSED.test(`${status}`)))) {
    findings.notice({ kind: 'account', userId: did, way: 'delete', isClosed: !active, timeMs: eventMs() });
    findings.skipLine('account notices');
  } else if (!did || address.collection === undefined) {
    readActor({ did, handle: objectOf(event.identity).handle }, findings);
    findings.skipLine('other Bluesky events');
  } else if (commit.operation === 'delete' && KINDS.has(address.collection)) {
    const postId = postIdOf(address);
    if (postId) findings.notice({ kind: 'deletion', userId: did, postId });
    findings.skipLine('delete notices');
  } else {
    if (address.collection === PROFILE) findings.seenMs = eventMs();
    const edit = commit.operation === 'update' ? { editedMs: eventMs() } : undefined;
    readRecord(address, objectOf(commit.record), findings, edit);
  }
}

/** A post as the AppView shows it, with the post that it quotes; or a bare record, as a repository lists it. */
export function readPostView(view: JsonObject, findings: Findings, isEmbedded?: true): void {
  const record = view.record ?? view.value;
  // One that is blocked or deleted has only its address.
  if (!isObject(record) || (isEmbedded && !authorOf('quote', view).id)) return;
  readActor(objectOf(view.author), findings);
  readRecord(addressOf(view), record, findings, { isEmbedded });
  readPostView(quotedIn(view.embed), findings, true);
}

/** An entry of a feed or of a thread: a post, perhaps with those around it, or with the user who reposted it. */
export function readFeedItem({ post, reply, reason, parent, replies }: JsonObject, findings: Findings): void {
  const repost = objectOf(reason);
  const userId = readActor(objectOf(repost.by), findings);
  if (userId) {
    const original = addressOf(post);
    findings.post({
      kind: 'repost',
      userId,
      postId: postIdOf(addressOf(repost)) ?? `${userId}/repost/${postIdOf(original)}`,
      timeMs: timeOf(repost.indexedAt ?? repost.indexed_at, findings),
      references: distinctReferences([authorOf('repost', post)]),
    });
  }
  readPostView(objectOf(post), findings, userId ? true : undefined);
  for (const earlier of [objectOf(reply).parent, objectOf(reply).root]) readPostView(objectOf(earlier), findings, true);
  for (const other of [parent, ...listOf(replies)]) if (isObject(other)) readFeedItem(other, findings);
}

/** A page of the accounts that one follows, or of those that follow it. */
export function readFollows({ subject, follows, followers }: JsonObject, findings: Findings): void {
  const own = readActor(objectOf(subject), findings);
  for (const actor of listOf(follows ?? followers)) {
    const other = readActor(objectOf(actor), findings);
    if (own && other) findings.follows.push(follows ? [own, other] : [other, own]);
  }
}
