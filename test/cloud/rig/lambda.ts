import { type ChildProcess, execFileSync, fork } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Call } from './calls.ts';
import { type Backend, type Caller, openEndpoint } from './endpoint.ts';
import { offlineEnvironment } from './offline.ts';
import type { Json, Resource } from './template.ts';

const MAX_PAYLOAD_BYTES = 6 * 2 ** 20;

/** Lambda turns these off. */
const NODE_FLAGS = ['--no-experimental-require-module', '--no-experimental-detect-module'];

/** The Node of a runtime such as `nodejs24.x`: this one, or the one that `OTHER_NODE` names. */
function nodeFor(runtime: string): string {
  const isRight = (node: string) => runtime === `nodejs${/\d+/.exec(`${execFileSync(node, ['--version'])}`)}.x`;
  const node = [process.execPath, process.env.OTHER_NODE].find((path) => path && isRight(path));
  if (node === undefined) console.error(`The functions run on Node ${process.version}: set OTHER_NODE for ${runtime}.`);
  return node ?? process.execPath;
}

export interface Invocation {
  /** As in `Parse` or `Control`. */
  readonly name: string;
  readonly role: string;
  readonly event: Json;
  readonly calls: Call[];
  /** Absent while it runs, and if it was killed. The peak includes what earlier calls left in the process. */
  measured?: { readonly seconds: number; readonly cpuSeconds: number; readonly peakMb: number };
}

export interface LambdaOptions {
  readonly services: Backend;
  readonly runtime: string;
  /** Holds the sandboxes' temporary disks. */
  readonly folder: string;
  readonly log: Invocation[];
  readonly onRequest: (call: Call, invocation: Invocation) => ReturnType<Caller['before']>;
}

interface Sandbox {
  readonly child: ChildProcess;
  /** Its `/tmp`, which outlasts the process: Lambda starts another in its place. */
  readonly disk: string;
  invocation: Invocation;
}

/** An error as Step Functions sees it: named by its type, with Lambda's JSON as its cause. */
export function functionError(error: { errorType: string; errorMessage: string }): Error {
  return Object.assign(new Error(JSON.stringify(error)), { name: error.errorType });
}

async function startSandbox(
  { properties, assetFolder }: Resource,
  invocation: Invocation,
  { execPath, disk }: { execPath: string; disk: string },
  options: LambdaOptions,
) {
  const endpoint = await openEndpoint(options.services, {
    before: (call) => {
      sandbox.invocation.calls.push(call);
      return options.onRequest(call, sandbox.invocation);
    },
    // S3 says "not found", rather than "forbidden", only to a caller who may list the bucket.
    after: ({ resource }, { statusCode }) => {
      if (statusCode === 404)
        sandbox.invocation.calls.push({ action: 's3:ListBucket', resource: resource.split('/')[0] });
    },
    kill: () => sandbox.child.kill('SIGKILL'),
  });
  const env = {
    ...offlineEnvironment(endpoint.url),
    ...properties.Environment.Variables,
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: `${properties.MemorySize}`,
    TMPDIR: disk,
    NODE_NO_WARNINGS: '1',
  };
  const runtime = fileURLToPath(new URL('runtime.mjs', import.meta.url));
  const child = fork(runtime, [properties.Handler], { cwd: assetFolder, env, execPath, execArgv: NODE_FLAGS }).on(
    'exit',
    endpoint.close,
  );
  const sandbox: Sandbox = { child, disk, invocation };
  return sandbox;
}

/** The sandbox's answer, or what Lambda would say of its death or its timeout. */
function answerOf(child: ChildProcess, event: string, timeoutSeconds: number): Promise<Json> {
  return new Promise((resolve) => {
    const finish = (answer: Json) => {
      clearTimeout(timer);
      child.off('message', finish).off('exit', died);
      resolve(answer);
    };
    const fail = (errorType: string, errorMessage: string) => finish({ error: { errorType, errorMessage } });
    const died = (code: number | null) =>
      fail(
        'Runtime.ExitError',
        `Runtime exited with error: ${code === null ? 'signal: killed' : `exit status ${code}`}`,
      );
    const timer = setTimeout(
      () => fail('Sandbox.Timedout', `Task timed out after ${timeoutSeconds} seconds`),
      timeoutSeconds * 1000,
    );
    child.on('message', finish).on('exit', died).send(event);
  });
}

/** Runs each function's real bundle in child processes, kept warm, with its own environment and limits. */
export function createLambda(options: LambdaOptions) {
  const node = nodeFor(options.runtime);
  const idle = new Map<string, Sandbox[]>();
  const children: ChildProcess[] = [];

  async function invoke(resource: Resource, event: Json): Promise<Json> {
    const { Role: role, Timeout, MemorySize } = resource.properties;
    const invocation: Invocation = { name: resource.path.split('/')[0], role, event, calls: [] };
    options.log.push(invocation);
    const warm = idle.get(resource.id) ?? [];
    idle.set(resource.id, warm);
    const last = warm.pop();
    const disk = last?.disk ?? mkdtempSync(join(options.folder, 'disk-'));
    const isAlive = last?.child.connected && !last.child.killed;
    const sandbox = isAlive ? last : await startSandbox(resource, invocation, { execPath: node, disk }, options);
    if (!children.includes(sandbox.child)) children.push(sandbox.child);
    sandbox.invocation = invocation;
    const { result, error, ...measured } = await answerOf(sandbox.child, JSON.stringify(event), Timeout);
    if ('seconds' in measured) invocation.measured = measured;
    if (!(measured.peakMb <= MemorySize)) sandbox.child.kill('SIGKILL');
    warm.push(sandbox);
    if (measured.peakMb > MemorySize)
      throw functionError({ errorType: 'Runtime.OutOfMemory', errorMessage: `${measured.peakMb} MB` });
    if (error !== undefined) throw functionError(error);
    if (Buffer.byteLength(result) > MAX_PAYLOAD_BYTES) {
      throw functionError({ errorType: 'Function.ResponseSizeTooLarge', errorMessage: 'The response is over 6 MB' });
    }
    return JSON.parse(result);
  }

  /** Ends every process, so that the next call of each function starts cold. */
  function stop(): void {
    idle.clear();
    for (const child of children.splice(0)) child.kill('SIGKILL');
  }
  return { invoke, stop };
}
