// Single lookups a second from `whereabouts serve`, beside a bare Node server that sends a constant answer, and the
// time that `whereabouts lookup` takes from start to end.
//   npm run build && npx tsx bench/serve.ts [RUN_FOLDER] [--seconds 5] [--connections 16] [--command OTHER/main.js]
// Without a folder, it makes a run of 200,000 generated users.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openRun } from '../local/open-run.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '5' },
    connections: { type: 'string', default: '16' },
    command: { type: 'string' },
  },
});
const COMMAND = values.command ?? fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const TOKEN = randomUUID();
const SAMPLED_IDS = 50_000;
const BARE_SERVER = `require('http')
  .createServer((_, response) => response.end('{"user_id":"${'x'.repeat(300)}"}'))
  .listen(0, '127.0.0.1', function () { console.log('http://127.0.0.1:' + this.address().port) })`;

/** Makes a server tell the processor time that it has used, which other work on the machine hardly changes. */
const METER = 'data:text/javascript,process.on("message", () => process.send(process.cpuUsage()))';

const node = (...args: string[]): unknown => execFileSync(process.execPath, args, { stdio: 'ignore' });

function generateRun(folder: string): string {
  const [edges, seeds, out] = ['edges.tsv', 'seeds.tsv', 'run'].map((name) => join(folder, name));
  node(COMMAND, 'generate', '--out', folder, '--users', '200000');
  node(COMMAND, 'infer', '--edges', edges, '--seeds', seeds, '--out', out);
  return out;
}

/** Ids from all over the run, so that lookups do not keep to a few pages. */
async function sampleIds(folder: string): Promise<string[]> {
  const run = await openRun(folder);
  const step = Math.ceil(run.record.counts.users / SAMPLED_IDS);
  const ids: string[] = [];
  let seen = 0;
  for await (const rows of run.rowBatches()) for (const row of rows) if (seen++ % step === 0) ids.push(row.user_id);
  await run.close();
  return ids;
}

/** Each connection asks again as soon as it is answered. Raw sockets leave most of the machine to the server. */
async function load(port: number, requests: readonly Buffer[], seconds: number): Promise<Float64Array> {
  const latenciesMs: number[] = [];
  const endMs = performance.now() + seconds * 1000;
  const client = async (): Promise<void> => {
    const socket = connect({ host: '127.0.0.1', port, noDelay: true });
    let [askedMs, answer] = [0, ''];
    const ask = (): void => {
      [askedMs, answer] = [performance.now(), ''];
      if (askedMs < endMs) socket.write(requests[Math.floor(Math.random() * requests.length)]);
      else socket.end();
    };
    socket.on('connect', ask).on('data', (chunk) => {
      answer += chunk.toString('latin1');
      if (!answer.endsWith('}')) return;
      if (!answer.startsWith('HTTP/1.1 200')) throw new Error(`Got ${answer.slice(0, 30)}, expected 200.`);
      latenciesMs.push(performance.now() - askedMs);
      ask();
    });
    await once(socket, 'close');
  };
  await Promise.all(Array.from({ length: Number(values.connections) }, client));
  return Float64Array.from(latenciesMs).sort();
}

async function measure(name: string, args: string[], requests: readonly Buffer[]): Promise<number> {
  const server: ChildProcess = spawn(process.execPath, ['--import', METER, ...args], {
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
    env: { ...process.env, WHEREABOUTS_TOKEN: TOKEN },
  });
  const usedMicroseconds = async (): Promise<number> => {
    server.send('');
    const [{ user, system }] = await once(server, 'message');
    return user + system;
  };
  try {
    const [address] = await once(server.stdout ?? server, 'data');
    const port = Number(new URL(`${address}`).port);
    await load(port, requests, 3);
    const before = await usedMicroseconds();
    const latenciesMs = await load(port, requests, Number(values.seconds));
    const each = (((await usedMicroseconds()) - before) / latenciesMs.length).toFixed(1);
    const rate = latenciesMs.length / Number(values.seconds);
    const [median, p99] = [0.5, 0.99].map((share) => latenciesMs[Math.floor(share * latenciesMs.length)].toFixed(2));
    console.log(
      `${name}: ${Math.round(rate).toLocaleString('en')} a second, median ${median} ms, p99 ${p99} ms, ${each} µs of processor each`,
    );
    return rate;
  } finally {
    server.kill();
  }
}

function quickestSeconds(...args: string[]): string {
  const times = Array.from({ length: 5 }, () => {
    const started = performance.now();
    node(...args);
    return performance.now() - started;
  });
  return (Math.min(...times) / 1000).toFixed(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'whereabouts-bench-'));
try {
  const folder = positionals[0] ?? generateRun(scratch);
  const ids = await sampleIds(folder);
  const requests = ids.map((id) =>
    Buffer.from(
      `GET /users/${encodeURIComponent(id)} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${TOKEN}\r\n\r\n`,
    ),
  );
  const bare = await measure('bare Node server', ['-e', BARE_SERVER], requests);
  const ours = await measure('whereabouts serve', [COMMAND, 'serve', folder, '--port', '0'], requests);
  console.log(`serve has ${(ours / bare).toFixed(2)} of the bare server's rate`);
  const lookup = quickestSeconds(COMMAND, 'lookup', folder, '--', ids[ids.length >> 1]);
  console.log(`whereabouts lookup: ${lookup} s, of which starting Node takes ${quickestSeconds('-e', '')} s`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
