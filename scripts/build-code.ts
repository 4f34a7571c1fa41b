import { readdirSync } from 'node:fs';
import { build, type InputOptions } from 'rolldown';
import { writeNotices } from './licences.ts';

// Each program is split into chunks at its dynamic imports, so it loads only the steps that it runs. Against loading
// the modules one by one, that takes a fifth off a small run. Constants stay constant and are inlined across modules,
// which takes a tenth off fusion's loops.

/** It is native. For Lambda, infra/code.ts adds it where it is needed. */
const UNBUNDLED = ['@duckdb/node-api'];

const bundled: string[] = [];

async function bundle(dir: string, options: InputOptions): Promise<void> {
  const { output } = await build({
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20' },
    optimization: { inlineConst: { mode: 'all', pass: 3 } },
    ...options,
    output: { dir, cleanDir: true, comments: false },
  });
  bundled.push(...output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])));
}

await bundle('dist/cli', {
  input: { main: 'cli/main.ts', worker: 'local/worker.ts', library: 'library/index.ts' },
  external: [...UNBUNDLED, /^@aws-sdk\//],
});
await bundle('dist/infra', {
  input: ['infra/index.ts', 'infra/app.ts'],
  external: [...UNBUNDLED, /^aws-cdk-lib/, 'constructs'],
});
await bundle('dist/lambda', {
  input: readdirSync('functions/handlers').map((file) => `functions/handlers/${file}`),
  external: UNBUNDLED,
});
writeNotices('code', bundled);
