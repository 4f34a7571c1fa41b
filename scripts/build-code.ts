import { readdirSync, writeFileSync } from 'node:fs';
import { build, type ChunkingContext, type InputOptions, type OutputOptions } from 'rolldown';
import { writeNotices } from './licences.ts';
import { storeBytecode } from './store-bytecode.ts';

// Each program is split into chunks at its dynamic imports, so it loads only the steps that it runs. Against loading
// the modules one by one, that takes a fifth off a small run. Constants stay constant and are inlined across modules,
// which takes a tenth off fusion's loops.

/** It is native. For Lambda, infra/code.ts adds it where it is needed. */
const UNBUNDLED = ['@duckdb/node-api'];

const bundled: string[] = [];

async function bundle(dir: string, options: InputOptions, more?: OutputOptions): Promise<void> {
  const { output } = await build({
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20' },
    optimization: { inlineConst: { mode: 'all', pass: 3 } },
    ...options,
    output: { dir, cleanDir: true, comments: false, ...more },
  });
  bundled.push(...output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])));
}

/** A run's steps, and then what starts without them. */
const USES = {
  steps: /[\\/]steps.[\w-]+\.ts$|pipeline.stages\.ts$/,
  main: /cli.main\.ts$/,
  driver: /local.infer\.ts$|cli.summary\.ts$/,
  lookup: /local.open-run\.ts$/,
  output: /cli.output.\w+\.ts$/,
};

/** Each thread would load its steps as some 200 chunks, so their modules are divided only by which of `USES` import them. */
function chunkOf(id: string, context: ChunkingContext): string | undefined {
  const importers = new Set([id]);
  for (const own of importers)
    for (const importer of context.getModuleInfo(own)?.importers ?? []) importers.add(importer);
  const uses = Object.entries(USES).flatMap(([use, test]) => ([...importers].some((own) => test.test(own)) ? use : []));
  return uses[0] === 'steps' ? uses.join('-') : undefined;
}

await bundle(
  'dist/cli',
  {
    input: { main: 'cli/main.ts', worker: 'local/worker.ts', library: 'library/index.ts' },
    external: [...UNBUNDLED, /^@aws-sdk\//],
    preserveEntrySignatures: 'allow-extension',
    checks: { ineffectiveDynamicImport: false },
  },
  {
    codeSplitting: { groups: [{ name: chunkOf, debugName: 'steps', includeDependenciesRecursively: false }] },
    // For local/chunks.ts.
    format: 'cjs',
    strict: true,
    dynamicImportInCjs: false,
    externalLiveBindings: false,
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
  },
);
for (const name of ['main', 'worker'])
  await bundle('dist/cli', { input: { [name]: 'cli/launch.ts' } }, { cleanDir: false });
writeFileSync('dist/cli/library.js', "export * from './library.cjs';\n");
await bundle('dist/infra', {
  input: ['infra/index.ts', 'infra/app.ts'],
  external: [...UNBUNDLED, /^aws-cdk-lib/, 'constructs'],
});
await bundle('dist/lambda', {
  input: readdirSync('functions/handlers').map((file) => `functions/handlers/${file}`),
  external: UNBUNDLED,
});
writeNotices('code', bundled);
storeBytecode('dist/cli');
