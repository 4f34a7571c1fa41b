import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { INTAKE } from '../../shared/ingest/steps/count.ts';
import { hashedApart } from '../../shared/ingest/steps/split-batches.ts';
import { INPUT_STAGES } from '../../shared/pipeline/stages.ts';
import { createMemoryDriver } from '../support/memory-driver.ts';

test('each file has its own hash, though a large one is hashed by another part', async () => {
  const files = { posts: `user_id,text\n${`a,${'tea '.repeat(2 ** 12)}\n`.repeat(1100)}`, edges: 'a,b\n' };
  const driver = await createMemoryDriver(files, { method: 'median' });
  await driver.walk(INPUT_STAGES);
  expect(hashedApart(driver.view().job)).toBeGreaterThan(-1);
  const { inputs } = await INTAKE.load(driver.view());
  expect(Object.fromEntries(inputs.map(({ kind, sha256 }) => [kind, sha256]))).toEqual({
    posts: createHash('sha256').update(files.posts).digest('hex'),
    edges: createHash('sha256').update(files.edges).digest('hex'),
  });
});
