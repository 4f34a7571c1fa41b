import { lowerBound } from '../bytes/search.ts';
import { type StringTable, stringReader } from '../bytes/string-table.ts';

/** What is known of a user in words: from their profile, or from where and how they post. */
export const ATTRIBUTES = ['location', 'bio', 'timeZone', 'language', 'community'] as const;
export type Attribute = (typeof ATTRIBUTES)[number];
/** Their positions. */
export const ATTRIBUTE = { location: 0, bio: 1, timeZone: 2, language: 3, community: 4 } as const;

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

export const textsOf = (all: readonly UserAttribute[], wanted: Attribute): string[] =>
  all.filter(({ name }) => name === wanted).map(({ text }) => text);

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
