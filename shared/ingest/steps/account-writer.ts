import { accountKey } from '../../input/account-key.ts';
import type { Profile } from '../../input/records.ts';
import { isWideHandle } from '../../input/values/mentions.ts';
import { ATTRIBUTE } from '../attributes.ts';
import { handleName, postName, profileName } from '../fingerprint.ts';
import { KeyWords } from '../key-words.ts';
import { ATTRIBUTE_FIELD, NAME_RANK, NO_VERSION, PROFILE_FIELD, RECORD } from './bucket.ts';
import type { Partitioner, RecordWriter } from './partitioner.ts';

export interface AccountRules {
  readonly personOf: ReadonlyMap<string, string>;
  readonly aliasesOf: ReadonlyMap<string, readonly string[]>;
  /** As in `Federation`. */
  readonly namesakes: ReadonlyMap<string, readonly string[]>;
  /** Whether an exclusion or an erasure may name someone by their handle. */
  readonly excludesHandles: boolean;
}

/** What may be said of an account besides each `ATTRIBUTE`, which are numbered before these. */
export const SAID = { name: 5, address: 6, idleName: 7, seen: 8, listed: 9 } as const;

/** An account that was met lately, and what was last sent of it. */
export class Recent {
  userId = '';
  readonly key = new KeyWords();
  shard = 0;
  readonly texts: (string | undefined)[] = new Array(SAID.listed + 1).fill(undefined);
  /** Where the numbers of its last profile begin among the shard's; -1 if it has none. */
  profileAt = -1;

  isNew(what: number, text: string | undefined): boolean {
    if (this.texts[what] === text) return false;
    this.texts[what] = text;
    return true;
  }
}

/** Few enough to stay in the processor's cache. What they let through twice, `index` drops. */
const RECENT_ACCOUNTS = 256;
const LONGEST_REDDIT_ID = 12;

/** Writes what one file says of its accounts under the right keys, less most repeats: a profile comes with every post. */
export class AccountWriter {
  private readonly anyKey = new KeyWords();
  private readonly recents: Recent[] = new Array(RECENT_ACCOUNTS).fill(undefined);
  private readonly partitioner: Partitioner;
  private readonly rules: AccountRules;
  private readonly layer: string;

  constructor(partitioner: Partitioner, rules: AccountRules, layer: string) {
    this.partitioner = partitioner;
    this.rules = rules;
    this.layer = layer;
  }

  /** Where two servers have given one id to different accounts, each goes by its address. */
  ownId(userId: string, address: string | undefined): string {
    const isShared = address?.includes('@') && this.rules.namesakes.has(accountKey({ userId, layer: this.layer }));
    return isShared ? (address as string).toLowerCase() : userId;
  }

  keyOf(userId: string, layer = this.layer): string {
    const key = accountKey({ userId, layer });
    return this.rules.personOf.size === 0 ? key : (this.rules.personOf.get(key) ?? key);
  }

  recent(userId: string): Recent {
    let hash = 0;
    for (let at = userId.length - 1; at >= 0; at -= 1 + ((userId.length - at) >> 2))
      hash = (31 * hash + userId.charCodeAt(at)) | 0;
    this.recents[hash & (RECENT_ACCOUNTS - 1)] ??= new Recent();
    const account = this.recents[hash & (RECENT_ACCOUNTS - 1)];
    if (account.userId === userId) return account;
    account.userId = userId;
    account.shard = this.partitioner.shardOf(account.key.setText(this.keyOf(userId)));
    account.profileAt = -1;
    for (let what = 0; what <= SAID.listed; what++) account.texts[what] = undefined;
    return account;
  }

  record({ key, shard }: Recent, type: number): RecordWriter {
    return this.partitioner.record(key, type, shard);
  }

  /** Each of a person's accounts has a row, so whatever may leave the person out goes to them all. */
  recordOnAll(person: string, type: number, fill: (record: RecordWriter) => void): void {
    const { aliasesOf, namesakes, personOf } = this.rules;
    const people = [person, ...(namesakes.get(person) ?? []).map((own) => personOf.get(own) ?? own)];
    for (const key of people.flatMap((one) => [one, ...(aliasesOf.get(one) ?? [])]))
      fill(this.partitioner.record(this.anyKey.setText(key), type));
  }

  /** Sends a record that has no fields. */
  recordOnce(account: Recent, type: 'seen' | 'listed'): void {
    if (account.isNew(SAID[type], '')) this.record(account, RECORD[type]);
  }

  recordHandle(account: Recent, handle: string | undefined, what: number = SAID.name): void {
    if (!handle || !account.isNew(what, handle)) return;
    const [type, name] = [what === SAID.idleName ? RECORD.idleName : RECORD.name, handleName(handle, this.layer)];
    if (type === RECORD.name && isWideHandle(handle)) this.partitioner.hasWideHandles = true;
    if (this.rules.excludesHandles)
      this.recordOnAll(this.keyOf(account.userId), type, (record) => record.name(name, NAME_RANK.screenName));
    else if (type === RECORD.name) this.record(account, type).name(name, NAME_RANK.screenName);
  }

  recordAttribute(account: Recent, kind: number, text: string | undefined): void {
    if (text && account.isNew(kind, text))
      this.record(account, RECORD.attribute).set(ATTRIBUTE_FIELD.kind, kind).text(ATTRIBUTE_FIELD.textBytes, text);
  }

  /** One that comes again only moves its time on. */
  recordProfile(account: Recent, { location, bio, timeZone, address, community }: Profile, timeMs = Number.NaN): void {
    if ((location ?? bio ?? timeZone) === undefined) return;
    const profile = Number.isNaN(timeMs)
      ? NO_VERSION
      : address
        ? profileName(address.toLowerCase())
        : profileName(accountKey({ userId: account.userId, layer: this.layer }), community);
    const changes =
      +account.isNew(ATTRIBUTE.location, location) +
      +account.isNew(ATTRIBUTE.bio, bio) +
      +account.isNew(ATTRIBUTE.timeZone, timeZone);
    const [{ numbers }, at] = [this.partitioner.writers[account.shard], account.profileAt];
    if (changes === 0 && at >= 0 && numbers[at + PROFILE_FIELD.profile] === profile) {
      numbers[at + PROFILE_FIELD.timeMs] = Math.max(timeMs || 0, numbers[at + PROFILE_FIELD.timeMs]);
      return;
    }
    const writer = this.record(account, RECORD.profile)
      .set(PROFILE_FIELD.profile, profile)
      .set(PROFILE_FIELD.timeMs, timeMs || 0);
    const { start, textsEnd } = writer;
    writer.text(PROFILE_FIELD.location, location).text(PROFILE_FIELD.bio, bio).text(PROFILE_FIELD.timeZone, timeZone);
    writer.set(PROFILE_FIELD.textBytes, writer.textsEnd - textsEnd);
    account.profileAt = start;
  }

  /** Lets replies find a post's author by its id. A table may not say whether that of Reddit is a comment's or a submission's. */
  recordPostName(account: Recent, postId: string, isLoose = false): void {
    const add = (id: string, rank: number): unknown =>
      this.record(account, RECORD.name).name(postName(id, this.layer), rank);
    add(postId, NAME_RANK.id);
    if (postId.startsWith('t3_')) add(postId.slice(3), NAME_RANK.otherSpelling);
    else if (isLoose && postId.startsWith('did:'))
      add(postId.slice(postId.lastIndexOf('/') + 1), NAME_RANK.otherSpelling);
    else if (isLoose && postId.length <= LONGEST_REDDIT_ID)
      add(`t3_${postId.replace(/^t1_/, '')}`, NAME_RANK.otherSpelling);
  }
}
