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
import type { InputFile } from '../../run/job.ts';
import { ATTRIBUTE } from '../attributes.ts';
import { entryName, handleName, keyName, postName } from '../fingerprint.ts';
import { KeyWords } from '../key-words.ts';
import { POST, referenceCode } from '../own-post.ts';
import { placeOfPost } from '../post-place.ts';
import { type AccountRules, AccountWriter, type Recent, SAID } from './account-writer.ts';
import {
  ACCOUNT_FIELD,
  DELETION_FIELD,
  DETAIL_FIELD,
  END,
  EXCLUSION_FIELD,
  HAS_DETAILS,
  HOME_FIELD,
  NAME_RANK,
  ORIGIN_FIELD,
  POST_FIELD,
  RECORD,
  SCRUB_FIELD,
} from './bucket.ts';
import type { Partitioner } from './partitioner.ts';

export interface PartitioningRules extends AccountRules {
  readonly file: InputFile;
  readonly excludeOnLayers: readonly string[];
  readonly isFeedApp: (app: string) => boolean;
  readonly boxOfTag: (tag: PlaceTag) => PlaceBox | undefined;
  /** Gathers the pairs of `SOUGHT`, where they are wanted. */
  readonly sought?: number[];
  /** Absent when the run takes posts of any time. */
  readonly windowMs?: readonly [since: number, until: number];
}

/** An account that went by its Mastodon address or its Bluesky handle in one run may go by its id or DID in the next. */
const FORMER_ID = /^[^@]+@[^@]+$|^([a-z\d-]+\.)+[a-z][a-z\d-]*$/i;

/** Twitter's ids rise with time. A double rounds them, but never out of order. */
const serialOf = (postId = ''): number => (/^x?\d+$/.test(postId) ? +postId.replace('x', '') : Number.NaN);

/** Sends one file's records under their account keys, each person's accounts gathered under one. */
export class PartitioningSink implements RecordSink {
  readonly skipped: Record<string, number> = {};
  private readonly first = new KeyWords();
  private readonly second = new KeyWords();
  private readonly accounts: AccountWriter;
  private readonly partitioner: Partitioner;
  private readonly rules: PartitioningRules;
  private readonly layer: string;
  /** Every id is its own key. */
  private readonly isPlain: boolean;

  constructor(partitioner: Partitioner, rules: PartitioningRules) {
    this.partitioner = partitioner;
    this.rules = rules;
    this.layer = rules.file.layer;
    this.accounts = new AccountWriter(partitioner, rules, this.layer);
    this.isPlain = this.layer === '' && rules.personOf.size === 0;
  }

  private setKey(key: KeyWords, bytes: Uint8Array, start: number, end: number): KeyWords {
    if (this.isPlain) return key.setBytes(bytes, start, end);
    return key.setText(
      this.accounts.keyOf(Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString()),
    );
  }

  private skip(reason: string): void {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
  }

  private nameOf({ id: given, postId, handle = '' }: Reference, userId: string): number {
    if (given === undefined) {
      const name = postId === undefined ? handleName(handle, this.layer) : postName(postId, this.layer);
      this.rules.sought?.push(name, handleName(userId, this.layer));
      return name;
    }
    const id = this.accounts.ownId(given, handle);
    if (handle) this.accounts.recordHandle(this.accounts.recent(id), handle);
    else this.accounts.recordOnce(this.accounts.recent(id), 'seen');
    return keyName(this.accounts.keyOf(id));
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

  /** What posts and profiles both say. */
  private recordAuthor(userId: string, { screenName, address, language, community }: Post | Profile): Recent {
    const account = this.accounts.recent(userId);
    if (this.rules.sought)
      for (const handle of [userId, screenName, address])
        if (handle) this.rules.sought.push(handleName(handle, this.layer), 0);
    this.accounts.recordHandle(account, screenName);
    if (address !== screenName) this.accounts.recordHandle(account, address, SAID.address);
    this.accounts.recordAttribute(account, ATTRIBUTE.language, language);
    this.accounts.recordAttribute(account, ATTRIBUTE.community, community);
    return account;
  }

  post(post: Post): void {
    const { postId, text = '', timeMs = Number.NaN, app, references } = post;
    const { windowMs, isFeedApp, aliasesOf } = this.rules;
    const userId = this.accounts.ownId(post.userId, post.address);
    const id = postId === undefined ? Number.NaN : postName(postId, this.layer);
    const isOutside = windowMs && !(timeMs >= windowMs[0] && timeMs < windowMs[1]);
    // A notice may close a whole account by naming one of its tweets.
    if ((isOutside || (aliasesOf.size > 0 && aliasesOf.has(this.accounts.keyOf(userId)))) && serialOf(postId) > 0)
      this.accounts.recordOnAll(this.accounts.keyOf(userId), RECORD.idleName, (record) =>
        record.name(id, NAME_RANK.id),
      );
    if (isOutside) {
      this.skip(
        Number.isNaN(timeMs)
          ? 'posts with no time to hold against --since or --until'
          : 'posts outside --since and --until',
      );
      this.accounts.recordHandle(this.accounts.recent(userId), post.screenName, SAID.idleName);
      return;
    }
    const list: number[] = [];
    const flags =
      this.addDetails(post, list) |
      (post.kind === 'post' ? POST.own : 0) |
      (app && isFeedApp(app) ? POST.feedApp : 0) |
      (post.isAutomated ? POST.automated : 0) |
      (post.hasLooseId ? POST.looseId : 0);
    if (references) {
      for (const reference of references) list.push(referenceCode(reference), this.nameOf(reference, userId));
      this.partitioner.hasReferences = true;
    }
    // Only now, as the accounts referred to might have taken its place.
    const account = this.recordAuthor(userId, post);
    if (post.isAddressable && postId !== undefined) this.accounts.recordPostName(account, postId, post.hasLooseId);
    this.accounts
      .record(account, post.isEmbedded ? RECORD.embeddedPost : RECORD.post)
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
        this.accounts.recordOnAll(this.accounts.keyOf(notice.userId), RECORD.deletion, (record) =>
          record.set(DELETION_FIELD.post, post),
        );
    } else if (notice.kind === 'scrub') {
      this.accounts
        .record(this.accounts.recent(notice.userId), RECORD.scrub)
        .set(SCRUB_FIELD.serial, serialOf(notice.lastPostId) || Number.POSITIVE_INFINITY);
    } else {
      const { way, isClosed } = notice;
      this.accounts.recordOnAll(this.accounts.keyOf(notice.userId), RECORD.account, (record) =>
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
    const account = this.recordAuthor(this.accounts.ownId(profile.userId, profile.address), profile);
    const type = this.rules.file.kind === 'profiles' ? 'listed' : 'seen';
    // That a profile was cleared does not make its owner a user of the run. A screen name has done so already.
    const isUser = type === 'listed' || (!profile.screenName && (profile.location || profile.bio || profile.timeZone));
    if (isUser) this.accounts.recordOnce(account, type);
    this.accounts.recordProfile(account, profile, timeMs);
  }

  /**
   * An erasure is one exact id, or a `FORMER_ID`. What someone typed may also be an id with the apostrophe that
   * locations.csv gave it, one that was saved as a float, or a handle, with or without its sign. Only one with the sign
   * may differ in case from an id.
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
        this.accounts.recordOnAll(this.accounts.keyOf(userId, layer), RECORD.excluded, (record) =>
          record.set(EXCLUSION_FIELD.entry, entry),
        );
      }
      if (isNumber || (file.isErasure && !FORMER_ID.test(text))) continue;
      handles.push(handleName(handle, layer), entry, 1 + (handle === plain ? NAME_RANK.screenName : NAME_RANK.id));
    }
  }

  /** `plan` has joined these already. */
  identity(_first: Account, _second: Account): void {}
}
