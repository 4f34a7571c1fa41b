import { execSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AssetHashType, DockerImage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';

/** What a function carries besides the bundles and the data files. */
export type Extra = 'nothing' | 'duckdb';

const LINUX_BINDING = '@duckdb/node-bindings-linux-x64';

/** The `dist` folder, whether this file runs from there or from source. */
const DIST = fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../dist' : '..', import.meta.url));

/** Looks where Node would. Resolving the name instead would fail for a package that exports no `package.json`. */
function findPackage(name: string, from: string): string | undefined {
  const folders = createRequire(join(from, 'index.js')).resolve.paths(name) ?? [];
  const folder = folders.map((modules) => join(modules, name)).find(existsSync);
  return folder && realpathSync(folder);
}

function copyPackage(name: string, from: string, target: string): string {
  const folder = findPackage(name, from);
  if (folder === undefined) throw new Error(`The package ${name} is not installed: run npm install.`);
  cpSync(folder, join(target, 'node_modules', name), { recursive: true, dereference: true });
  return folder;
}

/** On any other platform npm has installed that platform's binding, so the Linux one is fetched at the same version. */
function addDuckDb(target: string): void {
  const api = copyPackage('@duckdb/node-api', DIST, target);
  const bindings = copyPackage('@duckdb/node-bindings', api, target);
  if (findPackage(LINUX_BINDING, bindings) !== undefined) {
    copyPackage(LINUX_BINDING, bindings, target);
    return;
  }
  const { version } = JSON.parse(readFileSync(join(bindings, 'package.json'), 'utf8'));
  const download = mkdtempSync(join(tmpdir(), 'whereabouts-duckdb-'));
  try {
    writeFileSync(join(download, 'package.json'), JSON.stringify({ dependencies: { [LINUX_BINDING]: version } }));
    // Without --force, npm refuses a package for another platform.
    execSync('npm install --force --ignore-scripts --no-audit --no-fund', { cwd: download, stdio: 'pipe' });
    copyPackage(LINUX_BINDING, download, target);
  } finally {
    rmSync(download, { recursive: true, force: true });
  }
}

function assemble(target: string, extra: Extra): boolean {
  cpSync(join(DIST, 'lambda'), target, { recursive: true });
  cpSync(join(DIST, 'assets'), join(target, 'assets'), { recursive: true });
  cpSync(join(DIST, 'NOTICES.txt'), join(target, 'NOTICES.txt'));
  writeFileSync(
    join(target, 'package.json'),
    JSON.stringify({ type: 'module', imports: { '#assets/*': './assets/*' } }),
  );
  if (extra === 'duckdb') addDuckDb(target);
  // The zip keeps the modes that the umask gave, and Lambda reads the files as a user who does not own them.
  for (const name of readdirSync(target, { recursive: true, encoding: 'utf8' })) {
    chmodSync(join(target, name), statSync(join(target, name)).isDirectory() ? 0o755 : 0o644);
  }
  return true;
}

/** Puts a function's code together from the prebuilt bundles. It needs neither Docker nor a bundler. */
export function functionCode(extra: Extra): Code {
  return Code.fromAsset(join(DIST, 'lambda'), {
    assetHashType: AssetHashType.OUTPUT,
    bundling: {
      local: { tryBundle: (target) => assemble(target, extra) },
      // CDK asks for an image, which it never pulls when local bundling works, and tells assets apart by the command.
      image: DockerImage.fromRegistry('scratch'),
      command: [extra],
    },
  });
}
