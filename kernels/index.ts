// Inner loops in AssemblyScript, which the build compiles to one WebAssembly module. shared/bytes/kernel.ts opens it.

export { massesAround, massIn, tableOver, useAreaTables } from './fusion/area-tables';
export { holds, shareWithin, useAreaTree } from './fusion/area-tree';
export * from './fusion/areas';
export * from './fusion/blobs';
export * from './fusion/buffers.generated';
export * from './fusion/candidates';
export * from './fusion/common';
export * from './fusion/components';
export * from './fusion/modes';
export * from './fusion/product';
export * from './fusion/rings';
export * from './fusion/shortlist';
export { useSites } from './fusion/sites';
export * from './fusion/slopes';
export * from './fusion/text';
export * from './fusion/votes';
export * from './json';
export { sortKeys } from './keys/order';
export { key, logTie, MOST_KEY_WORDS, partitionLog, shardOf, sizes, useBoundaries } from './keys/partition';
export * from './keys/plain-ties';
export * from './keys/records';
export * from './keys/table';
export { ALL_PAIRS_LIMIT, sums } from './median/layout';
export { rank, STEPS_A_RADIUS, tally, useCandidates, useGrid } from './median/rank';
export * from './neighbours';
export * from './words/forms';
