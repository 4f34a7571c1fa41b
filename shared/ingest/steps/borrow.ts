import { accountOf } from '../../input/account-key.ts';
import type { Counts, Run } from '../../run/step.ts';
import { sumOf } from '../../stats/sums.ts';
import { openEarlierRun } from '../../stored/earlier-run.ts';
import { everyPage } from '../../stored/page-index.ts';
import { readPage } from '../../stored/pages.ts';
import type { RunReader } from '../../stored/reader.ts';
import { readNames } from '../../stored/user-record.ts';
import { handleName } from '../fingerprint.ts';
import { KeyWords } from '../key-words.ts';
import { TiePartitioner } from '../tie-partitioner.ts';
import { BUCKETS, NAME_RANK, RECORD } from './bucket.ts';
import { OUTSIDE } from './names.ts';
import { Partitioner, RecordWriter } from './partitioner.ts';
import { loadPlan } from './pieces.ts';
import { SOUGHT } from './read.ts';
import { CELEBRITY_AUDIENCE } from './relate.ts';

// Under `--model`, the earlier run's users who go by a name that the input uses, or who mentioned one, join the input.
// `match` and `relate` then make the ties that one run on both would have made.

/**
 * A model weighs a shared outsider by how near its own users were who shared one. People from elsewhere share only the
 * accounts that are known everywhere, and would be drawn to the model's area. They show by sharing fewer: on GeoText,
 * other regions reach 0.3 to 0.5 of the earlier users' own rate, and samples of the same people 0.8 to 1.3.
 */
const LEAST_OVERLAP = 2 / 3;

interface EarlierUser {
  readonly key: string;
  readonly id: number;
  readonly screenNames: readonly number[];
}

/** What both inputs have under one name. */
interface Sought {
  /** The new authors who refer to it, and 0 if one goes by it. */
  readonly referrers: Set<number>;
  readonly owners: EarlierUser[];
  readonly audience: EarlierUser[];
}

async function loadSought(run: Run, parts: number): Promise<Map<number, Sought>> {
  const sought = new Map<number, Sought>();
  for (let part = 0; part < parts; part++) {
    const { pairs } = await SOUGHT.load(run, part);
    for (let at = 0; at < pairs.length; at += 2) {
      if (!sought.has(pairs[at])) sought.set(pairs[at], { referrers: new Set(), owners: [], audience: [] });
      sought.get(pairs[at])?.referrers.add(pairs[at + 1]);
    }
  }
  return sought;
}

async function findEarlierUsers({ storage, catalogue }: RunReader, sought: ReadonlyMap<number, Sought>): Promise<void> {
  const visit = (key: string, kept: readonly number[]): void => {
    const { userId, layer } = accountOf(key);
    const user = { key, id: handleName(userId, layer), screenNames: [] as number[] };
    sought.get(user.id)?.owners.push(user);
    for (const name of kept) {
      if (name < 0) {
        user.screenNames.push(-name);
        sought.get(-name)?.owners.push(user);
      }
      // An outsider's name has lost the bit that marked it as one.
      else (sought.get(name) ?? sought.get(name + OUTSIDE * 2 ** 32))?.audience.push(user);
    }
  };
  for await (const pages of everyPage(storage, catalogue.users))
    for (const page of pages) readPage(page, (key, value) => visit(key, readNames(value)));
}

/** How often a new author's outsider was an earlier user's too, over how often an earlier user's was another's. */
function overlapOf(sought: readonly Sought[], { outsiderMentions, sharedOutsiderMentions }: Counts): number {
  const outsiders = sought.filter(
    ({ referrers, owners, audience }) =>
      !referrers.has(0) && owners.length === 0 && audience.length < CELEBRITY_AUDIENCE,
  );
  const shared = sumOf(outsiders, ({ referrers, audience }) => (audience.length > 0 ? referrers.size : 0));
  return shared / sumOf(outsiders, ({ referrers }) => referrers.size) / (sharedOutsiderMentions / outsiderMentions);
}

/** Sends those users' records to the shards, as one more part of `read`. */
export async function borrow(run: Run): Promise<Counts> {
  const [earlier, { batches, boundaries, shards }] = await Promise.all([openEarlierRun(run), loadPlan(run)]);
  const sought = await loadSought(run, batches.length);
  const countsOf = (name: string): Counts => earlier.record.steps.find(({ step }) => step === name)?.counts ?? {};
  const all = [...sought.values()];
  // Where all mentions in both inputs carry ids, the accounts have rows, and no page need be read.
  const hadOutsiders = countsOf('match').ofOutsiders > 0;
  if (all.some(({ referrers }) => hadOutsiders || !referrers.has(0))) await findEarlierUsers(earlier, sought);
  const isAlike = overlapOf(all, countsOf('relate')) >= LEAST_OVERLAP;
  const writers = Array.from({ length: shards }, () => new RecordWriter());
  const [partitioner, words] = [new Partitioner(new TiePartitioner(boundaries, shards), writers), new KeyWords()];
  const send = ({ key }: EarlierUser, type: number, name: number, rank = 0): RecordWriter =>
    partitioner.record(words.setText(key), type).name(name, rank);
  const borrowed = new Set<EarlierUser>();
  for (const [name, { referrers, owners, audience }] of sought) {
    const isAuthor = referrers.has(0);
    if (!isAuthor) for (const user of owners) borrowed.add(user);
    if (!isAuthor && audience.length >= CELEBRITY_AUDIENCE) send(audience[0], RECORD.celebrity, name);
    else if (isAuthor || isAlike) {
      for (const user of audience) send(user, RECORD.earlierMention, name);
      for (const user of audience) borrowed.add(user);
    }
  }
  for (const user of borrowed) {
    send(user, RECORD.earlierName, user.id, NAME_RANK.id);
    for (const name of user.screenNames) send(user, RECORD.earlierName, name, NAME_RANK.screenName);
  }
  partitioner.hasReferences = borrowed.size > 0;
  await BUCKETS.write(run, batches.length, partitioner.buckets(false));
  return { earlierUsers: borrowed.size, sharesOutsiders: Number(isAlike) };
}
