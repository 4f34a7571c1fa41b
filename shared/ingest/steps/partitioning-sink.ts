import { accountKey } from '../../input/account-key.ts';
import { rankOf } from '../../input/consent.ts';
import {
  type Account,
  HOME_KINDS,
  type HomeOrigin,
  type Notice,
  type PlaceBox,
  type PlaceTag,
  type PlainRows,
  type PlainRowTaker,
  type Post,
  type Profile,
  type RecordSink,
  type Reference,
  WAYS_TO_CLOSE,
} from '../../input/records.ts';
import { unguarded } from '../../input/table/read-row.ts';
import { checkId } from '../../input/values/ids.ts';
import { isWideHandle } from '../../input/values/mentions.ts';
import type { InputFile } from '../../run/job.ts';
import { ATTRIBUTES, type Attribute } from '../attributes.ts';
import { entryName, handleName, keyName, postName, profileName } from '../fingerprint.ts';
import { KeyWords } from '../key-words.ts';
import { POST, referenceCode } from '../own-post.ts';
import { placeOfPost } from '../post-place.ts';
import {
  ACCOUNT_FIELD,
  ATTRIBUTE_FIELD,
  DELETION_FIELD,
  DETAIL_FIELD,
  END,
  EXCLUSION_FIELD,
  HAS_DETAILS,
  HOME_FIELD,
  NAME_FIELD,
  NAME_RANK,
  ORIGIN_FIELD,
  POST_FIELD,
  RECORD,
  SCRUB_FIELD,
} from './bucket.ts';
import type { Partitioner, RecordWriter } from './partitioner.ts';

export interface PartitioningRules {
  readonly file: InputFile;
  readonly excludeOnLayers: readonly string[];
  readonly personOf: ReadonlyMap<string, string>;
  readonly aliasesOf: ReadonlyMap<string, readonly string[]>;
  /** As in `Federation`. */
  readonly namesakes: ReadonlyMap<string, readonly string[]>;
  /** Whether a list that people typed may name someone by their handle. */
  readonly excludesHandles: boolean;
  readonly isFeedApp: (app: string) => boolean;
  readonly boxOfTag: (tag: PlaceTag) => PlaceBox | undefined;
  /** Absent when the run takes posts of any time. */
  readonly windowMs?: readonly [since: number, until: number];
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

/** Twitter's ids rise with time. A double rounds them, but never out of order. */
const serialOf = (postId = ''): number => (/^x?\d+$/.test(postId) ? +postId.replace('x', '') : Number.NaN);

/** Sends one file's records under their account keys, each person's accounts gathered under one. */
export class PartitioningSink implements RecordSink {
  readonly skipped: Record<string, number> = {};
  private readonly first = new KeyWords();
  private readonly second = new KeyWords();
  private readonly lastKey = new KeyWords();
  private lastUserId: string | undefined;
  private lastShard = 0;
  private readonly sent = new Map<string, Sent>();
  private lastSent: { readonly userId: string; readonly sent: Sent } | undefined;
  private readonly partitioner: Partitioner;
  private readonly rules: PartitioningRules;
  private readonly layer: string;
  /** Every id is its own key. */
  private readonly isPlain: boolean;

  constructor(partitioner: Partitioner, rules: PartitioningRules) {
    this.partitioner = partitioner;
    this.rules = rules;
    this.layer = rules.file.layer;
    this.isPlain = this.layer === '' && rules.personOf.size === 0;
  }

  /** Where two servers have given one id to different accounts, each goes by its address. */
  private ownId(userId: string, address: string | undefined): string {
    const isShared = address?.includes('@') && this.rules.namesakes.has(accountKey({ userId, layer: this.layer }));
    return isShared ? (address as string).toLowerCase() : userId;
  }

  private keyOf(userId: string, layer = this.layer): string {
    const key = accountKey({ userId, layer });
    return this.rules.personOf.size === 0 ? key : (this.rules.personOf.get(key) ?? key);
  }

  private setKey(key: KeyWords, bytes: Uint8Array, start: number, end: number): KeyWords {
    if (this.isPlain) return key.setBytes(bytes, start, end);
    return key.setText(this.keyOf(Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString()));
  }

  private record(userId: string, type: number): RecordWriter {
    // A user's records mostly come together.
    if (userId !== this.lastUserId) this.lastShard = this.partitioner.shardOf(this.lastKey.setText(this.keyOf(userId)));
    this.lastUserId = userId;
    return this.partitioner.record(this.lastKey, type, this.lastShard);
  }

  /** Each of a person's accounts has a row, so whatever may leave the person out goes to them all. */
  private recordOnAll(person: string, type: number, fill: (record: RecordWriter) => void): void {
    const { aliasesOf, namesakes, personOf } = this.rules;
    for (const key of [person, ...(aliasesOf.get(person) ?? [])])
      fill(this.partitioner.record(this.first.setText(key), type));
    for (const own of namesakes.get(person) ?? [])
      if (own !== person) this.recordOnAll(personOf.get(own) ?? own, type, fill);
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

  private isNew(userId: string, what: Said, value = ''): boolean {
    const sent = this.sentOf(userId);
    if (sent[what] === value) return false;
    sent[what] = value;
    return true;
  }

  private recordHandle(
    userId: string,
    handle: string | undefined,
    what: 'name' | 'address' | 'idleName' = 'name',
  ): void {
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

  private recordAttribute(userId: string, name: Attribute, text: string | undefined): void {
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

  private recordField(
    userId: string,
    name: Attribute,
    text: string | undefined,
    profile: Profile,
    timeMs?: number,
  ): void {
    if (timeMs === undefined) this.recordAttribute(userId, name, text);
    else if (text !== undefined) this.recordVersion(userId, name, text, profile, timeMs);
  }

  /** Lets replies find a post's author by its id. A table may not say whether that of Reddit is a comment's or a submission's. */
  private recordPostName(userId: string, postId: string, isLoose = false): void {
    const add = (id: string, rank: number): unknown =>
      this.record(userId, RECORD.name).set(NAME_FIELD.name, postName(id, this.layer)).set(NAME_FIELD.rank, rank);
    add(postId, NAME_RANK.id);
    if (postId.startsWith('t3_')) add(postId.slice(3), NAME_RANK.otherSpelling);
    else if (isLoose && postId.startsWith('did:'))
      add(postId.slice(postId.lastIndexOf('/') + 1), NAME_RANK.otherSpelling);
    else if (isLoose && postId.length <= LONGEST_REDDIT_ID)
      add(`t3_${postId.replace(/^t1_/, '')}`, NAME_RANK.otherSpelling);
  }

  private skip(reason: string): void {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
  }

  private nameOf({ id: given, postId, handle = '' }: Reference): number {
    if (given === undefined)
      return postId === undefined ? handleName(handle, this.layer) : postName(postId, this.layer);
    const id = this.ownId(given, handle);
    if (handle) this.recordHandle(id, handle);
    else if (this.isNew(id, 'seen')) this.record(id, RECORD.seen);
    return keyName(this.keyOf(id));
  }

  tie(
    directed: boolean,
    bytes: Uint8Array,
    from: number,
    fromEnd: number,
    to: number,
    toEnd: number,
    weight: number,
  ): void {
    const source = this.setKey(this.first, bytes, from, fromEnd);
    const target = this.setKey(this.second, bytes, to, toEnd);
    if (weight > 0) {
      const count = weight === 1 ? 1 : Math.max(1, Math.min(255, Math.round(weight)));
      this.partitioner.tie(source, target, directed ? END.follows : END.edge, count);
      return;
    }
    this.skip('ties of no weight');
    for (const key of [source, target]) this.partitioner.record(key, RECORD.listed);
  }

  plainRowTaker(rows: PlainRows): PlainRowTaker | undefined {
    return this.isPlain ? this.partitioner.plainRowTaker(rows, rows.directed ? END.follows : END.edge) : undefined;
  }

  seed(bytes: Uint8Array, id: number, idEnd: number, lat: number, lon: number, origin?: HomeOrigin): void {
    const type = this.rules.file.kind === 'truth' ? RECORD.truth : origin ? RECORD.earlierSeed : RECORD.seed;
    const record = this.partitioner
      .record(this.setKey(this.first, bytes, id, idEnd), type)
      .set(HOME_FIELD.lat, lat)
      .set(HOME_FIELD.lon, lon);
    if (origin && type === RECORD.earlierSeed) {
      record.set(ORIGIN_FIELD.kind, HOME_KINDS.indexOf(origin.kind)).set(ORIGIN_FIELD.radiusKm, origin.radiusKm);
    }
  }

  /** Writes the details that few posts have at the start of its list, and gives the flags that they add. */
  private addDetails(post: Post, list: number[]): number {
    const box = post.box ?? (post.tag && this.rules.boxOfTag(post.tag));
    if (post.tag && !box && post.lat === undefined) this.skip('place tags of unknown places');
    if (post.lat === undefined && box === undefined && post.editedMs === undefined && !post.uri) return 0;
    const place = placeOfPost(box === post.box ? post : { ...post, box });
    list[DETAIL_FIELD.lat] = place.lat;
    list[DETAIL_FIELD.lon] = place.lon;
    list[DETAIL_FIELD.halfLat] = place.halfLat;
    list[DETAIL_FIELD.halfLon] = place.halfLon;
    list[DETAIL_FIELD.area] = place.area;
    list[DETAIL_FIELD.serial] = serialOf(post.postId);
    list[DETAIL_FIELD.editedMs] = post.editedMs ?? 0;
    list[DETAIL_FIELD.uri] = post.uri ? postName(post.uri, '') : 0;
    return HAS_DETAILS | place.flags;
  }

  post(post: Post): void {
    const { postId, text = '', timeMs = Number.NaN, app, references } = post;
    const { windowMs, isFeedApp, aliasesOf } = this.rules;
    const userId = this.ownId(post.userId, post.address);
    const id = postId === undefined ? Number.NaN : postName(postId, this.layer);
    const isOutside = windowMs && !(timeMs >= windowMs[0] && timeMs < windowMs[1]);
    // A notice may close a whole account by naming one of its tweets.
    if ((isOutside || (aliasesOf.size > 0 && aliasesOf.has(this.keyOf(userId)))) && serialOf(postId) > 0)
      this.recordOnAll(this.keyOf(userId), RECORD.idleName, (record) =>
        record.set(NAME_FIELD.name, id).set(NAME_FIELD.rank, NAME_RANK.id),
      );
    if (isOutside) {
      this.skip(
        Number.isNaN(timeMs)
          ? 'posts with no time to hold against --since or --until'
          : 'posts outside --since and --until',
      );
      this.recordHandle(userId, post.screenName, 'idleName');
      return;
    }
    this.recordHandle(userId, post.screenName);
    if (post.address !== post.screenName) this.recordHandle(userId, post.address, 'address');
    this.recordAttribute(userId, 'language', post.language);
    this.recordAttribute(userId, 'community', post.community);
    if (post.isAddressable && postId !== undefined) this.recordPostName(userId, postId, post.hasLooseId);
    const list: number[] = [];
    const flags =
      this.addDetails(post, list) |
      (post.kind === 'post' ? POST.own : 0) |
      (app && isFeedApp(app) ? POST.feedApp : 0) |
      (post.isAutomated ? POST.automated : 0) |
      (post.hasLooseId ? POST.looseId : 0);
    if (references) {
      for (const reference of references) list.push(referenceCode(reference), this.nameOf(reference));
      this.partitioner.hasReferences = true;
    }
    this.record(userId, post.isEmbedded ? RECORD.embeddedPost : RECORD.post)
      .set(POST_FIELD.id, id)
      .set(POST_FIELD.timeMs, timeMs)
      .set(POST_FIELD.flags, flags)
      .text(POST_FIELD.textBytes, text)
      .list(POST_FIELD.listLength, list);
  }

  notice(notice: Notice): void {
    if (notice.kind === 'deletion' || notice.kind === 'withheld') {
      if (notice.postId === undefined) return;
      const post = postName(notice.postId, this.layer);
      const { deletedPosts, closedPosts } = this.partitioner.broadcast;
      if (notice.kind === 'deletion' && notice.closesAccount) closedPosts.push(post);
      if (notice.userId === undefined) deletedPosts.push(post);
      else
        this.recordOnAll(this.keyOf(notice.userId), RECORD.deletion, (record) => record.set(DELETION_FIELD.post, post));
    } else if (notice.kind === 'scrub') {
      this.record(notice.userId, RECORD.scrub).set(
        SCRUB_FIELD.serial,
        serialOf(notice.lastPostId) || Number.POSITIVE_INFINITY,
      );
    } else {
      const { way, isClosed } = notice;
      this.recordOnAll(this.keyOf(notice.userId), RECORD.account, (record) =>
        record
          .set(ACCOUNT_FIELD.way, WAYS_TO_CLOSE.indexOf(way))
          .set(ACCOUNT_FIELD.isClosed, Number(isClosed))
          .set(ACCOUNT_FIELD.rank, rankOf(notice)),
      );
    }
  }

  /** `split` has gathered these already. */
  place(_id: string, _box: PlaceBox): void {}

  profile(profile: Profile, timeMs?: number): void {
    const { screenName, address, language, community } = profile;
    const userId = this.ownId(profile.userId, address);
    const type = this.rules.file.kind === 'profiles' ? 'listed' : 'seen';
    // That a profile was cleared does not make its owner a user of the run.
    const isUser = type === 'listed' || screenName || profile.location || profile.bio || profile.timeZone;
    if (isUser && this.isNew(userId, type)) this.record(userId, RECORD[type]);
    this.recordHandle(userId, screenName);
    if (address !== screenName) this.recordHandle(userId, address, 'address');
    this.recordField(userId, 'location', profile.location, profile, timeMs);
    this.recordField(userId, 'bio', profile.bio, profile, timeMs);
    this.recordField(userId, 'timeZone', profile.timeZone, profile, timeMs);
    this.recordAttribute(userId, 'language', language);
    this.recordAttribute(userId, 'community', community);
  }

  /**
   * An erasure is one exact id. What someone typed may also be an id with the apostrophe that locations.csv gave it,
   * one that was saved as a float, or a handle, with or without its sign. Only one with the sign may differ in case from an id.
   */
  exclusion(text: string): void {
    const { file, excludeOnLayers } = this.rules;
    const { entries, handles } = this.partitioner.broadcast;
    const entry = file.isErasure ? Number.NaN : entryName(text, this.layer);
    const plain = file.isErasure ? text : unguarded(text).replace(/^'(?=\d+$)/, '');
    const handle = file.isErasure ? text : plain.replace(/^([@＠]|\/?u\/)(?=.)/, '');
    const whole = file.isErasure ? text : checkId(plain, 'user_id');
    const isNumber = /^\d+$/.test(whole);
    const numbers = isNumber && !file.isErasure ? [whole, `${whole}.0`] : [];
    if (!file.isErasure) entries.push(entry);
    for (const layer of excludeOnLayers) {
      for (const userId of new Set([text, plain, handle, ...numbers])) {
        this.recordOnAll(this.keyOf(userId, layer), RECORD.excluded, (record) =>
          record.set(EXCLUSION_FIELD.entry, entry),
        );
      }
      // An account that went by its address in one run may go by its id in the next.
      if (isNumber || (file.isErasure && !/^[^@]+@[^@]+$/.test(text))) continue;
      handles.push(handleName(handle, layer), entry, 1 + (handle === plain ? NAME_RANK.screenName : NAME_RANK.id));
    }
  }

  /** `plan` has joined these already. */
  identity(_first: Account, _second: Account): void {}
}
