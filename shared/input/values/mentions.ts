import type { Reference } from '../records.ts';

/** What comes before the at sign of an e-mail address or of a link such as medium.com/@ann. */
const NOT_IN_ADDRESS = String.raw`(?<![\p{Script=Latin}\d_@]|\.[a-z]{2,6}/|\w[.+-](?=@[\w-]+\.[a-z]{2}))`;
const WORD = String.raw`[\p{L}\p{N}\p{M}_]{1,64}`;
const HOST = String.raw`@(?:[a-zA-Z\d-]{1,63}\.){1,4}[a-zA-Z]{2,24}`;
/** The longest handle that could follow the sign: words in any script, joined by dots or hyphens, and perhaps a host. */
const MENTION = new RegExp(
  String.raw`(?:${NOT_IN_ADDRESS}|(?<=\bRT))@${WORD}(?:[.-]${WORD}){0,7}(?:${HOST})?(?![\w@])`,
  'uy',
);
/** Nearly all are like this, and need no closer look. */
const PLAIN_MENTION = /(?<=^| )@\w{1,64}(?=[ :,]|$)/y;
/** Plainly one handle, on any platform: an account on a host, or a domain, as Bluesky's handles are. */
const UNMISTAKABLE = /@|^(?:(?:[a-z\d-]+\.){2,4}[a-z]{2,24}|[a-z\d-]+\.(?:com|org|net|social|app|dev|io))$/;
/** The part that Twitter would take for the handle. In `@josé` there is none. */
const PLAIN_START = /^\w+(?![\w\p{Script=Latin}\p{M}])/u;
const LINKED_MENTION = /href="https:\/\/([^/"]+)\/[^"<>]{1,200}"[^<>]{0,200}>@(?:<span>)?([\w.-]+)/g;
const REDDIT_MENTION = /(?<![\w/.])\/?u\/([\w-]{3,20})/g;

/** Whether a name is one that only a platform with wide handles would have. See `Reference.onlyIf`. */
export const isWideHandle = (name: string): boolean => /[.\-\P{ASCII}]/u.test(name) && !/[\s:/]/.test(name);

/** Each way to read the text after an at sign. Which one holds depends on the handles that the whole run has. */
function readingsOf(handle: string): Reference[] {
  const plain = PLAIN_START.exec(handle)?.[0];
  if (plain === handle || UNMISTAKABLE.test(handle)) return [{ kind: 'mention', handle }];
  const wide: Reference = { kind: 'mention', handle, onlyIf: 'wide handles' };
  if (plain === undefined) return [wide];
  // Korean, Chinese and Japanese go on after a handle without a space, whatever the platform.
  const goesOnInAnotherScript = !'.-'.includes(handle[plain.length]);
  return [wide, { kind: 'mention', handle: plain, onlyIf: goesOnInAnotherScript ? undefined : 'plain handles' }];
}

/** The `@handle`s in a text. One that stands twice is listed twice. */
export function mentionsIn(text: string): Reference[] {
  const references: Reference[] = [];
  const signed = text.includes('＠') ? text.replaceAll('＠', '@') : text;
  for (let at = signed.indexOf('@'); at >= 0; at = signed.indexOf('@', at + 1)) {
    PLAIN_MENTION.lastIndex = MENTION.lastIndex = at;
    if (PLAIN_MENTION.test(signed)) {
      references.push({ kind: 'mention', handle: signed.slice(at + 1, PLAIN_MENTION.lastIndex) });
    } else if (MENTION.test(signed)) {
      references.push(...readingsOf(signed.slice(at + 1, MENTION.lastIndex)));
      at = MENTION.lastIndex - 1;
    }
  }
  return references;
}

/** Twitter's handles are never wide. */
export const twitterMentionsIn = (text: string): Reference[] =>
  mentionsIn(text).flatMap(({ kind, handle, onlyIf }) => (onlyIf === 'wide handles' ? [] : [{ kind, handle }]));

/** Mastodon's text shows only `@bob`, and the link around it says on which server. */
export const linkedMentionsIn = (html: string): Reference[] =>
  Array.from(html.matchAll(LINKED_MENTION), ([, host, name]) => ({ kind: 'mention', handle: `${name}@${host}` }));

export const redditMentionsIn = (text: string): Reference[] =>
  Array.from(text.matchAll(REDDIT_MENTION), ([, handle]) => ({ kind: 'mention', handle }));

/** The handle in the `RT @name:` with which a repost's text begins. */
export const repostedIn = (text: string): string | undefined =>
  text.startsWith('RT @') ? /^RT @([^\s:]{1,128}):/.exec(text)?.[1] : undefined;

/** All whom a pasted repost names, the original's author first. None is the sender's mention, but each is near them. */
export const namedInRepost = (text: string): Reference[] =>
  mentionsIn(text).map(({ handle, onlyIf }) => ({ kind: 'repost', handle, onlyIf }));

/** Before Twitter had quotes, people pasted a post after `RT @name:`, and added their own words after an arrow. */
export const commentIn = (repost: string): string | undefined =>
  /[«<][<\s=~-]*([\p{L}#@][^«»<>]*)$/u.exec(repost.slice(-280))?.[1];

const FEW = 16;

const namesAnyone = ({ id, handle, postId }: Reference): boolean => Boolean(id || handle || postId);

function repeats({ kind, id, handle, postId, onlyIf }: Reference, earlier: Reference): boolean {
  if (kind !== earlier.kind || (earlier.onlyIf && earlier.onlyIf !== onlyIf)) return false;
  if ((id && id === earlier.id) || (postId && postId === earlier.postId)) return true;
  return !!handle && handle.length === earlier.handle?.length && handle.toLowerCase() === earlier.handle.toLowerCase();
}

/** A reply names its addressee twice, as a mention too. References that name nobody go as well. */
export function distinctReferences(references: readonly Reference[]): readonly Reference[] | undefined {
  const distinct: Reference[] = [];
  for (let at = 0; at < references.length; at++) {
    // Repeats are near each other or at the start. Any that a long list keeps are dropped by their names in `index`.
    let earlier = Math.min(at, FEW) - 1;
    while (earlier >= 0 && !repeats(references[at], references[earlier])) earlier--;
    if (earlier < 0 && namesAnyone(references[at])) distinct.push(references[at]);
  }
  return distinct.length > 0 ? distinct : undefined;
}
