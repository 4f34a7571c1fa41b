import { IntList } from '../../bytes/growing.ts';
import { distinctIn, groupPositions, translate } from '../../bytes/order.ts';
import { lowerBound } from '../../bytes/search.ts';
import { TIE } from '../../graph/adjacency.ts';
import { exchange } from '../../run/exchange.ts';
import { loadCensus } from '../../run/load.ts';
import type { Counts, Run } from '../../run/step.ts';
import { sumOf } from '../../stats/sums.ts';
import { KeyTable } from '../key-table.ts';
import { MATCHED } from './match.ts';
import { OUTSIDE, REFERENCE_WORDS } from './names.ts';
import { openKernel } from './reuse.ts';

/** An account that more users than this mention is a celebrity: mentioning it makes no tie. */
export const CELEBRITY_AUDIENCE = 10;

const OTHER_SIDE: Record<number, number> = {
  [TIE.mentions]: TIE.mentionedBy,
  [TIE.follows]: TIE.followedBy,
  [TIE.repost]: TIE.repost,
};

/** What references give to the users of one shard. */
export interface Related {
  /** Ties, from the side of this shard's `rows`. One kind of tie between two users may come many times. */
  readonly rows: Int32Array;
  readonly others: Int32Array;
  readonly kinds: Uint8Array;
  /** Row, account, account, audience. */
  readonly mentioned: Int32Array;
  /** Row, name, name: the outsiders that the pages keep. */
  readonly outsiders: Int32Array;
}

export const RELATED = exchange<Related>('input', 'related');

/** Collects what each shard's users get. */
class Outboxes {
  private readonly firstUser: readonly number[];
  private readonly boxes: Record<keyof Related, IntList>[];

  constructor(firstUser: readonly number[]) {
    this.firstUser = firstUser;
    this.boxes = firstUser.slice(1).map(() => ({
      rows: new IntList(),
      others: new IntList(),
      kinds: new IntList(),
      mentioned: new IntList(),
      outsiders: new IntList(),
    }));
  }

  private shardOf(user: number): number {
    return lowerBound(this.firstUser, user + 1) - 1;
  }

  addTie(user: number, other: number, kind: number): void {
    const shard = this.shardOf(user);
    const { rows, others, kinds } = this.boxes[shard];
    rows.push(user - this.firstUser[shard]);
    others.push(other);
    kinds.push(kind);
  }

  /** `users[start .. end)` all refer to the account with these two words. */
  addAudience(low: number, high: number, users: Int32Array, start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const shard = this.shardOf(users[at]);
      const { mentioned } = this.boxes[shard];
      mentioned.push(users[at] - this.firstUser[shard]);
      mentioned.push(low);
      mentioned.push(high);
      mentioned.push(end - start);
    }
  }

  addOutsider(low: number, high: number, users: Int32Array, start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const shard = this.shardOf(users[at]);
      const { outsiders } = this.boxes[shard];
      outsiders.push(users[at] - this.firstUser[shard]);
      outsiders.push(low);
      outsiders.push(high - OUTSIDE);
    }
  }

  tieTogether(users: Int32Array, start: number, end: number): void {
    for (let at = start; at < end; at++)
      for (let other = start; other < end; other++)
        if (other !== at) this.addTie(users[at], users[other], TIE.sharedMention);
  }

  finish(): Related[] {
    return this.boxes.map(({ rows, others, kinds, mentioned, outsiders }) => ({
      rows: rows.view(),
      others: others.view(),
      kinds: new Uint8Array(kinds.view()),
      mentioned: mentioned.view(),
      outsiders: outsiders.view(),
    }));
  }
}

/** Who is in the audience of which account. Accounts are numbered in order of arrival, and each has two words. */
class Mentions {
  readonly accountWords = new IntList();
  readonly accounts = new IntList();
  readonly authors = new IntList();

  /** Takes one part's references, and passes on at once those that tie two users. */
  add(references: Int32Array, accounts: Int32Array, audienceKinds: number, outboxes: Outboxes): void {
    for (let reference = 0, at = 0; at < references.length; reference++, at += REFERENCE_WORDS) {
      const author = references[at + 2];
      const kind = references[at + 3];
      if (references[at + 1] === 0) {
        outboxes.addTie(author, references[at], kind);
        outboxes.addTie(references[at], author, OTHER_SIDE[kind]);
      }
      if (2 * accounts[reference] === this.accountWords.length) {
        this.accountWords.push(references[at]);
        this.accountWords.push(references[at + 1]);
      }
      if ((kind & audienceKinds) === 0) continue;
      this.accounts.push(accounts[reference]);
      this.authors.push(author);
    }
  }
}

function addAudiences({ accountWords, accounts, authors }: Mentions, outboxes: Outboxes, isByPapers: boolean): Counts {
  const counts = { outsiderMentions: 0, sharedOutsiderMentions: 0 };
  const { offsets, members } = groupPositions(accounts.view(), accountWords.length / 2);
  const users = translate(members, authors.values);
  for (let account = 0; account < offsets.length - 1; account++) {
    const end = distinctIn(users, offsets[account], offsets[account + 1]);
    const [low, high] = [accountWords.values[2 * account], accountWords.values[2 * account + 1]];
    // One more than the limit is enough to show a later run that this is a celebrity.
    const audience = Math.min(end - offsets[account], CELEBRITY_AUDIENCE + 1);
    if (high !== 0) outboxes.addOutsider(low, high, users, offsets[account], offsets[account] + audience);
    if (high !== 0 && audience <= CELEBRITY_AUDIENCE) {
      counts.outsiderMentions += audience;
      if (audience > 1) counts.sharedOutsiderMentions += audience;
    }
    if (audience < 2) continue;
    outboxes.addAudience(low, high, users, offsets[account], end);
    // Those who mention a user are each tied to that user, so ties among them would count the same evidence again.
    if (audience <= CELEBRITY_AUDIENCE && (high !== 0 || isByPapers))
      outboxes.tieTogether(users, offsets[account], end);
  }
  return counts;
}

/** Turns the references to each account in one bucket into ties: with the account, and among those who mention it. */
export async function relate(run: Run, bucket: number): Promise<Counts> {
  const { shards, firstUser } = await loadCensus(run);
  const kernel = await openKernel(run);
  const streams = (await MATCHED.read(run, shards, bucket, (bytes) => kernel.room(bytes))).map(
    (part) => part.references,
  );
  const table = new KeyTable(kernel, sumOf(streams, ({ length }) => length) / 2);
  // Whom a user reposts is evidence for fusion, but must make no tie for the papers' methods.
  const isByPapers = run.job.options.mentions === 'shared';
  const audienceKinds = TIE.mentions | (isByPapers ? 0 : TIE.repost);
  const [outboxes, mentions] = [new Outboxes(firstUser), new Mentions()];
  for (const references of streams)
    mentions.add(references, table.add(references, REFERENCE_WORDS), audienceKinds, outboxes);
  const counts = addAudiences(mentions, outboxes, isByPapers);
  await RELATED.write(run, bucket, outboxes.finish());
  return { accountsReferredTo: table.size, ...counts };
}
