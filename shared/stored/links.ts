import { type StringTable, toStringTable } from '../bytes/string-table.ts';
import { lastNotAfter } from './page-index.ts';

/**
 * What erasing a person needs: an alias points to its main account, and a main account to each of its aliases. There
 * is an entry for each pointer, by ascending row; the table's strings are the keys pointed to.
 */
export interface Links extends StringTable {
  readonly rows: Int32Array;
}

/** The links of the accounts in `keys`, which ascend by their bytes. */
export function linksAmong(keys: StringTable, aliases: readonly (readonly [alias: string, main: string])[]): Links {
  const entries: [row: number, other: string][] = [];
  const link = (from: string, to: string): void => {
    const key = Buffer.from(from);
    const row = lastNotAfter(keys, key);
    if (row >= 0 && key.equals(keys.bytes.subarray(keys.offsets[row], keys.offsets[row + 1]))) entries.push([row, to]);
  };
  for (const [alias, main] of aliases) {
    link(alias, main);
    link(main, alias);
  }
  entries.sort((a, b) => a[0] - b[0] || (a[1] < b[1] ? -1 : 1));
  return { ...toStringTable(entries.map(([, other]) => other)), rows: Int32Array.from(entries, ([row]) => row) };
}
