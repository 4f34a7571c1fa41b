import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeyNumbers } from '../../shared/counts/given/key-numbers.ts';
import { Sums } from '../../shared/counts/tally/sums.ts';

const SEEDED = { seed: 1, numRuns: 20 };
const many = (item) => fc.array(fc.tuple(item, fc.integer({ min: 1, max: 999 })), { minLength: 700, maxLength: 900 });

test('keys keep the numbers that they first claimed', () => {
  fc.assert(
    fc.property(many(fc.oneof(fc.string({ maxLength: 3 }), fc.string({ unit: 'binary', maxLength: 2 }))), (pairs) => {
      const [table, map] = [new KeyNumbers(), new Map()];
      for (const [key, number] of pairs) {
        if (!map.has(key)) map.set(key, number);
        expect(table.claim(key, number)).toBe(map.get(key));
      }
      expect([...table.keys()].map((key) => [key, table.get(key)])).toEqual([...map]);
      expect(table.get('longer')).toBe(-1);
    }),
    SEEDED,
  );
});

test('sums by key are those of a Map, for small keys and large', () => {
  fc.assert(
    fc.property(
      many(
        fc.oneof(
          fc.nat(200),
          fc.nat(200).map((key) => key * 2 ** 40),
        ),
      ),
      (pairs) => {
        const [sums, map] = [new Sums(1), new Map()];
        for (const [key, value] of pairs) {
          const start = sums.rowOf(key);
          sums.values[start] += value;
          map.set(key, (map.get(key) ?? 0) + value);
        }
        const { keys, values } = sums.pack();
        expect(Array.from(keys, (key, at) => [key, values[at]])).toEqual([...map].sort((a, b) => a[0] - b[0]));
      },
    ),
    SEEDED,
  );
});
