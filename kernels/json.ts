import { firstBytes } from './simd';

// Checks a line of JSON, and lists the values of the keys that are wanted, for shared/input/json/skim.ts. A cell of the
// list is four words: its `Kind`, two that depend on it, and the next cell of its array. An object's cell is followed by
// a word for each key: the cell of its value, or 0. Each function takes the address at which to read and gives the
// address to go on from, or 0 if the line is not for it. Address 0 holds a zero byte, which nothing accepts.

enum Kind {
  Null = 1,
  False,
  True,
  /** These two have their start and end in the line. */
  Number,
  Ascii,
  /** Any other string has them in `text`. */
  String,
  /** It has its first cell. */
  Array,
  Object,
}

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

/** Words for the wanted keys in an object's cell. */
export const MOST_KEYS: i32 = 40;
/** A key's entry is its bytes, padded with zeros, and in the last its number from 1. */
export const KEY_BYTES: i32 = 32;
const KEY_BITS = 9;
const GOLDEN: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
/** After `skimLine`: a hash of the line's outermost keys, wanted or not. */
export const layout: usize = memory.data(8, 8);

let keys: usize = 0;
let line: usize = 0;
/** Where the next cell goes, and the text of wanted strings, as UTF-16. */
let nextCell: usize = 0;
let text: usize = 0;
let units: u32 = 0;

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

/** Copies sound UTF-8 to `text`, up to the next stop. */
function copyToStop(start: usize): usize {
  let at = start;
  while (true) {
    const bytes = v128.load(at);
    v128.store(text + 2 * units, i16x8.extend_low_i8x16_u(bytes));
    v128.store(text + 2 * units, i16x8.extend_high_i8x16_u(bytes), 16);
    const ascii = ctz(stopsIn(bytes) | i8x16.bitmask(bytes) | 0x10000);
    units += ascii;
    at += ascii;
    if (ascii === 16) continue;
    if (byteAt(at) < 0x80) return at;
    const length = clz(~(byteAt(at) << 24));
    let point = byteAt(at) & (0x7f >> length);
    for (let next = 1; next < length; next++) point = (point << 6) | (byteAt(at + next) & 0x3f);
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

function newCell(): usize {
  v128.store(nextCell, i8x16.splat(0));
  nextCell += CELL_BYTES;
  return nextCell - CELL_BYTES;
}

/** A `cell` of 0 is for a value that is not wanted. */
function scanObject(start: usize, cell: usize, depth: i32): usize {
  if (cell) for (let key = 0; key < MOST_KEYS; key += 4) newCell();
  if (byteAt(start) === CLOSE_OBJECT) return start + 1;
  for (let at = start; byteAt(at) === QUOTE; at = skipBlanks(at + 1)) {
    const end = nextStop(at + 1);
    const length = u32(end - at - 1);
    const key = cell && length < u32(KEY_BYTES) ? byteAt(entryOfKey(at + 1, length) + KEY_BYTES - 1) : 0;
    if (depth === 1)
      store<u64>(layout, rotl(load<u64>(layout), 23) * GOLDEN + hashOfKey(at + 1, min(length, KEY_BYTES)));
    const isTyped = cell !== 0 && byteAt(at + 1) === DOLLAR;
    at = skipBlanks(end + 1);
    if (byteAt(end) !== QUOTE || isTyped || byteAt(at) !== COLON) break;
    const value = key ? newCell() : 0;
    if (key) store<usize>(cell + 4 * key, value, CELL_BYTES - 4);
    at = skipBlanks(scanValue(skipBlanks(at + 1), value, depth));
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_OBJECT ? at + 1 : 0;
  }
  return 0;
}

function scanArray(start: usize, cell: usize, depth: i32): usize {
  if (byteAt(start) === CLOSE_ARRAY) return start + 1;
  let at = start;
  let link = cell + 4;
  while (true) {
    const item = cell ? newCell() : 0;
    if (cell) store<usize>(link, item);
    link = item + 12;
    at = skipBlanks(scanValue(at, item, depth));
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_ARRAY ? at + 1 : 0;
    at = skipBlanks(at + 1);
  }
}

function scanValue(at: usize, cell: usize, depth: i32): usize {
  const first = byteAt(at);
  const start = units;
  let kind = Kind.Number;
  let end: usize = 0;
  if (first === QUOTE) {
    end = scanString(at + 1, cell !== 0);
    if (!cell) return end;
    const isAscii = units - start === u32(end - at - 2);
    v128.store(
      cell,
      isAscii ? i32x4(Kind.Ascii, i32(at + 1 - line), i32(end - 1 - line), 0) : i32x4(Kind.String, start, units, 0),
    );
    if (isAscii) units = start;
    return end;
  } else if ((first | 32) === OPEN_OBJECT) {
    if (cell) store<i32>(cell, first === OPEN_OBJECT ? Kind.Object : Kind.Array);
    if (depth === MOST_DEPTH) return 0;
    return first === OPEN_OBJECT
      ? scanObject(skipBlanks(at + 1), cell, depth + 1)
      : scanArray(skipBlanks(at + 1), cell, depth + 1);
  } else if (load<u32>(at) === NULL || load<u32>(at) === TRUE) {
    kind = load<u32>(at) === NULL ? Kind.Null : Kind.True;
    end = at + 4;
  } else if (first === LETTER_F && load<u32>(at, 1) === ALSE) {
    kind = Kind.False;
    end = at + 5;
  } else end = scanNumber(at);
  if (cell) v128.store(cell, i32x4(kind, i32(at - line), i32(end - line), 0));
  return end;
}

export const KEY_TABLE_BYTES: i32 = KEY_BYTES << KEY_BITS;

/** `table` starts as zeros. */
export function useKeys(table: usize): void {
  keys = table;
}

/** Takes a line that a control character follows. Gives the length of `text`, or -1 if the line is not for it. */
export function skimLine(start: usize, end: usize, cells: usize, room: usize): i32 {
  line = start;
  store<u64>(layout, 0);
  nextCell = cells;
  text = room;
  units = 0;
  return skipBlanks(scanValue(skipBlanks(start), newCell(), 0)) === end ? units : -1;
}
