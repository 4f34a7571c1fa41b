import { ATTRIBUTES, type Attributes } from '../attributes.ts';
import { PROFILE_FIELD, RECORD } from './bucket.ts';
import type { Gathered } from './gather.ts';

/** A row's attributes are in the order of their names, and then of their texts. */
const RANKS = ATTRIBUTES.map((name) => ATTRIBUTES.toSorted().indexOf(name));

/** The distinct texts of each profile's latest versions; and how many rows have replaced something that it once said. */
export function settleAttributes(
  gathered: Gathered,
  rowOfKey: Int32Array,
  rowCount: number,
): { attributes: Attributes; replaced: number } {
  const { kernel, loops, latest } = gathered;
  const entries = gathered.roomForEntries({ attribute: 1, profile: PROFILE_FIELD.profile }, rowOfKey, rowCount);
  const [words, starts, ranks] = [entries.words.byteOffset, entries.starts.byteOffset, kernel.copyOf(RANKS).byteOffset];
  for (const type of [RECORD.attribute, RECORD.profile])
    loops.enterVersions(latest[type], rowOfKey.byteOffset, starts, words, Number(type === RECORD.profile), ranks);
  const [chosen, rows, kinds] = [0, 0, 0].map(() => kernel.ints(entries.starts[rowCount]));
  const count = loops.settleVersions(words, starts, rowCount, chosen.byteOffset, rows.byteOffset, kinds.byteOffset);
  const { offsets, bytes } = gathered.textsOf(entries, chosen.subarray(0, count));
  return {
    attributes: { rows: rows.subarray(0, count), kinds: new Uint8Array(kinds.subarray(0, count)), offsets, bytes },
    replaced: loops.replacedRows.value,
  };
}
