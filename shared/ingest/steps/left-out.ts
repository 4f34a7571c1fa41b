import { countingNumbers } from '../../bytes/order.ts';
import { stringReader } from '../../bytes/string-table.ts';
import { accountOf } from '../../input/account-key.ts';
import { handleName } from '../fingerprint.ts';
import type { Heard } from './broadcast.ts';
import { ACCOUNT_FIELD, EXCLUSION_FIELD, NAME_FIELD, NAME_RANK, RECORD } from './bucket.ts';
import type { Gathered } from './gather.ts';

/** The keys whose latest notice, for any one way of closing an account, says closed. At one time, closed wins. */
function closedAccounts(gathered: Gathered): number[] {
  const latest = new Map<string, { key: number; timeMs: number; isClosed: boolean }>();
  gathered.forEach(RECORD.account, (record, key) => {
    const [way, timeMs] = [gathered.number(record, ACCOUNT_FIELD.way), gathered.number(record, ACCOUNT_FIELD.timeMs)];
    const isClosed = gathered.number(record, ACCOUNT_FIELD.isClosed) === 1;
    const other = latest.get(`${key} ${way}`);
    if (!other || timeMs > other.timeMs || (timeMs === other.timeMs && isClosed))
      latest.set(`${key} ${way}`, { key, timeMs, isClosed });
  });
  return [...latest.values()].filter(({ isClosed }) => isClosed).map(({ key }) => key);
}

/**
 * Finds the keys of those who opted out, were erased or closed their account. `entry` is the fingerprint of the entry
 * of an exclusion list that names the key, or NaN if none does.
 */
export function forEachLeftOut(gathered: Gathered, heard: Heard, visit: (key: number, entry: number) => void): void {
  gathered.forEach(RECORD.excluded, (record, key) => visit(key, gathered.number(record, EXCLUSION_FIELD.entry)));
  for (const key of closedAccounts(gathered)) visit(key, Number.NaN);
  if (!heard.hasHandles) return;
  for (const type of [RECORD.name, RECORD.idleName]) {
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
