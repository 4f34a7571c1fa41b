import { hashBytes, mixHashes } from '../../bytes/hash.ts';
import { countingNumbers } from '../../bytes/order.ts';
import { stringReader } from '../../bytes/string-table.ts';
import { TIE } from '../../graph/adjacency.ts';
import { accountOf } from '../../input/account-key.ts';
import { isWideHandle } from '../../input/values/mentions.ts';
import { exchange } from '../../run/exchange.ts';
import { USERS } from '../../run/load.ts';
import { workingObject } from '../../run/objects.ts';
import { shownRows } from '../../run/rows.ts';
import { USER, type Users } from '../../run/shards.ts';
import type { Counts, Run } from '../../run/step.ts';
import { handleName, keyName } from '../fingerprint.ts';
import { countSuspectIds } from '../suspect-ids.ts';
import { broadcasters, type Heard, loadBroadcasts } from './broadcast.ts';
import { BUCKETS, NAME_FIELD, NAME_RANK, RECORD } from './bucket.ts';
import { storeEvidence } from './evidence.ts';
import { Gathered } from './gather.ts';
import { saveScreenNames } from './kept-names.ts';
import { closedAccounts, forEachLeftOut, WISHES } from './left-out.ts';
import { EXCLUDED, NAMES, NamePartitioner } from './names.ts';
import { loadPlan } from './pieces.ts';
import { openKernel } from './reuse.ts';

/** One shard's ends of its ties with another. The other shard's list for this one has the other ends, in step. */
export interface TieEnds {
  /** `EXCLUDED` for a user who opted out. */
  readonly rows: Int32Array;
  /** Empty when every tie of the run is a plain edge. */
  readonly marks: Uint16Array;
}

export const TIE_ENDS = exchange<TieEnds>('input', 'ends');

const SEEN = 0x40;
const OPTED_OUT = 0x80;
const bitsOf = (...types: number[]): number => types.reduce((bits, type) => bits | (1 << type), 0);
// A notice about someone, or what an earlier run knew, does not make them a user of the run.
const OF_AUTHOR = bitsOf(RECORD.listed, RECORD.seed, RECORD.earlierSeed, RECORD.truth, RECORD.post);
const OF_SEEN = bitsOf(RECORD.seen, RECORD.name, RECORD.embeddedPost);
const OF_ALIAS = bitsOf(RECORD.alias);

function flagKeys({ keysWithTies, typesOfKey }: Gathered): Uint8Array {
  const flags = new Uint8Array(typesOfKey.length);
  for (let key = 0; key < flags.length; key++) {
    const types = typesOfKey[key];
    flags[key] =
      (key < keysWithTies || types & OF_AUTHOR ? SEEN | USER.author : 0) |
      (types & OF_SEEN ? SEEN : 0) |
      (types & OF_ALIAS ? SEEN | USER.alias : 0);
  }
  return flags;
}

/** Flags those who are left out, and gives the entries of exclusion lists that named a user of the run. */
function flagLeftOut(gathered: Gathered, heard: Heard, keyFlags: Uint8Array): Float64Array {
  const matched = new Set<number>();
  forEachLeftOut(gathered, heard, (key, entry) => {
    keyFlags[key] |= OPTED_OUT;
    if (keyFlags[key] & SEEN && !Number.isNaN(entry)) matched.add(entry);
  });
  return Float64Array.from(matched).sort();
}

/** Flags those whom a platform has left out, and counts them by its reason. */
function flagClosed(gathered: Gathered, heard: Heard, keyFlags: Uint8Array): Counts {
  const counts: Record<string, number> = {};
  for (const [key, wish] of closedAccounts(gathered, heard)) {
    keyFlags[key] |= OPTED_OUT;
    const name = `skipped:${WISHES[wish]}`;
    if ((keyFlags[key] & (SEEN | USER.alias)) === SEEN) counts[name] = (counts[name] ?? 0) + 1;
  }
  return counts;
}

/** Flags those whom only the earlier run knows. It comes after the leaving out, which counts only the input's accounts. */
function flagBorrowed(gathered: Gathered, keyFlags: Uint8Array): void {
  gathered.forEach(RECORD.earlierName, (_, key) => {
    keyFlags[key] ||= SEEN | USER.borrowed;
  });
}

/** Fills both maps, and counts the rows. */
function assignRows(sortedKeys: Int32Array, keyFlags: Uint8Array, rowOfKey: Int32Array, keyOfRow: Int32Array): number {
  let rows = 0;
  for (let i = 0; i < sortedKeys.length; i++) {
    const key = sortedKeys[i];
    if ((keyFlags[key] & (SEEN | OPTED_OUT)) !== SEEN) continue;
    keyOfRow[rows] = key;
    rowOfKey[key] = rows++;
  }
  return rows;
}

function countOptedOut(keyFlags: Uint8Array): number {
  let count = 0;
  for (let key = 0; key < keyFlags.length; key++)
    count += Number((keyFlags[key] & (SEEN | OPTED_OUT | USER.alias)) === (SEEN | OPTED_OUT));
  return count;
}

function describeUsers(gathered: Gathered, keyOfRow: Int32Array, keyFlags: Uint8Array, seed: number): Users {
  const { bytes, offsets } = gathered.keys.toStrings(keyOfRow);
  const hashes = new Int32Array(keyOfRow.length);
  const flags = new Uint8Array(keyOfRow.length);
  for (let row = 0; row < keyOfRow.length; row++) {
    hashes[row] = mixHashes(hashBytes(bytes, offsets[row], offsets[row + 1]), seed);
    flags[row] = keyFlags[keyOfRow[row]] & ~SEEN;
  }
  return { bytes, offsets, hashes, flags, posts: new Uint32Array(keyOfRow.length) };
}

/**
 * Offers every way in which accounts can be referred to: by key, by id as a handle, by screen name and by a post of
 * theirs. Says whether any user's id `isWideHandle`.
 */
function partitionNames(
  names: NamePartitioner,
  gathered: Gathered,
  keyFlags: Uint8Array,
  rowOfKey: Int32Array,
): boolean {
  const keys = countingNumbers(keyFlags.length).filter((key) => keyFlags[key] !== 0 && !(keyFlags[key] & USER.alias));
  const keyAt = stringReader(gathered.keys.toStrings(keys));
  let hasWideHandles = false;
  for (let i = 0; i < keys.length; i++) {
    const key = keyAt(i);
    const { userId, layer } = accountOf(key);
    hasWideHandles ||= (keyFlags[keys[i]] & SEEN) !== 0 && isWideHandle(userId);
    names.addName(keyName(key), rowOfKey[keys[i]], NAME_RANK.id);
    // An id that is merely listed as left out gives way to a user whose id differs from it only in case.
    names.addName(handleName(userId, layer), rowOfKey[keys[i]], NAME_RANK.id + (keyFlags[keys[i]] & SEEN ? 0 : 1));
  }
  gathered.forEach(RECORD.name, (record, key) => {
    if (keyFlags[key] & USER.alias) return;
    names.addName(gathered.number(record, NAME_FIELD.name), rowOfKey[key], gathered.number(record, NAME_FIELD.rank));
  });
  // A screen name may have changed hands, so the input's own come first.
  gathered.forEach(RECORD.earlierName, (record, key) => {
    if (keyFlags[key] & USER.alias) return;
    names.addName(gathered.number(record, NAME_FIELD.name), rowOfKey[key], NAME_RANK.otherSpelling);
  });
  gathered.forEach(RECORD.earlierMention, (record, key) => {
    if (keyFlags[key] & (USER.alias | OPTED_OUT)) return;
    names.addReference(gathered.number(record, NAME_FIELD.name), rowOfKey[key], TIE.mentions);
  });
  gathered.forEach(RECORD.celebrity, (record) =>
    names.addName(gathered.number(record, NAME_FIELD.name), EXCLUDED, NAME_RANK.celebrity),
  );
  return hasWideHandles;
}

function toTieEnds({ keys, endCount }: Gathered, shards: number, rowOfKey: Int32Array, hasMarks: boolean): TieEnds[] {
  const groups = keys.groupByTag(endCount, shards, rowOfKey, hasMarks);
  return groups.map(({ values, rests }) => ({ rows: values, marks: new Uint16Array(rests) }));
}

/** Gives a shard's users their rows, in the order of their keys, and their homes. */
export async function indexShard(run: Run, shard: number): Promise<Counts> {
  const { job } = run;
  const { shards, batches } = await loadPlan(run);
  const kernel = await openKernel(run);
  const parts = await BUCKETS.read(run, batches.length + (job.model ? 1 : 0), shard, (bytes) => kernel.room(bytes));
  const gathered = new Gathered(parts, kernel);
  const keyFlags = flagKeys(gathered);
  const heard = await loadBroadcasts(run, parts);
  const matchedEntries = flagLeftOut(gathered, heard, keyFlags);
  const closed = flagClosed(gathered, heard, keyFlags);
  flagBorrowed(gathered, keyFlags);
  const sortedKeys = gathered.keys.sortedNumbers();
  const [rowOfKey, keyOfRow] = [kernel.ints(sortedKeys.length).fill(EXCLUDED), kernel.ints(sortedKeys.length)];
  const rowCount = assignRows(sortedKeys, keyFlags, rowOfKey, keyOfRow);
  const excluded = countOptedOut(keyFlags);
  const users = describeUsers(gathered, keyOfRow.subarray(0, rowCount), keyFlags, job.options.seed);
  const hasMarks = parts.some((part) => part.hasMarks);
  await TIE_ENDS.write(run, shard, toTieEnds(gathered, shards, rowOfKey, hasMarks));

  const names = new NamePartitioner(shards);
  const counts = await storeEvidence(run, shard, gathered, heard, rowOfKey, users, names);
  let hasWideHandles = parts.some((part) => part.hasWideHandles);
  if (parts.some((part) => part.hasReferences)) {
    hasWideHandles = partitionNames(names, gathered, keyFlags, rowOfKey) || hasWideHandles;
    await NAMES.write(run, shard, names.buckets());
    await saveScreenNames(run, shard, gathered, rowOfKey);
  }
  await USERS.save(run, users, shard);
  const summary = {
    ...counts,
    ...closed,
    ...countSuspectIds(users),
    users: rowCount,
    borrowed: rowCount - shownRows(users).length,
    excluded,
    references: names.references,
  };
  await INDEXED.save(
    run,
    { counts: summary, hasMarks, hasWideHandles, matchedEntries, broadcasters: broadcasters(parts) },
    shard,
  );
  return summary;
}

/** What `count` needs from each shard. */
export interface Indexed {
  readonly counts: Counts;
  readonly hasMarks: boolean;
  readonly hasWideHandles: boolean;
  readonly matchedEntries: Float64Array;
  readonly broadcasters: readonly number[];
}

export const INDEXED = workingObject<Indexed>('input', 'indexed');
