import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { findLocalFiles } from '../../local/find-files.ts';
import { openStorage } from '../../local/folder-storage.ts';
import { inferLocally } from '../../local/infer.ts';
import { openRun } from '../../local/open-run.ts';
import { resolveJob } from '../../shared/run/job.ts';
import { inputsSchema, optionsSchema } from '../../shared/run/options.ts';
import { createReader } from '../../shared/stored/reader.ts';

export const PARIS = 'user_id,lat,lon\nseed,48.86,2.29\n';
export const friendsOfSeed = (...ids) => `source,target\n${ids.map((id) => `seed,${id}\n`).join('')}`;

/** Runs `infer` in this process. Inputs are named as on the command line, from within `folder`. */
export function inferIn(folder, { out = 'run', onProgress, onNotice, signal, ...request }) {
  const find = (name) => findLocalFiles(name.includes('=') ? name : join(folder, name));
  const [inputs, options] = [inputsSchema.parse(request), optionsSchema.parse({ method: 'median', ...request })];
  return inferLocally(() => resolveJob(inputs, options, find), join(folder, out), {
    threads: 1,
    onProgress,
    onNotice,
    signal,
  });
}

export async function withRun(folder, use) {
  const run = await openRun(folder);
  return use(run).finally(run.close);
}

export const nameOf = ({ layer, user_id }) => (layer ? `${layer}:${user_id}` : user_id);
export const csvRows = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;
export const inTable = (folder) => csvRows(readFileSync(join(folder, 'locations.csv'), 'utf8')).map(nameOf);

export async function rowsOf(run) {
  const rows = [];
  for await (const row of run.rows()) rows.push(row);
  return rows;
}

/** What the pages themselves hold, tombstones aside. */
export async function inPages(folder) {
  const storage = openStorage(folder);
  return rowsOf(await createReader(storage, { all: async () => new Set() })).finally(storage.close);
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();
