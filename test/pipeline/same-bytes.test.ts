import { expect, test } from 'vitest';
import { hashText } from '../../shared/bytes/hash.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { METHODS } from '../../shared/run/methods.ts';
import { inferInMemory } from '../support/memory-driver.ts';

const { files } = generateWorld({ users: 1200, seedShare: 0.3, country: 'US' });
const contents = { edges: files['edges.tsv'], seeds: files['seeds.tsv'], posts: files['posts.tsv'] };

/** The rows in another order, over two files. */
function reordered(table) {
  const [header, ...rows] = table.trimEnd().split('\n');
  const shuffled = rows.map((row) => [hashText(row), row]).sort(([a], [b]) => a - b);
  return [0, 1].map(
    (half) => `${[header, ...shuffled.filter((_, i) => i % 2 === half).map(([, row]) => row)].join('\n')}\n`,
  );
}

test.each(METHODS)('%s writes the same bytes for any shards, files and row order', async (method) => {
  const plain = await inferInMemory(contents, { method, shards: 1 });
  const shuffled = Object.fromEntries(Object.entries(contents).map(([kind, table]) => [kind, reordered(table)]));
  const other = await inferInMemory(shuffled, { method, shards: 7 });
  expect(plain.record.counts.located).toBeGreaterThan(plain.record.counts.seeds);
  expect(other.csv).toBe(plain.csv);
  expect(other.text('words.csv')).toBe(plain.text('words.csv'));
});
