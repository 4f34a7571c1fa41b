import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import { geodesicKm } from '../../shared/geo/distance.ts';
import type { Column } from '../../shared/run/columns.ts';

const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** user_id, lat, lon. */
export type Home = readonly string[];

/** One run: the text of each input file by its flag, and the homes that it is scored against. */
export interface Split {
  readonly inputs: Readonly<Record<string, string>>;
  readonly truth: readonly Home[];
}

export type Row = Readonly<Record<Column, string>>;

export interface FinishedRun {
  /** locations.csv, by id. */
  readonly rows: ReadonlyMap<string, Row>;
  /** Runs the command again beside the folder `run`, with more files there, and gives the table that it prints. */
  table(args: readonly string[], files?: Readonly<Record<string, string>>): Record<string, string>[];
}

const parse = <T>(text: string): T[] => Papa.parse<T>(text, { header: true, skipEmptyLines: true }).data;

/** Runs the built command with its defaults, and lends the result. */
export function withRun<T>(inputs: Split['inputs'], method: string, use: (run: FinishedRun) => T): T {
  const cwd = mkdtempSync(join(tmpdir(), 'whereabouts-accuracy-'));
  const run = (args: readonly string[], files: Split['inputs'] = {}): string => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    return execFileSync(process.execPath, [COMMAND, ...args], {
      cwd,
      stdio: 'pipe',
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
  };
  try {
    run(
      ['infer', ...Object.keys(inputs).flatMap((kind) => [`--${kind}`, kind]), '--method', method, '--out', 'run'],
      inputs,
    );
    const rows = parse<Row>(readFileSync(join(cwd, 'run/locations.csv'), 'utf8'));
    return use({
      rows: new Map(rows.map((row) => [row.user_id, row])),
      table: (args, files) => parse(run(args, files)),
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export interface Outcome {
  readonly home: Home;
  readonly row?: Row;
  /** Infinity for a user who is not located, and NaN for no radius. */
  readonly errorKm: number;
  readonly radiusKm: number;
}

export function outcomesOf({ rows }: Pick<FinishedRun, 'rows'>, truth: readonly Home[]): Outcome[] {
  return truth.map((home) => {
    const row = rows.get(home[0]);
    const errorKm = row?.lat ? geodesicKm(+row.lat, +row.lon, +home[1], +home[2]) : Number.POSITIVE_INFINITY;
    return { home, row, errorKm, radiusKm: Number.parseFloat(row?.radius_km ?? '') };
  });
}

export const runSplit = ({ inputs, truth }: Split, method = 'fusion'): Outcome[] =>
  withRun(inputs, method, (run) => outcomesOf(run, truth));
