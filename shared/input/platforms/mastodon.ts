import { BadRecord } from '../bad-record.ts';
import { parseJson, quoteLongNumbers } from '../json/parse.ts';
import { idOf, isObject, type JsonObject, listOf, objectOf, spareIdOf, textOf, timeOf } from '../json/values.ts';
import type { Reference } from '../records.ts';
import { distinctReferences } from '../values/mentions.ts';
import { handleOf, withoutMarkup } from '../values/text.ts';
import type { Findings } from './findings.ts';

/** What people call the field of their profile that says where they live. */
const LOCATION_FIELD =
  /^[^\p{L}]*(location|loc|city|home|based( in)?|liv(es|ing) in|where|ubicaci[oó]n|ciudad|localiza[cç][aã]o|cidade|(wohn|stand)?ort|lieu|localisation|ville|場所|居住地|所在地|現在地|위치|지역|거주지)[^\p{L}]*$|^\s*📍\s*$/iu;

/** `acct` has no host for the accounts of the server that was asked, but `url` has. */
function hostOf({ acct, url }: JsonObject): string | undefined {
  const host = textOf(acct)?.split('@')[1] ?? /^https?:\/\/([^/:]+)/.exec(textOf(url) ?? '')?.[1];
  return host?.toLowerCase();
}

function wholeHandle(account: JsonObject): string | undefined {
  const [name, host] = [textOf(account.acct)?.split('@')[0], hostOf(account)];
  return handleOf(name && host ? `${name}@${host}` : name);
}

export function readAccount(account: JsonObject, findings: Findings): string {
  const userId = idOf(account.id, 'account.id');
  if (!userId) throw new BadRecord('the account has no id');
  const plain = (html: unknown): string => withoutMarkup(textOf(html) ?? '');
  const fields = listOf(account.fields).map((field) => [plain(objectOf(field).name), plain(objectOf(field).value)]);
  const location = fields.find(([name]) => name.length < 40 && LOCATION_FIELD.test(name));
  const lines = [plain(account.note), ...fields.filter((field) => field !== location).map((field) => field.join(': '))];
  findings.profile({
    userId,
    screenName: handleOf(textOf(account.acct)),
    location: location?.[1] || undefined,
    bio: lines.join('\n').trim() || undefined,
    community: hostOf(account),
  });
  return userId;
}

function referenceTo(kind: Reference['kind'], account: unknown, findings: Findings): Reference {
  return { kind, id: spareIdOf(objectOf(account).id, 'an id', findings), handle: wholeHandle(objectOf(account)) };
}

/** Reads a status, and the one that it boosts or quotes as a post of its own author. */
export function readStatus(status: JsonObject, findings: Findings, isEmbedded?: true): void {
  const account = objectOf(status.account);
  const own = {
    userId: readAccount(account, findings),
    postId: spareIdOf(status.id, "the status's id", findings),
    screenName: wholeHandle(account),
    timeMs: timeOf(status.created_at, findings),
    app: textOf(objectOf(status.application).name),
    community: hostOf(account),
    isEmbedded,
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
    const references = [
      ...listOf(status.mentions).map((mentioned) => referenceTo('mention', mentioned, findings)),
      referenceTo('mention', { id: status.in_reply_to_account_id }, findings),
      referenceTo('quote', inner.account, findings),
    ];
    findings.post({
      kind: 'post',
      ...own,
      text: `${textOf(status.spoiler_text) ?? ''}\n${withoutMarkup(textOf(status.content) ?? '')}`.trim() || undefined,
      editedMs: timeOf(status.edited_at, findings),
      references: distinctReferences(references),
      language: textOf(status.language),
    });
  }
  if (isObject(inner.account)) readStatus(inner, findings, true);
}

/** An event of the streaming API, whose payload is a status as JSON text, or the id of a deleted one. */
export function readStreamEvent({ event, payload }: JsonObject, findings: Findings): void {
  const postId = event === 'delete' ? idOf(payload, 'payload') : undefined;
  if (postId) {
    findings.notice({ kind: 'deletion', postId });
    findings.skipLine('delete notices');
  } else {
    readStatus(objectOf(typeof payload === 'string' ? parseJson(quoteLongNumbers(payload)) : payload), findings);
  }
}
