import { MOST_POSTS, type PostsSeen } from '../feeds.ts';
import { isAnotherPost, type OwnPost, POST } from '../own-post.ts';
import type { Heard } from './broadcast.ts';
import { DELETION_FIELD, DETAIL_FIELD, HAS_DETAILS, POST_FIELD, RECORD, RECORD_SHAPES, SCRUB_FIELD } from './bucket.ts';
import { ENTRY, type Entries, type Gathered } from './gather.ts';
import type { NamePartitioner } from './names.ts';

/** The rest of a post's entry; see kernels/keys/own-posts.ts. The id takes two words. */
const AT = { numbers: 2, flags: 3, references: 4, referenceCount: 5, id: 6 } as const;
const DETAILS = RECORD_SHAPES[RECORD.post].size;
const HAS_PLACE = POST.gps | POST.box;
const NONE: readonly OwnPost[] = [];

/** Takes away the places that notices ask to go, unless a post is known to come after the last. Gives the rows that asked. */
export function scrubPlaces(gathered: Gathered, rowOfKey: Int32Array): Set<number> {
  const { numbers } = gathered;
  const lastSerials = new Map<number, number>();
  gathered.forEach(RECORD.scrub, (record, key) => {
    lastSerials.set(key, Math.max(lastSerials.get(key) ?? 0, gathered.number(record, SCRUB_FIELD.serial)));
  });
  for (const type of lastSerials.size > 0 ? [RECORD.post, RECORD.embeddedPost] : []) {
    gathered.forEach(type, (record, key) => {
      const at = gathered.fieldsOf(record);
      if (lastSerials.has(key) && !(numbers[at + DETAILS + DETAIL_FIELD.serial] > (lastSerials.get(key) ?? 0)))
        numbers[at + POST_FIELD.flags] &= ~HAS_PLACE;
    });
  }
  return new Set([...lastSerials.keys()].map((key) => rowOfKey[key]));
}

/** A shard's posts, a user at a time. A post is the position of its entry. */
export class UserPosts implements PostsSeen {
  readonly entries: Entries;
  /** The first `count` are the user's: distinct, undeleted, in canonical order. */
  readonly posts: Int32Array;
  count = 0;
  placed = NONE;
  /** Copies and deleted posts, of all users so far. */
  dropped = 0;
  private readonly words: Uint32Array;
  private readonly ids: Float64Array;
  private readonly gathered: Gathered;
  private readonly heard: Heard;
  private readonly deletions = new Map<number, Set<number>>();

  constructor(gathered: Gathered, heard: Heard, rowOfKey: Int32Array, rowCount: number) {
    const { loops, latest } = gathered;
    this.entries = gathered.roomForEntries({ post: 1, embeddedPost: 1 }, rowOfKey, rowCount);
    const { words, starts } = this.entries;
    for (const type of [RECORD.post, RECORD.embeddedPost])
      loops.enterPosts(latest[type], rowOfKey.byteOffset, starts.byteOffset, words.byteOffset);
    loops.sortPosts(words.byteOffset, starts.byteOffset, rowCount);
    [this.gathered, this.heard, this.words] = [gathered, heard, words];
    this.ids = new Float64Array(words.buffer, words.byteOffset, words.length / 2);
    this.posts = new Int32Array(starts[rowCount]);
    gathered.forEach(RECORD.deletion, (record, key) => {
      const own = this.deletions.get(rowOfKey[key]) ?? new Set();
      this.deletions.set(rowOfKey[key], own.add(gathered.number(record, DELETION_FIELD.post)));
    });
  }

  /** The fingerprint of its URI, or else of its id. NaN, which equals nothing, if it has neither. */
  private idOf(post: number): number {
    return this.ids[(ENTRY.words * post + AT.id) >> 1];
  }

  flagsOf(post: number): number {
    return this.words[ENTRY.words * post + AT.flags] | 0;
  }

  hasText(post: number): boolean {
    return this.words[ENTRY.words * post + ENTRY.textBytes] > 0;
  }

  private field(post: number, field: number): number {
    return this.gathered.numbers[(this.words[ENTRY.words * post + AT.numbers] >>> 3) + field];
  }

  private textOf(post: number): string {
    const start = this.words[ENTRY.words * post + ENTRY.text];
    return this.gathered.bytes.toString('utf8', start, start + this.words[ENTRY.words * post + ENTRY.textBytes]);
  }

  /** A notice names one server's copy of a post, and holds for all. */
  private isDeleted(row: number, first: number, end: number): boolean {
    for (let post = first; post < end; post++) {
      const id = this.field(post, POST_FIELD.id);
      if (this.heard.isDeleted(id) || this.deletions.get(row)?.has(id)) return true;
    }
    return false;
  }

  /** Where an id may be a thread's, the rows after the richest may be other posts. */
  private keepOthers(richest: number, end: number): void {
    if (this.flagsOf(richest) & HAS_DETAILS && this.field(richest, DETAILS + DETAIL_FIELD.editedMs) > 0) return;
    const [text, seen] = [this.textOf(richest), new Set<string>()];
    for (let post = richest + 1; post < end; post++)
      if (this.flagsOf(post) & POST.looseId && isAnotherPost(this.textOf(post), text, seen)) this.keep(post);
  }

  private keep(post: number): void {
    this.posts[this.count++] = post;
    if (!(this.flagsOf(post) & HAS_PLACE) || this.count > MOST_POSTS) return;
    if (this.placed === NONE) this.placed = [];
    (this.placed as OwnPost[]).push({
      timeMs: this.field(post, POST_FIELD.timeMs),
      lat: this.field(post, DETAILS + DETAIL_FIELD.lat),
      lon: this.field(post, DETAILS + DETAIL_FIELD.lon),
      halfLat: this.field(post, DETAILS + DETAIL_FIELD.halfLat),
      halfLon: this.field(post, DETAILS + DETAIL_FIELD.halfLon),
      area: this.field(post, DETAILS + DETAIL_FIELD.area) | 0,
      flags: this.flagsOf(post),
    });
  }

  turnTo(row: number): void {
    const { starts } = this.entries;
    const mayBeDeleted = this.heard.hasDeletions || this.deletions.size > 0;
    this.count = 0;
    this.placed = NONE;
    for (let first = starts[row], end = first; first < starts[row + 1]; first = end) {
      do end++;
      while (end < starts[row + 1] && this.idOf(end) === this.idOf(first));
      if (mayBeDeleted && this.isDeleted(row, first, end)) continue;
      this.keep(first);
      if (end - first > 1 && this.flagsOf(first) & POST.looseId) this.keepOthers(first, end);
    }
    this.dropped += starts[row + 1] - starts[row] - this.count;
  }

  countWith(flag: number): number {
    let count = 0;
    for (let at = 0; at < this.count; at++) if (this.flagsOf(this.posts[at]) & flag) count++;
    return count;
  }

  texts(most: number): string[] {
    const texts: string[] = [];
    for (let at = 0; at < this.count && texts.length < most; at++)
      if (this.hasText(this.posts[at])) texts.push(this.textOf(this.posts[at]));
    return texts;
  }

  sendReferences(row: number, names: NamePartitioner): void {
    for (let at = 0; at < this.count; at++) {
      const entry = ENTRY.words * this.posts[at];
      const start = this.words[entry + AT.references] >>> 3;
      names.addReferences(row, this.gathered.numbers, start, start + (this.words[entry + AT.referenceCount] | 0));
    }
  }
}
