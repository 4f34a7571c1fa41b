import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

const PROBE = `
import { tuneEngine, tuneEngineForWorkers } from './cli/engine.ts';
import { compileChunk } from './local/chunks.ts';
import { setFlagsFromString } from 'node:v8';
const steps = [['main'], ['library', tuneEngine], ['worker', tuneEngineForWorkers], ['main', () => setFlagsFromString('--no-opt')]];
console.log(JSON.stringify(steps.map(([name, tune]) => (tune?.(), compileChunk('dist/cli/' + name + '.cjs').cachedDataRejected))));
`;

test('V8 accepts the stored bytecode under each set of flags that the command sets, and is offered none under others', () => {
  const printed = execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', PROBE]);
  expect(JSON.parse(printed)).toEqual([false, false, false, null]);
});
