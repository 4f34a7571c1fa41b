import { IntList } from '../../../bytes/growing.ts';
import { groupPositions } from '../../../bytes/order.ts';
import { lowerBound } from '../../../bytes/search.ts';
import { TIE } from '../../../graph/adjacency.ts';
import { exchange } from '../../../run/exchange.ts';
import { loadCensus } from '../../../run/load.ts';
import type { Counts, Run } from '../../../run/step.ts';
import { openKeyTable } from './key-table.ts';
import { MATCHED } from './match.ts';
import { REFERENCE_WORDS } from './names.ts';

/** An account that more users than this mention is a celebrity: mentioning it makes no tie. */
const CELEBRITY_AUDIENCE = 10;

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
}

export const RELATED = exchange<Related>('input', 'related');

/** Turns the references to each account in one bucket into ties: with the account, and among those who mention it. */
export async function relate(run: Run, bucket: number): Promise<Counts> {
  const { shards, firstUser } = await loadCensus(run);
  const parts = await MATCHED.read(run, shards, bucket);
  const writers = parts.map(() => ({
    rows: new IntList(),
    others: new IntList(),
    kinds: new IntList(),
    mentioned: new IntList(),
  }));
  const shardOf = (user: number): number => lowerBound(firstUser, user + 1) - 1;
  const addTie = (user: number, other: number, kind: number): void => {
    const shard = shardOf(user);
    writers[shard].rows.push(user - firstUser[shard]);
    writers[shard].others.push(other);
    writers[shard].kinds.push(kind);
  };
  const table = await openKeyTable(
    run,
    parts.map(({ references }) => references),
  );
  const [accountWords, accounts, authors] = [new IntList(), new IntList(), new IntList()];
  for (const { references } of parts) {
    const numbers = table.add(references, REFERENCE_WORDS);
    for (let at = 0; at < references.length; at += REFERENCE_WORDS) {
      const [low, high, author, kind] = [references[at], references[at + 1], references[at + 2], references[at + 3]];
      if (high === 0) {
        addTie(author, low, kind);
        addTie(low, author, OTHER_SIDE[kind]);
      }
      const account = numbers[at / REFERENCE_WORDS];
      if (2 * account === accountWords.length) for (const word of [low, high]) accountWords.push(word);
      if (kind !== TIE.mentions) continue;
      accounts.push(account);
      authors.push(author);
    }
  }
  const { offsets, members } = groupPositions(accounts.view(), table.size);
  const mentioners = members.map((mention) => authors.values[mention]);
  for (let account = 0; account < table.size; account++) {
    if (offsets[account + 1] - offsets[account] < 2) continue;
    const audience = mentioners
      .subarray(offsets[account], offsets[account + 1])
      .sort()
      .filter((user, i, all) => i === 0 || user !== all[i - 1]);
    if (audience.length < 2) continue;
    for (const user of audience) {
      const shard = shardOf(user);
      const { mentioned } = writers[shard];
      mentioned.push(user - firstUser[shard]);
      mentioned.push(accountWords.values[2 * account]);
      mentioned.push(accountWords.values[2 * account + 1]);
      mentioned.push(audience.length);
      if (audience.length > CELEBRITY_AUDIENCE) continue;
      for (const other of audience) if (other !== user) addTie(user, other, TIE.sharedMention);
    }
  }
  const buckets = writers.map(
    ({ rows, others, kinds, mentioned }): Related => ({
      rows: rows.view(),
      others: others.view(),
      kinds: new Uint8Array(kinds.view()),
      mentioned: mentioned.view(),
    }),
  );
  await RELATED.write(run, bucket, buckets);
  return { accountsReferredTo: table.size };
}
