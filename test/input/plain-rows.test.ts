import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringReader } from '../../shared/bytes/string-table.ts';
import { INTAKE } from '../../shared/ingest/steps/count.ts';
import { INPUT_STAGES } from '../../shared/pipeline/stages.ts';
import { GRAPH, USERS } from '../../shared/run/load.ts';
import { createMemoryDriver } from '../support/memory-driver.ts';

const LENGTHS = [3, 4, 5, 15, 16, 17, 32, 256, 257, 512, 513];
const ODD_IDS = ['', ' a', '"b"', '#c', 'é', '3e5', 'jen', 'a\x7f', 'source', 'target', 'sourcf'];
const id = fc.oneof(
  { weight: 8, arbitrary: fc.nat(40).map(String) },
  { weight: 2, arbitrary: fc.constantFrom(...LENGTHS.map((length) => 'x'.repeat(length))) },
  { weight: 2, arbitrary: fc.constantFrom(...ODD_IDS) },
);
const rows = fc.array(
  fc.tuple(fc.array(id, { minLength: 2, maxLength: 2 }), fc.constantFrom('\n', '\n', '\r\n', '\n\n')),
  { minLength: 5, size: 'medium' },
);

/** All that was read, with ties by id. A layer keeps the rows off the quick path. */
async function outcome(kind: string, text: string, layered: boolean) {
  const driver = await createMemoryDriver({ [kind]: layered ? { x: text } : text }, { shards: 3, skipBadRows: true });
  await driver.walk(INPUT_STAGES);
  const run = driver.view();
  const shards = await Promise.all(
    [0, 1, 2].map(async (shard) => [await USERS.load(run, shard), await GRAPH.load(run, shard)]),
  );
  const ids = shards.flatMap(([users]) =>
    Array.from(users.hashes, (_, row) => stringReader(users)(row).split('\0')[0]),
  );
  const ties = shards.flatMap(([users, { offsets, neighbours, kinds }]) =>
    Array.from(users.hashes, (_, row) =>
      [neighbours, kinds].map((column) => [...column.subarray(offsets[row], offsets[row + 1])]),
    ),
  );
  const { records, skipped, badLines } = (await INTAKE.load(run)).inputs[0];
  return { ids, ties, records, skipped, badLines };
}

test('the quick path for plain rows reads what the general one does', async () => {
  const property = fc.asyncProperty(
    rows,
    fc.constantFrom(',', '\t', ' ', ';'),
    fc.constantFrom('edges', 'follows'),
    async (lines, separator, kind) => {
      const head = [['source', 'target'], ...Array.from({ length: 30 }, (_, i) => [i, i + 1])].map((cells) => [
        cells,
        '\n',
      ]);
      const text = [...head, ...lines].map(([cells, end]) => cells.join(separator) + end).join('');
      expect(await outcome(kind, text, false)).toEqual(await outcome(kind, text, true));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each(['1.5e+17', '1e+05'])('an id spoilt to %s is named by its line, among plain rows too', async (spoilt) => {
  const driver = await createMemoryDriver({ edges: `source,target\n1,2\n2,3\n3,${spoilt}\n` });
  await expect(driver.walk(INPUT_STAGES)).rejects.toThrow(/(line |:)4\b.*scientific/);
});
