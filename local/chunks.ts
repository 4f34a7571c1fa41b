import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';

// Turning source into bytecode takes nearly a tenth of a small run, and each thread does it again. So the build stores the bytecode
// of every chunk. Node 20 can use that only for a plain script, which is why the chunks are CommonJS and are loaded here.

/** Bytecode is valid for one version of Node under one set of V8's flags. With any other, the source is compiled as usual. */
export const bytecodePathOf = (path: string): string =>
  join(dirname(path), `bytecode-${process.version}-${cachedDataVersionTag()}`, `${basename(path)}.bin`);

export function compileChunk(path: string): Script {
  const bytecode = bytecodePathOf(path);
  return new Script(`(function (exports, require, module, __filename) {${readFileSync(path, 'utf8')}\n})`, {
    filename: path,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
}

const modules = new Map<string, { exports: object }>();

export function loadChunk(path: string): object {
  let module = modules.get(path);
  if (module === undefined) {
    module = { exports: {} };
    modules.set(path, module);
    const require = (id: string): unknown =>
      id.startsWith('./') ? loadChunk(join(dirname(path), id)) : createRequire(path)(id);
    compileChunk(path).runInThisContext()(module.exports, require, module, path);
    // The bundler exports through getters, which slow every use. No export ever changes.
    module.exports = { ...module.exports };
  }
  return module.exports;
}
