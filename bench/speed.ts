// File to file on a generated graph, beside a baseline program: npm run bench -- [BASELINE.mjs] [--users N]
// Or on posts: npm run bench -- [BASELINE.mjs] --make MAKER.mjs --text FILE [--users N]
// The baseline is called as BASELINE EDGES_OR_POSTS.tsv SEEDS.tsv OUT.csv, and the maker as MAKER FILE USERS FOLDER, where
// it leaves posts.tsv and seeds.tsv. The programs take turns, so that they share any drift.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { COMMAND, describeMachine, inScratch, middleTiming, recordOf, type Timing, timeProgram } from './timing.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    baseline: { type: 'string' },
    users: { type: 'string', default: '1000000' },
    make: { type: 'string' },
    text: { type: 'string', default: '' },
    methods: { type: 'string' },
    repeats: { type: 'string', default: '3' },
    'one-thread': { type: 'boolean', default: false },
  },
});
const baseline = values.baseline ?? positionals[0];
const [kind, counted] = values.make ? (['posts', 'posts'] as const) : (['edges', 'ties'] as const);
const methods = values.methods ?? (values.make ? 'fusion' : 'median,fusion');

inScratch((folder) => {
  const [input, seeds, run] = [`${kind}.tsv`, 'seeds.tsv', 'run'].map((name) => join(folder, name));
  if (values.make) timeProgram(values.make, values.text, values.users, folder);
  else timeProgram(COMMAND, 'generate', '--out', folder, '--users', values.users, '--posts', '0');
  const programs = new Map(baseline ? [['baseline', [baseline, input, seeds, join(folder, 'baseline.csv')]]] : []);
  for (const method of methods.split(',')) {
    const args = [COMMAND, 'infer', `--${kind}`, input, '--seeds', seeds, '--method', method, '--out', run];
    programs.set(method, args);
    if (values['one-thread']) programs.set(`${method}, one thread`, [...args, '--threads', '1']);
  }
  const timings = new Map([...programs.keys()].map((name): [string, Timing[]] => [name, []]));
  let count = 0;
  for (let repeat = 0; repeat < Number(values.repeats); repeat++) {
    for (const [name, args] of programs) {
      timings.get(name)?.push(timeProgram(...args));
      if (name !== 'baseline') count = recordOf(run).counts[counted];
      rmSync(run, { recursive: true, force: true });
    }
  }
  console.log(
    `${values.users} synthetic users, ${count} ${counted}; the middle of ${values.repeats} runs on ${describeMachine()}`,
  );
  const rows = [...timings].map(([name, all]) => {
    const { seconds, peakMb } = middleTiming(all);
    const row = {
      seconds: +seconds.toFixed(2),
      'µs each': +((seconds * 1e6) / count).toFixed(2),
      'peak MB': Math.round(peakMb),
    };
    const against = timings.get('baseline');
    return [name, against ? { ...row, 'x baseline': +(middleTiming(against).seconds / seconds).toFixed(2) } : row];
  });
  console.table(Object.fromEntries(rows));
});
