import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdInMemory } from '../../local/held-store.ts';

function stores() {
  const kept = new Map();
  const store = holdInMemory({
    put: async (key, chunks) => void kept.set(key, Buffer.concat(chunks)),
    get: async (key, range) => Buffer.from(kept.get(key).subarray(range?.start, range?.end)),
    has: async (key) => kept.has(key),
  });
  return { kept, store };
}

test('whenever it is released, it reads back the last that was written, whatever is done to the bytes', async () => {
  const put = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.uint8Array({ maxLength: 9 }), fc.nat(9));
  const property = fc.asyncProperty(fc.array(put), fc.nat(12), async (puts, releaseAt) => {
    const [{ kept, store }, expected] = [stores(), new Map()];
    for (const [at, [key, bytes, cut]] of puts.entries()) {
      if (at === releaseAt) await store.release();
      expect(await store.has(key)).toBe(expected.has(key));
      const copy = bytes.slice();
      await store.put(key, [copy.subarray(0, cut), copy.subarray(cut)]);
      expected.set(key, Buffer.from(bytes));
      copy.fill(7);
      (await store.get(key)).fill(7);
      expect([...(await store.get(key, { start: 1, end: 1 + cut }))]).toEqual([...bytes.subarray(1, 1 + cut)]);
      expect(kept.size > 0).toBe(at >= releaseAt);
    }
    await store.release();
    expect(kept).toEqual(expected);
  });
  await fc.assert(property, { seed: 1 });
});

test('past its limit, it hands everything over in the order of writing', async () => {
  const { kept, store } = stores();
  for (const key of ['receipt', 'work', 'receipt']) await store.put(key, [new Uint8Array(1)]);
  await store.put('large', [new Uint8Array(2 ** 26)]);
  expect([...kept.keys()]).toEqual(['work', 'receipt', 'large']);
});
