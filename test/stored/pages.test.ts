import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toStringTable } from '../../shared/bytes/string-table.ts';
import { addressOf, findValues, joinFences } from '../../shared/stored/page-index.ts';
import {
  buildPages,
  isSoundPage,
  PAGE_BYTES,
  readPage,
  removeFromPage,
  splitPages,
} from '../../shared/stored/pages.ts';
import { ByteReader, ByteWriter } from '../../shared/stored/varint.ts';

const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** Cuts the keys into files. A value is its key's position, padded so that there are many pages. */
function store(keys, cuts, padding) {
  const bounds = [0, ...cuts.map((cut) => Math.floor(cut * keys.length)).sort((a, b) => a - b), keys.length];
  const built = bounds.slice(1).map((end, file) =>
    buildPages(toStringTable(keys.slice(bounds[file], end)), (at, out) => {
      out.unsigned(bounds[file] + at);
      out.copy(new Uint8Array(padding), 0, padding);
    }),
  );
  const index = joinFences(
    Array.from(built.keys(), String),
    built.map(({ fences }) => fences),
  );
  const fetched = [];
  const readPages = async (addresses) => {
    fetched.push(...addresses);
    return addresses.map(({ file, start, end }) => built[file].file.subarray(start, end));
  };
  return { built, index, fetched, storage: { readPages } };
}

// A small alphabet makes keys that begin one another; the last two letters order differently in UTF-16 and UTF-8.
const key = fc.string({
  unit: fc.constantFrom('a', 'b', '\0', 'é', '\uff5e', '\u{1f3e0}'),
  minLength: 1,
  maxLength: 6,
});
const cuts = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 4 });

test('every stored key is found and no other, however the keys fall into pages and files', async () => {
  const keySets = fc.uniqueArray(key, { maxLength: 150, size: 'max' });
  await fc.assert(
    fc.asyncProperty(keySets, fc.array(key), cuts, fc.nat(1500), async (stored, others, cutAt, padding) => {
      const keys = stored.sort(byBytes);
      const { index, storage } = store(keys, cutAt, padding);
      const asked = [...keys, ...others];
      const values = await findValues(storage, index, asked);
      expect(values.map((value) => value?.unsigned() ?? -1)).toEqual(asked.map((one) => keys.indexOf(one)));
    }),
    { seed: 1, numRuns: 150 },
  );
});

const MANY = Array.from({ length: 3000 }, (_, at) => `user-${at}`).sort(byBytes);

test('a page found by its number is the page found by its bytes, and none is over the limit', () => {
  const { built, index } = store(MANY, [0.3, 0.3, 0.9], 15);
  const seen = [];
  for (let position = 0; position < index.ends.length; position++) {
    const { file, page, start, end } = addressOf(index, position);
    const bytes = splitPages(built[file].file)[page];
    expect(Buffer.compare(bytes, built[file].file.subarray(start, end))).toBe(0);
    expect(bytes.length).toBeLessThanOrEqual(PAGE_BYTES);
    readPage(bytes, (found, value) => seen.push([found, value.unsigned()]));
  }
  expect(seen).toEqual(MANY.map((one, at) => [one, at]));
});

test('one lookup reads one page, and keys that share a page read it once', async () => {
  const { index, storage, fetched } = store(MANY, [0.5], 15);
  await findValues(storage, index, [MANY[2000]]);
  expect(fetched).toHaveLength(1);
  await findValues(storage, index, MANY);
  expect(fetched).toHaveLength(1 + index.ends.length);
});

test('any flipped bit makes a page unsound', () => {
  const [page] = splitPages(store(MANY.slice(0, 20), [], 3).built[0].file);
  expect(isSoundPage(page, 2)).toBe(true);
  for (let bit = 0; bit < 8 * page.length; bit++) {
    expect(isSoundPage(page.with(bit >> 3, page[bit >> 3] ^ (1 << (bit & 7))), 2)).toBe(false);
  }
});

test('a page that loses records keeps the others, and is still sound and found', async () => {
  const marked = fc.uniqueArray(fc.tuple(key, fc.boolean()), { selector: ([one]) => one, maxLength: 80, size: 'max' });
  await fc.assert(
    fc.asyncProperty(marked, fc.nat(1500), async (entries, padding) => {
      const keys = entries.map(([one]) => one).sort(byBytes);
      const removed = new Set(entries.filter(([, goes]) => goes).map(([one]) => one));
      const { built, index, storage } = store(keys, [], padding);
      const listed = [];
      for (const page of splitPages(built[0].file)) {
        removeFromPage(page, removed);
        expect(isSoundPage(page, 2)).toBe(true);
        readPage(page, (one) => listed.push(one));
      }
      expect(listed).toEqual(keys.filter((one) => !removed.has(one)));
      const values = await findValues(storage, index, keys);
      expect(values.map((value) => value?.unsigned())).toEqual(
        keys.map((one, at) => (removed.has(one) ? undefined : at)),
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('whole numbers come back, to the ends of their range', () => {
  fc.assert(
    fc.property(fc.integer(), fc.nat(2 ** 32 - 1), (signed, unsigned) => {
      const out = new ByteWriter();
      out.signed(signed);
      out.unsigned(unsigned);
      const reader = new ByteReader(out.view());
      expect([reader.signed(), reader.unsigned(), reader.at]).toEqual([signed, unsigned, out.length]);
    }),
    {
      seed: 1,
      examples: [
        [-(2 ** 31), 2 ** 32 - 1],
        [1_800_000_000, 128],
      ],
    },
  );
});
