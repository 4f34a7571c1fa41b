import { lowerBound } from '../bytes/search.ts';
import { type StringTable, stringReader, toStringTable } from '../bytes/string-table.ts';

/** What is known of a user in words: from their profile, or from where and how they post. */
export const ATTRIBUTES = ['location', 'bio', 'timeZone', 'language', 'community'] as const;
export type Attribute = (typeof ATTRIBUTES)[number];

export interface UserAttribute {
  readonly name: Attribute;
  readonly text: string;
}

/** A shard's attributes, by ascending row. The table's strings are their texts. */
export interface Attributes extends StringTable {
  readonly rows: Int32Array;
  /** Positions in `ATTRIBUTES`. */
  readonly kinds: Uint8Array;
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

export function distinctAttributes(all: UserAttribute[]): UserAttribute[] {
  if (all.length < 2) return all;
  all.sort((a, b) => compare(a.name, b.name) || compare(a.text, b.text));
  return all.filter(({ name, text }, at) => name !== all[at - 1]?.name || text !== all[at - 1].text);
}

/** What a profile said at a time. An empty text says that it was cleared. */
export interface Version extends UserAttribute {
  readonly profile: number;
  readonly timeMs: number;
}

/** Keeps the latest versions of each field of each profile, and says whether an earlier one said something else. */
export function keepLatest(versions: Version[], kept: UserAttribute[]): boolean {
  versions.sort((a, b) => a.profile - b.profile || compare(a.name, b.name) || b.timeMs - a.timeMs);
  let [isReplaced, latest, first] = [false, versions[0], kept.length];
  for (const version of versions) {
    const { name, text, profile, timeMs } = version;
    if (name !== latest.name || profile !== latest.profile) [latest, first] = [version, kept.length];
    if (text === '') continue;
    if (timeMs === latest.timeMs) kept.push({ name, text });
    else isReplaced ||= text !== latest.text && !kept.slice(first).some((other) => other.text === text);
  }
  return isReplaced;
}

export const textsOf = (all: readonly UserAttribute[], wanted: Attribute): string[] =>
  all.filter(({ name }) => name === wanted).map(({ text }) => text);

export function toAttributes(entries: readonly (readonly [row: number, attribute: UserAttribute])[]): Attributes {
  return {
    rows: Int32Array.from(entries, ([row]) => row),
    kinds: Uint8Array.from(entries, ([, { name }]) => ATTRIBUTES.indexOf(name)),
    ...toStringTable(entries.map(([, { text }]) => text)),
  };
}

/** Gives a row's attributes. */
export function attributeReader(table: Attributes): (row: number) => UserAttribute[] {
  const textAt = stringReader(table);
  return (row) => {
    const own: UserAttribute[] = [];
    for (let at = lowerBound(table.rows, row); table.rows[at] === row; at++) {
      own.push({ name: ATTRIBUTES[table.kinds[at]], text: textAt(at) });
    }
    return own;
  };
}
