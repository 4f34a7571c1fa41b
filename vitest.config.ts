import { defineConfig } from 'vitest/config';

const project = (name: string, include: string, exclude: string[], timeoutMs: number, more = {}) => ({
  test: { name, include: [include], exclude, testTimeout: timeoutMs, hookTimeout: timeoutMs, ...more },
});

/**
 * The files share their processes, and Node's own loader, so that the gazetteer is read and the code compiled once. There
 * is then no `vi.mock`. V8 is tuned as in cli/engine.ts, since every core is busy.
 */
const SHARING = {
  isolate: false,
  experimental: { viteModuleRunner: false, nodeLoader: false },
  execArgv: [
    ...['--import', 'tsx', '--no-concurrent-recompilation', '--retain-maps-for-n-gc=1000', '--no-turbo-loop-peeling'],
    ...['--max-inlined-bytecode-size-cumulative=400', '--min-semi-space-size=16', '--initial-old-space-size=256'],
  ],
};

export default defineConfig({
  test: {
    projects: [
      project('unit', 'test/**/*.test.ts', ['test/cloud/**', 'test/browser/**', 'test/package/**'], 120_000, SHARING),
      project('cloud', 'test/cloud/**/*.test.ts', [], 300_000),
      project('browser', 'test/browser/**/*.test.ts', [], 120_000),
      project('package', 'test/package/**/*.test.ts', [], 300_000),
    ],
  },
});
