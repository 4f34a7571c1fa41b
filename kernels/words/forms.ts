import { firstBytes } from '../simd';

// Finds the whitespace-separated forms of texts in a cache, for shared/words/forms.ts. A form is four words: two of hash,
// its length, and where it starts. A slot of the cache has the first three, and then the value kept for the form.

const FORM_BYTES: u32 = 16;
const SPACE: i8 = 0x20;

let slots: usize = 0;
let slotMask: u32 = 0;

function scramble(word: u64): u64 {
  const product = word * ((u64(0x9e3779b9) << 32) | 0x7f4a7c15);
  return product ^ (product >>> 32);
}

/** Once would carry a change in the last byte to only two bytes, which the next word could undo. */
function mix(hash: u64, word: u64): u64 {
  return scramble(scramble(hash ^ word));
}

/** Lists the forms of one text, which may be read sixteen bytes past its end, and gives where the list ends. */
function listForms(bytes: usize, first: u32, end: u32, list: usize): usize {
  let form = list;
  for (let start = first, at = first; start < end; start = ++at) {
    let hash: u64 = 0;
    let length: u32 = 16;
    for (; length === 16; at += length) {
      const block = v128.load(bytes + at);
      length = min<u32>(end - at, ctz(i8x16.bitmask(i8x16.le_u(block, i8x16.splat(SPACE))) | 0x10000));
      const own = v128.and(block, firstBytes(length));
      hash = mix(mix(hash, i64x2.extract_lane(own, 0)), i64x2.extract_lane(own, 1));
    }
    store<u64>(form, hash);
    store<u32>(form, at - start, 8);
    store<u32>(form, start, 12);
    form += select<usize>(FORM_BYTES, 0, at > start);
  }
  return form;
}

/** The slot that has a form, or the free one in which it belongs. */
export function slotOf(form: usize): usize {
  let at = (load<u32>(form) * FORM_BYTES) & slotMask;
  while (load<u32>(slots + at, 8) !== 0 && (i32x4.bitmask(i32x4.eq(v128.load(slots + at), v128.load(form))) & 7) !== 7)
    at = (at + FORM_BYTES) & slotMask;
  return slots + at;
}

/** Moves the cache to a table of so many bytes, a power of two, which starts as zeros. `oldBytes` is 0 for a new cache. */
export function useFormSlots(table: usize, bytes: u32, oldBytes: u32): void {
  const old = slots;
  slots = table;
  slotMask = bytes - 1;
  for (let slot = old; slot < old + oldBytes; slot += FORM_BYTES)
    if (load<u32>(slot, 8) !== 0) v128.store(slotOf(slot), v128.load(slot));
}

/** Replaces the ends of `count` texts, the first of which starts at `first`, by the ends of their forms in `forms`. Each form's value, or `unknown`, goes to `values`. */
export function findForms(
  bytes: usize,
  first: u32,
  ends: usize,
  count: u32,
  forms: usize,
  values: usize,
  unknown: i32,
): void {
  let last = forms;
  for (let at = ends, start = first; at < ends + 4 * count; at += 4) {
    const end = load<u32>(at);
    last = listForms(bytes, start, end, last);
    store<u32>(at, u32(last - forms) / FORM_BYTES);
    start = end;
  }
  // In a bare loop the cache misses overlap.
  for (let form = forms; form < last; form += FORM_BYTES)
    store<i32>(values + ((form - forms) >> 2), load<i32>(slots + ((load<u32>(form) * FORM_BYTES) & slotMask)));
  for (let form = forms; form < last; form += FORM_BYTES) {
    const slot = slotOf(form);
    store<i32>(values + ((form - forms) >> 2), select(load<i32>(slot, 12), unknown, load<u32>(slot, 8)));
  }
}
