// Compiles kernels/, after writing the constants and buffers that they share with the TypeScript.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import {
  LEAST_LOG,
  LEVEL_BITS,
  LEVELS,
  MESSAGE,
  MODES,
  MOST_HOPS,
  STEPS_A_NAT,
  TRAIT,
} from '../shared/fusion/evidence/messages.ts';
import {
  BATCH,
  BATCH_TIES,
  BATCH_VOTES,
  ERROR_BINS,
  FLOAT_BUFFERS,
  HOME_MARK,
  INT_BUFFERS,
  MOST_BLOBS,
  MOST_CANDIDATES,
  MOST_COMPONENTS,
  MOST_TABLES,
  MOST_VOTES,
  SCALE_STRIDE,
} from '../shared/fusion/evidence/scratch.ts';
import { BLOCKS, CANDIDATE_FEATURES } from '../shared/fusion/features.ts';
import { BAND_SHIFT, SCALES } from '../shared/fusion/prior/scales.ts';
import { RING, RING_FIELD } from '../shared/fusion/prior/seed-density.ts';
import { SCALES_A_CELL } from '../shared/fusion/prior/sites.ts';
import { POST } from '../shared/ingest/own-post.ts';
import {
  ATTRIBUTE_FIELD,
  DETAIL_FIELD,
  HAS_DETAILS,
  NEW_KEY,
  NO_VERSION,
  POST_FIELD,
  PROFILE_FIELD,
} from '../shared/ingest/steps/bucket.ts';
import { LEVEL } from '../shared/places/area-levels.ts';
import { REACH_OF, SHAPE, SPREAD_OF, WORLD } from '../shared/places/area-tree.ts';

const constants = {
  ...{ BAND_SHIFT, CANDIDATE_FEATURES, LEVEL_BITS, LEVELS, MESSAGE, MODES },
  ...{ BATCH, BATCH_TIES, BATCH_VOTES, HOME_MARK, RING },
  ...{ LEVEL_UNNAMED: LEVEL.unnamed, MOST_COMPONENTS, REACH_OF, SHAPE, SPREAD_OF, WORLD },
  ...{
    MOST_TABLES,
    MOST_VOTES,
    SCALE_STRIDE,
    SCALES,
    MOST_CANDIDATES,
    ERROR_BINS,
    MOST_BLOBS,
    SCALES_A_CELL,
    MOST_HOPS,
    STEPS_A_NAT,
    LEAST_LOG_STRENGTH: LEAST_LOG.strength,
  },
};
const declare = (values: object): string[] =>
  Object.entries(values).map(([name, value]) => `export const ${name}: i32 = ${value};`);
const namespace = (name: string, values: object): string[] => [`export namespace ${name} {`, ...declare(values), '}'];
const write = (name: string, lines: readonly string[]): void =>
  writeFileSync(`kernels/${name}.generated.ts`, `// Written by scripts/build-kernels.ts.\n${lines.join('\n')}\n`);
/** A record's numbers take eight bytes each. */
const inBytes = (fields: Record<string, number>): object =>
  Object.fromEntries(Object.entries(fields).map(([name, at]) => [name, 8 * at]));

write('keys/layout', [
  ...declare({ HAS_DETAILS, NEW_KEY, NO_VERSION }),
  ...declare({ POST_NUMBERS: Object.keys(POST_FIELD).length, DETAILS: Object.keys(DETAIL_FIELD).length }),
  ...namespace('Flag', POST),
  ...namespace('Post', inBytes(POST_FIELD)),
  ...namespace('Detail', inBytes(DETAIL_FIELD)),
  ...namespace('Attribute', inBytes(ATTRIBUTE_FIELD)),
  ...namespace('Profile', inBytes(PROFILE_FIELD)),
]);
write('fusion/layout', [
  ...declare(constants),
  ...namespace('Trait', TRAIT),
  ...namespace('Ring', RING_FIELD),
  ...namespace('Tie', BLOCKS.tie.at),
  ...namespace('Elsewhere', BLOCKS.elsewhere.at),
  ...namespace('Candidate', BLOCKS.candidate.at),
  ...namespace('ModeKind', Object.fromEntries(Object.keys(BLOCKS.mode.at).map((kind, at) => [kind, at]))),
]);
write(
  'fusion/buffers',
  Object.entries({ ...INT_BUFFERS, ...FLOAT_BUFFERS }).map(
    ([name, length]) => `export const ${name}: usize = memory.data(${4 * length}, 16);`,
  ),
);
const compiler = createRequire(import.meta.url).resolve('assemblyscript/bin/asc.js');
execFileSync(process.execPath, [compiler, '--config', 'kernels/asconfig.json'], { stdio: 'inherit' });
