import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { licences } from './licences.ts';

// Each program is split into chunks at its dynamic imports, so it loads only the steps that it runs. Against loading
// the modules one by one, that takes a fifth off a small run.

/** It is native. For Lambda, infra/code.ts adds it where it is needed. */
const UNBUNDLED = ['@duckdb/node-api'];

async function bundle(outdir: string, options: BuildOptions): Promise<void> {
  rmSync(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    lineLimit: 200,
    // CommonJS dependencies call `require` for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    logLevel: 'warning',
    ...options,
    metafile: true,
  });
  writeFileSync(`${outdir}/LICENSES.txt`, licences(metafile));
}

await bundle('dist/cli', {
  entryPoints: { main: 'cli/main.ts', worker: 'local/worker.ts', library: 'library/index.ts' },
  external: [...UNBUNDLED, '@aws-sdk/*'],
});
await bundle('dist/infra', {
  entryPoints: ['infra/index.ts', 'infra/app.ts'],
  external: [...UNBUNDLED, 'aws-cdk-lib', 'constructs'],
});
await bundle('dist/lambda', {
  entryPoints: readdirSync('functions/handlers').map((file) => `functions/handlers/${file}`),
  external: UNBUNDLED,
});
