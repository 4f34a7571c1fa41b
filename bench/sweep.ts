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
  'no-seeds': ['--country', 'US', '--seed-share', '0', '--profile-share', '0.4', '--posts', '3'],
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
function commandsIn(world: string, shape: string): [string, string[]][] {
  const [run, posts, truth] = ['run', 'posts.tsv', 'truth.tsv'].map((name) => join(world, name));
  const kinds = ['edges', 'posts', shape === 'no-seeds' ? 'profiles' : 'seeds'];
  const files = kinds.map((kind) => [`--${kind}`, join(world, `${kind}.tsv`)]).filter(([, path]) => existsSync(path));
  const infer = (method: string): [string, string[]] => [
    method,
    ['infer', ...files.flat(), '--method', method, '--out', run],
  ];
  if (shape !== 'no-seeds') {
    const methods = values.methods.split(',');
    return methods.filter((method) => existsSync(posts) || !WORD_METHODS.some((name) => name === method)).map(infer);
  }
  const [user, byCounty] = [readFileSync(truth, 'utf8').split(/[\t\n]/, 4)[3], ['aggregate', run, '--by', 'county']];
  return [
    infer('fusion'),
    ['lookup', ['lookup', run, user]],
    ['aggregate', byCounty],
    ['aggregate, a map', [...byCounty, '--within', 'US', '--format', 'html']],
    ['aggregate, a topic', [...byCounty, '--posts', posts, '--match', 'chicago']],
    ['annotate', ['annotate', run, posts]],
    ['inspect', ['inspect', ...files.map(([, path]) => path)]],
    ['evaluate', ['evaluate', ...files.flat(), '--methods', 'fusion']],
    ['erase', ['erase', run, user]],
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
      for (const [name, args] of commandsIn(world, shape)) time(name, args);
    });
  }
  console.log(shape);
  console.table(table);
}
