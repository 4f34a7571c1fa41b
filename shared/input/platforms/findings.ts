import { isObject, type JsonObject, timeOf } from '../json/values.ts';
import type { InputKind, Notice, PlaceBox, Post, PostSink, Profile, RecordSink } from '../records.ts';
import { sendTie } from '../table/read-row.ts';

/** The keys that `take` looks at. */
export const COLLECTION_KEYS: readonly string[] = ['__twarc', 'retrieved_at'];

/** All that one line holds. The sink gets it only once the whole line has proved sound. */
export class Findings implements PostSink {
  readonly posts: Post[] = [];
  readonly profiles: { readonly profile: Profile; timeMs?: number }[] = [];
  readonly notices: Notice[] = [];
  readonly follows: (readonly [follower: string, followed: string])[] = [];
  readonly places: (readonly [id: string, box: PlaceBox])[] = [];
  readonly #skipped: string[] = [];
  /** What the line held instead of posts. */
  shape: string | undefined;
  /** It wrapped rows of a plain table. */
  hasRows = false;
  /** When the record that is being read showed its profiles, if it says so. */
  seenMs: number | undefined;

  /** Reads one record. Its profiles, even those inside an old post that it quotes, are no older than its newest post. */
  take(record: JsonObject, read: (record: JsonObject, findings: Findings) => void): void {
    const { posts, profiles } = this;
    const [firstPost, firstProfile] = [posts.length, profiles.length];
    this.seenMs = isObject(record.__twarc) ? timeOf(record.__twarc.retrieved_at, this) : undefined;
    read(record, this);
    let newest = 0;
    for (let at = firstPost; at < posts.length; at++) newest = Math.max(newest, posts[at].timeMs ?? 0);
    for (let at = firstProfile; at < profiles.length; at++)
      profiles[at].timeMs = this.seenMs ?? (newest || profiles[at].timeMs);
  }

  post(post: Post): void {
    this.posts.push(post);
  }

  profile(profile: Profile, timeMs?: number): void {
    this.profiles.push({ profile, timeMs });
  }

  notice(notice: Notice): void {
    this.notices.push(notice);
  }

  skip(reason: string): void {
    this.#skipped.push(reason);
  }

  /** The whole line is something other than posts. */
  skipLine(shape: string): void {
    this.shape = shape;
    this.skip(shape);
  }

  /** Says whether the line held a record of the kind wanted. Notices hold whatever the file was given as. */
  deliver(kind: InputKind, sink: RecordSink, out: PostSink): boolean {
    const { posts, profiles, follows, places } = this;
    for (const { profile, timeMs } of profiles) out.profile(profile, timeMs);
    for (const notice of this.notices) out.notice(notice);
    if (kind === 'profiles') return profiles.length > 0;
    for (const post of posts) out.post(post);
    for (const [follower, followed] of follows) sendTie(sink, kind !== 'edges', follower, followed);
    for (const [id, box] of places) sink.place(id, box);
    for (const reason of this.#skipped) out.skip(reason);
    if (kind !== 'posts') return follows.length > 0 || this.hasRows;
    return posts.length + follows.length + places.length > 0 || (this.shape === undefined && profiles.length > 0);
  }
}
