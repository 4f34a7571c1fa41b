import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { COMMAND, folderWith, whereabouts } from './support/command.ts';

// Commands in `sh` blocks are run, page by page, beside a small world and a finished run. Those that need other files
// stand in `text` blocks, or need a server or AWS; their flags are checked against --help.
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(page, 'utf8');
const blocks = (page, language) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```/gms)].filter(([, name]) => name === language).map(([, , body]) => body);
const commandsIn = (text) =>
  [...text.replaceAll('\\\n', '').matchAll(/(?:^|`)(?:npx )?(whereabouts [a-z][^`\n]*)/gm)].map(([, line]) => line);
const runnable = (page) =>
  blocks(page, 'sh')
    .flatMap(commandsIn)
    .filter((line) => !/^whereabouts (serve|cloud)/.test(line));

const prepared = mkdtempSync(join(tmpdir(), 'whereabouts-docs-'));
beforeAll(() => {
  whereabouts(prepared, 'generate', '--out', '.', '--users', '600', '--country', 'US', '--seed-share', '0.4');
  expect(whereabouts(prepared, 'infer', '--posts', 'posts.tsv', '--edges', 'edges.tsv', '--out', 'run').status).toBe(0);
});
afterAll(() => rmSync(prepared, { recursive: true }));

test.each(PAGES.filter((page) => runnable(page).length > 0))('the commands of %s run', (page) => {
  const folder = folderWith();
  cpSync(prepared, folder, { recursive: true });
  if (!runnable(page).some((line) => /generate .*--out world/.test(line)))
    cpSync(prepared, join(folder, 'world'), { recursive: true });
  for (const line of runnable(page)) {
    const script = `whereabouts() { "$NODE" "$COMMAND" "$@"; }; ${line}`;
    const env = { ...process.env, NODE: process.execPath, COMMAND };
    const { status, stderr } = spawnSync('sh', ['-c', script], {
      cwd: folder,
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    expect(status, `${line}\n${stderr}`).toBe(0);
  }
});

test("the library page's example runs", () => {
  const folder = folderWith({ 'example.mjs': blocks('docs/library.md', 'js')[0] });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/whereabouts'), 'junction');
  expect(spawnSync(process.execPath, ['example.mjs'], { cwd: folder, encoding: 'utf8' }).stdout).toMatch(/^b Omaha$/m);
});

describe.each(PAGES)('%s', (page) => {
  test('names only flags and scripts that exist', () => {
    for (const line of commandsIn(read(page))) {
      const [, command] = /^whereabouts (cloud [a-z]+|[a-z]+)/.exec(line);
      for (const [flag] of line.split(/ [|#] /)[0].matchAll(/(?<= )--[a-z-]+/g))
        expect(flagsOf(command), line).toContain(flag);
    }
    const { scripts } = JSON.parse(read('package.json'));
    for (const [, script] of read(page).matchAll(/npm run (?:-s )?([a-z:]+)/g))
      expect(scripts).toHaveProperty([script]);
  });

  test('links only to files and headings that exist', () => {
    for (const [, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = path === '' ? page : join(dirname(page), path);
      expect(existsSync(target), target).toBe(true);
      if (anchor === undefined) continue;
      const headings = [...read(target).matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase());
      expect(headings.map((title) => title.replace(/[^\p{L}\d -]/gu, '').replaceAll(' ', '-'))).toContain(anchor);
    }
  });
});

const knownFlags = new Map();
function flagsOf(command) {
  if (!knownFlags.has(command)) {
    const { stdout } = whereabouts('.', ...command.split(' '), '--help');
    knownFlags.set(
      command,
      [...stdout.matchAll(/^ {2}(?:-\w, )?(--[a-z-]+)/gm)].map(([, flag]) => flag),
    );
  }
  return knownFlags.get(command);
}
