import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, whereabouts } from '../support/command.ts';
import { inferInMemory } from '../support/memory-driver.ts';

const infer = (edges, seed = '1') =>
  inferInMemory({ edges: `source,target\n${edges}`, seeds: `user_id,lat,lon\n${seed},10,20\n` }, { method: 'median' });

test('a column of ids that was saved as decimal numbers is refused', async () => {
  await expect(infer('1,2.0\n2,3.0\n3,1.0\n')).rejects.toThrow('3 of 6 ids end in .0');
});

test('ids that all end in .0, or a lone one, are ids like any other', async () => {
  expect((await infer('1.0,2.0\n2.0,3.0\n', '1.0')).rows.get('3.0').lat).toBe('10.00');
  expect([...(await infer('1,1.0\n')).rows.keys()]).toEqual(['1', '1.0']);
});

test('an id that may be an empty cell gets a warning', async () => {
  const warningsOf = async (edges) => JSON.parse((await infer(edges)).text('run.json')).warnings.join();
  expect(await warningsOf('1,NA\n2,NA\n')).toMatch(/such as NA/);
  expect(await warningsOf('1,Nat\n2,Nat\n')).not.toMatch(/such as NA/);
});

test('two files of one name, whose rows are users of their own, are refused', () => {
  const folder = folderWith();
  const inferFrom = (...files) => {
    for (const file of files) {
      mkdirSync(join(folder, dirname(file)), { recursive: true });
      writeFileSync(join(folder, file), '10.5\t20.5\tgood morning\n11.5\t21.5\tgood night\n');
    }
    const flags = ['--columns', 'posts=lat,lon,text', '--min-gps-posts', '1', '--method', 'median', '--out', 'run'];
    return whereabouts(folder, 'infer', ...files.flatMap((file) => ['--posts', file]), ...flags);
  };
  expect(inferFrom('a/dev.tsv', 'b/dev.tsv').stderr).toMatch(/a.dev.tsv and b.dev.tsv .* Rename one/);
  expect(inferFrom('a/dev.tsv', 'b/test.tsv').stdout).toMatch(/^4 authors/);
});
