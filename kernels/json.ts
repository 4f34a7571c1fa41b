import { firstBytes } from './simd';

// Checks lines of JSON, and lists the values of the keys that are wanted, for shared/input/json/skim.ts. A cell of the
// list is four words: its `Kind`, its slot in its array or among the wanted keys, and two that depend on its kind. Each
// function takes the address at which to read and gives the address to go on from, or 0 if the line is not for it.
// Address 0 holds a zero byte, which nothing accepts.

enum Kind {
  Null,
  False,
  True,
  Number,
  /** One that takes more than a division to read. These two have their start and end in `ascii`. */
  LongNumber,
  Ascii,
  /** Any other string has them in `text`. */
  String,
  /** These two have a count of the values in them, whose cells follow. */
  Array,
  Object,
}

const LF = 0x0a;
const QUOTE = 0x22;
const DOLLAR = 0x24;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const DOT = 0x2e;
const SLASH = 0x2f;
const ZERO = 0x30;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const LETTER_E = 0x65;
const LETTER_F = 0x66;
const LETTER_U = 0x75;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
/** Four letters each. */
const NULL = 0x6c6c756e;
const TRUE = 0x65757274;
const ALSE = 0x65736c61;

const CELL_BYTES = 16;
const MOST_DEPTH = 32;

export const LONGEST_LINE_BYTES: u32 = 1 << 16;
/** Making a string costs far more than slicing one, so lines are skimmed until they have this much. A slice keeps it all alive. */
const ENOUGH_BYTES: u32 = 4096;
/** The slot of a value that is not wanted. */
const UNWANTED = -1;

/** A key's entry is its bytes, padded with zeros, and in the last its number from 1. */
export const KEY_BYTES: i32 = 32;
const KEY_BITS = 9;
const GOLDEN: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
/** After `skimLines`: where its cells, `ascii` and `text` end. */
export const skimEnds: usize = memory.data(16, 16);

let keys: usize = 0;
let cells: usize = 0;
let nextCell: usize = 0;
/** The wanted strings: those of ASCII, and the others as UTF-16. */
let ascii: usize = 0;
let asciiBytes: u32 = 0;
let text: usize = 0;
let units: u32 = 0;
/** A hash of the line's outermost keys, wanted or not. */
let layout: u64 = 0;

function byteAt(at: usize): i32 {
  return load<u8>(at);
}

function skipBlanks(start: usize): usize {
  let at = start;
  while (byteAt(at) <= 32 && (byteAt(at) === 32 || byteAt(at) === 9 || byteAt(at) === 13)) at++;
  return at;
}

function put(unit: i32): void {
  store<u16>(text + 2 * units++, unit);
}

/** The positions of quotes, backslashes and control characters. */
function stopsIn(bytes: v128): i32 {
  const signs = v128.or(i8x16.eq(bytes, i8x16.splat(i8(QUOTE))), i8x16.eq(bytes, i8x16.splat(i8(BACKSLASH))));
  return i8x16.bitmask(v128.or(signs, i8x16.lt_u(bytes, i8x16.splat(32))));
}

function nextStop(start: usize): usize {
  let at = start;
  while (stopsIn(v128.load(at)) === 0) at += 16;
  return at + ctz(stopsIn(v128.load(at)));
}

/** Copies UTF-8 to `text`, up to the next stop. */
function copyToStop(start: usize): usize {
  let at = start;
  while (true) {
    const bytes = v128.load(at);
    v128.store(text + 2 * units, i16x8.extend_low_i8x16_u(bytes));
    v128.store(text + 2 * units, i16x8.extend_high_i8x16_u(bytes), 16);
    const plain = ctz(stopsIn(bytes) | i8x16.bitmask(bytes) | 0x10000);
    units += plain;
    at += plain;
    if (plain === 16) continue;
    if (byteAt(at) < 0x80) return at;
    const length = clz(~(byteAt(at) << 24));
    let point = byteAt(at) & (0x7f >> length);
    for (let next = 1; next < length; next++) {
      if (byteAt(at + next) >> 6 !== 2) return 0;
      point = (point << 6) | (byteAt(at + next) & 0x3f);
    }
    if (length === 4) put(0xd7c0 + (point >> 10));
    put(length === 4 ? 0xdc00 | (point & 0x3ff) : point);
    at += length;
  }
}

/** The unit that the letters after a backslash stand for; negative if none. */
function unescaped(at: usize): i32 {
  const letter = byteAt(at);
  if (letter === QUOTE || letter === BACKSLASH || letter === SLASH) return letter;
  if (letter !== LETTER_U) {
    // b, t, n, n again, f and r stand for the control characters from 8 on.
    const letters = i8x16(0x62, 0x74, 0x6e, 0x6e, 0x66, 0x72, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    const found = i8x16.bitmask(i8x16.eq(letters, i8x16.splat(i8(letter)))) & 0x3f;
    return found ? 8 + ctz(found) : -1;
  }
  let unit = 0;
  for (let next = 1; next <= 4; next++) {
    const digit = byteAt(at + next) - ZERO;
    const hex = (byteAt(at + next) | 32) - 0x61;
    unit = (unit << 4) | (u32(digit) < 10 ? digit : u32(hex) < 6 ? 10 + hex : -1);
  }
  return unit;
}

function scanString(start: usize, isWanted: bool): usize {
  let at = start;
  while (true) {
    at = isWanted ? copyToStop(at) : nextStop(at);
    if (byteAt(at) === QUOTE) return at + 1;
    const unit = byteAt(at) === BACKSLASH ? unescaped(at + 1) : -1;
    if (unit < 0) return 0;
    if (isWanted) put(unit);
    at += byteAt(at + 1) === LETTER_U ? 6 : 2;
  }
}

/** Copies bytes to the end of `ascii`, which does not count them yet, up to the first stop or one beyond ASCII. */
function copyAscii(start: usize): usize {
  let at = start;
  while (true) {
    const bytes = v128.load(at);
    v128.store(ascii + asciiBytes + (at - start), bytes);
    const stops = stopsIn(bytes) | i8x16.bitmask(bytes);
    if (stops) return at + ctz(stops);
    at += 16;
  }
}

function keepAscii(cell: usize, kind: Kind, length: u32): void {
  store<i32>(cell, kind);
  store<u32>(cell, asciiBytes, 8);
  asciiBytes += length;
  store<u32>(cell, asciiBytes, 12);
}

function keepString(start: usize, cell: usize): usize {
  let end = copyAscii(start);
  if (byteAt(end) === QUOTE) {
    keepAscii(cell, Kind.Ascii, u32(end - start));
    return end + 1;
  }
  store<i32>(cell, Kind.String);
  store<u32>(cell, units, 8);
  end = scanString(start, true);
  store<u32>(cell, units, 12);
  return end;
}

/** A whole number that fits in 64 bits is rounded once, and so is the quotient of two that a double holds exactly. */
function keepNumber(start: usize, end: usize, cell: usize): void {
  const first = start + usize(byteAt(start) === MINUS);
  let digits: u64 = 0;
  let scale: f64 = 0;
  let at = first;
  for (; at < end && (byteAt(at) | 32) !== LETTER_E; at++) {
    scale = byteAt(at) === DOT ? 1 : 10 * scale;
    if (byteAt(at) !== DOT) digits = 10 * digits + u64(byteAt(at) - ZERO);
  }
  const mostBytes: usize = scale > 0 ? 16 : 19;
  if (at < end || end - first > mostBytes) {
    memory.copy(ascii + asciiBytes, start, end - start);
    keepAscii(cell, Kind.LongNumber, u32(end - start));
  } else store<f64>(cell, f64(digits) / (first > start ? -max(1, scale) : max(1, scale)), 8);
}

/** One or more. */
function scanDigits(start: usize): usize {
  let at = start;
  while (u32(byteAt(at) - ZERO) < 10) at++;
  return at > start ? at : 0;
}

function scanNumber(start: usize): usize {
  let at = start + usize(byteAt(start) === MINUS);
  at = byteAt(at) === ZERO ? at + 1 : scanDigits(at);
  if (byteAt(at) === DOT) at = scanDigits(at + 1);
  if ((byteAt(at) | 32) === LETTER_E)
    at = scanDigits(at + 1 + usize(byteAt(at + 1) === PLUS || byteAt(at + 1) === MINUS));
  return at;
}

function firstHalf(start: usize, length: u32): v128 {
  return v128.and(v128.load(start), firstBytes(length));
}

function secondHalf(start: usize, length: u32): v128 {
  return v128.and(v128.load(start, 16), firstBytes(max<u32>(length, 16) - 16));
}

function hashOfKey(start: usize, length: u32): u64 {
  const both = v128.xor(firstHalf(start, length), secondHalf(start, length));
  return (i64x2.extract_lane(both, 0) + 31 * i64x2.extract_lane(both, 1)) * GOLDEN;
}

/** The entry that has a key of under `KEY_BYTES`, or the free one in which it belongs. */
export function entryOfKey(start: usize, length: u32): usize {
  const first = firstHalf(start, length);
  const second = secondHalf(start, length);
  let slot = u32(hashOfKey(start, length) >>> (64 - KEY_BITS));
  while (true) {
    const entry = keys + slot * KEY_BYTES;
    const same = v128.and(
      i8x16.eq(first, v128.load(entry)),
      i8x16.eq(second, i8x16.replace_lane(v128.load(entry, 16), 15, 0)),
    );
    if (byteAt(entry) === 0 || i8x16.all_true(same)) return entry;
    slot = (slot + 1) % (1 << KEY_BITS);
  }
}

function scanObject(start: usize, cell: usize, depth: i32): usize {
  if (byteAt(start) === CLOSE_OBJECT) return start + 1;
  for (let at = start; byteAt(at) === QUOTE; at = skipBlanks(at + 1)) {
    const end = nextStop(at + 1);
    const length = u32(end - at - 1);
    const key = cell && length < u32(KEY_BYTES) ? byteAt(entryOfKey(at + 1, length) + KEY_BYTES - 1) : 0;
    if (depth === 1) layout = rotl(layout, 23) * GOLDEN + hashOfKey(at + 1, min(length, KEY_BYTES));
    const isTyped = cell !== 0 && byteAt(at + 1) === DOLLAR;
    at = skipBlanks(end + 1);
    if (byteAt(end) !== QUOTE || isTyped || byteAt(at) !== COLON) break;
    if (key) store<i32>(cell, load<i32>(cell, 8) + 1, 8);
    at = skipBlanks(scanValue(skipBlanks(at + 1), key - 1, depth));
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_OBJECT ? at + 1 : 0;
  }
  return 0;
}

function scanArray(start: usize, cell: usize, depth: i32): usize {
  if (byteAt(start) === CLOSE_ARRAY) return start + 1;
  let at = start;
  let items = 0;
  while (true) {
    at = skipBlanks(scanValue(at, cell ? items++ : UNWANTED, depth));
    if (cell) store<i32>(cell, items, 8);
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_ARRAY ? at + 1 : 0;
    at = skipBlanks(at + 1);
  }
}

/** A value that is not wanted has the cell 0. */
function scanValue(at: usize, slot: i32, depth: i32): usize {
  const first = byteAt(at);
  const cell: usize = slot === UNWANTED ? 0 : nextCell;
  if (cell) {
    v128.store(cell, i32x4(Kind.Number, slot, 0, 0));
    nextCell += CELL_BYTES;
  }
  if (first === QUOTE) return cell ? keepString(at + 1, cell) : scanString(at + 1, false);
  if ((first | 32) === OPEN_OBJECT) {
    if (cell) store<i32>(cell, first === OPEN_OBJECT ? Kind.Object : Kind.Array);
    if (depth === MOST_DEPTH) return 0;
    return first === OPEN_OBJECT
      ? scanObject(skipBlanks(at + 1), cell, depth + 1)
      : scanArray(skipBlanks(at + 1), cell, depth + 1);
  }
  const isFalse = first === LETTER_F && load<u32>(at, 1) === ALSE;
  if (isFalse || load<u32>(at) === NULL || load<u32>(at) === TRUE) {
    if (cell) store<i32>(cell, isFalse ? Kind.False : load<u32>(at) === NULL ? Kind.Null : Kind.True);
    return at + 4 + usize(isFalse);
  }
  const end = scanNumber(at);
  if (cell && end) keepNumber(at, end, cell);
  return end;
}

export const KEY_TABLE_BYTES: i32 = KEY_BYTES << KEY_BITS;

/** The table of keys starts as zeros. */
export function useRoom(forKeys: usize, forCells: usize, forAscii: usize, forText: usize): void {
  keys = forKeys;
  cells = forCells;
  ascii = forAscii;
  text = forText;
}

/** Goes on while the lines are for it, and a zero byte follows the last. Each gets a first cell of its end and its layout. */
export function skimLines(start: usize): void {
  nextCell = cells;
  asciiBytes = units = 0;
  for (let line = start; ; ) {
    v128.store(skimEnds, i32x4(i32(nextCell), i32(ascii + asciiBytes), i32(text + 2 * units), 0));
    if (asciiBytes + units > ENOUGH_BYTES || line - start > LONGEST_LINE_BYTES) return;
    const first = nextCell;
    nextCell += CELL_BYTES;
    layout = 0;
    const end = skipBlanks(scanValue(skipBlanks(line), 0, 0));
    if (byteAt(end) !== LF || end - line >= LONGEST_LINE_BYTES) return;
    v128.store(first, i32x4(i32(end), i32(layout >> 32), 0, 0));
    line = end + 1;
  }
}
