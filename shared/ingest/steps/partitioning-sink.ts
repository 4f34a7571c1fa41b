import { accountKey } from '../../input/account-key.ts';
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
import { isWideHandle } from '../../input/values/mentions.ts';
import type { InputFile } from '../../run/job.ts';
import { ATTRIBUTES, type Attribute } from '../attributes.ts';
import { entryName, handleName, keyName, postName } from '../fingerprint.ts';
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
  /** Whether a list that people typed may name someone by their handle. */
  readonly excludesHandles: boolean;
  readonly isFeedApp: (app: string) => boolean;
  readonly boxOfTag: (tag: PlaceTag) => PlaceBox | undefined;
  /** Absent when the run takes posts of any time. */
  readonly windowMs?: readonly [since: number, until: number];
}

/** What was last sent of a user. A platform repeats the author's profile with every post, and one copy is enough. */
type Sent = Partial<Record<Attribute | 'name' | 'idleName' | 'seen' | 'listed', string>>;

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
  private readonly partitioner: Partitioner;
  private readonly rules: PartitioningRules;
  private readonly layer: string;

  constructor(partitioner: Partitioner, rules: PartitioningRules) {
    this.partitioner = partitioner;
    this.rules = rules;
    this.layer = rules.file.layer;
  }

  private keyOf(userId: string, layer = this.layer): string {
    const key = accountKey({ userId, layer });
    return this.rules.personOf.size === 0 ? key : (this.rules.personOf.get(key) ?? key);
  }

  private setKey(key: KeyWords, bytes: Uint8Array, start: number, end: number): KeyWords {
    if (this.layer === '') return key.setBytes(bytes, start, end);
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
    for (const key of [person, ...(this.rules.aliasesOf.get(person) ?? [])]) {
      fill(this.partitioner.record(this.first.setText(key), type));
    }
  }

  private isNew(userId: string, what: keyof Sent, value = ''): boolean {
    let sent = this.sent.get(userId);
    if (sent === undefined) {
      sent = {};
      this.sent.set(userId, sent);
    }
    if (sent[what] === value) return false;
    sent[what] = value;
    return true;
  }

  private recordHandle(userId: string, handle: string | undefined, type: 'name' | 'idleName' = 'name'): void {
    if (!handle || !this.isNew(userId, type, handle)) return;
    if (type === 'name' && isWideHandle(handle)) this.partitioner.hasWideHandles = true;
    const fill = (record: RecordWriter): unknown =>
      record.set(NAME_FIELD.name, handleName(handle, this.layer)).set(NAME_FIELD.rank, NAME_RANK.screenName);
    if (this.rules.excludesHandles) this.recordOnAll(this.keyOf(userId), RECORD[type], fill);
    else if (type === 'name') fill(this.record(userId, RECORD.name));
  }

  private recordAttribute(userId: string, name: Attribute, text: string | undefined): void {
    if (!text || !this.isNew(userId, name, text)) return;
    this.record(userId, RECORD.attribute)
      .set(ATTRIBUTE_FIELD.kind, ATTRIBUTES.indexOf(name))
      .text(ATTRIBUTE_FIELD.textBytes, text);
  }

  private skip(reason: string): void {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
  }

  private nameOf({ id, postId, handle = '' }: Reference): number {
    if (id === undefined) return postId === undefined ? handleName(handle, this.layer) : postName(postId, this.layer);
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
    return this.layer === '' ? this.partitioner.plainRowTaker(rows, rows.directed ? END.follows : END.edge) : undefined;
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
    if (post.lat === undefined && box === undefined && post.editedMs === undefined) return 0;
    const place = placeOfPost(box === post.box ? post : { ...post, box });
    list[DETAIL_FIELD.lat] = place.lat;
    list[DETAIL_FIELD.lon] = place.lon;
    list[DETAIL_FIELD.halfLat] = place.halfLat;
    list[DETAIL_FIELD.halfLon] = place.halfLon;
    list[DETAIL_FIELD.area] = place.area;
    list[DETAIL_FIELD.serial] = serialOf(post.postId);
    list[DETAIL_FIELD.editedMs] = post.editedMs ?? 0;
    return HAS_DETAILS | place.flags;
  }

  post(post: Post): void {
    const { userId, postId, text = '', timeMs = Number.NaN, app, references } = post;
    const { windowMs, isFeedApp } = this.rules;
    if (windowMs && !(timeMs >= windowMs[0] && timeMs < windowMs[1])) {
      this.skip(
        Number.isNaN(timeMs)
          ? 'posts with no time to hold against --since or --until'
          : 'posts outside --since and --until',
      );
      this.recordHandle(userId, post.screenName, 'idleName');
      return;
    }
    this.recordHandle(userId, post.screenName);
    this.recordAttribute(userId, 'language', post.language);
    this.recordAttribute(userId, 'community', post.community);
    const id = postId === undefined ? Number.NaN : postName(postId, this.layer);
    if (post.isAddressable && postId !== undefined) {
      this.record(userId, RECORD.name).set(NAME_FIELD.name, id).set(NAME_FIELD.rank, NAME_RANK.id);
    }
    const list: number[] = [];
    const flags =
      this.addDetails(post, list) | (post.kind === 'post' ? POST.own : 0) | (app && isFeedApp(app) ? POST.feedApp : 0);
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
    if (notice.kind === 'deletion') {
      const post = postName(notice.postId, this.layer);
      if (notice.userId === undefined) this.partitioner.broadcast.deletedPosts.push(post);
      else this.record(notice.userId, RECORD.deletion).set(DELETION_FIELD.post, post);
    } else if (notice.kind === 'scrub') {
      this.record(notice.userId, RECORD.scrub).set(
        SCRUB_FIELD.serial,
        serialOf(notice.lastPostId) || Number.POSITIVE_INFINITY,
      );
    } else {
      // Without times, nothing shows that an account was opened again after it was closed.
      const { way, isClosed, timeMs = isClosed ? Number.POSITIVE_INFINITY : 0 } = notice;
      this.recordOnAll(this.keyOf(notice.userId), RECORD.account, (record) =>
        record
          .set(ACCOUNT_FIELD.way, WAYS_TO_CLOSE.indexOf(way))
          .set(ACCOUNT_FIELD.isClosed, Number(isClosed))
          .set(ACCOUNT_FIELD.timeMs, timeMs),
      );
    }
  }

  /** `split` has gathered these already. */
  place(_id: string, _box: PlaceBox): void {}

  profile({ userId, screenName, location, timeZone, bio, language, community }: Profile): void {
    const type = this.rules.file.kind === 'profiles' ? 'listed' : 'seen';
    if (this.isNew(userId, type)) this.record(userId, RECORD[type]);
    this.recordHandle(userId, screenName);
    this.recordAttribute(userId, 'location', location);
    this.recordAttribute(userId, 'timeZone', timeZone);
    this.recordAttribute(userId, 'bio', bio);
    this.recordAttribute(userId, 'language', language);
    this.recordAttribute(userId, 'community', community);
  }

  /**
   * An erasure is one exact id. What someone typed may also be an id with the apostrophe that locations.csv gave it,
   * or a handle, with or without its sign. Only one with the sign may differ in case from an id.
   */
  exclusion(text: string): void {
    const { file, excludeOnLayers } = this.rules;
    const { entries, handles } = this.partitioner.broadcast;
    const entry = file.isErasure ? Number.NaN : entryName(text, this.layer);
    const plain = file.isErasure ? text : unguarded(text).replace(/^'(?=\d+$)/, '');
    const handle = file.isErasure ? text : plain.replace(/^([@＠]|\/?u\/)(?=.)/, '');
    if (!file.isErasure) entries.push(entry);
    for (const layer of excludeOnLayers) {
      for (const userId of new Set([text, plain, handle])) {
        this.recordOnAll(this.keyOf(userId, layer), RECORD.excluded, (record) =>
          record.set(EXCLUSION_FIELD.entry, entry),
        );
      }
      if (file.isErasure || /^\d+$/.test(plain)) continue;
      handles.push(handleName(handle, layer), entry, 1 + (handle === plain ? NAME_RANK.screenName : NAME_RANK.id));
    }
  }

  /** `plan` has joined these already. */
  identity(_first: Account, _second: Account): void {}
}
