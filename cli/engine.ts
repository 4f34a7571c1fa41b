import { setFlagsFromString } from 'node:v8';

// Compiling takes half of a small run, and each worker compiles its own copy of every hot function. The command owns its
// process, so it tunes V8 for that; the library leaves its host's settings alone.

/** In bytes of bytecode that a function has run. Versions after Node 20 do not know this flag. */
function optimiseAfter(bytes: number): void {
  if (process.version.startsWith('v20.')) setFlagsFromString(`--interrupt-budget=${bytes}`);
}

export function tuneEngine(): void {
  // A part's objects all die with it, and would take the code compiled for their shapes with them.
  setFlagsFromString('--retain-maps-for-n-gc=1000');
  // Smaller compilations, for code that measures no slower.
  setFlagsFromString('--no-turbo-loop-peeling');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  // Node 20 has no middle tier, and in a small run optimises much that has nearly finished.
  optimiseAfter(400_000);
}

export function tuneEngineForWorkers(): void {
  optimiseAfter(160_000);
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=400');
  // With a worker on every core, compiling in the background only leaves them longer in slow code.
  setFlagsFromString('--no-concurrent-recompilation');
  // Nor do helper threads shorten a collection then.
  setFlagsFromString('--no-parallel-scavenge');
  // The data is in buffers, so the heap stays small, and would be collected in full each time that it grew a little.
  setFlagsFromString('--initial-old-space-size=128');
  setFlagsFromString('--min-semi-space-size=8');
}
