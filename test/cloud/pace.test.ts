import { afterEach, expect, test, vi } from 'vitest';
import { pagePace, writePages } from '../../functions/stores/pages.ts';
import { createThroughput } from './rig/throughput.ts';

const sleep = vi.hoisted(() => (ms) => new Promise((resolve) => setTimeout(resolve, ms)));
vi.mock('node:zlib', async (original) => ({ ...(await original()), deflateRawSync: (bytes) => bytes }));
vi.mock('node:timers/promises', () => ({ setTimeout: sleep }));
afterEach(() => vi.useRealTimers());

test.each([
  ['the four publishers of one run', 4, 4],
  ['64 writers who each think that the table is theirs', 64, 1],
])('%s keep a table of 4,000 units a second busy, and write each page once', async (_, writers, supposed) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'performance'], loopLimit: 1e6 });
  const table = createThroughput();
  const written = [];
  const send = async ({ input }) => {
    await sleep(20);
    const batch = input.RequestItems.pages;
    const count = table.admit(batch.map(() => ({ PutRequest: { Item: { deflated: { B: 'x'.repeat(5000) } } } })));
    if (count === 0) throw Object.assign(new Error('Slow down.'), { name: 'ProvisionedThroughputExceededException' });
    written.push(...batch.slice(0, count).map(({ PutRequest }) => PutRequest.Item.id.S));
    return { $metadata: { attempts: 1 }, UnprocessedItems: { pages: batch.slice(count) } };
  };
  // Twenty seconds' worth, at four units a page.
  const pages = Array(19_200 / writers).fill(new Uint8Array());
  const writing = Array.from({ length: writers }, (_, file) =>
    writePages(
      { dynamo: { send }, pagesTable: 'pages' },
      { dataset: 'a', run: 'b' },
      `${file}`,
      pages,
      pagePace(supposed),
    ),
  );
  await Promise.all([...writing, vi.runAllTimersAsync()]);
  expect([written.length, new Set(written).size]).toEqual([19_200, 19_200]);
  expect(performance.now() / 19_200).toBeLessThan(1.5);
  if (writers === supposed) expect(table.totals.offered / 19_200).toBeLessThan(1.25);
});
