import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openDataset } from '../../local/open-run.ts';
import { createApi } from '../../shared/api/service.ts';
import { inferInMemory } from '../support/memory-driver.ts';

export const AWKWARD_IDS = [
  'a/b',
  '100%',
  '%2F',
  '%25',
  'a+b c',
  'q?x=1&y#z',
  '부산',
  '\u{1f3e0}',
  '\uff5e',
  '..',
  '=1+1',
  'say "hi", ok',
  '__proto__',
  '</script><img src=x onerror=alert(1)>',
];

const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Seeds in Omaha and Lyon, a friend of Omaha's for each awkward id, and two users whom no seed reaches. */
export const SMALL_WORLD = {
  seeds: 'user_id,lat,lon\nomaha,41.256537,-95.934503\nlyon,45.764043,4.835659\n',
  edges: jsonLines([
    ...AWKWARD_IDS.map((id) => ({ source: 'omaha', target: id })),
    { source: 'lyon', target: 'ann' },
    { source: 'lost', target: 'stray' },
  ]),
};

/** The result files of a run, by name. */
export async function resultsOf(contents, options = {}) {
  const run = await inferInMemory(contents, { method: 'median', format: ['jsonl', 'geojson'], ...options });
  return run.driver.store.results;
}

export function writeResults(results, folder = mkdtempSync(join(tmpdir(), 'whereabouts-test-'))) {
  for (const [name, bytes] of [['erased.jsonl', ''], ...results]) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}

/** A run folder that goes when the test ends. */
export function folderOf(results) {
  const folder = writeResults(results);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const parseLines = (text) => `${text}`.split('\n').filter(Boolean).map(JSON.parse);

/** Calls the API of a folder, with no socket. A body that is not a string is sent as JSON. */
export async function apiOf(folder, changes = {}) {
  const dataset = await openDataset(folder);
  onTestFinished(dataset.close);
  const app = createApi({ ...dataset, ...changes });
  return async (method, path, body) => {
    const response = await app.request(path, { method, body: typeof body === 'object' ? JSON.stringify(body) : body });
    const text = await response.text();
    const isJson = response.headers.get('content-type') === 'application/json';
    return { status: response.status, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
  };
}
