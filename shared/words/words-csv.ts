import { csvCell } from '../bytes/csv.ts';
import { stringReader } from '../bytes/string-table.ts';
import { roundCoordinate } from '../geo/round.ts';
import type { WordTable } from './word-table.ts';

const ROWS_AT_ONCE = 10_000;

/** `words.csv`, in the table's order. */
export function* wordsCsv(table: WordTable, decimals: number): Generator<Uint8Array> {
  const wordAt = stringReader(table);
  const degrees = (value: number): string => roundCoordinate(value, decimals).toFixed(decimals);
  yield Buffer.from('word,lat,lon,alpha,c,users,posts,local\n');
  for (let start = 0; start < table.alpha.length; start += ROWS_AT_ONCE) {
    let text = '';
    for (let at = start; at < Math.min(start + ROWS_AT_ONCE, table.alpha.length); at++) {
      const centre = `${degrees(table.lat[at])},${degrees(table.lon[at])}`;
      const decay = `${table.alpha[at].toFixed(4)},${table.c[at].toPrecision(5)}`;
      const counts = `${table.users[at]},${table.posts[at]}`;
      text += `${csvCell(wordAt(at))},${centre},${decay},${counts},${Number(at < table.localCount)}\n`;
    }
    yield Buffer.from(text);
  }
}
