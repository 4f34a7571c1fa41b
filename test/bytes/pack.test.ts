import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, unpack } from '../../shared/bytes/pack.ts';
import { exchange } from '../../shared/run/exchange.ts';
import { createMemory } from '../../shared/run/parts.ts';
import { createMemoryStore } from '../support/memory-driver.ts';

const table = fc.record(
  { name: fc.string(), flags: fc.uint8Array(), rows: fc.int32Array(), lat: fc.float64Array() },
  { noNullPrototype: true },
);

test('a packed object opens unchanged, wherever its buffer starts', () => {
  fc.assert(
    fc.property(table, fc.nat(9), (value, offset) => {
      const packed = pack(value);
      const moved = new Uint8Array(packed.length + offset).subarray(offset);
      moved.set(packed);
      expect(unpack(moved)).toEqual(value);
    }),
    { seed: 1 },
  );
});

test('a cut-off buffer and one of another version are refused', () => {
  const packed = pack({ rows: new Int32Array(10) });
  expect(() => unpack(packed.subarray(0, -8))).toThrow(/expected at least/);
  packed[0] = 9;
  expect(() => unpack(packed)).toThrow(/version 9, expected 1/);
});

test('an exchange transposes the buckets of its writers', async () => {
  const sent = fc.array(fc.array(table, { minLength: 3, maxLength: 3 }), { maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(sent, fc.array(fc.nat(2)), async (writers, readers) => {
      const [run, x] = [{ store: createMemoryStore(), trial: {}, remember: createMemory() }, exchange('input', 'x')];
      await Promise.all(writers.map((buckets, writer) => x.write(run, writer, buckets)));
      for (const reader of readers) {
        expect(await x.read(run, writers.length, reader)).toEqual(writers.map((buckets) => buckets[reader]));
      }
    }),
    { seed: 2, numRuns: 30 },
  );
});
