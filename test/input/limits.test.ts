import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { lines, read } from './read.ts';
import { V1_PLAIN } from './samples.ts';

test('input past each limit is refused within a heap of 128 MB, without being read to its end', () => {
  const script = new URL('past-limits.ts', import.meta.url).pathname;
  const output = execFileSync(process.execPath, ['--max-old-space-size=128', '--import', 'tsx', script]);
  const { messages, peakMegabytes } = JSON.parse(output.toString());
  expect(messages).toEqual({
    endlessFirstLine: expect.stringContaining('line 1: the line is longer than the limit of 16 MB'),
    endlessRow: expect.stringContaining('line 3: the line is longer than the limit of 16 MB'),
    endlessQuote: expect.stringContaining('line 2: the line is longer than the limit of 16 MB'),
    endlessArray: expect.stringContaining('line 1: the line is longer than the limit of 16 MB'),
    deep: expect.stringContaining('line 1: the JSON is nested deeper than the limit of 256'),
    crowded: expect.stringContaining('limit of 500000 objects'),
    wideHeader: expect.stringContaining('limit of 4096 columns'),
    wideRow: expect.stringContaining('expected 2'),
    gzipBomb: expect.stringContaining('limit of 500 times'),
    zstdBomb: expect.stringContaining('limit of 500 times'),
    zstdWindow: expect.stringContaining('window of over 2048 MB'),
  });
  expect(peakMegabytes).toBeLessThan(600);
});

test('nesting up to the limit is read, and brackets in text do not count', async () => {
  const nested = (depth: number) => ({
    ...V1_PLAIN,
    text: '[{'.repeat(500),
    x: JSON.parse('['.repeat(depth) + ']'.repeat(depth)),
  });
  expect((await read('posts', lines(nested(255)))).records).toBe(1);
  await expect(read('posts', lines(nested(256)))).rejects.toThrow('nested deeper');
});
