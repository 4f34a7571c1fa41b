// A run, and each question that can be asked of it, through the library, over HTTP, and through Lambda on the local rig:
//   npm run bench:interfaces -- [--sizes 3000,30000,300000]
// bench/sweep.ts times the same through the command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { uploadObject } from '../functions/aws/upload.ts';
import { JOB_FILE, uploadAddress } from '../functions/stores/layout.ts';
import type { OpenRun } from '../library/index.ts';
import { type Rig, startRig } from '../test/cloud/rig/rig.ts';
import { COMMAND, describeMachine, timeProgram } from './timing.ts';

const { values: flags } = parseArgs({ options: { sizes: { type: 'string', default: '3000,30000,300000' } } });
const library: typeof import('../library/index.ts') = await import(pathToFileURL(join(COMMAND, '../library.js')).href);

const KINDS = ['edges', 'seeds', 'posts', 'profiles'];
const REPEATS = 3;

interface Question {
  ask(run: OpenRun, repeat: number): Promise<unknown>;
  request(repeat: number): [method: string, path: string, body?: object];
}

function questionsAbout(ids: readonly string[]): Record<string, Question> {
  const some = (count: number): string[] => ids.filter((_, at) => at % Math.ceil(ids.length / count) === 0);
  const [many, person] = [some(1000), { text: 'Just moved to Des Moines', friends: some(20) }];
  const values = some(10_000).map((user_id, at) => ({ user_id, value: at % 2 }));
  return {
    'one user, explained': {
      ask: (run, repeat) => run.user(many[repeat], { explain: true }),
      request: (repeat) => ['GET', `/users/${many[repeat]}?explain=true`],
    },
    '1,000 users': { ask: (run) => run.users(many), request: () => ['POST', '/users', { ids: many }] },
    'an unseen user': { ask: (run) => run.locate(person), request: () => ['POST', '/locate', person] },
    'counts by county': { ask: (run) => run.aggregate({ by: 'county' }), request: () => ['GET', '/areas?by=county'] },
    'rates of 10,000 values': {
      ask: (run) => run.aggregate({ by: 'county', values }),
      request: () => ['POST', '/areas', { by: 'county', values }],
    },
    // Only the library waits for the run's files to be rewritten.
    erasing: {
      ask: (run, repeat) => run.erase(many[repeat + 2 * REPEATS]),
      request: (repeat) => ['DELETE', `/users/${many[repeat + REPEATS]}`],
    },
  };
}

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started);
}

/** The first call, and the quickest of the later ones. */
async function timeCalls(call: (repeat: number) => Promise<unknown>): Promise<string> {
  const times: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) times.push(await millisecondsOf(() => call(repeat)));
  return `${times[0]}, ${Math.min(...times.slice(1))}`;
}

async function send(
  address: string,
  [method, path, body]: ReturnType<Question['request']>,
  token?: string | null,
): Promise<void> {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(address + path, { method, headers, body: body && JSON.stringify(body) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path}: got ${response.status} ${text}, expected 200.`);
}

async function publish(rig: Rig, dataset: string, world: string): Promise<void> {
  const upload = (name: string, bytes: Buffer): Promise<unknown> =>
    uploadObject(rig.cloud.s3, uploadAddress(rig.cloud, dataset, name), [bytes]);
  for (const kind of KINDS) await upload(`${kind}.tsv`, readFileSync(join(world, `${kind}.tsv`)));
  await upload(JOB_FILE, Buffer.from(JSON.stringify(Object.fromEntries(KINDS.map((kind) => [kind, `${kind}.tsv`])))));
  await rig.settled();
  rig.stopFunctions();
}

async function measure(rig: Rig, size: string): Promise<object> {
  const [world, dataset] = [join(rig.folder, `world-${size}`), `users-${size}`];
  timeProgram(
    COMMAND,
    'generate',
    '--out',
    world,
    '--users',
    size,
    '--country',
    'US',
    '--posts',
    '3',
    '--profile-share',
    '0.3',
  );
  const [files, out] = [
    Object.fromEntries(KINDS.map((kind) => [kind, join(world, `${kind}.tsv`)])),
    join(world, 'run'),
  ];
  const rows: Record<string, object> = {
    infer: {
      library: await millisecondsOf(async () => (await library.infer({ ...files, out })).close()),
      Lambda: await millisecondsOf(() => publish(rig, dataset, world)),
    },
  };
  const ids = readFileSync(join(world, 'truth.tsv'), 'utf8').match(/(?<=\n)[^\t\n]+/g) as string[];
  const [run, server] = [await library.openRun(out), spawn(process.execPath, [COMMAND, 'serve', out, '--port', '0'])];
  try {
    const served = new URL(`${(await once(server.stdout, 'data'))[0]}`);
    for (const [name, { ask, request }] of Object.entries(questionsAbout(ids))) {
      const overHttp = await timeCalls((repeat) =>
        send(served.origin, request(repeat), served.searchParams.get('token')),
      );
      rows[name] = {
        library: await timeCalls((repeat) => ask(run, repeat)),
        HTTP: overHttp,
        Lambda: await timeCalls((repeat) => send(`${rig.apiUrl}/datasets/${dataset}`, request(repeat))),
      };
    }
  } finally {
    server.kill();
    await run.close();
  }
  return rows;
}

console.log(`Milliseconds for the first call and for a later one, on synthetic worlds; ${describeMachine()}`);
const rig = await startRig({ props: { maxConcurrency: 2 } });
try {
  for (const size of flags.sizes.split(',')) {
    console.log(`${size} users`);
    console.table(await measure(rig, size));
  }
} finally {
  await rig.close();
}
