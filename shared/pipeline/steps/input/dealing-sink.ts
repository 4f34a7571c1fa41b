import { hashText } from '../../../bytes/hash.ts';
import { accountKey } from '../../../input/account-key.ts';
import type {
  Account,
  PlaceBox,
  PlainRows,
  PlainRowTaker,
  Post,
  Profile,
  RecordSink,
  Reference,
} from '../../../input/records.ts';
import type { InputFile } from '../../../run/job.ts';
import { fingerprint, handleName, keyName } from '../../../users/fingerprint.ts';
import { KeyWords } from '../../../users/key-words.ts';
import { POST, REFERENCE_KINDS } from '../../../users/own-post.ts';
import type { Dealer } from './dealer.ts';
import { END, NAME_RANK, NOTE } from './dealt.ts';

export interface DealingRules {
  readonly file: InputFile;
  readonly excludeOnLayers: readonly string[];
  readonly personOf: ReadonlyMap<string, string>;
  readonly isFeedApp: (app: string) => boolean;
  /** Absent when the run takes posts of any time. */
  readonly windowMs?: readonly [since: number, until: number];
}

const NO_PLACE = [Number.NaN, Number.NaN, 0, 0];

function centreAndHalves({ south, west, north, east }: PlaceBox): number[] {
  const halfLon = (east - west + (east < west ? 360 : 0)) / 2;
  const lon = west + halfLon;
  return [(south + north) / 2, lon > 180 ? lon - 360 : lon, (north - south) / 2, halfLon];
}

/** Deals one file's records under their account keys, each person's accounts gathered under one. */
export class DealingSink implements RecordSink {
  readonly skipped: Record<string, number> = {};
  private readonly first = new KeyWords();
  private readonly second = new KeyWords();
  /** A platform repeats the author's profile with every post; one copy a piece is enough. */
  private readonly noted = new Set<string>();
  private readonly dealer: Dealer;
  private readonly rules: DealingRules;
  private readonly layer: string;

  constructor(dealer: Dealer, rules: DealingRules) {
    this.dealer = dealer;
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

  private note(userId: string, type: number): ReturnType<Dealer['note']> {
    return this.dealer.note(this.first.setText(this.keyOf(userId)), type);
  }

  private isNew(type: number, userId: string, value = ''): boolean {
    const { size } = this.noted;
    return this.noted.add(`${type}\0${userId}\0${value}`).size > size;
  }

  private noteName(userId: string, handle: string | undefined): void {
    if (!handle || !this.isNew(NOTE.name, userId, handle)) return;
    this.note(userId, NOTE.name).number(handleName(handle, this.layer)).number(NAME_RANK.screenName);
  }

  private skip(reason: string): void {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
  }

  private nameOf({ id, handle = '' }: Reference): number {
    if (id === undefined) return handleName(handle, this.layer);
    if (handle) this.noteName(id, handle);
    else if (this.isNew(NOTE.seen, id)) this.note(id, NOTE.seen);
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
      this.dealer.tie(source, target, directed ? END.follows : END.edge, count);
      return;
    }
    this.skip('ties of no weight');
    for (const key of [source, target]) this.dealer.note(key, NOTE.listed);
  }

  plainRowTaker(rows: PlainRows): PlainRowTaker | undefined {
    return this.layer === '' ? this.dealer.plainRowTaker(rows, rows.directed ? END.follows : END.edge) : undefined;
  }

  seed(bytes: Uint8Array, id: number, idEnd: number, lat: number, lon: number): void {
    const type = this.rules.file.kind === 'truth' ? NOTE.truth : NOTE.seed;
    this.dealer
      .note(this.setKey(this.first, bytes, id, idEnd), type)
      .number(lat)
      .number(lon);
  }

  post(post: Post): void {
    const { userId, postId, text = '', timeMs = Number.NaN, lat, lon, box, app } = post;
    const { windowMs, isFeedApp } = this.rules;
    if (windowMs && !(timeMs >= windowMs[0] && timeMs < windowMs[1])) {
      this.skip(
        Number.isNaN(timeMs)
          ? 'posts with no time to hold against --since or --until'
          : 'posts outside --since and --until',
      );
      return;
    }
    this.noteName(userId, post.screenName);
    const references: number[] = [];
    for (const reference of post.references ?? [])
      references.push(REFERENCE_KINDS.indexOf(reference.kind), this.nameOf(reference));
    if (references.length > 0) this.dealer.hasReferences = true;
    const hasGps = lat !== undefined && lon !== undefined;
    const place = hasGps ? [lat, lon, 0, 0] : box ? centreAndHalves(box) : NO_PLACE;
    const flags =
      (post.kind === 'post' ? POST.own : 0) |
      (hasGps ? POST.gps : box ? POST.box : 0) |
      (app && isFeedApp(app) ? POST.feedApp : 0);
    const hand = this.note(userId, NOTE.post);
    hand.number(postId === undefined ? Number.NaN : fingerprint(`${postId}\0${this.layer}`));
    hand.number(fingerprint(text)).number(timeMs);
    for (const degrees of place) hand.number(degrees);
    hand.number(flags).text(text).number(references.length);
    for (const value of references) hand.number(value);
  }

  deletion(userId: string, postId: string): void {
    this.note(userId, NOTE.deletion).number(fingerprint(`${postId}\0${this.layer}`));
  }

  profile({ userId, screenName, location, timeZone }: Profile): void {
    const type = this.rules.file.kind === 'profiles' ? NOTE.listed : NOTE.seen;
    if (this.isNew(type, userId)) this.note(userId, type);
    this.noteName(userId, screenName);
    if (location && this.isNew(NOTE.location, userId, location)) this.note(userId, NOTE.location).text(location);
    if (timeZone && this.isNew(NOTE.timeZone, userId, timeZone)) {
      this.note(userId, NOTE.timeZone).number(hashText(timeZone.trim().toLowerCase()));
    }
  }

  exclusion(userId: string): void {
    for (const layer of this.rules.excludeOnLayers) {
      this.dealer.note(this.first.setText(this.keyOf(userId, layer)), NOTE.excluded);
    }
  }

  /** `plan` has joined these already. */
  identity(_first: Account, _second: Account): void {}
}
