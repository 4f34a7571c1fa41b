import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { VERSION } from '../../shared/version.ts';
import { COMMAND, folderWith, whereabouts } from '../support/command.ts';

const TINY = { 'edges.csv': 'source,target\na,b\nb,c\nx,y\n', 'seeds.csv': 'user_id,lat,lon\na,48.85837,2.29448\n' };
const INFER = ['infer', '--edges', 'edges.csv', '--seeds', 'seeds.csv', '--method', 'median', '--out', 'run'];
const WORK = '.run.whereabouts-work';
const read = (...path) => readFileSync(join(...path), 'utf8');

function worldFolder() {
  const { files } = generateWorld({ users: 8000, posts: 0 });
  return folderWith({ 'edges.csv': files['edges.tsv'], 'seeds.csv': files['seeds.tsv'] });
}

/** Starts a run, and sends it a signal once it has linked some ties. */
async function interrupt(folder, signal) {
  const child = spawn(process.execPath, [COMMAND, ...INFER, '--shards', '32', '--threads', '2'], { cwd: folder });
  const exit = once(child, 'exit');
  while (child.exitCode === null && !existsSync(join(folder, WORK, 'objects/done/link-0/1'))) await setTimeout(2);
  child.kill(signal);
  return exit;
}

test('a run writes rounded rows for every user, a record, and no working files', () => {
  const folder = folderWith(TINY);
  const { status, stdout, stderr } = whereabouts(folder, ...INFER);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/^Warning: Too few seeds to calibrate.*\n$/)]);
  expect(stdout).toMatch(/5 authors: 3 located, and 2 not located\..*Located 3 of 5 accounts/s);
  const rows = read(folder, 'run/locations.csv').trimEnd().split('\n');
  expect(rows.map((row) => row.split(',', 4).join())).toEqual([
    'user_id,lat,lon,source',
    'a,48.86,2.29,given',
    'b,48.86,2.29,ties',
    'c,48.86,2.29,ties',
    'x,,,',
    'y,,,',
  ]);
  const record = JSON.parse(read(folder, 'run/run.json'));
  expect(record).toMatchObject({
    format: 3,
    version: JSON.parse(read('package.json')).version,
    locatedByRound: [1, 2, 3],
  });
  expect(record.version).toBe(VERSION);
  // From sha256sum.
  expect(record.inputs[0].sha256).toBe('39379c48d4a058ca6e4f84fe3525bfb72267e6ae6467264b4975395d59bc62df');
  expect(readdirSync(folder).sort()).toEqual(['edges.csv', 'run', 'seeds.csv']);
});

test('a thread that runs out of memory in a step that was put off ends the run, with advice', () => {
  const wordsOf = (user) => Array.from({ length: 120 }, (_, word) => `${(user * 120 + word).toString(36)}éx`).join(' ');
  const posts = Array.from({ length: 16_000 }, (_, user) => `u${user},${wordsOf(user)}\n`);
  const seeds = Array.from({ length: 300 }, (_, user) => `u${user},${30 + user / 30},${user / 30 - 100}\n`);
  const cwd = folderWith({ p: `user_id,text\n${posts.join('')}`, s: `user_id,lat,lon\n${seeds.join('')}` });
  const flags = ['--posts', 'p', '--seeds', 's', '--threads', '2', '--shards', '2', '--out', 'run'];
  const args = ['--max-old-space-size=64', COMMAND, 'infer', ...flags];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, timeout: 60_000, killSignal: 'SIGKILL' });
  expect([status, `${stderr}`]).toEqual([1, expect.stringContaining('A thread ran out of memory')]);
});

test.each([
  ['a missing file', {}, ['--follows', 'absent.csv'], /absent\.csv: no such file/],
  ['a missing column', { 'seeds.csv': 'user_id,lat\na,1\n' }, [], /seeds\.csv.*lon/],
  ['a latitude out of range', { 'seeds.csv': 'user_id,lat,lon\na,1,2\nb,120,30\n' }, [], /seeds\.csv.*line 3.*swapped/],
  ['no seeds', { 'seeds.csv': 'user_id,lat,lon\n' }, [], /seeds\.csv/],
  ['a bad option', {}, ['--rounds', 'many'], /--rounds: .*"many"/],
  ['too little memory', {}, ['--memory-gb', '0.1'], /needs about 0\.2 GB of memory, and has 0\.1 GB/],
])('%s is one message, and leaves the earlier result whole', (_, changed, flags, message) => {
  const folder = folderWith({
    ...TINY,
    ...changed,
    'run/run.json': '{"product":"whereabouts"}',
    'run/locations.csv': 'earlier',
  });
  const { status, stdout, stderr } = whereabouts(folder, ...INFER, ...flags);
  expect([status, stdout, stderr.trimEnd().split('\n').length]).toEqual([1, '', 1]);
  expect(stderr).toMatch(message);
  expect(read(folder, 'run/locations.csv')).toBe('earlier');
  expect(existsSync(join(folder, WORK))).toBe(false);
});

test("a folder that is not a run is never overwritten, even with another program's run.json", () => {
  const folder = folderWith({ ...TINY, 'run/run.json': '{}' });
  expect(whereabouts(folder, ...INFER)).toMatchObject({ status: 1, stderr: expect.stringMatching(/left alone/) });
  expect(readdirSync(join(folder, 'run'))).toEqual(['run.json']);
});

test("replacing a run drops its stale results and keeps the user's own files", () => {
  const folder = folderWith(TINY);
  whereabouts(folder, ...INFER, '--format', 'jsonl');
  expect(existsSync(join(folder, 'run/locations.jsonl'))).toBe(true);
  writeFileSync(join(folder, 'run/notes.txt'), 'mine');
  expect(whereabouts(folder, ...INFER).status).toBe(0);
  expect([existsSync(join(folder, 'run/locations.jsonl')), read(folder, 'run/notes.txt')]).toEqual([false, 'mine']);
});

test('a run that was killed between its two renames gets the earlier folder back', () => {
  const earlier = {
    [`${WORK}/previous/run.json`]: '{"product":"whereabouts"}',
    [`${WORK}/previous/locations.csv`]: 'earlier',
  };
  const folder = folderWith(earlier);
  expect(whereabouts(folder, ...INFER).status).toBe(1);
  expect(read(folder, 'run/locations.csv')).toBe('earlier');
});

test('two runs cannot write one folder at once', () => {
  const folder = folderWith({ ...TINY, [`${WORK}/lock`]: `${process.pid} 0` });
  expect(whereabouts(folder, ...INFER).stderr).toMatch(/Another run is writing/);
  expect(existsSync(join(folder, WORK, 'lock'))).toBe(true);
});

test('folders and globs of mixed files are read whole', () => {
  const parts = {
    'ties/a.csv': 'source,target\na,b\n',
    'ties/more/b.tsv.gz': gzipSync('b\tc\n'),
    'ties/.hidden': '\0',
    'ties/.june/c.csv': 'source,target\nc,d\n',
    'ties/.git/index': '\0',
    'ties/.old.whereabouts-work/lock': '\0',
    'ties/README.md': '# Ties',
  };
  const folder = folderWith({ ...TINY, ...parts });
  expect(whereabouts(folder, ...INFER.with(2, 'ties')).stdout).toMatch(/Located 4 of 4 accounts/);
  expect(whereabouts(folder, ...INFER.with(2, 'ties/**/*.{csv,gz}')).stdout).toMatch(/Located 3 of 3 accounts/);
});

test.each(['SIGKILL', 'SIGINT'])('after %s, threads resume to the bytes of one undisturbed thread', async (signal) => {
  const folder = worldFolder();
  whereabouts(folder, ...INFER.with(-1, 'plain'), '--threads', '1');
  expect(await interrupt(folder, signal)).toEqual(signal === 'SIGINT' ? [130, null] : [null, signal]);
  expect(existsSync(join(folder, 'run'))).toBe(false);
  if (process.platform !== 'win32') expect(statSync(join(folder, WORK)).mode & 0o777).toBe(0o700);
  expect(whereabouts(folder, ...INFER, '--shards', '32').stderr).toMatch(/Resuming/);
  expect(read(folder, 'run/locations.csv')).toBe(read(folder, 'plain/locations.csv'));
});

test('an input that changed since the interruption starts the run afresh', async () => {
  const folder = worldFolder();
  await interrupt(folder, 'SIGKILL');
  writeFileSync(join(folder, 'edges.csv'), 'new\tnewer\n', { flag: 'a' });
  expect(whereabouts(folder, ...INFER, '--shards', '32')).toMatchObject({ status: 0, stderr: '' });
  expect(read(folder, 'run/locations.csv')).toMatch(/^newer,/m);
});

test('a write that the system refuses keeps the finished steps for the next try', async () => {
  const folder = worldFolder();
  // A limit on file size fails a write as a full disk does.
  const limited = spawn('sh', ['-c', 'ulimit -f 200 && exec "$@"', 'sh', process.execPath, COMMAND, ...INFER], {
    cwd: folder,
  });
  const message = limited.stderr.toArray();
  expect(await once(limited, 'exit')).toEqual([1, null]);
  expect((await message).join('')).toMatch(/disk is full/);
  expect(whereabouts(folder, ...INFER)).toMatchObject({ status: 0, stderr: expect.stringMatching(/Resuming/) });
});
