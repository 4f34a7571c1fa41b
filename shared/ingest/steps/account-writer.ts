import { accountKey } from '../../input/account-key.ts';
import type { Profile } from '../../input/records.ts';
import { isWideHandle } from '../../input/values/mentions.ts';
import { ATTRIBUTES, type Attribute } from '../attributes.ts';
import { handleName, postName, profileName } from '../fingerprint.ts';
import { KeyWords } from '../key-words.ts';
import { ATTRIBUTE_FIELD, NAME_FIELD, NAME_RANK, RECORD } from './bucket.ts';
import type { Partitioner, RecordWriter } from './partitioner.ts';

export interface AccountRules {
  readonly personOf: ReadonlyMap<string, string>;
  readonly aliasesOf: ReadonlyMap<string, readonly string[]>;
  /** As in `Federation`. */
  readonly namesakes: ReadonlyMap<string, readonly string[]>;
  /** Whether a list that people typed may name someone by their handle. */
  readonly excludesHandles: boolean;
}

/** A version of a profile's field that was sent, and where in a writer's numbers its time stands. */
interface SentVersion {
  readonly text: string;
  readonly community?: string;
  readonly writer: RecordWriter;
  readonly timeAt: number;
}

type Said = Attribute | 'name' | 'address' | 'idleName' | 'seen' | 'listed';
/** What was last sent of a user. A platform repeats the author's profile with every post, and one copy is enough. */
type Sent = Partial<Record<Said, string | SentVersion>>;

const LONGEST_REDDIT_ID = 12;

/** Writes what one file says of its accounts under the right keys, and each name and attribute only once. */
export class AccountWriter {
  private readonly anyKey = new KeyWords();
  private readonly lastKey = new KeyWords();
  private lastUserId: string | undefined;
  private lastShard = 0;
  private readonly sent = new Map<string, Sent>();
  private lastSent: { readonly userId: string; readonly sent: Sent } | undefined;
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

  record(userId: string, type: number): RecordWriter {
    // A user's records mostly come together.
    if (userId !== this.lastUserId) this.lastShard = this.partitioner.shardOf(this.lastKey.setText(this.keyOf(userId)));
    this.lastUserId = userId;
    return this.partitioner.record(this.lastKey, type, this.lastShard);
  }

  /** Each of a person's accounts has a row, so whatever may leave the person out goes to them all. */
  recordOnAll(person: string, type: number, fill: (record: RecordWriter) => void): void {
    const { aliasesOf, namesakes, personOf } = this.rules;
    const people = [person, ...(namesakes.get(person) ?? []).map((own) => personOf.get(own) ?? own)];
    for (const key of people.flatMap((one) => [one, ...(aliasesOf.get(one) ?? [])]))
      fill(this.partitioner.record(this.anyKey.setText(key), type));
  }

  private sentOf(userId: string): Sent {
    if (userId === this.lastSent?.userId) return this.lastSent.sent;
    let sent = this.sent.get(userId);
    if (sent === undefined) {
      sent = {};
      this.sent.set(userId, sent);
    }
    this.lastSent = { userId, sent };
    return sent;
  }

  isNew(userId: string, what: Said, value = ''): boolean {
    const sent = this.sentOf(userId);
    if (sent[what] === value) return false;
    sent[what] = value;
    return true;
  }

  recordHandle(userId: string, handle: string | undefined, what: 'name' | 'address' | 'idleName' = 'name'): void {
    if (!handle || !this.isNew(userId, what, handle)) return;
    const type = what === 'idleName' ? what : 'name';
    if (type === 'name' && isWideHandle(handle)) this.partitioner.hasWideHandles = true;
    const fill = (record: RecordWriter): unknown =>
      record.set(NAME_FIELD.name, handleName(handle, this.layer)).set(NAME_FIELD.rank, NAME_RANK.screenName);
    if (this.rules.excludesHandles) this.recordOnAll(this.keyOf(userId), RECORD[type], fill);
    else if (type === 'name') fill(this.record(userId, RECORD.name));
  }

  private sendAttribute(userId: string, name: Attribute, text: string, profile = 0, timeMs = Number.NaN): RecordWriter {
    return this.record(userId, RECORD.attribute)
      .set(ATTRIBUTE_FIELD.kind, ATTRIBUTES.indexOf(name))
      .set(ATTRIBUTE_FIELD.profile, profile)
      .set(ATTRIBUTE_FIELD.timeMs, timeMs)
      .text(ATTRIBUTE_FIELD.textBytes, text);
  }

  recordAttribute(userId: string, name: Attribute, text: string | undefined): void {
    if (text && this.isNew(userId, name, text)) this.sendAttribute(userId, name, text);
  }

  /** A version that comes again only moves its time on. */
  private recordVersion(
    userId: string,
    name: Attribute,
    text: string,
    { address, community }: Profile,
    timeMs: number,
  ): void {
    const sent = this.sentOf(userId);
    const last = sent[name];
    if (typeof last === 'object' && last.text === text && last.community === community) {
      last.writer.numbers[last.timeAt] = Math.max(timeMs, last.writer.numbers[last.timeAt]);
      return;
    }
    const profile = address
      ? profileName(address.toLowerCase())
      : profileName(accountKey({ userId, layer: this.layer }), community);
    const writer = this.sendAttribute(userId, name, text, profile, timeMs);
    sent[name] = { text, community, writer, timeAt: writer.start + ATTRIBUTE_FIELD.timeMs };
  }

  recordField(userId: string, name: Attribute, text: string | undefined, profile: Profile, timeMs?: number): void {
    if (timeMs === undefined) this.recordAttribute(userId, name, text);
    else if (text !== undefined) this.recordVersion(userId, name, text, profile, timeMs);
  }

  /** Lets replies find a post's author by its id. A table may not say whether that of Reddit is a comment's or a submission's. */
  recordPostName(userId: string, postId: string, isLoose = false): void {
    const add = (id: string, rank: number): unknown =>
      this.record(userId, RECORD.name).set(NAME_FIELD.name, postName(id, this.layer)).set(NAME_FIELD.rank, rank);
    add(postId, NAME_RANK.id);
    if (postId.startsWith('t3_')) add(postId.slice(3), NAME_RANK.otherSpelling);
    else if (isLoose && postId.startsWith('did:'))
      add(postId.slice(postId.lastIndexOf('/') + 1), NAME_RANK.otherSpelling);
    else if (isLoose && postId.length <= LONGEST_REDDIT_ID)
      add(`t3_${postId.replace(/^t1_/, '')}`, NAME_RANK.otherSpelling);
  }
}
