import { expect, test } from 'vitest';
import { shardsFor } from '../../shared/run/sizing.ts';

const MB = 2 ** 20;

test.each([
  [3 * MB, 2, 1],
  [30 * MB, 2, 2],
  [90 * MB, 2, 4],
  [90 * MB, 1, 3],
  [400 * MB, 4, 12],
  [1e12, 6, 256],
])('%d bytes of posts on %d threads make %d shards', (bytes, threads, shards) => {
  expect(shardsFor(bytes, { inputs: [{ kind: 'posts', bytes }], threads })).toBe(shards);
});

test('ties are cut finer on a laptop than on AWS, where no threads are given', () => {
  const inputs = [{ kind: 'edges', bytes: 80 * MB }];
  expect([shardsFor(80 * MB, { inputs, threads: 2 }), shardsFor(80 * MB, { inputs })]).toEqual([16, 8]);
});
