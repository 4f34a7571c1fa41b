import { lowerBound } from '../bytes/search.ts';
import { compareBytes, type StringTable } from '../bytes/string-table.ts';
import { findInPage, LENGTH_BYTES, type PageFences } from './pages.ts';
import type { PageAddress, RunStorage } from './storage.ts';
import type { ByteReader } from './varint.ts';

/** The fences of page files whose keys follow one another, so that a key leads to the one page that could hold it. */
export interface PageIndex extends PageFences {
  readonly files: readonly string[];
  /** File `f` holds the pages from `firstPage[f]` up to `firstPage[f + 1]`. */
  readonly firstPage: readonly number[];
}

export function joinFences(files: readonly string[], parts: readonly PageFences[]): PageIndex {
  const firstPage = [0];
  for (const { ends } of parts) firstPage.push(firstPage[firstPage.length - 1] + ends.length);
  const pages = firstPage[parts.length];
  const [offsets, ends] = [new Uint32Array(pages + 1), new Int32Array(pages)];
  parts.forEach((part, file) => {
    const first = firstPage[file];
    ends.set(part.ends, first);
    for (let page = 1; page <= part.ends.length; page++) offsets[first + page] = offsets[first] + part.offsets[page];
  });
  return { files, firstPage, bytes: Buffer.concat(parts.map((part) => part.bytes)), offsets, ends };
}

/** The position of the last of some ascending strings that is not after the key, or -1. */
export function lastNotAfter({ bytes, offsets }: StringTable, key: Uint8Array): number {
  let low = 0;
  let high = offsets.length - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareBytes(bytes, offsets[middle], offsets[middle + 1], key, 0, key.length) <= 0) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function addressOf({ files, firstPage, ends }: PageIndex, position: number): PageAddress {
  const file = lowerBound(firstPage, position + 1) - 1;
  const page = position - firstPage[file];
  return { file: files[file], page, start: (page === 0 ? 0 : ends[position - 1]) + LENGTH_BYTES, end: ends[position] };
}

const PAGES_A_BATCH = 16;

/** All the pages in order, a few at a time. */
export async function* everyPage(storage: RunStorage, index: PageIndex): AsyncIterable<Uint8Array[]> {
  for (let first = 0; first < index.ends.length; first += PAGES_A_BATCH) {
    const length = Math.min(PAGES_A_BATCH, index.ends.length - first);
    yield await storage.readPages(Array.from({ length }, (_, at) => addressOf(index, first + at)));
  }
}

/** A reader at each key's value, where there is one. A page that several keys share is fetched once. */
export async function findValues(
  storage: RunStorage,
  index: PageIndex,
  keys: readonly string[],
): Promise<(ByteReader | undefined)[]> {
  const addresses: PageAddress[] = [];
  const slotOfPage = new Map<number, number>();
  const wanted = keys.map((text) => {
    const key = Buffer.from(text);
    const page = lastNotAfter(index, key);
    if (page >= 0 && !slotOfPage.has(page)) slotOfPage.set(page, addresses.push(addressOf(index, page)) - 1);
    return { key, slot: slotOfPage.get(page) };
  });
  const pages = addresses.length === 0 ? [] : await storage.readPages(addresses);
  return wanted.map(({ key, slot }) => (slot === undefined ? undefined : findInPage(pages[slot], key)));
}
