import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

// The package as a user gets it, in an empty folder outside the checkout. FROM_GIT=1 installs the last commit by its
// git URL in place of the packed tarball. OTHER_NODE is a second Node to try, as well as this one.
const folder = mkdtempSync(join(tmpdir(), 'whereabouts-install-'));
const run = (program, args, cwd = folder) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const install = (...packages) => run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);
const NODES = [process.execPath, process.env.OTHER_NODE].filter(Boolean);
const { peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const USES_LIBRARY = `
import { evaluate, infer, openRun, type UserRow } from 'whereabouts';
const inputs = { edges: 'world/edges.tsv', seeds: 'world/seeds.tsv' };
const run = await infer({ edges: [{ source: 'a', target: 'b' }], seeds: [{ user_id: 'a', lat: 35.18, lon: 129.08 }] });
const user: UserRow | undefined = await run.user('b');
const { methods } = await evaluate({ ...inputs, methods: ['median'], folds: 2 });
console.log(JSON.stringify([user?.country, methods[0].method, (await openRun('run')).record.counts.users]));
// @ts-expect-error: no such method
void (() => infer({ ...inputs, method: 'guess' }));
`;

const USES_CONSTRUCT = `
import { App, Stack } from 'aws-cdk-lib';
import { Whereabouts } from 'whereabouts/cdk';
const app = new App({ outdir: 'cdk.out' });
new Whereabouts(new Stack(app, 'Study'), 'Whereabouts');
app.synth();
`;

beforeAll(() => {
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  if (process.env.FROM_GIT) install(`git+file://${resolve('.')}`);
  else {
    run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], '.');
    const tarball = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.tgz')),
    );
    expect(statSync(tarball).size).toBeLessThan(45e6);
    install(tarball);
  }
  run('npx', [
    '--no',
    'whereabouts',
    'generate',
    '--out',
    'world',
    '--users',
    '800',
    '--seed-share',
    '0.3',
    '--language',
    'korean',
  ]);
});
afterAll(() => rmSync(folder, { recursive: true }));

test('those who want the command do not get CDK', () => {
  expect(existsSync(join(folder, 'node_modules/aws-cdk-lib'))).toBe(false);
});

test('it ships the notices of the code and the data that it bundles', () => {
  const notices = readFileSync(join(folder, 'node_modules/whereabouts/dist/NOTICES.txt'), 'utf8');
  const files = [
    'cldr-core/LICENSE',
    '@zxcvbn-ts/language-en/NOTICE.md',
    'hono/LICENSE',
    'd3-geo/LICENSE',
    '@aws-sdk/client-s3/LICENSE',
  ];
  for (const file of files) expect(notices, file).toContain(readFileSync(join('node_modules', file), 'utf8').trim());
  for (const credit of ['GeoNames', 'garu-ko', 'Yongjin Cho']) expect(notices).toContain(credit);
});

describe.each(NODES)('on %s', (node) => {
  test('the command reads Korean on threads, and writes Parquet and a report', () => {
    const inputs = ['--posts', 'world/posts.tsv', '--edges', 'world/edges.tsv'];
    const flags = ['--shards', '2', '--format', 'parquet', '--out', 'run'];
    expect(run(node, ['node_modules/whereabouts/dist/cli/main.js', 'infer', ...inputs, ...flags])).toMatch(
      /of 800 accounts/,
    );
    expect(readdirSync(join(folder, 'run'))).toEqual(
      expect.arrayContaining(['locations.parquet', 'words.csv', 'report.html']),
    );
  });

  test('the library type-checks and runs', () => {
    writeFileSync(join(folder, 'study.ts'), USES_LIBRARY);
    const types = ['--typeRoots', resolve('node_modules/@types'), '--types', 'node', '--skipLibCheck'];
    run(resolve('node_modules/.bin/tsc'), [
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      ...types,
      'study.ts',
    ]);
    expect(JSON.parse(run(node, ['study.js']))).toEqual(['South Korea', 'median', 800]);
  });
});

describe('with CDK installed', () => {
  beforeAll(() => void install(...Object.entries(peerDependencies).map(([name, range]) => `${name}@${range}`)));

  test.each(NODES)("the construct synthesises in a user's app on %s, with each handler in its bundle", (node) => {
    const out = join(folder, 'cdk.out');
    rmSync(out, { recursive: true, force: true });
    writeFileSync(join(folder, 'app.js'), USES_CONSTRUCT);
    run(node, ['app.js']);
    const { Resources } = JSON.parse(readFileSync(join(out, 'Study.template.json'), 'utf8'));
    const ofType = (type) => Object.values(Resources).filter((resource) => resource.Type === type);
    expect(ofType('AWS::StepFunctions::StateMachine').length).toBeGreaterThan(0);
    expect(ofType('AWS::Lambda::Function').length).toBeGreaterThan(3);
    for (const { Properties } of ofType('AWS::Lambda::Function')) {
      const [file] = Properties.Handler.split('.');
      expect(existsSync(join(out, `asset.${Properties.Code.S3Key.replace('.zip', '')}`, `${file}.js`))).toBe(true);
    }
    const assets = readdirSync(out).filter((name) => name.startsWith('asset.'));
    expect(
      assets.filter((name) => existsSync(join(out, name, 'node_modules/@duckdb/node-bindings-linux-x64'))),
    ).toHaveLength(1);
  });
});
