import { randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type JobFile, jobFileSchema } from '../../functions/run/job-schema.ts';
import { inferLocally } from '../../local/infer.ts';
import { openRun } from '../../local/open-run.ts';
import { csvCell } from '../../shared/bytes/csv.ts';
import { UserError } from '../../shared/errors.ts';
import { generateWorld } from '../../shared/generate/in-memory.ts';
import { csvScan, parquetChunks } from '../../shared/output/parquet.ts';
import { printLine } from '../stdout.ts';
import { deleteDataset } from './delete.ts';
import { downloadRun } from './download.ts';
import { resolveLocally } from './local-job.ts';
import { explainAwsError, type Stack, withStack } from './session.ts';
import { type ApiRequest, callApi } from './signed-api.ts';
import type { StackFlags } from './stack.ts';
import { follow } from './status.ts';
import { startJob } from './submit.ts';

/** These must be answered when they stand in a path. */
const PLAIN_IDS = ['a b', 'a+b', '부산'];
/** A gateway may turn one of these into another, so in a path they may be refused. */
const AWKWARD_IDS = ['a/b', 'a#b', 'aA', 'a%41', 'bo', 'bo?x', '100%'];
const OK_OR_REFUSED = [200, 400, 403];
const ERASED_ID = 'bo?x';
const COMPARED_FILES = ['locations.csv', 'words.csv'];

function expectThat(holds: boolean, otherwise: string): void {
  if (!holds) throw new UserError(otherwise);
}

/** A small Korean world, whose seeds are in Parquet, and in which the odd ids are friends of a seed. */
async function writeJob(folder: string): Promise<JobFile> {
  const { files, seeds } = generateWorld({ users: 400, seedShare: 0.4, country: 'KR', language: 'korean', posts: 4 });
  const [edges, posts, table, parquet] = ['edges.tsv', 'posts.tsv', 'seeds.csv', 'seeds.parquet'].map((name) =>
    join(folder, name),
  );
  const oddTies = [...PLAIN_IDS, ...AWKWARD_IDS].map((id) => `${seeds[0].userId}\t${id}\n`);
  await writeFile(edges, [files['edges.tsv'] as string, ...oddTies]);
  await writeFile(posts, files['posts.tsv'] as string);
  await writeFile(table, (files['seeds.tsv'] as string).replaceAll('\t', ','));
  await writeFile(
    parquet,
    parquetChunks(`FROM ${csvScan(table, { user_id: 'VARCHAR', lat: 'DOUBLE', lon: 'DOUBLE' })}`, folder),
  );
  return jobFileSchema.parse({
    edges,
    posts,
    seeds: parquet,
    format: ['parquet'],
    shards: 2,
    rounds: 2,
    maxCostUsd: 1,
  });
}

async function compareFiles(cloud: Stack, dataset: string, run: string, folder: string): Promise<void> {
  await downloadRun(cloud, { dataset, run }, join(folder, 'cloud'));
  for (const name of COMPARED_FILES) {
    const [ours, theirs] = await Promise.all(
      ['local', 'cloud'].map((side) => readFile(join(folder, side, name), 'utf8')),
    );
    const lines = theirs.split('\n');
    const line = 1 + ours.split('\n').findIndex((text, at) => text !== lines[at]);
    expectThat(
      ours === theirs,
      `${name} differs from the local run's, from line ${line}. Is the stack of this version?`,
    );
  }
  const parquet = await readFile(join(folder, 'cloud', 'locations.parquet'), 'latin1');
  expectThat(/^PAR1.+PAR1$/s.test(parquet), 'locations.parquet is not Parquet.');
}

async function ask(cloud: Stack, dataset: string, request: ApiRequest, statuses = [200]): Promise<Response> {
  const answer = await callApi(cloud, dataset, request);
  if (statuses.includes(answer.status)) return answer;
  const asked = `${request.method ?? 'GET'} ${request.path}${request.query ? ` for ${request.query.id}` : ''}`;
  throw new UserError(`${asked} got ${answer.status}, expected ${statuses.join(' or ')}: ${await answer.text()}`);
}

async function compareLookups(cloud: Stack, dataset: string, folder: string): Promise<void> {
  const local = await openRun(join(folder, 'local'));
  const compare = async (request: ApiRequest, expected: unknown, statuses?: number[]): Promise<void> => {
    const answer = await ask(cloud, dataset, request, statuses);
    const isRight = !answer.ok || isDeepStrictEqual(await answer.json(), JSON.parse(JSON.stringify(expected)));
    expectThat(
      isRight,
      `The answer to ${request.path}${request.query ? ` for ${request.query.id}` : ''} is not the local run's.`,
    );
  };
  try {
    for (const id of [...PLAIN_IDS, ...AWKWARD_IDS]) {
      const user = await local.user(id);
      await compare({ path: '/users', query: { id } }, user);
      await compare({ path: `/users/${encodeURIComponent(id)}` }, user, PLAIN_IDS.includes(id) ? [200] : OK_OR_REFUSED);
    }
    const [word] = (await readFile(join(folder, 'local', 'words.csv'), 'utf8')).split('\n')[1].split(',');
    await compare({ path: `/words/${encodeURIComponent(word)}` }, await local.word(word));
    const person = { text: `오늘 ${word}에서 친구를 만났다` };
    await compare({ method: 'POST', path: '/locate', body: person }, await local.locate(person));
  } finally {
    await local.close();
  }
}

async function tryErasure(cloud: Stack, dataset: string): Promise<void> {
  const byQuery = (id: string): ApiRequest => ({ path: '/users', query: { id } });
  await ask(cloud, dataset, { method: 'DELETE', path: `/users/${encodeURIComponent(ERASED_ID)}` }, OK_OR_REFUSED);
  await ask(cloud, dataset, { method: 'DELETE', ...byQuery(ERASED_ID) });
  const table = await (await ask(cloud, dataset, { path: '/files/locations.csv' })).text();
  for (const id of AWKWARD_IDS) {
    const isKept = id !== ERASED_ID;
    await ask(cloud, dataset, byQuery(id), [isKept ? 200 : 404]);
    expectThat(
      table.includes(`\n${csvCell(id)},`) === isKept,
      `locations.csv ${isKept ? 'lacks' : 'still has'} ${id}.`,
    );
  }
}

async function step<T>(name: string, work: () => Promise<T>): Promise<T> {
  const startedMs = performance.now();
  try {
    const result = await work();
    printLine(`ok  ${name} (${Math.round((performance.now() - startedMs) / 1000)} s)`);
    return result;
  } catch (thrown) {
    const { message, cause } = explainAwsError(thrown) as Error;
    const why = message === 'fetch failed' ? `The API was not reached: ${(cause as Error).message}` : message;
    throw new UserError(`The check failed at "${name}". ${why}`, { cause: thrown });
  }
}

async function tryStack(cloud: Stack, dataset: string, folder: string): Promise<void> {
  const request = await step('run a small job on this machine', async () => {
    const written = await writeJob(folder);
    await inferLocally(() => resolveLocally(written), join(folder, 'local'), {});
    return written;
  });
  const run = await step('upload it', () => startJob(cloud, dataset, request));
  await step('run it on the stack', async () => {
    const { state, message } = await follow(cloud, dataset, run);
    expectThat(state === 'published', message ?? `The run is ${state}.`);
  });
  await step('download the results, and compare them', () => compareFiles(cloud, dataset, run, folder));
  await step('look up users and words', () => compareLookups(cloud, dataset, folder));
  await step('erase a user', () => tryErasure(cloud, dataset));
}

export function check(flags: StackFlags): Promise<void> {
  return withStack(flags, async (cloud) => {
    const dataset = `check-${randomBytes(4).toString('hex')}`;
    const folder = await mkdtemp(join(tmpdir(), 'whereabouts-check-'));
    const cleanUp = (): Promise<boolean> => step('delete the dataset', () => deleteDataset(cloud, dataset, true));
    console.error(`Checking the stack with invented users, in the dataset ${dataset}.`);
    try {
      await tryStack(cloud, dataset, folder);
    } catch (error) {
      await cleanUp().catch(() => console.error(`To delete what is left: whereabouts cloud delete ${dataset} --all`));
      throw error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
    await cleanUp();
    printLine('The stack works.');
  });
}
