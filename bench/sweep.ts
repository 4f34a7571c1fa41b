// Every command and method at sizes ten times apart, on worlds of several shapes, to show what does not scale:
// npm run bench:sweep -- [--sizes 5000,50000,500000] [--shapes hubs,korean] [--methods median,fusion]
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { METHODS, WORD_METHODS } from '../shared/run/methods.ts';
import { COMMAND, describeMachine, inScratch, timeProgram } from './timing.ts';

const NO_POSTS = ['--posts', '0'];
const SHAPES: Record<string, string[]> = {
  hubs: ['--hub-share', '0.3', ...NO_POSTS],
  'one-city': ['--cities', '1', ...NO_POSTS],
  'most-seeds': ['--seed-share', '0.8', ...NO_POSTS],
  'long-ids': ['--ids', 'long', ...NO_POSTS],
  korean: ['--country', 'KR', '--language', 'korean', '--posts', '2'],
};

const { values } = parseArgs({
  options: {
    sizes: { type: 'string', default: '5000,50000,500000' },
    shapes: { type: 'string', default: Object.keys(SHAPES).join() },
    methods: { type: 'string', default: METHODS.join() },
  },
});

/** The commands to time in a world, in an order in which each finds what it needs. */
function commandsIn(world: string, withOthers: boolean): [string, string[]][] {
  const [edges, seeds, posts, run] = ['edges.tsv', 'seeds.tsv', 'posts.tsv', 'run'].map((name) => join(world, name));
  const hasPosts = existsSync(posts);
  const inputs = ['--edges', edges, '--seeds', seeds, ...(hasPosts ? ['--posts', posts] : [])];
  const methods = values.methods
    .split(',')
    .filter((method) => hasPosts || !WORD_METHODS.some((name) => name === method));
  const infers = methods.map((method): [string, string[]] => [
    method,
    ['infer', ...inputs, '--method', method, '--out', run],
  ]);
  if (!withOthers) return infers;
  return [
    ...infers,
    ['lookup', ['lookup', run, readFileSync(seeds, 'utf8').split(/[\t\n]/, 4)[3]]],
    ['aggregate', ['aggregate', run, '--by', 'region']],
    ['annotate', ['annotate', run, posts]],
    ['inspect', ['inspect', edges, seeds, posts]],
    ['evaluate', ['evaluate', ...inputs, '--methods', 'median', '--folds', '2']],
  ];
}

console.log(`Seconds by number of users, on synthetic worlds; one run each on ${describeMachine()}`);
for (const shape of values.shapes.split(',')) {
  const table: Record<string, Record<string, number>> = {};
  for (const size of values.sizes.split(',')) {
    inScratch((world) => {
      const time = (name: string, args: string[]): void => {
        table[name] = { ...table[name], [size]: +timeProgram(COMMAND, ...args).seconds.toFixed(2) };
      };
      time('generate', ['generate', '--out', world, '--users', size, ...SHAPES[shape]]);
      for (const [name, args] of commandsIn(world, shape === 'korean')) time(name, args);
    });
  }
  console.log(shape);
  console.table(table);
}
