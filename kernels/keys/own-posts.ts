import { compareNumbers, compareTexts, ENTRY_BYTES, lengthOf, sortEntries, takeEntry } from './entries';
import { DETAILS, Detail, Flag, HAS_DETAILS, POST_NUMBERS, Post } from './layout.generated';

// Puts each user's posts in a canonical order, for shared/ingest/steps/user-posts.ts. After its text, a post's entry has
// the address of its numbers, its flags, the address and count of its references' numbers, and its id.

type Ints = StaticArray<i32>;

/** Where those are in an entry. */
enum At {
  Numbers = 8,
  Flags = 12,
  References = 16,
  ReferenceCount = 20,
  Id = 24,
}

/** Where a record's list starts. */
const LIST = 8 * POST_NUMBERS;

function detailOf(post: usize, field: i32): f64 {
  return load<i32>(post, At.Flags) & HAS_DETAILS ? load<f64>(load<usize>(post, At.Numbers) + field, LIST) : 0;
}

/** Makes the entries of a record, and of all of its type before it. */
export function enterPosts(last: usize, rowOfKey: Ints, ends: Ints, entries: usize): void {
  for (let record = last; record; record = load<usize>(record, 12)) {
    if (rowOfKey[load<i32>(record)] < 0) continue;
    const post = takeEntry(entries, ends, rowOfKey[load<i32>(record)]);
    const numbers = load<i32>(record, 4);
    const flags = i32(load<f64>(numbers, Post.flags));
    const details = flags & HAS_DETAILS ? DETAILS : 0;
    const uri = details ? load<f64>(numbers, LIST + Detail.uri) : 0;
    v128.store(post, i32x4(load<i32>(record, 8), i32(load<f64>(numbers, Post.textBytes)), numbers, flags));
    store<i32>(post, numbers + LIST + 8 * details, At.References);
    store<i32>(post, i32(load<f64>(numbers, Post.listLength)) - details, At.ReferenceCount);
    store<f64>(post, uri || load<f64>(numbers, Post.id), At.Id);
  }
}

/** Only makes the order total. Both have the same kind of place, and as many references. */
function compareRest(a: usize, b: usize): i32 {
  let order = compareTexts(a, b);
  const hasPlace = (load<i32>(a, At.Flags) & (Flag.gps | Flag.box)) !== 0;
  for (let field = Detail.lat; hasPlace && field <= Detail.area && !order; field += 8)
    order = compareNumbers(detailOf(a, field), detailOf(b, field)) * (field === Detail.area ? -1 : 1);
  order =
    order ||
    compareNumbers(timeOf(a), timeOf(b)) ||
    (load<i32>(a, At.Flags) & ~HAS_DETAILS) - (load<i32>(b, At.Flags) & ~HAS_DETAILS);
  for (let at = 0; at < 8 * load<i32>(a, At.ReferenceCount) && !order; at += 8)
    order = compareNumbers(load<f64>(load<i32>(a, At.References) + at), load<f64>(load<i32>(b, At.References) + at));
  return order;
}

function timeOf(post: usize): f64 {
  return load<f64>(load<usize>(post, At.Numbers), Post.timeMs) || 0;
}

function idOf(post: usize): f64 {
  return load<f64>(post, At.Id) >= 0 ? load<f64>(post, At.Id) : -1;
}

/**
 * Of the copies with one id, the last version is the post. After that, how much a copy holds: one capture may lack the
 * place or the full text that another has.
 */
function byIdThenRicher(a: usize, b: usize): i32 {
  return (
    compareNumbers(idOf(a), idOf(b)) ||
    compareNumbers(detailOf(b, Detail.editedMs), detailOf(a, Detail.editedMs)) ||
    (load<i32>(b, At.Flags) & Flag.gps) - (load<i32>(a, At.Flags) & Flag.gps) ||
    (load<i32>(b, At.Flags) & Flag.box) - (load<i32>(a, At.Flags) & Flag.box) ||
    lengthOf(b) - lengthOf(a) ||
    load<i32>(b, At.ReferenceCount) - load<i32>(a, At.ReferenceCount) ||
    compareRest(a, b)
  );
}

export function sortPosts(entries: usize, starts: Ints, rows: i32): void {
  for (let row = 0; row < rows; row++)
    sortEntries(entries + ENTRY_BYTES * starts[row], entries + ENTRY_BYTES * starts[row + 1], byIdThenRicher);
}
