import { IntList } from '../bytes/growing.ts';
import { lowerBound } from '../bytes/search.ts';
import { compareBytes, type StringTable, stringReader } from '../bytes/string-table.ts';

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

/** In place of a profile's name, for a text that has no time, and neither replaces another nor is replaced. */
export const NO_VERSION = -1;

/** What a profile said at a time, as a range of UTF-8. An empty one says that it was cleared. */
export interface Version {
  readonly bytes: Uint8Array;
  readonly start: number;
  readonly end: number;
  readonly profile: number;
  readonly timeMs: number;
}

const byText = (a: Version, b: Version): number => compareBytes(a.bytes, a.start, a.end, b.bytes, b.start, b.end);
const latestFirst = (a: Version, b: Version): number => a.profile - b.profile || b.timeMs - a.timeMs;
/** A row's attributes are in the order of their names, and then of their texts. */
const KINDS_IN_ORDER = ATTRIBUTES.toSorted().map((name) => ATTRIBUTE[name]);

/** Builds a shard's `Attributes`, a row at a time. */
export class AttributeTable {
  /** How many rows have replaced something that their profile once said. */
  replaced = 0;
  private isReplaced = false;
  private readonly offered: Version[][] = ATTRIBUTES.map(() => []);
  private readonly rows = new IntList();
  private readonly kinds = new IntList();
  private readonly ends = new IntList();
  private readonly bytes: Buffer;
  private end = 0;

  constructor(mostBytes: number) {
    this.bytes = Buffer.alloc(mostBytes);
    this.ends.push(0);
  }

  offer(kind: number, version: Version): void {
    this.offered[kind].push(version);
  }

  /** The distinct texts of each profile's latest versions. */
  private latestOf(versions: Version[]): Version[] {
    const kept: Version[] = [];
    let [latest, first] = [versions.sort(latestFirst)[0], 0];
    for (const version of versions) {
      if (version.profile !== latest.profile) [latest, first] = [version, kept.length];
      if (version.start === version.end) continue;
      if (version.timeMs === latest.timeMs) kept.push(version);
      else this.isReplaced ||= !kept.slice(first).some((other) => byText(other, version) === 0);
    }
    return kept.sort(byText).filter((version, at) => at === 0 || byText(kept[at - 1], version) !== 0);
  }

  private push(row: number, kind: number, { bytes, start, end }: Version): void {
    if (start === end) return;
    this.bytes.set(bytes.subarray(start, end), this.end);
    this.end += end - start;
    this.rows.push(row);
    this.kinds.push(kind);
    this.ends.push(this.end);
  }

  /** Gives a row what holds of the versions that were offered since the last. */
  settle(row: number): void {
    this.isReplaced = false;
    for (const kind of KINDS_IN_ORDER) {
      const versions = this.offered[kind];
      if (versions.length === 1) this.push(row, kind, versions[0]);
      if (versions.length > 1) for (const version of this.latestOf(versions)) this.push(row, kind, version);
      while (versions.length > 0) versions.pop();
    }
    if (this.isReplaced) this.replaced++;
  }

  /** For the row that was settled last. */
  textsOfLast(row: number, kind: number): string[] {
    const [{ rows, kinds, ends }, texts] = [this, [] as string[]];
    for (let at = rows.length - 1; at >= 0 && rows.values[at] === row; at--)
      if (kinds.values[at] === kind) texts.push(this.bytes.toString('utf8', ends.values[at], ends.values[at + 1]));
    return texts;
  }

  finish(): Attributes {
    const [kinds, offsets] = [new Uint8Array(this.kinds.view()), new Uint32Array(this.ends.view())];
    return { rows: this.rows.view(), kinds, offsets, bytes: this.bytes.subarray(0, this.end) };
  }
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
