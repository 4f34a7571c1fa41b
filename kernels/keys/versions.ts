import { compareNumbers, compareTexts, ENTRY_BYTES, lengthOf, moveEntry, sortEntries, takeEntry } from './entries';
import { Attribute, NO_VERSION, Profile } from './layout.generated';

// Settles what holds of the versions of each user's attributes, for shared/ingest/steps/user-attributes.ts. After its text,
// a version's entry has its kind, that kind's rank, its profile's name and its time. An empty text says that it was
// cleared, and one of length -1 says nothing.

type Ints = StaticArray<i32>;

/** Where those are in an entry. */
enum At {
  Kind = 8,
  Rank = 12,
  Profile = 16,
  TimeMs = 24,
}

const PROFILE_TEXTS = Profile.profile / 8;

/** Rows that have replaced something that their profile once said. */
export let replacedRows: i32 = 0;

/** Makes the entries of a record, and of all of its type before it. */
export function enterVersions(
  last: usize,
  rowOfKey: Ints,
  ends: Ints,
  entries: usize,
  isProfile: bool,
  ranks: Ints,
): void {
  const texts = isProfile ? PROFILE_TEXTS : 1;
  for (let record = last; record; record = load<usize>(record, 12)) {
    const row = rowOfKey[load<i32>(record)];
    const numbers = load<usize>(record, 4);
    for (let at = 0, text = load<i32>(record, 8); row >= 0 && at < texts; at++) {
      const version = takeEntry(entries, ends, row);
      const kind = isProfile ? at : i32(load<f64>(numbers, Attribute.kind));
      const length = i32(load<f64>(numbers + (isProfile ? 8 * at : Attribute.textBytes)));
      v128.store(version, i32x4(text, length, kind, ranks[kind]));
      v128.store(version, isProfile ? v128.load(numbers, Profile.profile) : f64x2(f64(NO_VERSION), 0), At.Profile);
      text += max(0, length);
    }
  }
}

function byProfile(a: usize, b: usize): i32 {
  return (
    load<i32>(a, At.Rank) - load<i32>(b, At.Rank) || compareNumbers(load<f64>(a, At.Profile), load<f64>(b, At.Profile))
  );
}

function latestFirst(a: usize, b: usize): i32 {
  return byProfile(a, b) || compareNumbers(load<f64>(b, At.TimeMs), load<f64>(a, At.TimeMs));
}

function byText(a: usize, b: usize): i32 {
  return load<i32>(a, At.Rank) - load<i32>(b, At.Rank) || compareTexts(a, b);
}

function isAmong(version: usize, start: usize, end: usize): bool {
  for (let other = start; other < end; other += ENTRY_BYTES) if (compareTexts(version, other) === 0) return true;
  return false;
}

/** Leaves the texts of each profile's latest versions at the start of a row's entries, and gives where they end. */
function keepLatest(start: usize, end: usize): usize {
  sortEntries(start, end, latestFirst);
  let kept = start;
  let isReplaced = false;
  for (let version = start; version < end; ) {
    const first = kept;
    let latestMs = -Infinity;
    let isOfProfile = true;
    for (; isOfProfile; version += ENTRY_BYTES) {
      isOfProfile = version + ENTRY_BYTES < end && byProfile(version, version + ENTRY_BYTES) === 0;
      if (lengthOf(version) >= 0) latestMs = max(latestMs, load<f64>(version, At.TimeMs));
      if (lengthOf(version) <= 0) continue;
      if (load<f64>(version, At.TimeMs) < latestMs) isReplaced = isReplaced || !isAmong(version, first, kept);
      else {
        moveEntry(kept, version);
        kept += ENTRY_BYTES;
      }
    }
  }
  replacedRows += i32(isReplaced);
  return kept;
}

/** Lists the entry, row and kind of each distinct text that holds, a row's by rank and then by text. Gives their count. */
export function settleVersions(
  entries: usize,
  starts: Ints,
  rowCount: i32,
  chosen: Ints,
  rows: Ints,
  kinds: Ints,
): i32 {
  let count = 0;
  replacedRows = 0;
  for (let row = 0; row < rowCount; row++) {
    const start = entries + ENTRY_BYTES * starts[row];
    const end = keepLatest(start, entries + ENTRY_BYTES * starts[row + 1]);
    sortEntries(start, end, byText);
    for (let version = start; version < end; version += ENTRY_BYTES) {
      if (version > start && byText(version - ENTRY_BYTES, version) === 0) continue;
      chosen[count] = i32((version - entries) / ENTRY_BYTES);
      rows[count] = row;
      kinds[count++] = load<i32>(version, At.Kind);
    }
  }
  return count;
}
