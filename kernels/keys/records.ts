// Finds a shard's records, and groups some by user, for shared/ingest/steps/gather.ts. Their fields are as in bucket.ts
// there. A record is listed as four words: its key, the addresses of its numbers and its text, and the record of its type
// before it. To be put in order, a post or a text of a profile gets an entry of `ENTRY_BYTES`.

import { ENTRY_BYTES, lengthOf, textOf } from './entries';
import { NEW_KEY } from './layout.generated';

type Ints = StaticArray<i32>;

/**
 * Lists one part's records from `list` on. `shapes` has three words for each type, as in `RECORD_SHAPES`. `latest` gets
 * each type's last record, and `typesOfKey` a bit for each type that a key has.
 */
export function listRecords(
  types: usize,
  count: u32,
  keys: Ints,
  firstNumber: usize,
  firstText: usize,
  shapes: Ints,
  list: usize,
  latest: Ints,
  typesOfKey: Ints,
): void {
  let numbers = firstNumber;
  let text = firstText;
  for (let at: u32 = 0, key = -1; at < count; at++) {
    const type = i32(load<u8>(types + at)) & ~NEW_KEY;
    if (i32(load<u8>(types + at)) & NEW_KEY) key++;
    v128.store(list + 16 * at, i32x4(keys[key], i32(numbers), i32(text), latest[type]));
    latest[type] = i32(list + 16 * at);
    typesOfKey[keys[key]] |= 1 << type;
    if (shapes[3 * type + 1] >= 0) text += u32(load<f64>(numbers + 8 * shapes[3 * type + 1]));
    if (shapes[3 * type + 2] >= 0) numbers += 8 * u32(load<f64>(numbers + 8 * shapes[3 * type + 2]));
    numbers += 8 * shapes[3 * type];
  }
}

/** Counts `each` entries in `counts` for the row of a record, and of all of its type before it. */
export function countEntries(last: usize, rowOfKey: Ints, each: i32, counts: Ints): void {
  for (let record = last; record; record = load<usize>(record, 12))
    if (rowOfKey[load<i32>(record)] >= 0) counts[rowOfKey[load<i32>(record)]] += each;
}

/** Copies some entries' texts end to end, and may write sixteen bytes more. */
export function copyTexts(entries: usize, chosen: Ints, count: i32, offsets: Ints, bytes: usize): void {
  for (let at = 0; at < count; at++) {
    const text = textOf(entries + ENTRY_BYTES * chosen[at]);
    const length = lengthOf(entries + ENTRY_BYTES * chosen[at]);
    for (let byte = 0; byte < length; byte += 16) v128.store(bytes + offsets[at] + byte, v128.load(text + byte));
    offsets[at + 1] = offsets[at] + length;
  }
}
