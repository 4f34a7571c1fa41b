import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { tuneEngine, tuneEngineForWorkers } from '../cli/engine.ts';
import { bytecodePathOf, compileChunk } from '../local/chunks.ts';

/** For each set of flags that the command passes through. It leaves this process under the last. */
export function storeBytecode(dir: string): void {
  const paths = readdirSync(dir).flatMap((name) => (name.endsWith('.cjs') ? join(dir, name) : []));
  // V8 would else compile a function only when it is first called.
  setFlagsFromString('--no-lazy');
  const scripts = paths.map(compileChunk);
  setFlagsFromString('--lazy');
  for (const tune of [undefined, tuneEngine, tuneEngineForWorkers]) {
    tune?.();
    mkdirSync(dirname(bytecodePathOf(paths[0])));
    for (const [at, path] of paths.entries()) writeFileSync(bytecodePathOf(path), scripts[at].createCachedData());
  }
}
