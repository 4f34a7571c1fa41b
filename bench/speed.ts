// File to file, beside a baseline program. The programs take turns, so that they share any drift.
//   Ties:     npm run bench -- [BASELINE.mjs] [--users N]
//   Posts:    npm run bench -- [BASELINE.mjs] --make MAKER.mjs --text FILE [--users N]
//   Captures: npm run bench -- BASELINE.mjs --make MAKER.mjs [--copies N] [--unmasked] TWEETS.jsonl.gz...
// For ties and posts the baseline is called as BASELINE EDGES_OR_POSTS.tsv SEEDS.tsv OUT.csv, and the maker as
// MAKER FILE USERS FOLDER, where it leaves posts.tsv and seeds.tsv. For captures they are called as BASELINE OUT.jsonl
// and MAKER COPIES OUT.jsonl TWEETS.jsonl...
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { COMMAND, describeMachine, inScratch, middleTiming, recordOf, type Timing, timeProgram } from './timing.ts';
import { unmasked } from './tweet.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    baseline: { type: 'string' },
    users: { type: 'string', default: '1000000' },
    make: { type: 'string' },
    text: { type: 'string', default: '' },
    copies: { type: 'string', default: '10' },
    unmasked: { type: 'boolean', default: false },
    methods: { type: 'string' },
    repeats: { type: 'string', default: '3' },
    'one-thread': { type: 'boolean', default: false },
  },
});
const baseline = values.baseline ?? positionals.shift();

interface Workload {
  readonly description: string;
  readonly counted: 'ties' | 'posts';
  /** What `infer` is given, and what the baseline is. */
  readonly flags: readonly string[];
  readonly files: readonly string[];
}

function makeTables(folder: string): Workload {
  if (values.make) timeProgram(values.make, values.text, values.users, folder);
  else timeProgram(COMMAND, 'generate', '--out', folder, '--users', values.users, '--posts', '0');
  const kind = values.make ? 'posts' : 'edges';
  const [input, seeds, out] = [`${kind}.tsv`, 'seeds.tsv', 'baseline.csv'].map((name) => join(folder, name));
  return {
    description: `${values.users} synthetic users`,
    counted: values.make ? 'posts' : 'ties',
    flags: [`--${kind}`, input, '--seeds', seeds],
    files: [input, seeds, out],
  };
}

function writeUnmasked(source: string, path: string): string {
  const bytes = readFileSync(source);
  const lines = (source.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().trimEnd().split('\n');
  writeFileSync(path, lines.map((line) => `${JSON.stringify(unmasked(JSON.parse(line)))}\n`).join(''));
  return path;
}

function makeCapture(folder: string, maker: string): Workload {
  const input = join(folder, 'tweets.jsonl');
  const sources = positionals.map((source, at) =>
    values.unmasked ? writeUnmasked(source, join(folder, `${at}.jsonl`)) : source,
  );
  timeProgram(maker, values.copies, input, ...sources);
  const description = `${values.copies} copies of ${sources.length} captures`;
  return { description, counted: 'posts', flags: ['--posts', input], files: [input] };
}

inScratch((folder) => {
  const run = join(folder, 'run');
  const work = values.make && positionals.length > 0 ? makeCapture(folder, values.make) : makeTables(folder);
  const programs = new Map(baseline ? [['baseline', [baseline, ...work.files]]] : []);
  for (const method of (values.methods ?? (values.make ? 'fusion' : 'median,fusion')).split(',')) {
    const args = [COMMAND, 'infer', ...work.flags, '--method', method, '--out', run];
    programs.set(method, args);
    if (values['one-thread']) programs.set(`${method}, one thread`, [...args, '--threads', '1']);
  }
  const timings = new Map([...programs.keys()].map((name): [string, Timing[]] => [name, []]));
  let count = 0;
  for (let repeat = 0; repeat < Number(values.repeats); repeat++) {
    for (const [name, args] of programs) {
      timings.get(name)?.push(timeProgram(...args));
      if (name !== 'baseline') count = recordOf(run).counts[work.counted];
      rmSync(run, { recursive: true, force: true });
    }
  }
  console.log(
    `${work.description}, ${count} ${work.counted}; the middle of ${values.repeats} runs on ${describeMachine()}`,
  );
  const against = timings.get('baseline');
  const rows = [...timings].map(([name, all]) => {
    const { seconds, cpuSeconds, peakMb } = middleTiming(all);
    const ratio = against && seconds / middleTiming(against).seconds;
    const row = {
      seconds: +seconds.toFixed(2),
      'processor seconds': +cpuSeconds.toFixed(2),
      'µs each': +((seconds * 1e6) / count).toFixed(2),
      'peak MB': Math.round(peakMb),
      ...(ratio && { "x baseline's time": +ratio.toFixed(2), "x baseline's speed": +(1 / ratio).toFixed(2) }),
    };
    return [name, row];
  });
  console.table(Object.fromEntries(rows));
});
