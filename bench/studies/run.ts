import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { geodesicKm } from '../../shared/geo/distance.ts';
import type { Column } from '../../shared/run/columns.ts';

/** user_id, lat, lon. */
export type Home = readonly string[];

/** The text of each input file, by its flag. */
export type Files = Readonly<Record<string, string>>;

/** One run, and the homes that it is scored against. */
export interface Split {
  readonly inputs: Files;
  readonly truth: readonly Home[];
}

export type Row = Readonly<Record<Column, string>>;
export type TableRow = Readonly<Record<string, string>>;

export interface FinishedRun {
  readonly folder: string;
  /** locations.csv, by id. */
  readonly rows: ReadonlyMap<string, Row>;
  /** The table that `aggregate` prints, unrounded, with more files given by their flags. */
  aggregate(flags: readonly string[], files?: Files): TableRow[];
}

/** What a study is given. */
export interface Bench {
  readonly dataFolder: string;
  /** Runs the built command with its defaults. */
  infer(inputs: Files, ...flags: string[]): FinishedRun;
}

const parse = <T>(text: string): T[] => Papa.parse<T>(text, { header: true, skipEmptyLines: true }).data;

/** Runs stay in `runsFolder` under a digest of their input, so studies that need the same run share it. */
export function createBench(dataFolder: string, command: string, runsFolder: string): Bench {
  const infer: Bench['infer'] = (inputs, ...flags) => {
    const digest = createHash('sha256').update(JSON.stringify([inputs, flags]));
    const cwd = join(runsFolder, digest.digest('hex').slice(0, 16));
    const run = (args: readonly string[], files: Files = {}): string => {
      for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
      const given = Object.keys(files).flatMap((name) => [`--${name}`, name]);
      const options = { cwd, stdio: 'pipe', encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
      return execFileSync(process.execPath, [command, ...args, ...given], options);
    };
    const folder = join(cwd, 'run');
    mkdirSync(cwd, { recursive: true });
    if (!existsSync(folder)) run(['infer', ...flags, '--out', 'run'], inputs);
    const rows = parse<Row>(readFileSync(join(folder, 'locations.csv'), 'utf8'));
    return {
      folder,
      rows: new Map(rows.map((row) => [row.user_id, row])),
      aggregate: (args, files) => parse(run(['aggregate', 'run', '--min-size', '1', ...args], files)),
    };
  };
  return { dataFolder, infer };
}

export interface Outcome {
  readonly home: Home;
  readonly row?: Row;
  /** Infinity for a user who is not located, and NaN for no radius. */
  readonly errorKm: number;
  readonly radiusKm: number;
}

export function outcomesOf({ rows }: FinishedRun, truth: readonly Home[]): Outcome[] {
  return truth.map((home) => {
    const row = rows.get(home[0]);
    const errorKm = row?.lat ? geodesicKm(+row.lat, +row.lon, +home[1], +home[2]) : Number.POSITIVE_INFINITY;
    return { home, row, errorKm, radiusKm: Number.parseFloat(row?.radius_km ?? '') };
  });
}

export const runSplit = (bench: Bench, { inputs, truth }: Split, ...flags: string[]): Outcome[] =>
  outcomesOf(bench.infer(inputs, ...flags), truth);
