import { BadRecord } from '../bad-record.ts';
import { obey } from '../consent.ts';
import { parseJson, quoteLongNumbers } from '../json/parse.ts';
import { idOf, isObject, type JsonObject, listOf, objectOf, spareIdOf, textOf, timeOf } from '../json/values.ts';
import type { Post, Reference } from '../records.ts';
import { distinctReferences, linkedMentionsIn } from '../values/mentions.ts';
import { handleOf, withoutMarkup } from '../values/text.ts';
import { DAY_MS } from '../values/time.ts';
import type { Findings } from './findings.ts';

/** What people call the field of their profile that says where they live. */
const LOCATION_FIELD =
  /^[^\p{L}]*(location|loc|city|home|based( in)?|liv(es|ing) in|where|ubicaci[oó]n|ciudad|localiza[cç][aã]o|cidade|(wohn|stand)?ort|lieu|localisation|ville|場所|居住地|所在地|現在地|위치|지역|거주지)[^\p{L}]*$|^\s*📍\s*$/iu;

/**
 * `acct` has no host for the accounts of the server that was asked, but `url` has. A server may give its accounts
 * another domain than its own, which only other servers show, so the address has the server's.
 */
function namesOf({ acct, url }: JsonObject): Pick<Post, 'screenName' | 'address' | 'community'> {
  const [name, domain] = handleOf(textOf(acct))?.split('@') ?? [];
  const server = /^https?:\/\/([^/:]+)/.exec(textOf(url) ?? '')?.[1] ?? domain;
  if (!name || !server) return { screenName: name };
  const community = (domain ?? server).toLowerCase();
  return { screenName: `${name}@${community}`, address: handleOf(`${name}@${server}`), community };
}

function userIdOf(account: JsonObject): string {
  const userId = idOf(account.id, 'account.id');
  if (!userId) throw new BadRecord('the account has no id');
  return userId;
}

export function readAccount(account: JsonObject, findings: Findings, { address, community } = namesOf(account)): void {
  const userId = userIdOf(account);
  obey({ noindex: account.noindex }, userId, undefined, findings);
  if (account.suspended === true) findings.notice({ kind: 'account', userId, way: 'suspend', isClosed: true });
  const plain = (html: unknown): string => withoutMarkup(textOf(html) ?? '');
  const fields = listOf(account.fields).map((field) => [plain(objectOf(field).name), plain(objectOf(field).value)]);
  const location = fields.find(([name]) => name.length < 40 && LOCATION_FIELD.test(name));
  const lines = [plain(account.note), ...fields.filter((field) => field !== location).map((field) => field.join(': '))];
  const profile = {
    userId,
    screenName: handleOf(textOf(account.acct)),
    address,
    location: location?.[1] ?? (account.fields === undefined ? undefined : ''),
    bio: lines.join('\n').trim() || (account.note === undefined ? undefined : ''),
    community,
  };
  // An account on its own was fetched after all its statuses, the last of which it gives only by the day.
  const lastDayMs = timeOf(account.last_status_at, findings);
  findings.profile(profile, lastDayMs && lastDayMs + DAY_MS);
}

function referenceTo(kind: Reference['kind'], account: unknown, findings: Findings): Reference {
  return {
    kind,
    id: spareIdOf(objectOf(account).id, 'an id', findings),
    handle: account ? namesOf(objectOf(account)).screenName : undefined,
  };
}

export const STATUS_KEYS: readonly string[] = [
  ...[
    'id',
    'uri',
    'url',
    'created_at',
    'edited_at',
    'visibility',
    'language',
    'content',
    'spoiler_text',
    'application',
  ],
  ...['account', 'acct', 'bot', 'noindex', 'suspended', 'note', 'fields', 'name', 'value', 'last_status_at'],
  ...['in_reply_to_id', 'in_reply_to_account_id', 'mentions', 'reblog', 'quote', 'quoted_status'],
];

/** Reads a status, and the one that it boosts or quotes as a post of its own author. */
export function readStatus(status: JsonObject, findings: Findings, isEmbedded?: true): void {
  const account = objectOf(status.account);
  const [userId, postId] = [userIdOf(account), spareIdOf(status.id, "the status's id", findings)];
  if (obey({ visibility: status.visibility }, userId, postId, findings)) {
    obey({ noindex: account.noindex }, userId, undefined, findings);
    return;
  }
  const names = namesOf(account);
  readAccount(account, findings, names);
  // A table may have kept only the status that each replies to, and not its account.
  const isThreaded = status.in_reply_to_id !== undefined && status.in_reply_to_account_id === undefined;
  const own = {
    userId,
    postId,
    screenName: names.screenName,
    address: names.address,
    uri: textOf(status.uri) ?? textOf(status.url),
    isAutomated: account.bot === true,
    timeMs: timeOf(status.created_at, findings),
    app: textOf(objectOf(status.application).name),
    community: names.community,
    isEmbedded,
    isAddressable: isThreaded,
  };
  const { reblog, quote } = status;
  const inner = objectOf(reblog ?? objectOf(quote).quoted_status ?? quote);
  if (isObject(reblog)) {
    findings.post({
      kind: 'repost',
      ...own,
      references: distinctReferences([referenceTo('repost', inner.account, findings)]),
    });
  } else {
    const content = textOf(status.content) ?? '';
    const listed = listOf(status.mentions).map((mentioned) => referenceTo('mention', mentioned, findings));
    const references: Reference[] = [
      ...(listed.length > 0 || !content.includes('@') ? listed : linkedMentionsIn(content)),
      {
        kind: 'mention',
        postId: isThreaded ? spareIdOf(status.in_reply_to_id, 'in_reply_to_id', findings) : undefined,
      },
      referenceTo('mention', { id: status.in_reply_to_account_id }, findings),
      referenceTo('quote', inner.account, findings),
    ];
    findings.post({
      kind: 'post',
      ...own,
      text: `${textOf(status.spoiler_text) ?? ''}\n${withoutMarkup(content)}`.trim() || undefined,
      editedMs: timeOf(status.edited_at, findings),
      references: distinctReferences(references),
      language: textOf(status.language),
    });
  }
  if (objectOf(inner.account).id) readStatus(inner, findings, true);
}

/** An event of the streaming API, whose payload is a status as JSON text, or the id of a deleted one. */
export function readStreamEvent({ event, payload }: JsonObject, findings: Findings): void {
  const postId = event === 'delete' ? idOf(payload, 'payload') : undefined;
  if (postId) {
    findings.notice({ kind: 'deletion', postId });
    findings.skipLine('delete notices');
  } else if (event === 'update' || event === 'status.update') {
    readStatus(objectOf(typeof payload === 'string' ? parseJson(quoteLongNumbers(payload)) : payload), findings);
  } else findings.skipLine('other Mastodon events');
}
