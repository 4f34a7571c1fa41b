import * as z from 'zod';
import { eraseAhead } from '../erasure/erasures.ts';
import type { RunReader } from '../stored/reader.ts';
import { type RefusalStatus, RequestError } from '../stored/request-error.ts';
import type { Dataset, RunStatus } from '../stored/storage.ts';
import { DOWNLOADS, download } from './download.ts';
import * as schemas from './schemas.ts';

export interface Service {
  readonly dataset: Dataset;
  /** A reader of the published run. It refuses while there is none. */
  reader(): Promise<RunReader>;
}

/** One call of the API. The app and its OpenAPI document are both made from the list of these. */
export interface Route<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly method: 'get' | 'post' | 'delete';
  /** It may end in one `{parameter}`. */
  readonly path: string;
  readonly summary: string;
  /** The JSON body of a POST; else the path's and the query's parameters. */
  readonly input: Input;
  /** Absent for a file. */
  readonly answer?: z.ZodType;
  readonly refusals: Partial<Record<RefusalStatus, string>>;
  handle(input: z.output<Input>, service: Service): Promise<object>;
}

const route = <Input extends z.ZodObject>(definition: Route<Input>): Route<Input> => definition;

const NO_RUN = { 409: 'No run has been published yet.' };
export const NO_USER = 'The run has no such user.';
const NO_WORD = 'The run has no such word: only words that at least 5 users with a known home wrote are kept.';

function found<T>(value: T | undefined, otherwise: string): T {
  if (value === undefined) throw new RequestError(404, otherwise);
  return value;
}

const getUser = route({
  name: 'getUser',
  method: 'get',
  path: '/users/{id}',
  summary: 'Where one user lives',
  input: schemas.userParameters,
  answer: schemas.userAnswer,
  refusals: { 404: `${NO_USER} An erased user gets the same answer.`, ...NO_RUN },
  handle: async (input, { reader }) => found(await (await reader()).user(input.id, input), NO_USER),
});

const eraseUser = route({
  name: 'eraseUser',
  method: 'delete',
  path: '/users/{id}',
  summary: 'Erase a person from every answer, download and later run',
  input: schemas.accountParameters,
  answer: schemas.erasedAnswer,
  refusals: {},
  async handle({ id, layer }, { dataset, reader }) {
    const [erasure] = (await dataset.published())
      ? await (await reader()).hide([id], { layer })
      : await eraseAhead(dataset.tombstones, [id], layer);
    dataset.removal?.soon();
    return erasure;
  },
});

const getWord = route({
  name: 'getWord',
  method: 'get',
  path: '/words/{word}',
  summary: 'Where a word is used, and its centre, focus and dispersion',
  input: schemas.wordParameters,
  answer: schemas.wordAnswer,
  refusals: { 404: NO_WORD, ...NO_RUN },
  handle: async ({ word }, { reader }) => found(await (await reader()).word(word), NO_WORD),
});

/** URLs cannot carry "." and ".." in a path, and some proxies decode an escaped slash there. */
function byQuery<Input extends z.ZodObject>(byPath: Route<Input>): Route<Input> {
  const [path, parameter] = byPath.path.split(/\/\{|\}/);
  return { ...byPath, name: `${byPath.name}ByQuery`, path, summary: `${byPath.summary} (${parameter} in the query)` };
}

const statusOf = async (dataset: Dataset, run?: string): Promise<RunStatus> =>
  found(await dataset.status(run), run === undefined ? 'No run has started yet.' : 'There is no run of that name.');

const getAreas = route({
  name: 'getAreas',
  method: 'get',
  path: '/areas',
  summary: 'How many authors live in each area, with 95% intervals',
  input: schemas.areasParameters,
  answer: schemas.areasAnswer,
  refusals: { ...NO_RUN, 413: 'The table is larger, or needs more users read, than this deployment allows.' },
  handle: async (input, { dataset, reader }) =>
    (await import('./areas.ts')).answerAreas(input, dataset, await reader()),
});

export const ROUTES: readonly Route[] = [
  getUser,
  byQuery(getUser),
  route({
    name: 'getUsers',
    method: 'post',
    path: '/users',
    summary: `Where up to ${schemas.MAX_IDS} users live`,
    input: schemas.usersRequest,
    answer: schemas.usersAnswer,
    refusals: NO_RUN,
    async handle(input, { reader }) {
      const rows = await (await reader()).users(input.ids, input);
      return { users: rows.filter((row) => row !== undefined), missing: input.ids.filter((_, at) => !rows[at]) };
    },
  }),
  eraseUser,
  byQuery(eraseUser),
  getWord,
  byQuery(getWord),
  route({
    name: 'locate',
    method: 'post',
    path: '/locate',
    summary: 'Where someone who is not in the run lives, from their text, their profile and their friends',
    input: schemas.locateRequest,
    answer: schemas.locateAnswer,
    refusals: { 409: `${NO_RUN[409]} Or only text was given, and the run has no model of words.` },
    handle: async (person, { reader }) => (await reader()).locate(person),
  }),
  getAreas,
  route({
    ...getAreas,
    name: 'getRates',
    method: 'post',
    summary: "The mean of some users' values in each area, corrected for misplacement",
    input: schemas.areasRequest,
  }),
  route({
    name: 'getStatus',
    method: 'get',
    path: '/status',
    summary: "The latest run's status",
    input: z.strictObject({}),
    answer: schemas.statusAnswer,
    refusals: { 404: 'No run has started yet.' },
    handle: (_, { dataset }) => statusOf(dataset),
  }),
  route({
    name: 'getRun',
    method: 'get',
    path: '/runs/{run}',
    summary: "A run's status",
    input: schemas.runParameters,
    answer: schemas.statusAnswer,
    refusals: { 404: 'There is no run of that name.' },
    handle: ({ run }, { dataset }) => statusOf(dataset, run),
  }),
  route({
    name: 'download',
    method: 'get',
    path: '/files/{name}',
    summary: 'A file of the published run, without the rows of erased users',
    input: z.strictObject({ name: z.enum(Object.keys(DOWNLOADS)) }),
    refusals: {
      404: 'The run did not write that file.',
      409: `${NO_RUN[409]} Or the file is Parquet and holds a user who has since been erased.`,
      413: 'The file is larger than this deployment may send.',
    },
    async handle({ name }, { dataset, reader }) {
      // Parquet cannot be filtered as it streams.
      if (name.endsWith('.parquet')) await dataset.removal?.done();
      return download(name, dataset, await reader());
    },
  }),
];
