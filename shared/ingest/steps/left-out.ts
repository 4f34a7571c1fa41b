import { positionOf } from '../../bytes/columns.ts';
import { countingNumbers } from '../../bytes/order.ts';
import { stringReader } from '../../bytes/string-table.ts';
import { accountOf } from '../../input/account-key.ts';
import { WAYS_TO_CLOSE } from '../../input/records.ts';
import { handleName } from '../fingerprint.ts';
import type { Heard } from './broadcast.ts';
import { ACCOUNT_FIELD, EXCLUSION_FIELD, NAME_FIELD, NAME_RANK, POST_FIELD, RECORD } from './bucket.ts';
import type { Gathered } from './gather.ts';

/** Why a platform has an account left out, as the summary says it. */
export const WISHES = { closed: 'accounts that were closed', optedOut: 'accounts that opted out' } as const;
export type Wish = keyof typeof WISHES;

/** The keys whose latest notice, for any one way of closing an account, says closed; and the authors of posts that say so. */
export function closedAccounts(gathered: Gathered, { closedPosts }: Heard): Map<number, Wish> {
  const latest = new Map<number, number>();
  const rankOf = (record: number): number => gathered.number(record, ACCOUNT_FIELD.rank);
  gathered.forEach(RECORD.account, (record, key) => {
    const slot = key * WAYS_TO_CLOSE.length + gathered.number(record, ACCOUNT_FIELD.way);
    if (rankOf(record) >= rankOf(latest.get(slot) ?? record)) latest.set(slot, record);
  });
  const closed = new Map<number, Wish>();
  for (const record of latest.values()) {
    const key = gathered.keyOf(record);
    if (gathered.number(record, ACCOUNT_FIELD.isClosed) === 0 || closed.get(key) === 'closed') continue;
    closed.set(key, WAYS_TO_CLOSE[gathered.number(record, ACCOUNT_FIELD.way)] === 'opt_out' ? 'optedOut' : 'closed');
  }
  for (const type of closedPosts.length > 0 ? [RECORD.post, RECORD.embeddedPost, RECORD.idleName] : []) {
    gathered.forEach(type, (record, key) => {
      const post = gathered.number(record, type === RECORD.idleName ? NAME_FIELD.name : POST_FIELD.id);
      if (positionOf(closedPosts, post) >= 0) closed.set(key, 'closed');
    });
  }
  return closed;
}

/** Finds the keys that exclusion lists name. `entry` is the fingerprint of what was typed, or NaN for an erasure. */
export function forEachLeftOut(gathered: Gathered, heard: Heard, visit: (key: number, entry: number) => void): void {
  gathered.forEach(RECORD.excluded, (record, key) => visit(key, gathered.number(record, EXCLUSION_FIELD.entry)));
  if (!heard.hasHandles) return;
  for (const type of [RECORD.name, RECORD.idleName, RECORD.earlierName]) {
    gathered.forEach(type, (record, key) => {
      const [name, rank] = [gathered.number(record, NAME_FIELD.name), gathered.number(record, NAME_FIELD.rank)];
      for (const entry of heard.entriesFor(name, rank)) visit(key, entry);
    });
  }
  const keyAt = stringReader(gathered.keys.toStrings(countingNumbers(gathered.keys.size)));
  for (let key = 0; key < gathered.keys.size; key++) {
    const { userId, layer } = accountOf(keyAt(key));
    for (const entry of heard.entriesFor(handleName(userId, layer), NAME_RANK.id)) visit(key, entry);
  }
}
