import { accountKey } from '../../../input/account-key.ts';
import type {
  Account,
  PlainRows,
  PlainRowTaker,
  Post,
  Profile,
  RecordSink,
  Reference,
} from '../../../input/records.ts';
import type { InputFile } from '../../../run/job.ts';
import type { Attribute } from '../../../users/attributes.ts';
import { ATTRIBUTES } from '../../../users/attributes.ts';
import { fingerprint, handleName, keyName } from '../../../users/fingerprint.ts';
import { KeyWords } from '../../../users/key-words.ts';
import { POST, REFERENCE_KINDS } from '../../../users/own-post.ts';
import { placeOfPost } from '../../../users/post-place.ts';
import {
  ATTRIBUTE_FIELD,
  DELETION_FIELD,
  END,
  HOME_FIELD,
  NAME_FIELD,
  NAME_RANK,
  POST_FIELD,
  RECORD,
} from './bucket.ts';
import type { Partitioner } from './partitioner.ts';

export interface PartitioningRules {
  readonly file: InputFile;
  readonly excludeOnLayers: readonly string[];
  readonly personOf: ReadonlyMap<string, string>;
  readonly isFeedApp: (app: string) => boolean;
  /** Absent when the run takes posts of any time. */
  readonly windowMs?: readonly [since: number, until: number];
}

/** Sends one file's records under their account keys, each person's accounts gathered under one. */
export class PartitioningSink implements RecordSink {
  readonly skipped: Record<string, number> = {};
  private readonly first = new KeyWords();
  private readonly second = new KeyWords();
  /** A platform repeats the author's profile with every post; one copy a piece is enough. */
  private readonly recorded = new Set<string>();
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

  private record(userId: string, type: number): ReturnType<Partitioner['record']> {
    return this.partitioner.record(this.first.setText(this.keyOf(userId)), type);
  }

  private isNew(type: number, userId: string, value = ''): boolean {
    const { size } = this.recorded;
    return this.recorded.add(`${type}\0${userId}\0${value}`).size > size;
  }

  private recordName(userId: string, handle: string | undefined): void {
    if (!handle || !this.isNew(RECORD.name, userId, handle)) return;
    this.record(userId, RECORD.name)
      .set(NAME_FIELD.name, handleName(handle, this.layer))
      .set(NAME_FIELD.rank, NAME_RANK.screenName);
  }

  private recordAttribute(userId: string, name: Attribute, text: string | undefined): void {
    if (!text || !this.isNew(RECORD.attribute, userId, `${name}\0${text}`)) return;
    this.record(userId, RECORD.attribute)
      .set(ATTRIBUTE_FIELD.kind, ATTRIBUTES.indexOf(name))
      .text(ATTRIBUTE_FIELD.textBytes, text);
  }

  private skip(reason: string): void {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
  }

  private nameOf({ id, handle = '' }: Reference): number {
    if (id === undefined) return handleName(handle, this.layer);
    if (handle) this.recordName(id, handle);
    else if (this.isNew(RECORD.seen, id)) this.record(id, RECORD.seen);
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

  seed(bytes: Uint8Array, id: number, idEnd: number, lat: number, lon: number): void {
    const type = this.rules.file.kind === 'truth' ? RECORD.truth : RECORD.seed;
    this.partitioner
      .record(this.setKey(this.first, bytes, id, idEnd), type)
      .set(HOME_FIELD.lat, lat)
      .set(HOME_FIELD.lon, lon);
  }

  post(post: Post): void {
    const { userId, postId, text = '', timeMs = Number.NaN, app } = post;
    const { windowMs, isFeedApp } = this.rules;
    if (windowMs && !(timeMs >= windowMs[0] && timeMs < windowMs[1])) {
      this.skip(
        Number.isNaN(timeMs)
          ? 'posts with no time to hold against --since or --until'
          : 'posts outside --since and --until',
      );
      return;
    }
    this.recordName(userId, post.screenName);
    const references: number[] = [];
    for (const reference of post.references ?? [])
      references.push(REFERENCE_KINDS.indexOf(reference.kind), this.nameOf(reference));
    if (references.length > 0) this.partitioner.hasReferences = true;
    this.recordAttribute(userId, 'language', post.language);
    this.recordAttribute(userId, 'community', post.community);
    const place = placeOfPost(post);
    const flags = (post.kind === 'post' ? POST.own : 0) | place.flags | (app && isFeedApp(app) ? POST.feedApp : 0);
    this.record(userId, post.isEmbedded ? RECORD.embeddedPost : RECORD.post)
      .set(POST_FIELD.id, postId === undefined ? Number.NaN : fingerprint(`${postId}\0${this.layer}`))
      .set(POST_FIELD.content, fingerprint(text))
      .set(POST_FIELD.timeMs, timeMs)
      .set(POST_FIELD.lat, place.lat)
      .set(POST_FIELD.lon, place.lon)
      .set(POST_FIELD.halfLat, place.halfLat)
      .set(POST_FIELD.halfLon, place.halfLon)
      .set(POST_FIELD.area, place.area)
      .set(POST_FIELD.flags, flags)
      .text(POST_FIELD.textBytes, text)
      .list(POST_FIELD.listLength, references);
  }

  deletion(userId: string, postId: string): void {
    this.record(userId, RECORD.deletion).set(DELETION_FIELD.post, fingerprint(`${postId}\0${this.layer}`));
  }

  profile({ userId, screenName, location, timeZone, bio }: Profile): void {
    const type = this.rules.file.kind === 'profiles' ? RECORD.listed : RECORD.seen;
    if (this.isNew(type, userId)) this.record(userId, type);
    this.recordName(userId, screenName);
    this.recordAttribute(userId, 'location', location);
    this.recordAttribute(userId, 'timeZone', timeZone);
    this.recordAttribute(userId, 'bio', bio);
  }

  exclusion(userId: string): void {
    for (const layer of this.rules.excludeOnLayers) {
      this.partitioner.record(this.first.setText(this.keyOf(userId, layer)), RECORD.excluded);
    }
  }

  /** `plan` has joined these already. */
  identity(_first: Account, _second: Account): void {}
}
