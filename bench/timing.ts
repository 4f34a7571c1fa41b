import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { RunRecord } from '../shared/run/record.ts';

export const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** Makes a program tell what it used on a spare descriptor, which works on every platform. */
const TELL_USAGE = `data:text/javascript,import{writeSync as w}from"node:fs";process.on("exit",()=>w(3,JSON.stringify(process.resourceUsage())))`;

export interface Timing {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakMb: number;
}

/** Runs a Node program from its start to its exit. */
export function timeProgram(...args: string[]): Timing {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', TELL_USAGE, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${output[2]}`);
  const seconds = (performance.now() - started) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(`${output[3]}`);
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024 };
}

export function middleTiming(timings: readonly Timing[]): Timing {
  return timings.toSorted((a, b) => a.seconds - b.seconds)[timings.length >> 1];
}

export const recordOf = (run: string): RunRecord => JSON.parse(readFileSync(join(run, 'run.json'), 'utf8'));

export function describeMachine(): string {
  return `${cpus().length} cores of ${cpus()[0].model}, ${(totalmem() / 2 ** 30).toFixed(0)} GB, Node ${process.version}`;
}

/** Lends a temporary folder. */
export function inScratch(use: (folder: string) => void): void {
  const folder = mkdtempSync(join(tmpdir(), 'whereabouts-bench-'));
  try {
    use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The processor time that this process has used. */
export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
