import { compareBytes, stringReader, toStringTable } from '../bytes/string-table.ts';
import { roundCoordinate } from '../geo/round.ts';
import type { WordProfile, WordTable } from '../words/word-table.ts';
import { buildPages } from './pages.ts';
import type { ByteReader } from './varint.ts';

export interface WordRecord {
  readonly lat: number;
  readonly lon: number;
  readonly alpha: number;
  readonly c: number;
  readonly users: number;
  readonly posts: number;
  readonly local: 0 | 1;
}

export function wordRecord(table: WordTable, word: number, decimals: number): WordRecord {
  return {
    lat: roundCoordinate(table.lat[word], decimals),
    lon: roundCoordinate(table.lon[word], decimals),
    alpha: Number(table.alpha[word].toFixed(4)),
    c: Number(table.c[word].toPrecision(5)),
    users: table.users[word],
    posts: table.posts[word],
    local: word < table.localCount ? 1 : 0,
  };
}

/** Words are few beside users, so their values are plain JSON. The table's first words have `profiles`. */
export function buildWordPages(
  table: WordTable | undefined,
  profiles: readonly WordProfile[],
  decimals: number,
): ReturnType<typeof buildPages> {
  if (table === undefined) return buildPages(toStringTable([]), () => {});
  const { bytes, offsets } = table;
  const order = Array.from(table.lat.keys()).sort((a, b) =>
    compareBytes(bytes, offsets[a], offsets[a + 1], bytes, offsets[b], offsets[b + 1]),
  );
  return buildPages(toStringTable(order.map(stringReader(table))), (position, out) => {
    const { lat, lon, alpha, c, users, posts, local } = wordRecord(table, order[position], decimals);
    const profile = profiles[order[position]];
    const observed = profile ? [profile.groups, profile.rings] : [];
    const json = Buffer.from(JSON.stringify([lat, lon, alpha, c, users, posts, local, ...observed]));
    out.text(json, 0, json.length);
  });
}

export function readWord(value: ByteReader): WordRecord & { readonly profile?: WordProfile } {
  const [lat, lon, alpha, c, users, posts, local, groups, rings] = JSON.parse(value.text());
  return { lat, lon, alpha, c, users, posts, local, profile: groups && { groups, rings } };
}
