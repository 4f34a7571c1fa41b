import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { STAGES } from '../../shared/pipeline/stages.ts';
import { resolveJob } from '../../shared/run/job.ts';
import { inputsSchema, optionsSchema } from '../../shared/run/options.ts';
import { createMemory, runPart } from '../../shared/run/parts.ts';

async function withScratch(use) {
  const folder = await mkdtemp(join(tmpdir(), 'whereabouts-test-'));
  return use(folder).finally(() => rm(folder, { recursive: true }));
}

/** A store in maps. Reads are copies, as they are from a disk. */
export function createMemoryStore(files) {
  const [objects, results] = [new Map(), new Map()];
  const slice = (bytes, range) => new Uint8Array(bytes.subarray(range?.start, range?.end));
  return {
    objects,
    results,
    put: async (key, chunks) => void objects.set(key, Buffer.concat(chunks)),
    async get(key, range) {
      if (!objects.has(key)) throw new Error(`No object ${key}.`);
      return slice(objects.get(key), range);
    },
    has: async (key) => objects.has(key),
    async *openInput(file, range) {
      yield slice(files.get(file.location), range);
    },
    withInputPath: (file, use) =>
      withScratch(async (folder) => {
        await writeFile(join(folder, 'input'), files.get(file.location));
        return use(join(folder, 'input'));
      }),
    withScratch,
    async putResult(name, chunks) {
      const all = [];
      for await (const chunk of chunks) all.push(Buffer.from(chunk));
      results.set(name, Buffer.concat(all));
    },
  };
}

/**
 * A `Driver` with no disk and no threads. `contents` gives each kind of input (or `areas`, `feedApps`) as text or bytes,
 * as a list of those, or as an object of those by layer: `{ edges: 'source,target\na,b', seeds: { twitter: '...' } }`.
 */
export async function createMemoryDriver(contents, { largeRunSize, ...options } = {}) {
  const files = new Map();
  const add = (kind, content) => {
    const name = `${kind}-${files.size}.txt`;
    files.set(name, Buffer.from(content));
    return name;
  };
  const namesOf = (kind, value) => {
    if (typeof value === 'string' || value instanceof Uint8Array) return add(kind, value);
    if (Array.isArray(value)) return value.map((content) => add(kind, content));
    return Object.entries(value).map(([layer, content]) => `${layer}=${add(kind, content)}`);
  };
  const request = Object.fromEntries(Object.entries(contents).map(([kind, value]) => [kind, namesOf(kind, value)]));
  const find = async (name) =>
    files.has(name) ? [{ name, location: name, bytes: files.get(name).length, version: '1' }] : [];
  const inputs = { ...inputsSchema.parse(request), truth: [request.truth ?? []].flat() };
  const job = { ...(await resolveJob(inputs, optionsSchema.parse(options), find)), largeRunSize };
  const [store, remember] = [createMemoryStore(files), createMemory()];
  const view = (trial = { method: job.options.method }) => ({ store, job, trial, round: 0, remember });
  const walkIn = async (stages, run) => {
    for (const stage of stages) {
      if ('steps' in stage) {
        for (let round = 1; round <= (await stage.rounds(run)); round++) await walkIn(stage.steps, { ...run, round });
      } else for (let part = 0; part < (await stage.parts(run)); part++) await runPart(run, stage, part);
    }
  };
  return { job, store, view, walk: (stages, trial) => walkIn(stages, view(trial)) };
}

/** Runs every step. `rows` is locations.csv by user id, for tables in which no cell before `place` is quoted. */
export async function inferInMemory(contents, options = {}) {
  const driver = await createMemoryDriver(contents, options);
  await driver.walk(STAGES);
  const text = (name) => driver.store.results.get(name)?.toString();
  const [header, ...lines] = text('locations.csv').trimEnd().split('\n');
  const toRow = (line) => {
    const cells = line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/);
    return Object.fromEntries(header.split(',').map((name, i) => [name, cells[i]]));
  };
  const rows = new Map(lines.map(toRow).map((row) => [row.layer ? `${row.layer}:${row.user_id}` : row.user_id, row]));
  return { driver, text, rows, csv: text('locations.csv'), record: JSON.parse(text('run.json')) };
}
