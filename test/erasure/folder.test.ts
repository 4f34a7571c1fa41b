import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluateLocally } from '../../local/evaluate.ts';
import { findLocalFiles } from '../../local/find-files.ts';
import { evaluationSchema } from '../../shared/evaluate/settings.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { resolveJob } from '../../shared/run/job.ts';
import { inputsSchema, optionsSchema } from '../../shared/run/options.ts';
import { apiOf, folderOf, resultsOf } from '../stored/support.ts';
import { COMMAND, folderWith, whereabouts } from '../support/command.ts';
import { filesIn, friendsOfSeed, inferIn, PARIS, rowsOf, withRun } from './support.ts';

const FILES = { 'edges.csv': friendsOfSeed('ann', 'bo'), 'seeds.csv': PARIS };
const PLAIN = { edges: 'edges.csv', seeds: 'seeds.csv' };
const FORMAT_1 = join(import.meta.dirname, '../stored/format-1/run');
const read = (...path) => readFileSync(join(...path), 'utf8');
const { files: world } = generateWorld({ users: 200, seedShare: 0.5, country: 'US', vocabulary: 100, posts: 4 });
const results = await resultsOf(
  { edges: world['edges.tsv'], seeds: world['seeds.tsv'], posts: world['posts.tsv'] },
  { method: 'fusion' },
);

describe.skipIf(process.platform === 'win32')('access to a run folder', () => {
  const modeOf = (...path) => statSync(join(...path)).mode & 0o777;
  const modesIn = (run) => [modeOf(run), ...new Set(filesIn(run).map((name) => modeOf(run, name)))];

  test.each([
    ['a new one is private', undefined, [0o700, 0o600]],
    ['a private one stays so', 0o700, [0o700, 0o600]],
    ['one that is open to everyone becomes private', 0o755, [0o700, 0o600]],
    ['one that is shared with a group stays so', 0o750, [0o750, 0o640]],
  ])('%s, through an erasure and another run', async (_, mode, expected) => {
    const root = folderWith(FILES);
    const run = join(root, 'run');
    if (mode) for (const make of [mkdirSync, chmodSync]) make(run, mode);
    for (const step of [
      () => inferIn(root, PLAIN),
      () => withRun(run, (open) => open.erase('ann')),
      () => inferIn(root, PLAIN),
    ]) {
      await step();
      expect(modesIn(run)).toEqual(expected);
    }
  });

  test('a file that was kept from the group stays so', async () => {
    const root = folderWith(FILES);
    await inferIn(root, PLAIN);
    chmodSync(join(root, 'run'), 0o750);
    chmodSync(join(root, 'run/report.html'), 0o640);
    await inferIn(root, PLAIN);
    expect(['report.html', 'locations.csv'].map((name) => modeOf(root, 'run', name))).toEqual([0o640, 0o600]);
  });
});

describe("the user's own files", () => {
  const OWN = ['locations.geojson', 'locations.jsonl', 'lookup/notes.txt', 'maps/locations.csv'];
  const plant = (run, names) => {
    mkdirSync(join(run, 'maps'));
    for (const name of names) writeFileSync(join(run, name), `my ${name}`);
  };

  test('outlast a new run, under another name if a result takes theirs, and are never served', async () => {
    const [root, notices] = [folderWith(FILES), []];
    const run = join(root, 'run');
    await inferIn(root, PLAIN);
    plant(run, [...OWN, 'words.csv']);
    await inferIn(root, { ...PLAIN, format: ['jsonl'], onNotice: (notice) => notices.push(notice) });
    for (const name of [...OWN, 'words.csv'])
      expect(read(run, name.replace('.jsonl', '.yours.jsonl'))).toBe(`my ${name}`);
    expect(notices).toEqual([expect.stringContaining('locations.yours.jsonl')]);
    expect((await (await apiOf(run))('GET', '/files/words.csv')).status).toBe(404);
  });

  test('include a result that they edited, however often, but not a damaged page', async () => {
    const [root, notices] = [folderWith(FILES), []];
    const run = join(root, 'run');
    await inferIn(root, { ...PLAIN, format: ['jsonl'] });
    const table = read(run, 'locations.csv');
    for (const names of [['locations.csv', 'locations.jsonl', 'lookup/users-0.pages'], ['locations.csv'], []]) {
      for (const name of names) writeFileSync(join(run, name), `one of ${names.length}`);
      await inferIn(root, { ...PLAIN, onNotice: (notice) => notices.push(notice) });
    }
    const kept = filesIn(run).filter((name) => name.includes('yours'));
    expect(kept.map((name) => `${name}: ${read(run, name)}`)).toEqual([
      'locations.yours-2.csv: one of 1',
      'locations.yours.csv: one of 3',
      'locations.yours.jsonl: one of 3',
    ]);
    expect([read(run, 'locations.csv'), notices.length]).toEqual([table, 3]);
    expect(whereabouts(root, 'erase', 'run', 'ann').stderr).toMatch(/locations.yours.csv.* may still hold them/);
  });

  test('are told from the results of format 1, which go', async () => {
    const root = folderWith(FILES);
    cpSync(FORMAT_1, join(root, 'run'), { recursive: true });
    plant(join(root, 'run'), OWN);
    for (const out of ['run', 'fresh']) await inferIn(root, { ...PLAIN, out });
    expect(filesIn(join(root, 'run'))).toEqual([...filesIn(join(root, 'fresh')), ...OWN].sort());
  });
});

test('results among the inputs are not read, unless they are named', async () => {
  const root = folderWith({ 'data/edges.csv': FILES['edges.csv'], 'seeds.csv': PARIS });
  await inferIn(root, { edges: 'data', seeds: 'seeds.csv', out: 'data/run' });
  const found = async (pattern) =>
    (await findLocalFiles(join(root, pattern))).map(({ name }) => name.slice(root.length + 1));
  for (const pattern of ['data', 'data/**/*.csv', 'data/**'])
    expect(await found(pattern)).toEqual([join('data', 'edges.csv')]);
  expect(await found('data/*/locations.csv')).toEqual([join('data', 'run', 'locations.csv')]);
});

test('reports hold no path of an input, and no digest of a list of people', async () => {
  const root = folderWith({
    'secret-study/edges.tsv': world['edges.tsv'],
    'secret-study/seeds.tsv': world['seeds.tsv'],
    'secret-study/posts.jsonl': `${'{"user_id":"1","text":"hello"}\n'.repeat(300)}{broken\n`,
    'secret-study/out.csv': 'user_id\n1\n',
  });
  const names = { edges: 'edges.tsv', seeds: 'seeds.tsv', posts: 'posts.jsonl', exclude: 'out.csv' };
  const inputs = (folder) =>
    Object.fromEntries(Object.entries(names).map(([kind, name]) => [kind, join(folder, name)]));
  const record = await inferIn(root, inputs('secret-study'));
  expect(record.warnings.join()).toContain('secret-study');
  const findJob = () =>
    resolveJob(inputsSchema.parse(inputs(join(root, 'secret-study'))), optionsSchema.parse({}), findLocalFiles);
  const settings = evaluationSchema.parse({ methods: ['median'], folds: 2 });
  await evaluateLocally(findJob, { ...settings, out: join(root, 'scores') }, { threads: 1 });
  const { sha256 } = record.inputs.find(({ kind }) => kind === 'exclude');
  for (const path of ['run/report.html', ...readdirSync(join(root, 'scores')).map((name) => `scores/${name}`)]) {
    expect([path, ...['secret-study', sha256].filter((secret) => read(root, path).includes(secret))]).toEqual([path]);
  }
  expect(read(root, 'run/report.html')).toContain('"posts.jsonl: ');
});

describe('damage', () => {
  const words = results
    .get('words.csv')
    .toString()
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',')[0]);
  const answersOf = (folder) =>
    withRun(folder, async (run) => [
      await rowsOf(run),
      await Promise.all(words.map(run.word)),
      await run.locate({ text: words[0] }),
    ]);
  const harm = fc.tuple(fc.double({ min: 0, max: 0.999, noNaN: true }), fc.integer({ min: -1, max: 7 }));
  /** Flips a bit, or with none cuts the file there. */
  const harmed = (bytes, [share, bit]) => {
    const at = Math.floor(share * bytes.length);
    return bit < 0 ? bytes.subarray(0, at) : bytes.with(at, bytes[at] ^ (1 << bit));
  };

  test.each(['lookup/index.bin', 'lookup/users-0.pages', 'lookup/words.pages', 'fusion-model.bin'])(
    'to %s changes no answer, or is named',
    async (name) => {
      const folder = folderOf(results);
      const sound = await answersOf(folder);
      const message = `The run's ${name} is damaged, changed or missing: copy the folder again, or repeat the run.`;
      const check = async (how) => {
        writeFileSync(join(folder, name), harmed(results.get(name), how));
        const answers = await answersOf(folder).catch((error) => error.message);
        expect(answers).toEqual(typeof answers === 'string' ? message : sound);
      };
      await fc.assert(fc.asyncProperty(harm, check), { seed: 1, numRuns: 15, examples: [[[0.5, 0]]] });
    },
  );

  test('to a table stops its download before any of it is sent', async () => {
    const folder = folderOf(new Map([...results, ['locations.csv', harmed(results.get('locations.csv'), [0.9, 0])]]));
    const { status, json } = await (await apiOf(folder))('GET', '/files/locations.csv');
    expect([status, json.error]).toEqual([500, expect.stringContaining('locations.csv is damaged')]);
  });

  test('that shows in format 1 gets the same message', async () => {
    const folder = folderWith();
    cpSync(FORMAT_1, folder, { recursive: true });
    const [word] = read(folder, 'words.csv').split('\n')[1].split(',');
    const pages = readFileSync(join(folder, 'lookup/words.pages'));
    writeFileSync(
      join(folder, 'lookup/words.pages'),
      pages.map((byte) => (byte === 0x5b ? 0x5a : byte)),
    );
    writeFileSync(join(folder, 'fusion-model.bin'), 'cut');
    for (const ask of [(run) => run.word(word), (run) => run.locate({ text: word })]) {
      await expect(withRun(folder, ask)).rejects.toThrow('is damaged, changed or missing');
    }
  });
});

test.skipIf(process.platform === 'win32').each([
  ['annotate', '.', 'posts.tsv'],
  ['aggregate', '.', '--by', 'place', '--min-size', '1', '--json'],
])('%s fails with one message when its output is cut short', (...args) => {
  const folder = folderOf(new Map([...results, ['posts.tsv', world['posts.tsv']]]));
  // A limit on file size fails a write as a full disk does.
  const script = ['-c', 'ulimit -f 1 && exec "$@" > out', 'sh', process.execPath, COMMAND, ...args];
  const { status, stderr } = spawnSync('sh', script, { cwd: folder, encoding: 'utf8' });
  expect([status, stderr]).toEqual([1, 'whereabouts: The output is incomplete: the disk is full.\n']);
});
