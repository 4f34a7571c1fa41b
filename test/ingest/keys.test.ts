import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IntList } from '../../shared/bytes/growing.ts';
import { Kernel } from '../../shared/bytes/kernel.ts';
import { stringReader } from '../../shared/bytes/string-table.ts';
import { distinctHomes } from '../../shared/ingest/distinct-homes.ts';
import { chooseBoundaries } from '../../shared/ingest/key-ranges.ts';
import { KeyTable } from '../../shared/ingest/key-table.ts';
import { KeyWords } from '../../shared/ingest/key-words.ts';
import { joinAccounts } from '../../shared/ingest/people.ts';
import { TiePartitioner } from '../../shared/ingest/tie-partitioner.ts';

const id = fc.string({
  unit: fc.constantFrom('a', 'b', '0', 'é', '\uffee', '😀', 'aaaa', '\0x'),
  minLength: 1,
  maxLength: 6,
});
const kernel = new Kernel();
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

test('keys come out once each, in the order of their UTF-8 bytes', () => {
  fc.assert(
    fc.property(fc.array(id, { maxLength: 2000, size: 'max' }), (ids) => {
      kernel.clear();
      const table = new KeyTable(kernel, 10 * ids.length);
      const key = new KeyWords();
      const stream = new IntList();
      for (const text of ids) key.setText(text).appendTo(stream);
      const distinct = [...new Set(ids)];
      expect([...table.add(stream.view())]).toEqual(ids.map((text) => distinct.indexOf(text)));
      const keyAt = stringReader(table.toStrings(table.sortedNumbers()));
      expect(Array.from({ length: table.size }, (_, i) => keyAt(i))).toEqual([...new Set(ids)].sort(byBytes));
    }),
    { seed: 3, numRuns: 25 },
  );
});

test("a key's shard is the number of boundaries at or before it", () => {
  fc.assert(
    fc.property(fc.array(id), id, fc.integer({ min: 1, max: 20 }), (sample, text, shards) => {
      const boundaries = chooseBoundaries(
        sample.map((key) => [key, 1]),
        shards,
      );
      const shard = new TiePartitioner(boundaries, shards).shardOf(new KeyWords().setText(text));
      expect(shard).toBe(boundaries.filter((boundary) => byBytes(boundary, text) <= 0).length);
      expect(shard).toBeLessThan(shards);
    }),
    { seed: 4 },
  );
});

test('boundaries follow weight, not the number of samples', () => {
  expect(
    chooseBoundaries(
      [
        ['a', 1],
        ['b', 1],
        ['c', 1],
        ['d', 3],
        ['e', 6],
      ],
      2,
    ),
  ).toEqual(['e']);
});

test('accounts joined by any chain of pairs are one person, under the first key', () => {
  const account = fc.constantFrom(...'abcdefghij');
  fc.assert(
    fc.property(fc.array(fc.tuple(account, account)), (pairs) => {
      const first = new Map([...'abcdefghij'].map((key) => [key, key]));
      for (let pass = 0; pass < 10; pass++) {
        for (const pair of pairs) {
          const [least] = pair.map((key) => first.get(key)).sort();
          for (const key of pair) first.set(key, least);
        }
      }
      expect(joinAccounts(pairs)).toEqual(new Map([...first].filter(([key, person]) => key !== person)));
    }),
    { seed: 5 },
  );
});

test('equal homes share one point, whatever their order', () => {
  const home = fc.tuple(fc.constantFrom(-90, 0, 1e-7, 45, 90), fc.constantFrom(-180, 2, 2.000001, 180));
  const distinct = (homes) =>
    distinctHomes(
      Float64Array.from(homes, ([lat]) => lat),
      Float64Array.from(homes, ([, lon]) => lon),
    );
  fc.assert(
    fc.property(fc.array(home), (homes) => {
      const { lat, lon, points } = distinct(homes);
      expect([...points].map((point) => [lat[point], lon[point]])).toEqual(homes);
      expect(lat.length).toBe(new Set(homes.map(String)).size);
      expect(distinct(homes.toReversed()).points).toEqual(points.toReversed());
    }),
    { seed: 6 },
  );
});

test('the homes of a grid are ordered along a curve that only ever steps to a neighbour', () => {
  const cells = Array.from({ length: 256 }, (_, i) => i);
  const { lat, lon } = distinctHomes(
    Float64Array.from(cells, (i) => ((i >> 4) + 0.5) * 11.25 - 90),
    Float64Array.from(cells, (i) => ((i & 15) + 0.5) * 22.5 - 180),
  );
  const steps = cells.slice(1).map((i) => Math.abs(lat[i] - lat[i - 1]) / 11.25 + Math.abs(lon[i] - lon[i - 1]) / 22.5);
  expect(new Set(steps)).toEqual(new Set([1]));
});
