import { crc32 } from 'node:zlib';
import { IntList } from '../bytes/growing.ts';
import { compareBytes, type StringTable, toStringTable } from '../bytes/string-table.ts';
import { ByteReader, ByteWriter, MAX_NUMBER_BYTES, putUnsigned } from './varint.ts';

// A page holds the records of a range of keys, in byte order, and is read without any other. It is the format's
// version, the CRC-32 of the rest (but not in format 1), then for each record: how many bytes its key shares with the
// key before, the rest of the key, and the value. Zeros fill the room that erased records left at the end.
// A page file is pages end to end, each after its length.

const PAGE_FORMAT = 2;
const HEADER_BYTES = 5;

/** With its DynamoDB key and attribute names, a page stays within one read unit and four write units. */
export const PAGE_BYTES = 3900;

export const LENGTH_BYTES = 4;

const USUAL_RECORD_BYTES = 36;

export const PAGE_FOLDER = 'lookup';
export const userPageFile = (shard: number): string => `${PAGE_FOLDER}/users-${shard}.pages`;
export const WORD_PAGE_FILE = `${PAGE_FOLDER}/words.pages`;

/** Whether a result file is one that a table of pages should take in, through `splitPages`. */
export const isPageFile = (name: string): boolean => name.endsWith('.pages');

/** The table's strings are, for each page, the shortest text after every earlier key and not after its first. */
export interface PageFences extends StringTable {
  /** Where each page ends in its file. */
  readonly ends: Int32Array;
}

function sharedLength({ bytes, offsets }: StringTable, index: number): number {
  const before = offsets[index - 1];
  const start = offsets[index];
  const most = Math.min(start - before, offsets[index + 1] - start);
  let shared = 0;
  while (shared < most && bytes[before + shared] === bytes[start + shared]) shared++;
  return shared;
}

/** Appends a key's value. It may be asked for the same one twice. */
export type WriteValue = (index: number, out: ByteWriter) => void;

function writeRecord(file: ByteWriter, keys: StringTable, index: number, shared: number, writeValue: WriteValue): void {
  const end = keys.offsets[index + 1];
  let from = keys.offsets[index] + shared;
  file.reserve(3 * MAX_NUMBER_BYTES + end - from);
  const { bytes } = file;
  let at = putUnsigned(bytes, putUnsigned(bytes, file.length, shared), end - from);
  while (from < end) bytes[at++] = keys.bytes[from++];
  // The value is written in place, on the guess that its length will take one byte.
  file.length = at + 1;
  writeValue(index, file);
  const valueLength = file.length - at - 1;
  if (valueLength < 128) file.bytes[at] = valueLength;
  else {
    const value = file.bytes.slice(at + 1, file.length);
    file.length = at;
    file.text(value, 0, valueLength);
  }
}

const headerBytesOf = (page: Uint8Array): number => (page[0] === 1 ? 1 : HEADER_BYTES);

const openPage = (page: Uint8Array): ByteReader => new ByteReader(page, headerBytesOf(page));

function seal(page: Uint8Array): void {
  new DataView(page.buffer, page.byteOffset).setInt32(1, crc32(page.subarray(HEADER_BYTES)), true);
}

/** Where a page's records end, by their own lengths. */
function endOfRecords(page: Uint8Array): number {
  const reader = openPage(page);
  for (let start = reader.at; start < page.length; start = reader.at) {
    reader.unsigned();
    const restLength = reader.unsigned();
    if (restLength === 0) return start;
    reader.at += restLength;
    const valueLength = reader.unsigned();
    reader.at += valueLength;
  }
  return reader.at;
}

/** Whether records have been erased from a page. */
export const hasGap = (page: Uint8Array): boolean => page.at(-1) === 0 && endOfRecords(page) < page.length;

/** Whether a page is as it was written, as far as a run of this format can tell. */
export function isSoundPage(page: Uint8Array, runFormat: number): boolean {
  if (runFormat === 1) return page[0] === 1 && endOfRecords(page) <= page.length;
  const checksum = page[1] | (page[2] << 8) | (page[3] << 16) | (page[4] << 24);
  return page[0] === PAGE_FORMAT && checksum >>> 0 === crc32(page.subarray(HEADER_BYTES));
}

/** Writes as many records from `first` on as fit in a page, and at least one. Gives the first that is left. */
function writePage(file: ByteWriter, keys: StringTable, first: number, writeValue: WriteValue): number {
  file.reserve(LENGTH_BYTES + HEADER_BYTES);
  file.length += LENGTH_BYTES;
  const start = file.length;
  file.bytes[start] = PAGE_FORMAT;
  file.length += HEADER_BYTES;
  let index = first;
  for (; index < keys.offsets.length - 1; index++) {
    const before = file.length;
    writeRecord(file, keys, index, index === first ? 0 : sharedLength(keys, index), writeValue);
    if (file.length - start > PAGE_BYTES && index > first) {
      file.length = before;
      break;
    }
  }
  new DataView(file.bytes.buffer).setUint32(start - LENGTH_BYTES, file.length - start, true);
  seal(file.bytes.subarray(start, file.length));
  return index;
}

/** Lays out a record for each of the keys, which ascend by their bytes. */
export function buildPages(keys: StringTable, writeValue: WriteValue): { file: Uint8Array; fences: PageFences } {
  const count = keys.offsets.length - 1;
  const [file, fenceBytes] = [new ByteWriter(keys.bytes.length + count * USUAL_RECORD_BYTES), new ByteWriter()];
  const [fenceOffsets, ends] = [[0], new IntList()];
  for (let first = 0; first < count; ) {
    // A file's first fence is its whole first key, since the file before it is not known here.
    const fenceEnd = first === 0 ? keys.offsets[1] : keys.offsets[first] + sharedLength(keys, first) + 1;
    fenceBytes.copy(keys.bytes, keys.offsets[first], fenceEnd);
    fenceOffsets.push(fenceBytes.length);
    first = writePage(file, keys, first, writeValue);
    ends.push(file.length);
  }
  const fences = { bytes: fenceBytes.view(), offsets: Uint32Array.from(fenceOffsets), ends: ends.view() };
  return { file: file.view(), fences };
}

/** The pages of a page file, in order. */
export function splitPages(file: Uint8Array): Uint8Array[] {
  const lengths = new DataView(file.buffer, file.byteOffset, file.length);
  const pages: Uint8Array[] = [];
  for (let start = LENGTH_BYTES; start < file.length; ) {
    const end = start + lengths.getUint32(start - LENGTH_BYTES, true);
    pages.push(file.subarray(start, end));
    start = end + LENGTH_BYTES;
  }
  return pages;
}

/** A reader at the key's value, if the page has the key. */
export function findInPage(page: Uint8Array, key: Uint8Array): ByteReader | undefined {
  const reader = openPage(page);
  // How much of the wanted key the record before matched. A record that shares more than that with it differs at the
  // same byte, and one that shares less is already past the key, so only the others need comparing.
  let matched = 0;
  while (reader.at < page.length) {
    const shared = reader.unsigned();
    const restLength = reader.unsigned();
    const rest = reader.at;
    reader.at += restLength;
    const valueLength = reader.unsigned();
    if (shared < matched) return undefined;
    if (shared === matched) {
      const order = compareBytes(page, rest, rest + restLength, key, shared, key.length);
      if (order >= 0) return order === 0 ? reader : undefined;
      while (matched - shared < restLength && page[rest + matched - shared] === key[matched]) matched++;
    }
    reader.at += valueLength;
  }
  return undefined;
}

/** Calls `read` with each key of the page, a reader at its value, and where that value ends. */
export function readPage(page: Uint8Array, read: (key: string, value: ByteReader, end: number) => void): void {
  const reader = openPage(page);
  const key = Buffer.allocUnsafe(page.length);
  while (reader.at < page.length) {
    let keyLength = reader.unsigned();
    let rest = reader.unsigned();
    if (rest === 0) return;
    for (; rest > 0; rest--) key[keyLength++] = page[reader.at++];
    const valueLength = reader.unsigned();
    const next = reader.at + valueLength;
    read(key.toString('utf8', 0, keyLength), reader, next);
    reader.at = next;
  }
}

/** Takes records out of a page, in place. It keeps its length and its format, so the index still leads to it. */
export function removeFromPage(page: Uint8Array, keys: ReadonlySet<string>): void {
  const kept = new Map<string, Uint8Array>();
  readPage(page, (key, { at }, end) => keys.has(key) || kept.set(key, page.subarray(at, end)));
  const [table, values, records] = [toStringTable([...kept.keys()]), [...kept.values()], new ByteWriter()];
  values.forEach((value, index) => {
    const shared = index === 0 ? 0 : sharedLength(table, index);
    writeRecord(records, table, index, shared, (_, out) => out.copy(value, 0, value.length));
  });
  page.fill(0, headerBytesOf(page)).set(records.view(), headerBytesOf(page));
  if (page[0] === PAGE_FORMAT) seal(page);
}
