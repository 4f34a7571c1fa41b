import { listNames } from '../table/describe.ts';
import type { Rows } from '../table/layout.ts';
import { type Columns, simplify } from '../table/names.ts';
import { isNumber } from '../table/sample.ts';
import type { Field } from '../table/vocabulary.ts';
import { addressIn } from '../values/addresses.ts';
import { isMissing } from '../values/numbers.ts';
import { isTime } from '../values/time.ts';

const like =
  (pattern: RegExp) =>
  (cell: string): boolean =>
    pattern.test(cell);

/** What a value shows itself to be. The first that fits holds. */
const SORTS = {
  number: isNumber,
  time: isTime,
  did: like(/^did:[a-z]+:\S+$/),
  address: (cell: string): boolean => addressIn(cell) !== undefined,
  link: like(/^\w+:\/\/\S+$/),
  point: like(/^(POINT ?)?[[(]?-?\d{1,3}\.\d{3,}[, ] ?-?\d{1,3}\.\d{3,}[\])]?$/),
  nested: like(/^(\[[[{'"\d].*\]|\{.*\})$/s),
  flag: like(/^(true|false|yes|no)$/i),
  handle: like(/^(@|\/?u\/)[\w.@-]+$|^[\w.-]+(@[\w-]+|\.[\w-]+)(\.[\w-]+)*\.[a-z]{2,}$/),
  // Chinese, Japanese and Thai put no spaces between words.
  prose: like(/^<p>|\S\s+\S+\s+\S|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{8}/u),
  name: like(/\s/),
  word: like(/./),
};
export type Sort = keyof typeof SORTS;

export const sortOf = (cell: string): Sort | undefined =>
  (Object.keys(SORTS) as Sort[]).find((sort) => SORTS[sort](cell.slice(0, 2000)));

/** A column, as a table's first rows show it. */
export interface Column {
  readonly at: number;
  /** As messages show it, and as `simplify` leaves it. */
  readonly heading: string;
  readonly name: string;
  /** By row, and empty where missing. */
  readonly cells: readonly string[];
  readonly filled: readonly string[];
  /** That of most of its values, or none if it has no value. */
  readonly sort?: Sort;
}

export function columnsOf(header: readonly string[], rows: Rows): Column[] {
  return header.map((name, at) => {
    const cells = rows.map((row) => (isMissing(row[at] ?? '') ? '' : row[at]));
    const filled = cells.filter(Boolean);
    const sorts = filled.slice(0, 50).map(sortOf);
    const count = (sort?: Sort): number => sorts.filter((other) => other === sort).length;
    const [sort] = [...new Set(sorts)].sort((a, b) => count(b) - count(a));
    // Many people's names are one word, but no handle is two. Many handles look like words, but few words like handles.
    const ofWords =
      count('name') + count('prose') > sorts.length / 10
        ? 'name'
        : count('handle') > sorts.length / 4
          ? 'handle'
          : 'word';
    return {
      at,
      heading: listNames([name]),
      name: simplify(name),
      cells,
      filled,
      sort: sort === 'word' ? ofWords : sort,
    };
  });
}

/** The fields that a table's columns have been given so far. */
export type Roles = Partial<Record<Field, Column>>;

export const rolesOf = (columns: Columns, all: readonly Column[]): Roles =>
  Object.fromEntries(Object.entries(columns).map(([field, at]) => [field, all[at]]));

export const unreadOf = (all: readonly Column[], roles: Roles): Column[] =>
  all.filter((column) => !Object.values(roles).includes(column));

/** Headings of what belongs to a row's thread, and to any post or account but its own. */
export const THREAD =
  /root|thread|conversation|original|^link(id|author)|^submission(id|author)|^(post|video)(id|author)$/;
export const OTHER = new RegExp(
  `${THREAD.source}|parent|repl[yi]|quot|repost|retweet|reblog|mention|embed|subject|follow|^to(user|id|$)`,
);

/** Whether rows that agree in one column often differ in another, as a thread's rows differ in their author. */
export function variesWithin(key: Column | undefined, other: Column | undefined): boolean {
  if (!key || !other) return false;
  const firsts = new Map(key.cells.map((cell, row) => [cell, other.cells[row]]));
  return key.cells.filter((cell, row) => cell && firsts.get(cell) !== other.cells[row]).length > key.filled.length / 20;
}
