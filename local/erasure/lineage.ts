import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { RunRecord } from '../../shared/run/record.ts';
import { readMarker } from '../own-files.ts';
import type { OnNotice } from '../run-folder.ts';

// A run that was made with `--model` obeys the erasures of that earlier run, and the earlier run lists it, so that an
// erasure there can reach its files.

const APPLIED_FILE = 'applied-to.json';

const modelOf = (folder: string): RunRecord['model'] =>
  (readMarker(folder, 'run.json') as RunRecord | undefined)?.model;

/** Where the earlier run may be: as it lay beside this one, or where it was. */
export const modelFoldersOf = (folder: string): string[] => [
  ...new Set(modelOf(folder)?.folders.map((path) => resolve(folder, path))),
];

export function describeLostModel(folder: string): string | undefined {
  const folders = modelFoldersOf(folder);
  if (folders.length === 0 || folders.some((own) => existsSync(join(own, 'run.json')))) return undefined;
  return `${folder} was made with the model of ${folders.at(-1)}, which cannot be found. The erasures that had reached it still hold. Later ones do not: erase those people here too.`;
}

/** Those that still are where they were made, or have moved together with this one. */
export function runsAppliedFrom(folder: string): string[] {
  const path = join(folder, APPLIED_FILE);
  const listed: string[] = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : [];
  return [...new Set(listed.map((own) => resolve(folder, own)))].filter(
    (own) => own !== folder && modelFoldersOf(own).includes(folder),
  );
}

export function noteApplied(folder: string, out: string, onNotice: OnNotice): void {
  try {
    const paths = [...new Set([...runsAppliedFrom(folder), out])].flatMap((own) => [relative(folder, own), own]);
    writeFileSync(join(folder, APPLIED_FILE), JSON.stringify(paths), { mode: 0o600 });
  } catch {
    onNotice?.(
      `${folder} cannot be written, so its later erasures will reach the files of ${out} only when that is next opened.`,
    );
  }
}
